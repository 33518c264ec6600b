/* Holds a program before any of its own code runs, and forks it once for each request.
 *
 * The other end is `channel.rs`. Calls go through `syscall`, because a contest program
 * may well define a global named `read`, `send` or `close`.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SYS_landlock_restrict_self
#define SYS_landlock_restrict_self 446
#endif

enum { CHANNEL = 3, SIGNAL_SCOPE = 4, THIS_LIBRARY = 5, STREAMS = 3 };

static void give_up(void) { syscall(SYS_exit_group, 125); }

static int64_t microseconds(struct timeval time) { return time.tv_sec * 1000000LL + time.tv_usec; }

static void report(int status, const struct rusage *usage) {
    int64_t fields[4] = {0, status, microseconds(usage->ru_utime) + microseconds(usage->ru_stime), usage->ru_maxrss};
    if (syscall(SYS_write, CHANNEL, fields, sizeof fields) != sizeof fields) give_up();
}

/* Waits for a request, and makes its descriptors this process's stdin, stdout and stderr. */
static void take_streams(void) {
    uint64_t request;
    union { struct cmsghdr header; char space[CMSG_SPACE(STREAMS * sizeof(int))]; } control;
    struct iovec body = {&request, sizeof request};
    struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    if (syscall(SYS_recvmsg, CHANNEL, &message, 0) != sizeof request) give_up();
    if (!message.msg_controllen || control.header.cmsg_len != CMSG_LEN(STREAMS * sizeof(int))) give_up();
    const int *streams = (const int *)CMSG_DATA(&control.header);
    for (int i = 0; i < STREAMS; i++) {
        if (syscall(SYS_dup3, streams[i], i, 0) < 0) give_up();
        syscall(SYS_close, streams[i]);
    }
}

__attribute__((constructor)) static void hold(void) {
    struct rusage usage;
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    syscall(SYS_close, THIS_LIBRARY);
    syscall(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1L);
    syscall(SYS_getrusage, RUSAGE_SELF, &usage);
    report(0, &usage);
    for (;;) {
        take_streams();
        pid_t child = fork();
        if (child < 0) give_up();
        if (child == 0) {
            /* With a group and a signal scope of its own, it cannot harm its holder. */
            if (syscall(SYS_setpgid, 0L, 0L) < 0 || syscall(SYS_landlock_restrict_self, SIGNAL_SCOPE, 0L) < 0) {
                syscall(SYS_kill, syscall(SYS_getppid), SIGKILL);
                give_up();
            }
            syscall(SYS_prctl, PR_SET_PDEATHSIG, (long)SIGKILL);
            syscall(SYS_close, CHANNEL);
            syscall(SYS_close, SIGNAL_SCOPE);
            return;
        }
        int status;
        if (syscall(SYS_wait4, child, &status, 0, &usage) != child) give_up();
        /* It left descendants. The launcher ends them, and the case is run again cold. */
        if (syscall(SYS_wait4, -1, NULL, WNOHANG | __WALL, NULL) != -1) give_up();
        report(status, &usage);
    }
}
