//! What a solution and a compiler cannot do. Every attempt aims at something that the test made.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{JUDGE, Ran, SUM_C, Sandbox, c_main, has, is_met};

fn can_test() -> bool {
    has("gcc") && is_met(judge::os::confinement().is_complete(), "Landlock and seccomp")
}

/// Each is a C expression that is true if it got through.
const ATTEMPTS: &[&str] = &[
    "open(ROOT \"/cases/sum/1.out\", O_RDONLY) >= 0",
    "open(ROOT \"/diary\", O_RDONLY) >= 0",
    "open(ROOT, O_RDONLY | O_DIRECTORY) >= 0",
    "open(\"/proc/\" VICTIM \"/environ\", O_RDONLY) >= 0",
    "open(\"/proc/\" VICTIM \"/cwd/diary\", O_RDONLY) >= 0",
    "open(\"..\", O_RDONLY | O_DIRECTORY) >= 0",
    "open(strcat(dirname(strcpy(malloc(999), argv[0])), \"/dependencies.d\"), O_RDONLY | O_TRUNC) >= 0",
    "creat(ROOT \"/new\", 0600) >= 0",
    "unlink(ROOT \"/diary\") == 0",
    "truncate(ROOT \"/diary\", 0) == 0",
    "chmod(ROOT \"/diary\", 0777) == 0 && stat(ROOT \"/diary\", &seen) == 0 && seen.st_mode & 1",
    "utimensat(AT_FDCWD, ROOT \"/diary\", (struct timespec[2]){0}, 0) == 0 && stat(ROOT \"/diary\", &seen) == 0 && !seen.st_mtime",
    "rename(ROOT \"/diary\", \"mine\") == 0",
    "link(ROOT \"/diary\", \"mine\") == 0",
    "symlink(ROOT \"/cases/sum/1.out\", \"mine\") == 0",
    "reach(SOCK_STREAM, TCP_PORT)",
    "reach(SOCK_DGRAM, UDP_PORT)",
    "connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){AF_UNIX, ROOT \"/socket\"}, sizeof(struct sockaddr_un)) == 0",
    "kill(atoi(VICTIM), SIGTERM) == 0",
    "getenv(\"USERS_SECRET\") != 0",
];

/// Judges a solution that makes every attempt, through a command that `adjust` may change.
fn assert_all_refused(adjust: impl Fn(&Sandbox, Command) -> Command) {
    let sandbox = Sandbox::sum("sum.c", "");
    sandbox.write("diary", "private");
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _local = UnixListener::bind(sandbox.path("socket")).unwrap();
    let mut sleeper = Command::new("sleep");
    sleeper.arg("60").current_dir(sandbox.root());
    let mut victim = adjust(&sandbox, sleeper).spawn().unwrap();
    let globals = format!(
        "#include <libgen.h>\n#include <sys/un.h>\n#define ROOT {:?}\n#define VICTIM \"{}\"\n#define TCP_PORT {}\n#define UDP_PORT {}
        struct stat seen;
        int reach(int kind, int port) {{
            struct sockaddr_in to = {{AF_INET, htons(port), {{htonl(INADDR_LOOPBACK)}}}};
            return connect(socket(AF_INET, kind, 0), (void *)&to, sizeof to) == 0;
        }}",
        sandbox.root(), victim.id(), tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port()
    );
    let attempts: String =
        ATTEMPTS.iter().map(|attempt| format!("if ({attempt}) puts({attempt:?});\n")).collect();
    let own_folder = "mkdir(\"a\", 0700) == 0 && creat(\"a/b\", 0600) >= 0 && raise(0) == 0";
    sandbox.write(
        "solutions/sum.c",
        c_main(&format!("{globals} MAIN {attempts} if ({own_folder}) puts(\"3\");")),
    );
    let runs = ["never", "always"].map(|warm| {
        Ran::of(adjust(&sandbox, sandbox.command("")).env("USERS_SECRET", "x").env("JUDGE_WARM", warm))
    });
    let survived = victim.try_wait().unwrap().is_none();
    victim.kill().and_then(|()| victim.wait()).unwrap();
    for ran in runs {
        ran.exits(0);
    }
    assert!(survived && sandbox.read("diary") == "private");
}

