/* The loop of a held program: one fork for each request. */
#include "channel.h"

enum { CHANNEL = 3, SIGNAL_SCOPE = 4, THIS_LIBRARY = 5 };

static void give_up(void) { syscall(SYS_exit_group, 125); }

static void report(int status, const struct rusage *usage) {
    struct report report = {.status = status};
    add_usage(&report, usage);
    if (!answer(CHANNEL, &report)) give_up();
}

/* Returns only in a fork, with its request's seed. */
static uint64_t serve(const struct rusage *start_up, pid_t (*split)(void)) {
    syscall(SYS_close, THIS_LIBRARY);
    syscall(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1L);
    report(0, start_up);
    /* The holder may be kept on one core. Its forks get all that its launcher has. */
    unsigned long cores[16] = {0};
    syscall(SYS_sched_getaffinity, syscall(SYS_getppid), sizeof cores, cores);
    for (;;) {
        struct request request;
        if (!receive(CHANNEL, &request) || !take_streams(&request, request.count)) give_up();
        close_descriptors(&request);
        pid_t child = split();
        if (child < 0) give_up();
        if (child == 0) {
            syscall(SYS_sched_setaffinity, 0L, sizeof cores, cores);
            syscall(SYS_prctl, PR_SET_PDEATHSIG, (long)SIGKILL);
            /* With a group and a signal scope of its own, it cannot harm its holder. */
            if (syscall(SYS_setpgid, 0L, 0L) < 0 || syscall(LANDLOCK_RESTRICT_SELF, SIGNAL_SCOPE, 0L) < 0) {
                syscall(SYS_kill, syscall(SYS_getppid), SIGKILL);
                give_up();
            }
            syscall(CLOSE_RANGE, CHANNEL, SIGNAL_SCOPE, 0L);
            return request.number;
        }
        int status;
        struct rusage usage;
        if (syscall(SYS_wait4, child, &status, 0, &usage) != child) give_up();
        /* It left descendants. The launcher ends them, and the case is run again cold. */
        if (syscall(SYS_wait4, -1, NULL, WNOHANG | __WALL, NULL) != -1) give_up();
        report(status, &usage);
    }
}
