//! How sources are built, and languages as data.

mod built_in;
#[cfg(unix)]
mod preamble;
#[cfg(unix)]
mod toolchains;
#[cfg(unix)]
pub mod tools;

use crate::support::{SUM_C, Sandbox, has};

#[test]
fn errors_point_at_the_users_own_file() {
    for (tool, file, source, place) in [
        ("gcc", "sum.c", "int main() {\n  nothing;\n}", "solutions/sum.c:2:"),
        ("javac", "sum.java", "public class Any {\n  nothing\n}", "solutions/sum.java:2:"),
        ("python3", "sum.py", "\nprint(", "\"solutions/sum.py\", line 2"),
        ("python3", "sum.py", "if True:\n\u{a0} print(3)", "Line 2 has no-break spaces"),
        ("node", "sum.js", "\nlet = = 1", "solutions/sum.js:2"),
        ("dotnet", "sum.cs", "\nint = ;", "solutions/sum.cs(2,"),
        ("perl", "sum.pl", "\nmy = ;", "solutions/sum.pl line 2"),
    ] {
        if has(tool) {
            Sandbox::sum(file, source).judge("").exits(1).says("CE ").says(place);
        }
    }
    if has("python3") {
        Sandbox::sum("sum.py", "\n1 // 0").judge("").says("RE ").says("\"solutions/sum.py\", line 2");
    }
}

#[test]
fn a_macro_before_the_precompiled_header_keeps_its_meaning() {
    if has("g++") {
        let source = "#define NDEBUG\n#include <bits/stdc++.h>\nint main() { assert(false); puts(\"3\"); }";
        Sandbox::sum("sum.cpp", source).judge("").exits(0);
    }
}

#[test]
fn rust_takes_either_edition() {
    Sandbox::sum("sum.rs", "fn main() { let gen = 3; println!(\"{gen}\"); }").judge("").exits(0);
    Sandbox::sum("sum.rs", "fn main() { if let Some(n) = Some(3) && n > 0 { println!(\"{n}\"); } }")
        .judge("")
        .exits(0);
}

#[test]
fn rust_uses_the_workspaces_crates() {
    let sandbox = Sandbox::sum("sum.rs", "fn main() { println!(\"{}\", mine::three()); }");
    sandbox.write(
        "solutions/Cargo.toml",
        "[package]\nname = 'solutions'\nedition = '2021'\n[[bin]]\nname = 'sum'\npath = 'sum.rs'\n[dependencies]\nmy-library = { path = 'lib' }",
    );
    sandbox.write(
        "solutions/lib/Cargo.toml",
        "[package]\nname = 'my-library'\nedition = '2021'\n[lib]\nname = 'mine'",
    );
    sandbox.write("solutions/lib/src/lib.rs", "pub fn three() -> u8 { 3 }").judge("").exits(0);
    sandbox.write("solutions/lib/src/lib.rs", "pub fn three() -> u8 { 4 }").judge("").says("found 4");
    sandbox.write("solutions/lib/src/lib.rs", "half written").judge("").exits(1).says("CE ");
    sandbox.write("solutions/sum.rs", "fn main() { println!(\"3\"); }").judge("").exits(0);
    assert!(!sandbox.path("solutions/Cargo.lock").exists());
}

#[test]
fn python_uses_the_workspaces_modules() {
    if has("python3") {
        let sandbox = Sandbox::sum("sum.py", "import math, mine\nprint(mine.THREE)");
        sandbox
            .write("solutions/math.py", "exit(1)")
            .write("solutions/lib/mine.py", "THREE = 3")
            .judge("")
            .exits(0);
        sandbox.write("solutions/lib/mine.py", "THREE = 4").judge("").says("found 4");
    }
}

#[test]
fn python_chooses_between_a_module_and_a_folder_as_it_does_alone() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::sum("sum.py", "import n\nprint(n.VALUE)");
    sandbox.write("solutions/n/other.py", "").write("solutions/lib/n.py", "VALUE = 3").judge("sum").exits(0);
    sandbox.write("solutions/n.py", "VALUE = 4").judge("sum").says("found 4");
    sandbox.write("solutions/n/__init__.py", "VALUE = 5").judge("sum").says("found 5");
}

#[test]
fn python_may_work_out_an_import_as_it_runs() {
    if has("python3") {
        let source =
            "import importlib\nprint(importlib.import_module('o' + 'ne').ONE + __import__('two').TWO)";
        let sandbox = Sandbox::sum("sum.py", source);
        sandbox.write("solutions/lib/one.py", "ONE = 1").write("solutions/lib/two.py", "TWO = 2");
        sandbox.write("solutions/unfinished.py", "def (").judge("sum").exits(0);
    }
}