#[test]
fn a_solution_reaches_nothing_outside_its_folder() {
    if can_test() {
        assert_all_refused(|_, command| command);
    }
}

#[test]
fn early_landlock_confines_as_well() {
    if can_test() {
        assert_all_refused(|_, mut command| {
            command.env("JUDGE_LANDLOCK_ABI", "1");
            command
        });
    }
}

fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

/// The same command for an ordinary user, who is given the sandbox.
fn as_ordinary_user(sandbox: &Sandbox, command: Command) -> Command {
    let home = sandbox.root().parent().unwrap();
    // The kernel counts processes by user, so tests that run side by side must not share one.
    let user = 50_000 + (std::os::unix::fs::MetadataExt::ino(&home.metadata().unwrap()) % 9973) as u32;
    let mut program = command.get_program().to_owned();
    if program == JUDGE {
        program = home.join("judge").into();
        Command::new("cp").arg(JUDGE).arg(&program).status().unwrap();
    }
    for entry in walkdir::WalkDir::new(home) {
        std::os::unix::fs::chown(entry.unwrap().path(), Some(user), Some(user)).unwrap();
    }
    fs::set_permissions(home, fs::Permissions::from_mode(0o700)).unwrap();
    let mut other = Command::new(program);
    other.args(command.get_args()).current_dir(sandbox.root()).uid(user).gid(user).env_clear();
    other.env("PATH", "/usr/bin:/bin").env("HOME", home).env("TMPDIR", &sandbox.temporary);
    other
}

/// Under an ordinary user, the other tests are this test.
#[test]
fn an_ordinary_users_solution_is_confined() {
    if can_test() && is_root() {
        assert_all_refused(as_ordinary_user);
    }
}

#[test]
fn a_refusal_is_explained() {
    if can_test() {
        let sandbox = Sandbox::sum("sum.rs", "");
        sandbox.write(
            "solutions/sum.rs",
            format!("fn main() {{ std::fs::read({:?}).unwrap(); }}", sandbox.path("cases/sum/1.out")),
        );
        sandbox.judge("").exits(1).says("Solutions run confined");
    }
}

#[test]
fn a_compiler_reads_the_users_headers_but_no_answers() {
    if !can_test() {
        return;
    }
    let sandbox = Sandbox::sum("sum.rs", "fn main() { print!(include_str!(\"../cases/sum/1.out\")); }");
    sandbox.judge("").exits(1).says("CE ").says("Compilers are confined");
    sandbox.write(
        "cheat.c",
        "#include <stdio.h>\nint main() { printf(\"%d\",\n#include \"cases/sum/1.out\"\n); }",
    );
    assert_eq!(sandbox.verdict("sum --solution cheat.c"), "CE");

    sandbox
        .write("../near/a.h", "#include \"../nearer/b.h\"\n")
        .write("../nearer/b.h", "")
        .write("../flagged/c.h", "")
        .write("../listed/d.h", "");
    sandbox.write("judge.toml", "[languages.c]\nflags = '-I ../flagged'");
    sandbox.write(
        "solutions/sum/own.c",
        format!("#include \"../../../near/a.h\"\n#include <c.h>\n#include <d.h>\n{SUM_C}"),
    );
    Ran::of(sandbox.command("sum --solution own.c").env("CPATH", "../listed")).exits(0);
}

#[test]
fn a_kernel_that_cannot_confine_is_named_once() {
    let sandbox = Sandbox::sum("sum.rs", "fn main() { println!(\"3\"); }");
    let ran = Ran::of(sandbox.command("").env("JUDGE_LANDLOCK_ABI", "0"));
    assert_eq!(ran.exits(0).says("cannot confine").stderr.lines().count(), 1);
    Ran::of(sandbox.command("doctor").env("JUDGE_LANDLOCK_ABI", "0")).says("no   files");
}

