//! A wrong program passes no more often warm than it does cold, and a right one fails no more often.

use std::collections::HashSet;

use crate::support::{Ran, Sandbox, c_main, has, is_met};

fn can_start_warm() -> bool {
    is_met(judge::os::confinement().warm_starts, "Linux 6.12")
}

/// A problem with this many cases, whose inputs count from 1.
fn numbered(file: &str, source: &str, cases: u32, expected: impl Fn(u32) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("solutions/{file}"), source);
    for number in 1..=cases {
        sandbox.case(&format!("probe/{number}"), format!("{number}\n"), expected(number));
    }
    sandbox
}

/// The evidence of each case, which a case that has no expected output keeps.
fn evidence(sandbox: &Sandbox, warm: &str, field: &str) -> Vec<String> {
    let ran = Ran::of(sandbox.command("-j 1 --events").env("JUDGE_WARM", warm));
    let cases = ran.events().into_iter().filter(|event| event["event"] == "case-judged");
    cases.map(|case| case["evidence"][field].as_str().unwrap().to_owned()).collect()
}

/// Runs three cases warm and cold, and returns what each way printed for the last. The source must end its stderr
/// with its parent's name, which shows that the warm runs were forks and the cold ones were not.
fn both_ways(file: &str, source: &str) -> [String; 2] {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("solutions/{file}"), source);
    for number in 10..=12 {
        sandbox.write(&format!("cases/probe/{number}.in"), format!("{number}\n"));
    }
    ["always", "never"].map(|warm| {
        for parent in evidence(&sandbox, warm, "stderr") {
            assert!(!parent.trim().is_empty());
            assert_eq!(parent.trim() == "launcher", warm == "never", "{warm}: {parent}");
        }
        evidence(&sandbox, warm, "output").pop().unwrap()
    })
}

const NAME_PARENT_C: &str = "char path[40], name[40]; sprintf(path, \"/proc/%d/comm\", getppid());
    int file = open(path, 0); write(2, name, read(file, name, 40)); close(file);";
const NAME_PARENT_PY: &str =
    "import os\nwith open(f'/proc/{os.getppid()}/comm', 'rb') as name: os.write(2, name.read())\n";