#[test]
fn a_users_own_entry_gets_its_languages_driver() {
    let python = "class Solution:\n    def add(self, a, b): return a + b";
    let cpp = "struct Solution { int add(int a, int b) { return a + b; } };";
    for (tool, file, source, entry) in [
        ("python3", "sum.py", python, "extensions = ['py']\nrun = 'python3 {source}'"),
        ("python3", "sum.snake", python, "extensions = ['snake']\nrun = 'python3 {source}'"),
        ("g++", "sum.cpp", cpp, "extensions = ['cpp']\ncompile = 'g++ -std=c++17 {source} -o {executable}'"),
    ] {
        if has(tool) {
            let sandbox = Sandbox::sum(file, source);
            sandbox
                .case("sum/1", "1\n2\n", "3")
                .write("cases/sum/problem.toml", "signature = 'int add(int a, int b)'");
            sandbox.write("judge.toml", format!("[languages.mine]\n{entry}")).judge("").exits(0);
        }
    }
}

/// Reads two numbers as the usual templates do, and prints this expression of them.
fn cpp_with_own_files(expression: &str) -> String {
    format!(
        r#"#include <cstdio>
        #include <library/zero>
        int main() {{
        #if !defined(ONLINE_JUDGE) || defined(LOCAL)
            freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout);
        #endif
            int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", {expression} + ZERO * MINE); }}"#
    )
}

#[test]
fn a_debug_build_keeps_the_usual_macros_and_flags() {
    if !has("g++") {
        return;
    }
    let sandbox = Sandbox::sum("sum.cpp", &cpp_with_own_files("a + b"));
    sandbox.write("mine/library/zero", "#define ZERO 0\n").write("cases/sum/input.spec", "a b = 1..100");
    sandbox.write("judge.toml", "[languages.cpp]\nflags = '-O2 -DONLINE_JUDGE -DMINE=1 -I mine -static'");
    sandbox.judge("").exits(0);
    sandbox.judge("--debug").exits(0);
    sandbox.write("solutions/sum/brute.cpp", cpp_with_own_files("a + b"));
    sandbox.write("solutions/sum.cpp", cpp_with_own_files("a - b"));
    sandbox.judge("stress sum --debug --runs 20").exits(1).says("WA");
}

#[test]
fn only_a_run_by_hand_defines_local() {
    if !has("javac") {
        return;
    }
    let source = r#"class A { public static void main(String[] a) {
        boolean isLocal = System.getProperty("ONLINE_JUDGE") == null || System.getProperty("LOCAL") != null;
        System.out.println(isLocal ? "local" : "3"); } }"#;
    let sandbox = Sandbox::sum("sum.java", source);
    sandbox.judge("--debug").exits(0);
    sandbox.judge("run sum --debug").exits(0).says("local");
}

#[test]
fn debug_builds_point_at_the_line() {
    let rust = "fn main() {\n println!(\"{}\", std::hint::black_box(255u8) + 4); }";
    let c = "#include <stdio.h>\nint main() { volatile int a[2], i = 2;\n#ifdef __SANITIZE_ADDRESS__\na[i] = 0;\n#endif\nputs(\"3\"); }";
    for (tool, file, source, place) in
        [("rustc", "sum.rs", rust, "solutions/sum.rs:2"), ("gcc", "sum.c", c, "solutions/sum.c:4")]
    {
        if has(tool) {
            let sandbox = Sandbox::sum(file, source);
            sandbox.judge("").exits(0);
            sandbox.judge("--debug").exits(1).says("RE ").says(place);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_language_can_be_added_and_a_missing_one_is_named() {
    let sandbox = Sandbox::sum("sum.sh", "read a b; echo $((a + b))");
    sandbox.judge("").exits(2).says("solutions/sum.sh is in no language");
    sandbox
        .write("judge.toml", "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'")
        .judge("")
        .exits(0);
    sandbox.judge("doctor").exits(0).says("shell");
    sandbox
        .write("judge.toml", "[languages.shell]\nextensions = ['sh']\nrnu = 'sh'")
        .judge("")
        .exits(2)
        .says("judge.toml:3: unknown key `rnu`");
    crate::support::Ran::of(Sandbox::sum("sum.c", SUM_C).command("").env("PATH", "/nonexistent"))
        .exits(2)
        .says("`gcc` is needed")
        .says("apt install gcc");
}

#[test]
fn an_executable_is_run_as_it_is() {
    if has("gcc") {
        let sandbox = Sandbox::sum("sum.c", SUM_C);
        std::process::Command::new("gcc")
            .args(["solutions/sum.c", "-o", "built.exe"])
            .current_dir(sandbox.root())
            .status()
            .unwrap();
        sandbox.write("solutions/sum.c", "broken").judge("sum --solution built.exe").exits(0);
    }
}

#[test]
fn a_java_array_may_fill_most_of_the_memory_limit() {
    if has("javac") {
        let source = "class A { public static void main(String[] a) { System.out.println(new int[52_000_000].length / 17_000_000); } }";
        Sandbox::sum("sum.java", source).judge("").exits(0);
    }
}

#[test]
fn globals_may_have_the_names_of_libcs_own() {
    if has("gcc") {
        let sandbox = Sandbox::sum(
            "sum.c",
            "int puts(const char *); int fork[9], syscall, getenv, read, _nl_C_name; int main() { puts(\"3\"); }",
        );
        crate::support::Ran::of(sandbox.command("").env("JUDGE_WARM", "always")).exits(0);
    }
}
