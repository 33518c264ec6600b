//! The work, made from a fixed seed. The problem is always called `a`.

use std::fmt::Write;

use crate::measure::Place;

const SUM_CPP: &str = "#include <bits/stdc++.h>\nint main() { long long a, b; std::cin >> a >> b; std::cout << a + b << \"\\n\"; }\n";
pub const SUM_PY: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const SUM_RS: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
}\n";
pub const SUM_JAVA: &str = "public class Main { public static void main(String[] args) {
    var in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }\n";
const CAT_CPP: &str = "#include <unistd.h>\nchar b[1 << 16];\nint main() { for (long n; (n = read(0, b, sizeof b)) > 0;) if (write(1, b, n) < 0) return 1; }\n";
const GENERATOR_CPP: &str = "#include <cstdio>\n#include <cstdlib>
int main(int, char **v) { srand(strtoul(v[1], 0, 10)); printf(\"%d %d\\n\", rand() % 1000000, rand() % 1000000); }\n";

/// Numbers below a million.
fn numbers(mut state: u64) -> impl Iterator<Item = u64> {
    std::iter::repeat_with(move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % 1_000_000
    })
}

pub fn sum_cases(place: &Place, problem: &str, count: usize) {
    for (number, (a, b)) in numbers(1).zip(numbers(2)).take(count).enumerate() {
        place.write(&format!("cases/{problem}/{number}.in"), format!("{a} {b}\n"));
        place.write(&format!("cases/{problem}/{number}.out"), format!("{}\n", a + b));
    }
}

/// The solution, and for the peers `a.static` and `a.dynamic` built from it.
fn built_cpp(place: &Place, source: &str) {
    place.write("solutions/a.cpp", source);
    place.shell("g++ -O2 -c solutions/a.cpp -o a.o && g++ -static a.o -o a.static && g++ a.o -o a.dynamic");
}

pub fn cpp_sums(place: &Place, count: usize) {
    built_cpp(place, SUM_CPP);
    sum_cases(place, "a", count);
}

/// 1,000 sums, and the floor of their warm starts as `a.forking`.
pub fn with_bare_forks(place: &Place) {
    cpp_sums(place, 1000);
    place.write("forks.c", crate::floors::FORKS_C);
    place.shell("gcc -O2 -c forks.c && g++ -static a.o forks.o -o a.forking");
}

/// One file of 100 tests, of which the 37th overflows.
pub fn cpp_overflow(place: &Place) {
    let source = "#include <bits/stdc++.h>
int main() {
    int tests, a, b;
    std::cin >> tests;
    while (tests--) {
        std::cin >> a >> b;
        std::cout << a + b << '\\n';
    }
}\n";
    place.write("solutions/a.cpp", source);
    let terms = || (1..=100_u64).map(|test| if test == 37 { 2_000_000_000 } else { test });
    place.write("cases/a/1.in", terms().fold("100\n".to_owned(), |text, a| text + &format!("{a} {a}\n")));
    place.write("cases/a/1.out", terms().fold(String::new(), |text, a| text + &format!("{}\n", 2 * a)));
    place.let_precompile("--explain");
}

pub fn python_sums(place: &Place, count: usize) {
    place.write("solutions/a.py", SUM_PY);
    place.shell("printf '#!%s\\n' \"$(python3 -c 'import sys; print(sys.executable)')\" | cat - solutions/a.py > a.script && chmod +x a.script");
    sum_cases(place, "a", count);
}

pub fn java_sums(place: &Place) {
    place.write("solutions/Main.java", SUM_JAVA);
    sum_cases(place, "main", 3);
}

pub fn rust_sums(place: &Place, count: usize) {
    place.write("solutions/a.rs", SUM_RS);
    sum_cases(place, "a", count);
    let manifest = "[package]\nname = 'round'\nversion = '0.1.0'\nedition = '2021'\n[[bin]]\nname = 'a'\npath = 'solutions/a.rs'
        [package.metadata.cargo-compete.bin]\na = { problem = 'https://atcoder.jp/contests/practice/tasks/practice_1' }\n";
    place.write("Cargo.toml", manifest);
    place.write("compete.toml", "test-suite = '{{ manifest_dir }}/{{ bin_alias }}.yml'\n[template]\nsrc = ''\n[test]\nprofile = 'release'\n");
    place.write("a.yml", "type: Batch\ntimelimit: 2s\nmatch: Lines\ncases: []\nextend:\n  - {type: Text, path: ./cases/a, in: /*.in, out: /*.out}\n");
}

pub fn many_problems(place: &Place, count: usize) {
    for number in 0..count {
        place.write(&format!("solutions/p{number}.c"), format!("#include <stdio.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }} // {number}\n"));
        sum_cases(place, &format!("p{number}"), 3);
    }
}

pub fn with_checker(place: &Place) {
    cpp_sums(place, 1000);
    place.write("judge.toml", "checker = { file = 'check.cpp', protocol = 'oj' }");
    place.write("check.cpp", "#include <fstream>\nint main(int, char **v) { long a = 0, b = 1; std::ifstream(v[2]) >> a; std::ifstream(v[3]) >> b; return a != b; }\n");
    place.shell("g++ -O2 -static check.cpp -o check");
}

/// Cases for a solution that copies its input. `line` gives what is printed and what is expected for a number.
pub fn copied(place: &Place, cases: usize, lines: usize, line: fn(u64) -> [String; 2]) {
    built_cpp(place, CAT_CPP);
    for case in 0..cases {
        let mut texts = [String::new(), String::new()];
        for pieces in numbers(case as u64).take(lines).map(line) {
            texts.iter_mut().zip(pieces).for_each(|(text, piece)| write!(text, "{piece}").unwrap());
        }
        place.write(&format!("cases/a/{case}.in"), &texts[0]);
        place.write(&format!("cases/a/{case}.out"), &texts[1]);
    }
}

pub fn stress(place: &Place) {
    cpp_sums(place, 1);
    python_sums(place, 1);
    place.write("cases/a/input.spec", "a = 0..999999, b = 0..999999\n");
    place.write("generator.cpp", GENERATOR_CPP);
    place.shell("mv solutions/a.py reference.py && cp solutions/a.cpp reference.cpp && g++ -O2 -static generator.cpp -o generator");
}

pub fn interactive(place: &Place) {
    built_cpp(
        place,
        "#include <cstdio>\nint main() { for (int n; scanf(\"%d\", &n) == 1;) { printf(\"%d\\n\", n); fflush(stdout); } }\n",
    );
    let talk = "#include <cstdio>\nint main() { for (int i = 0, n; i < 100000; i++) { printf(\"%d\\n\", i); fflush(stdout); if (scanf(\"%d\", &n) != 1 || n != i) return 43; } return 42; }\n";
    place.write("talk.cpp", talk);
    place.write(
        "cases/a/problem.toml",
        "time-limit = '10s'\ninteractor = { file = '../../talk.cpp', protocol = 'kattis' }",
    );
    place.write("cases/a/0.in", "");
    place.shell("g++ -O2 talk.cpp -o talk");
}

pub fn class(place: &Place) {
    sum_cases(place, "a", 20);
    for author in 0..200 {
        place.write(&format!("class/author-{author}/a.py"), format!("{SUM_PY}# {author}\n"));
    }
}

pub fn with_precompiled_header(place: &Place) {
    cpp_sums(place, 3);
    place.write("all.h", "#include <bits/stdc++.h>\n");
    place.shell("g++ -std=gnu++2b -O2 -x c++-header all.h");
    place.let_precompile("");
}

/// The start that many contestants' files have.
pub fn with_template(place: &Place) {
    let start = "#pragma GCC optimize(\"O3,unroll-loops\")
#ifdef LOCAL
#define _GLIBCXX_DEBUG
#endif
#include \"bits/stdc++.h\"
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>";
    sum_cases(place, "a", 3);
    place.write("solutions/a.cpp", SUM_CPP.replace("#include <bits/stdc++.h>", start));
    place.let_precompile("");
}

pub fn all_wrong(place: &Place) {
    built_cpp(place, &SUM_CPP.replace("a + b", "a + b + 1"));
    sum_cases(place, "a", 10_000);
}

pub fn scored_package(place: &Place) {
    for (number, (a, b)) in numbers(1).zip(numbers(2)).take(10_000).enumerate() {
        place.write(&format!("a/data/secret/{number}.in"), format!("{a} {b}\n"));
        place.write(&format!("a/data/secret/{number}.ans"), format!("{}\n", a + b));
    }
    place.write("a/problem.yaml", "type: scoring");
    place.write("a/data/testdata.yaml", "on_reject: continue");
    place.write("a/submissions/accepted/a.cpp", SUM_CPP);
    place.write("a/submissions/wrong_answer/a.cpp", SUM_CPP.replace("a + b", "a - b"));
}

pub fn sorting(place: &Place) {
    let body = "int n; scanf(\"%d\", &n); std::vector<int> a(n); for (int &x : a) scanf(\"%d\", &x); std::sort(a.begin(), a.end());";
    place.write(
        "solutions/a.cpp",
        format!("#include <bits/stdc++.h>\nint main() {{ {body} printf(\"%d\", a[n / 2]); }}\n"),
    );
    place.write("cases/a/input.spec", "n = 1..10^6\na[n] = 1..10^9\n");
}

/// A solution that uses one module of a large library.
pub fn library(place: &Place) {
    sum_cases(place, "a", 3);
    let functions: String =
        (0..30).map(|n| format!("pub fn f{n}(x: i64) -> i64 {{\n    x + {n}\n}}\n")).collect();
    (0..300).for_each(|n| place.write(&format!("solutions/lib/m{n}.rs"), &functions));
    place.write("solutions/lib/mod.rs", String::from_iter((0..300).map(|n| format!("pub mod m{n};\n"))));
    let solution = SUM_RS.replace(".sum::", ".map(lib::m7::f0).sum::");
    place.write("solutions/a.rs", format!("#![allow(unused)]\nmod lib;\n{solution}"));
}
