/* Holds a program before any of its own code runs, and forks it once for each request.
 * It is a library for the loader to preload or, with LINKED, an object for a static program. */
#include "serve.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

pid_t _Fork(void) __attribute__((weak));

/* The last argument, if it is the largest number, which keeps the place of each request's seed. */
static char *seed_argument(int argc, char **argv) {
#ifndef __GLIBC__
    /* Only glibc gives a constructor the arguments. */
    give_up();
#endif
    return strcmp(argv[argc - 1], "18446744073709551615") ? NULL : argv[argc - 1];
}

static int argument_count;
static char **arguments;

/* Returns only in a fork. */
static void serve_program(void) {
    char *place = seed_argument(argument_count, arguments);
    /* Before `main` no lock is held, so the bare call will do, and it copies fewer pages. */
    pid_t (*split)(void) = getenv("LD_PRELOAD") && _Fork ? _Fork : fork;
    unsetenv("LD_PRELOAD");
    struct rusage start_up;
    syscall(SYS_getrusage, RUSAGE_SELF, &start_up);
    unsigned long long seed = serve(&start_up, split);
    if (place) snprintf(memset(place, 0, 21), 21, "%llu", seed);
}

/* Serves on a stack of its own. An uninitialised local then finds the same leftovers in a fork as in a cold start. */
static void hold(int argc, char **argv) {
    static char stack[1 << 16];
    static ucontext_t program, holder;
    argument_count = argc;
    arguments = argv;
    if (getcontext(&holder) < 0) give_up();
    holder.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    holder.uc_link = &program;
    makecontext(&holder, serve_program, 0);
    swapcontext(&program, &holder);
}

#ifdef LINKED
/* glibc's own always uses /tmp, which a confined program cannot write to. A program may still define its own. */
__attribute__((weak)) FILE *tmpfile(void) {
    char name[] = "tmpfile-XXXXXX";
    int file = mkstemp(name);
    if (file < 0) return NULL;
    syscall(SYS_unlinkat, AT_FDCWD, name, 0);
    return fdopen(file, "w+");
}

/* A cold start must not depend on libc here, since the program may define any of its names. */
static void start(int argc, char **argv, char **variables) {
    for (; *variables; variables++) {
        const char *wanted = "LD_PRELOAD=", *found = *variables;
        while (*wanted && *wanted == *found) wanted++, found++;
        if (!*wanted) return hold(argc, argv);
    }
}

__attribute__((used, section(".preinit_array"))) static void (*const first)(int, char **, char **) = start;
#else
__attribute__((constructor)) static void start(int argc, char **argv) { hold(argc, argv); }
#endif