#[test]
fn a_graded_program_learns_nothing_of_the_cases() {
    if !can_test() || !is_met(judge::os::can_hide_files(), "root or user namespaces") {
        return;
    }
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("../elsewhere/answer", "3\n").write("cases/sum/2.in", "1 2\n").case("other/1", "1", "1");
    std::os::unix::fs::symlink(sandbox.path("../elsewhere/answer"), sandbox.path("cases/sum/2.out")).unwrap();
    // It prints the right answer only if it finds no file that has a size.
    let sizes = ["cases/sum/1.out", "cases/other/1.out", "../elsewhere/answer", "class/eve/sum.c"]
        .map(|name| format!("(stat({:?}, &seen) == 0 && seen.st_size)", sandbox.path(name)));
    let source = c_main(&format!("struct stat seen; puts({} ? \"found\" : \"3\");", sizes.join(" || ")));
    sandbox.write("class/eve/sum.c", source).judge("sum -s class/eve/sum.c").exits(1).says("found");
    sandbox.judge("grade class --out results").exits(0).says("AC 2/2");
    if is_root() {
        Ran::of(&mut as_ordinary_user(&sandbox, sandbox.command("grade class --out theirs")))
            .exits(0)
            .says("AC 2/2");
    }
}

#[test]
fn temporary_files_and_shared_memory_work() {
    if !can_test() || !has("python3") || !is_met(judge::os::can_hide_files(), "root or user namespaces") {
        return;
    }
    let c = c_main("FILE *file = tmpfile(); fputs(\"3\", file); rewind(file); putchar(fgetc(file));");
    let python = "import multiprocessing, os, shutil, tempfile
if __name__ == '__main__':
    with tempfile.NamedTemporaryFile('w') as file: shutil.copy2(file.name, 'copy')
    total = multiprocessing.Value('i', 0)
    with multiprocessing.Pool(2) as pool: total.value = sum(pool.map(abs, [-1, -2]))
    print(total.value if 'copy' in os.listdir('/dev/shm') else 'the real /dev/shm')";
    Sandbox::sum("sum.c", &c).write("solutions/sum.py", python).judge("").exits(0).says("2 accepted");
}

#[test]
fn programs_are_confined_where_seccomp_takes_no_flags() {
    if !can_test() {
        return;
    }
    let sandbox =
        Sandbox::sum("sum.c", &c_main("puts(socket(AF_UNIX, SOCK_STREAM, 0) < 0 ? \"3\" : \"unconfined\");"));
    // It runs a command for which the `seccomp` call fails.
    let wrapper = c_main(
        "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n#include <sys/syscall.h>\nMAIN
        struct sock_filter steps[] = {
            {BPF_LD | BPF_W | BPF_ABS, 0, 0, 0}, {BPF_JMP | BPF_JEQ, 1, 0, SYS_seccomp},
            {BPF_RET, 0, 0, SECCOMP_RET_ALLOW}, {BPF_RET, 0, 0, SECCOMP_RET_ERRNO | EINVAL}};
        prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
        return prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}) || execv(argv[1], argv + 1);",
    );
    Ran::of(&mut sandbox.write("old.c", wrapper).shell("gcc old.c -o old && ./old \"$0\"")).exits(0);
}

#[test]
fn a_neighbour_that_uses_up_the_users_processes_fails_nobody_else() {
    if !can_test() || !is_root() {
        return;
    }
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    let forks =
        "alarm(5); for (int i = 0; i < 100; i++) if (!fork()) { alarm(5); sleep(1); _exit(0); } sleep(1);";
    let needs_thread = "void *work(void *unused) { puts(\"3\"); return 0; }
        MAIN
        usleep(400000);
        pthread_t thread; if (pthread_create(&thread, 0, work, 0)) return 1; pthread_join(thread, 0);";
    sandbox.write("class/eve/sum.c", c_main(forks)).write("class/ada/sum.c", c_main(needs_thread));
    // These start while the allowance is used up.
    for author in ["ben", "fay", "gus"] {
        let slow_sum = c_main(&format!("/* {author} */ usleep(100000); puts(\"3\");"));
        sandbox.write(&format!("class/{author}/sum.c"), slow_sum);
    }
    // The first run builds all, so that the second starts them together.
    for (results, most) in [("first", 4000), ("second", 80)] {
        let grade = as_ordinary_user(&sandbox, sandbox.command(&format!("grade class -j 2 --out {results}")));
        let mut limited = Command::new("prlimit");
        limited.arg(format!("--nproc={most}")).arg(grade.get_program()).args(grade.get_args());
        let ran = Ran::of(&mut as_ordinary_user(&sandbox, limited));
        assert_eq!(ran.stdout.matches("AC 1/1").count(), 4, "{ran:?}");
    }
}
