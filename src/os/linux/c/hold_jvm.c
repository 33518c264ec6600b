/* Holds a JVM, and forks it with all of its threads. It is the native half of `sandbox/warm/JudgeHold.java`.
 *
 * A fork has only the thread that called it. So each other thread is first parked in a signal handler, where it notes
 * its place. In a fork, a new thread takes over its stack and thread-local storage, and returns from that handler.
 * That costs as much as a short run, which needs none of them, so it waits for a few milliseconds.
 */
#include "serve.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <ucontext.h>

enum { MOST_THREADS = 128, RESUME_AFTER_MICROSECONDS = 5000 };

struct thread {
    ucontext_t place;
    void *local_storage;
    /* Unused room on its own stack, for its successor to start on. */
    char *spare_stack;
    /* Where libc keeps its id, which the kernel clears when it ends. */
    pid_t *id;
};

static struct thread threads[MOST_THREADS];
static atomic_int arrived, parked;
static volatile int is_fork;
static pid_t *own_id;
static struct rusage start_up;

static void *thread_pointer(void) {
#ifdef __x86_64__
    return (void *)pthread_self();
#else
    return __builtin_thread_pointer();
#endif
}

static void park(int signal) {
    (void)signal;
    struct thread *thread = &threads[arrived++];
    thread->local_storage = thread_pointer();
    thread->spare_stack = (char *)__builtin_frame_address(0) - 1024;
    if (prctl(PR_GET_TID_ADDRESS, &thread->id) < 0 || getcontext(&thread->place) < 0) give_up();
    if (is_fork) return;
    parked++;
    for (;;) pause();
}

static int resume(void *thread) { return setcontext(&((struct thread *)thread)->place); }

static int is_asleep(pid_t thread) {
    char text[256];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread);
    FILE *file = fopen(text, "r");
    if (!file) return 0;
    char *after_name = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return after_name && after_name[2] == 'S';
}

/* Lists the other threads, or gives -1 while one is at work. Every fork would have to finish that work. */
static int list_if_asleep(pid_t *ids) {
    DIR *folder = opendir("/proc/self/task");
    if (!folder) give_up();
    int count = 0;
    for (struct dirent *entry; count >= 0 && (entry = readdir(folder));) {
        pid_t id = atoi(entry->d_name);
        if (id == 0 || id == *own_id) continue;
        if (count == MOST_THREADS) give_up();
        ids[count] = id;
        count = is_asleep(id) ? count + 1 : -1;
    }
    closedir(folder);
    return count;
}

static int thread_count(void) {
    /* The folder has a link for each thread, and two more. */
    struct stat folder;
    return stat("/proc/self/task", &folder) < 0 ? -1 : (int)folder.st_nlink - 2;
}

static void park_other_threads(void) {
    pid_t ids[MOST_THREADS];
    int count;
    while ((count = list_if_asleep(ids)) < 0) usleep(1000);
    struct sigaction action = {.sa_handler = park, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    if (sigaction(SIGRTMIN, &action, NULL) < 0) give_up();
    for (int i = 0; i < count; i++)
        if (syscall(SYS_tgkill, getpid(), ids[i], SIGRTMIN) < 0) give_up();
    while (parked < count) usleep(100);
    /* One may have begun meanwhile. */
    if (thread_count() != count + 1) give_up();
}

/* libc's own would take the other threads' stacks to be free. */
static pid_t split(void) {
    pid_t child = syscall(SYS_clone, (long)SIGCHLD, 0L, 0L, 0L, 0L);
    if (child == 0) *own_id = syscall(SYS_set_tid_address, own_id);
    return child;
}

static void resume_other_threads(int signal) {
    (void)signal;
    int interrupted_errno = errno;
    int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS |
                CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
    is_fork = 1;
    for (struct thread *thread = threads; thread < threads + parked; thread++)
        if (clone(resume, thread->spare_stack, flags, thread, thread->id, thread->local_storage, thread->id) < 0) give_up();
    errno = interrupted_errno;
}

/* The JVM looks for native methods in its agents, and takes those from any path. */
int Agent_OnLoad(void) { return 0; }

void Java_JudgeHold_noteStartUp(void) { getrusage(RUSAGE_SELF, &start_up); }

uint64_t Java_JudgeHold_hold(void) {
    if (prctl(PR_GET_TID_ADDRESS, &own_id) < 0) give_up();
    park_other_threads();
    struct sigaction action = {.sa_handler = resume_other_threads, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    if (sigaction(SIGALRM, &action, NULL) < 0) give_up();
    uint64_t seed = serve(&start_up, split);
    struct itimerval soon = {.it_value.tv_usec = RESUME_AFTER_MICROSECONDS};
    if (setitimer(ITIMER_REAL, &soon, NULL) < 0) give_up();
    return seed;
}

void Java_JudgeHold_exitIfAlone(void) {
    if (thread_count() == 1) _exit(0);
}
