//! The least that a job can cost: the benchmark runs itself as these.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Linked into a static program, this only forks it for each input, on all cores: the least that warm starts cost.
pub const FORKS_C: &str = r#"#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static void serve(int argc, char **argv) {
    int cores = sysconf(_SC_NPROCESSORS_ONLN), number = 0;
    while (number < cores - 1 && fork() != 0) number++;
    for (; number < atoi(argv[1]); number += cores) {
        char path[40];
        sprintf(path, "cases/a/%d.in", number);
        pid_t child = fork();
        if (child == 0) {
            dup2(open(path, O_RDONLY), 0);
            dup2(open("/dev/null", O_WRONLY), 1);
            return;
        }
        waitpid(child, NULL, 0);
    }
    while (wait(NULL) > 0) {}
    _exit(0);
}
__attribute__((used, section(".preinit_array"))) static void (*const first)(int, char **) = serve;
"#;

/// The command that runs a floor.
pub fn command(arguments: &str) -> String {
    format!("{} {arguments}", shlex::try_quote(&std::env::current_exe().unwrap().to_string_lossy()).unwrap())
}

/// Returns whether `name` is a floor.
pub fn run(name: &str, arguments: &[String]) -> bool {
    match (name, arguments) {
        ("--starts", [program, count]) => starts(program, count.parse().unwrap()),
        ("--pipes", [first, second]) => pipes(first, second),
        _ => return false,
    }
    true
}

/// Only starts the program on each input, on all cores.
fn starts(program: &str, count: usize) {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let number = next.fetch_add(1, Ordering::Relaxed)
                    && number < count
                {
                    let input = File::open(format!("cases/a/{number}.in")).unwrap();
                    crate::succeed(Command::new(program).stdin(input).stdout(Stdio::null()));
                }
            });
        }
    });
}

/// Joins two programs by two plain pipes.
fn pipes(first: &str, second: &str) {
    let mut first = Command::new(first).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    crate::succeed(
        Command::new(second).stdin(first.stdout.take().unwrap()).stdout(first.stdin.take().unwrap()),
    );
    first.wait().unwrap();
}