#[test]
fn a_native_fork_is_like_a_fresh_process() {
    if !has("gcc") || !can_start_warm() {
        return;
    }
    let body = "int number, runs; extern char **environ;
        __attribute__((constructor)) void early(void) { scanf(\"%d\", &number); }
        void late(void) { puts(\"exit handler\"); }
        void *worker(void *unused) { puts(\"thread\"); return 0; }
        MAIN
        atexit(late);
        pthread_t thread; pthread_create(&thread, 0, worker, 0); pthread_join(thread, 0);
        int variables = 0; while (environ[variables]) variables++;
        printf(\"input %d, run %d, rand %d, argc %d, env %d\\n\", number, ++runs, rand(), argc, variables);
        printf(\"new file %d, leader %d\\n\", open(\"state\", O_CREAT | O_EXCL, 0600), getpgrp() == getpid());";
    let source = c_main(&format!("{body} {NAME_PARENT_C}"));
    let [warm, cold] = both_ways("probe.c", &source);
    assert_eq!(warm, cold);
    assert!(
        warm.contains("input 12, run 1,") && warm.contains("new file 3") && warm.contains("exit handler"),
        "{warm}"
    );
}

#[test]
fn a_cpp_fork_has_fresh_streams_and_flushes_them() {
    if !has("g++") || !can_start_warm() {
        return;
    }
    // A global named like one of libc's makes the program a dynamic one.
    let unsynced = "std::ios::sync_with_stdio(false);";
    for (first, set_up) in [("", ""), ("", unsynced), ("int _nl_C_name;", unsynced)] {
        let source = format!(
            "#include <fcntl.h>\n#include <unistd.h>\n#include <iostream>\n{first}
            struct Last {{ ~Last() {{ std::cout << \" last\"; }} }} last;
            int main() {{ {set_up} int n; std::cin >> n; std::cout << n << std::hex << ' ' << n; {NAME_PARENT_C} }}"
        );
        let [warm, cold] = both_ways("probe.cpp", &source);
        assert_eq!(warm, cold);
        assert!(warm.contains("12 c last"), "{warm}");
    }
}

#[test]
fn a_python_fork_is_like_a_fresh_interpreter() {
    if !has("python3") || !can_start_warm() {
        return;
    }
    let source = "import sys
print(len(sys.modules), len(sys.argv), __name__, sorted(globals()), __file__ == sys.argv[0])
import atexit, os, threading, time
class Last:
    def __del__(self): print('finalizer', os.sep)
last = Last()
atexit.register(print, 'exit handler')
threading.Thread(target=lambda: (time.sleep(0.01), print('thread'))).start()
print(input(), os.listdir('.'), len(os.environ), open('state', 'w').fileno())
sys.stdout.flush()
unflushed = open(os.dup(1), 'w')
unflushed.write('never flushed\\n')
sys.exit()
";
    let [warm, cold] = both_ways("probe.py", &format!("{NAME_PARENT_PY}{source}")).map(|shown| {
        let mut lines: Vec<_> = shown.lines().map(str::to_owned).collect();
        lines.sort();
        lines.join("\n")
    });
    assert_eq!(warm, cold);
    assert!(
        ["12 []", "thread", "exit handler", "finalizer", "never flushed"]
            .iter()
            .all(|part| warm.contains(part)),
        "{warm}"
    );
}

#[test]
fn many_short_runs_are_forks_of_many_holders() {
    if !has("gcc") || !can_start_warm() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("solutions/parent.c", c_main("printf(\"%d\", getppid());"));
    for number in 0..100 {
        sandbox.write(&format!("cases/parent/{number}.in"), "");
    }
    let parents = evidence(&sandbox, "", "output");
    // The launcher, and twenty holders that take turns.
    assert_eq!(HashSet::<&String>::from_iter(&parents).len(), 21, "{parents:?}");
    assert!(HashSet::<&String>::from_iter(&parents[60..]).len() >= 20, "{parents:?}");
}

#[test]
fn an_unsorted_set_fails_even_if_only_the_last_cases_show_it() {
    if !has("python3") || !can_start_warm() {
        return;
    }
    let source = "print(*(set('abc') if int(input()) > 60 else 'abc'))";
    let sandbox = numbered("probe.py", source, 80, |_| "a b c".into());
    sandbox.judge("-j 1 -x").exits(1);
}

#[test]
fn a_failure_that_was_seen_is_not_dropped_after_one_lucky_retry() {
    if !has("gcc") || !can_start_warm() {
        return;
    }
    // It is wrong in every fork, and in one of four cold starts.
    let source = c_main(&format!(
        "{NAME_PARENT_C} unsigned char luck; getentropy(&luck, 1); printf(\"%d\", *name == 'l' && luck % 4);"
    ));
    let sandbox = numbered("probe.c", &source, 30, |_| "1".into());
    let ran = Ran::of(sandbox.command("-j 1 --json").env("JUDGE_WARM", "always"));
    assert!(!ran.cases().contains("AC"), "{}", ran.cases());
    ran.says("it is not deterministic");
}

#[test]
fn no_verdict_rests_on_a_warm_failure_and_none_is_dropped_in_silence() {
    if !has("gcc") || !can_start_warm() {
        return;
    }
    // It is wrong on case 1 however it starts, and on the others only in a fork.
    let source =
        c_main(&format!("{NAME_PARENT_C} int n; scanf(\"%d\", &n); printf(\"%d\", *name == 'l' && n > 1);"));
    let sandbox = numbered("probe.c", &source, 3, |_| "1".into());
    let warm = |flags| Ran::of(sandbox.command(flags).env("JUDGE_WARM", "always"));
    assert_eq!(warm("-j 1 --json").cases(), "1:WA 2:AC 3:AC");
    warm("-j 1").says("on 2, it may not be deterministic: it got WA once, on a warm start");
}

#[test]
fn python_recurses_no_deeper_in_a_fork() {
    if !has("python3") || !can_start_warm() {
        return;
    }
    let probe = "import sys\ndef depth(n):\n    try: return depth(n + 1)\n    except RecursionError: return n\n\
        print(depth(0), int(sys.version_info[:2] == (3, 11)))";
    let [warm, cold] = both_ways("probe.py", &format!("{NAME_PARENT_PY}{probe}"));
    let figures =
        |text: &str| text.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<u32>>();
    let (warm, cold) = (figures(&warm), figures(&cold));
    // Other versions may give a fork a few frames less, and a cold start then decides.
    assert!(if cold[1] == 1 { warm == cold } else { warm <= cold }, "{warm:?} {cold:?}");
}

#[test]
fn an_uninitialised_array_holds_the_same_leftovers_in_a_fork() {
    if !has("g++") || !can_start_warm() {
        return;
    }
    // Only the zeros are compared, since the other leftovers are addresses.
    let source = format!(
        "#include <fcntl.h>\n#include <unistd.h>\n#include <iostream>
        __attribute__((noinline)) void look() {{
            volatile long left[256];
            bool zero[256];
            for (int i = 0; i < 256; i++) zero[i] = left[i] == 0;
            for (bool is_zero : zero) std::cout << is_zero;
        }}
        int main() {{ look(); {NAME_PARENT_C} }}"
    );
    let [warm, cold] = both_ways("probe.cpp", &source);
    assert_eq!(warm, cold);
}

#[test]
fn each_fork_of_a_generator_gets_its_own_seed() {
    if !has("gcc") || !has("python3") || !can_start_warm() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("solutions/probe.py", "print(input() != '2 1000000000004')");
    sandbox.write("solutions/probe/brute.py", "print(True)").case("probe/1", "1", "True");
    sandbox.write("gen.c", c_main("printf(\"%d %s\", argc, argv[1]);"));
    sandbox.write("gen.rs", "fn main() { print!(\"2 {}\", std::env::args().nth(1).unwrap()); }");
    sandbox.write("gen.py", "import sys\nprint(len(sys.argv), sys.argv[1])");
    for generator in ["gen.c", "gen.rs", "gen.py"] {
        let flags = format!("stress probe -j 1 -g {generator} --seed 999999999998 --shrink-time 1ms --json");
        let found = Ran::of(sandbox.command(&flags).env("JUDGE_WARM", "always")).json();
        assert_eq!((&found["runs"], &found["distinct"]), (&7.into(), &7.into()), "{generator}");
    }
}

#[test]
fn python_shuts_down_in_full_where_a_program_could_tell() {
    let finalizer = "lines = ['kept']\nclass Last:\n    def __del__(self): print(lines)\nlast = Last()\n";
    let daemon = "import threading, time\nout = open(1, 'w')\nout.write('lost')\nthreading.Thread(target=lambda: time.sleep(9), daemon=True).start()\ntime.sleep(0.01)\n";
    if !has("python3") || !can_start_warm() {
        return;
    }
    for source in [finalizer, daemon] {
        let [warm, cold] = both_ways("probe.py", &format!("{NAME_PARENT_PY}{source}"));
        assert_eq!(warm, cold);
    }
}

#[test]
fn a_pypy_fork_is_like_a_fresh_interpreter() {
    if !has("pypy3") || !can_start_warm() {
        return;
    }
    let source = "import atexit, sys, threading
atexit.register(print, 'exit handler')
threading.Thread(target=lambda: print(input(), __name__, len(sys.argv))).start()
unflushed = open('/dev/stdout', 'a')
";
    let [warm, cold] = both_ways("probe.pypy", &format!("{NAME_PARENT_PY}{source}"));
    assert_eq!([warm, cold], ["12 __main__ 1\nexit handler\n"; 2]);
}

#[test]
fn modules_that_are_imported_ahead_get_fresh_seeds() {
    let has_numpy = || Ran::of(std::process::Command::new("python3").args(["-c", "import numpy"])).code == 0;
    if !has("python3") || !can_start_warm() {
        return;
    }
    let mut sources = vec!["import random\nprint(random.random())"];
    if has_numpy() {
        sources.push("import numpy.random\nprint(numpy.random.rand())");
    }
    for source in sources {
        let sandbox = Sandbox::new();
        sandbox.write("solutions/probe.py", format!("{NAME_PARENT_PY}{source}"));
        sandbox.write("cases/probe/1.in", "").write("cases/probe/2.in", "");
        assert!(!evidence(&sandbox, "always", "stderr").concat().contains("launcher"));
        let drawn = evidence(&sandbox, "always", "output");
        assert_ne!(drawn[0], drawn[1], "{source}");
    }
}

const NAME_PARENT_JAVA: &str = r#"System.err.print(java.nio.file.Files.readString(
    java.nio.file.Path.of("/proc/" + ProcessHandle.current().parent().get().pid() + "/comm")));"#;

fn java_main(members: &str, body: &str) -> String {
    format!(
        "import java.io.*; import java.util.*;
        public class Main {{ {members}
            public static void main(String[] args) throws Exception {{ {NAME_PARENT_JAVA} {body} }} }}"
    )
}

#[test]
fn a_jvm_fork_is_like_a_fresh_jvm() {
    if !has("javac") || !can_start_warm() {
        return;
    }
    // It changes the JDK's own state, needs the collector and the compiler, and leaves threads running.
    let body = r#"Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
        System.out.println(in.nextInt() + " " + ++runs + " " + args.length + " " + System.getProperty("seen"));
        System.out.printf("%.1f %s%n", 0.5, new File("state").createNewFile());
        System.setProperty("seen", "yes");
        Locale.setDefault(Locale.GERMANY);
        long sum = 0;
        for (int i = 0; i < 100000; i++) sum += new int[100].length;
        System.gc();
        System.out.println(sum + " " + Thread.currentThread().getName() + " " + depth(100000));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread sleeper = new Thread(() -> { try { Thread.sleep(9000); } catch (Exception e) {} });
        sleeper.start();
        new Thread(null, () -> { System.out.println("thread"); System.exit(0); }, "", 1 << 26).start();"#;
    let members = "static int runs; static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }";
    let [warm, cold] = both_ways("probe.java", &java_main(members, body));
    assert_eq!([warm, cold], ["12 1 0 null\n0.5 true\n10000000 main 100000\nthread\nhook\n"; 2]);
}

#[test]
fn a_jvm_fork_whose_main_returns_at_once_still_finishes_its_work() {
    if !has("javac") || !can_start_warm() {
        return;
    }
    let late = r#"new Thread() { public void run() {
        try { Thread.sleep(20); } catch (Exception e) {} System.out.println("late"); } }"#;
    for body in [format!("{late}.start();"), format!("Runtime.getRuntime().addShutdownHook({late});")] {
        assert_eq!(both_ways("probe.java", &java_main("", &body)), ["late\n"; 2], "{body}");
    }
}

#[test]
fn each_jvm_fork_has_its_own_luck() {
    if !has("javac") || !can_start_warm() {
        return;
    }
    let body = r#"new Scanner(System.in);
        System.out.print(Math.random() + " " + java.util.concurrent.ThreadLocalRandom.current().nextLong() + " ");
        System.out.print(new SplittableRandom().nextLong() + " " + new Object().hashCode() + " ");
        new Thread(() -> System.out.print(new Object().hashCode())).start();"#;
    let sandbox = Sandbox::new();
    sandbox.write("solutions/probe.java", java_main("", body));
    for number in 0..6 {
        sandbox.write(&format!("cases/probe/{number}.in"), "");
    }
    assert!(!evidence(&sandbox, "always", "stderr").concat().contains("launcher"));
    let drawn = evidence(&sandbox, "always", "output");
    for place in 0..5 {
        let values: HashSet<_> = drawn.iter().map(|line| line.split(' ').nth(place).unwrap()).collect();
        assert!(values.len() > 2, "{place}: {drawn:?}");
    }
    // The order of this set is drawn as the JVM starts.
    sandbox.write("solutions/probe.java", java_main("", "System.out.print(Set.of(1, 2, 3));"));
    assert_eq!(evidence(&sandbox, "always", "stderr"), ["launcher\n"; 6]);
}

#[test]
fn a_held_jvm_fails_and_takes_seeds_as_a_fresh_one_does() {
    if !has("javac") || !can_start_warm() {
        return;
    }
    let body = "int n = new Scanner(System.in).nextInt();
        System.out.println(n);
        if (n == 2) throw new Error();
        if (n == 3) System.exit(3);
        if (n == 4) System.out.println(new long[1 << 27].length);
        while (n == 5) {}";
    let sandbox = numbered("probe.java", &java_main("", body), 6, |number| number.to_string());
    let warm = |flags| Ran::of(sandbox.command(flags).env("JUDGE_WARM", "always"));
    assert_eq!(warm("-j 1 --time-limit 500ms --json").cases(), "1:AC 2:RE 3:RE 4:MLE 5:TLE 6:AC");
    sandbox.write("Seeds.java", java_main("", "System.out.println(Long.parseLong(args[0]) + 6);"));
    let found = warm("stress probe -j 1 -g Seeds.java --seed 1 --runs 20 --json").json();
    assert_eq!((&found["runs"], &found["distinct"]), (&20.into(), &20.into()));
}

#[test]
fn a_kotlin_jar_starts_warm() {
    if !has("kotlinc") || !can_start_warm() {
        return;
    }
    let source = r#"var runs = 0
        fun main() {
            val parent = java.io.File("/proc/self/stat").readLines()[0].split(" ")[3]
            System.err.print(java.io.File("/proc/$parent/comm").readLines()[0])
            print("${readLine()} ${++runs}")
        }"#;
    assert_eq!(both_ways("probe.kt", source), ["12 1"; 2]);
}

#[test]
fn python_that_has_no_set_needs_only_one_holder() {
    if !has("python3") || !can_start_warm() {
        return;
    }
    let sandbox = Sandbox::new();
    for number in 0..20 {
        sandbox.write(&format!("cases/parent/{number}.in"), "");
    }
    // The launcher and one holder. With a set, so few cases are not worth twenty holders.
    for (more, parents) in [("", 2), ("seen = set()", 1)] {
        sandbox.write("solutions/parent.py", format!("import os\nprint(os.getppid())\n{more}"));
        assert_eq!(HashSet::<String>::from_iter(evidence(&sandbox, "", "output")).len(), parents);
    }
}
