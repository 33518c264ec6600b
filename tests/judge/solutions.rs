//! The solutions that ship with the judge, held to their brute forces.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::has;

/// Runs a script once for each NUL-separated input, since starting Python is the slow part.
const BATCH: &str = "
import io, sys
code = compile(open(sys.argv[1]).read(), sys.argv[1], 'exec')
for text in sys.stdin.read().split('\\0'):
    sys.stdin = io.StringIO(text)
    exec(code, {})
";

fn source(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("solutions").join(file)
}

fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input).unwrap();
    std::io::Seek::rewind(&mut stdin).unwrap();
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).output().unwrap()
}

struct Solution {
    problem: &'static str,
    program: PathBuf,
}

impl Solution {
    /// Compiles the file alone, in both editions, with overflow checks and no warnings.
    fn rust(problem: &'static str) -> Self {
        let rustc = |flags: &[&str]| {
            Self::compile(
                problem,
                &format!("{problem}.rs"),
                Command::new("rustc").arg("-Dwarnings").args(flags),
            )
        };
        rustc(&["--edition=2024", "--emit=metadata"]);
        rustc(&["--edition=2021"])
    }

    fn compile(problem: &'static str, file: &str, compiler: &mut Command) -> Self {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file.replace(['/', '.'], "-") + ".exe");
        let output = compiler.arg(source(file)).arg("-o").arg(&program).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self { problem, program }
    }

    fn answer(&self, input: &str) -> String {
        let output = feed(&mut Command::new(&self.program), input.as_bytes());
        assert!(output.status.success(), "{}on {input:?}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn agrees_with_brute_force(&self, inputs: impl Strategy<Value = String>) {
        let mut runner = TestRunner::deterministic();
        let inputs: Vec<String> =
            (0..runner.config().cases).map(|_| inputs.new_tree(&mut runner).unwrap().current()).collect();
        let pasted = format!("\u{feff}\r\n{}", inputs[0].trim_end().replace('\n', "\u{a0}\r\n\r\n"));
        assert_eq!(self.answer(&pasted), self.answer(&inputs[0]));
        if !has("python3") {
            return;
        }
        let brute = source(self.problem).join("brute.py");
        let output =
            feed(Command::new("python3").args(["-c", BATCH]).arg(brute), inputs.join("\0").as_bytes());
        let answers = String::from_utf8(output.stdout).unwrap();
        assert_eq!(answers.lines().count(), inputs.len(), "{}", String::from_utf8_lossy(&output.stderr));
        for (input, expected) in inputs.iter().zip(answers.lines()) {
            assert_eq!(self.answer(input), format!("{expected}\n"), "on\n{input}");
        }
    }

    /// Each input gets exit code 1, no output, and one line that holds the given words.
    fn refuses(&self, inputs: &[(&str, &str)]) {
        let inputs = inputs.iter().map(|(input, cause)| (input.as_bytes(), *cause));
        for (input, cause) in inputs.chain([(&b""[..], "must start with"), (b"\xff\0", "error: ")]) {
            let output = feed(&mut Command::new(&self.program), input);
            let stderr = String::from_utf8_lossy(&output.stderr);
            let seen =
                (output.status.code(), output.stdout.len(), stderr.lines().count(), stderr.contains(cause));
            assert_eq!(seen, (Some(1), 0, 1, true), "{stderr}on {}", input.escape_ascii());
        }
    }
}

fn word(letters: &'static str, length: usize) -> impl Strategy<Value = String> {
    vec(select(letters.chars().collect::<Vec<_>>()), length).prop_map(String::from_iter)
}

#[test]
fn crossword_puzzle() {
    let solution = Solution::rust("crossword-puzzle");
    solution.agrees_with_brute_force(prop_oneof![3..7usize, 3..=21usize].prop_flat_map(|size| {
        (vec(word("ABCDE**", size), size), 1..=size * size / 2, select(&["", "-"]))
            .prop_map(move |(rows, number, sign)| format!("{size}\n{}\n{sign}{number}\n", rows.join("\n")))
    }));
    solution.refuses(&[
        ("2 AB CD 1", "from 3 to 21"),
        ("22", "from 3 to 21"),
        ("3 HAT E*O", "row 3 of 3 is missing"),
        ("3 HAT E* RUN 1", "row 2 has length 2"),
        ("3 HAT E*o RUN 1", "row 2 holds 'o'"),
        ("3 HAT E*O RUN 0", "not 0"),
        ("3 HAT E*O RUN", "the word's number"),
        ("3 HAT E*O RUN 1 1", "goes on"),
    ]);
}

/// A board, and a word read along a walk on it. The walk may cross itself, so the word may be a near miss.
fn board_and_walk(sides: std::ops::Range<usize>, letters: &'static str) -> impl Strategy<Value = String> {
    let parts = (sides.clone(), sides).prop_flat_map(move |(height, width)| {
        (vec(word(letters, width), height), 0..height, 0..width, vec(any::<Index>(), 0..20))
    });
    parts.prop_map(|(rows, mut row, mut column, turns)| {
        let cell = |(row, column): (usize, usize)| rows.get(row)?.chars().nth(column);
        let (mut word, mut before) = (String::new(), (row, column));
        for turn in turns {
            word.extend(cell((row, column)));
            let ways = [
                (row + 1, column),
                (row, column + 1),
                (row.wrapping_sub(1), column),
                (row, column.wrapping_sub(1)),
            ];
            let ways: Vec<_> = ways.into_iter().filter(|&way| way != before && cell(way).is_some()).collect();
            if !ways.is_empty() {
                before = (row, column);
                (row, column) = *turn.get(&ways);
            }
        }
        format!("{}\n{}\n{word}\n", rows.len(), rows.join("\n"))
    })
}

#[test]
fn word_search() {
    let solution = Solution::rust("word-search");
    solution.agrees_with_brute_force(prop_oneof![board_and_walk(1..5, "AA#"), board_and_walk(4..7, "AB#")]);
    solution.agrees_with_brute_force(board_and_walk(8..11, "ABC#"));
    solution.refuses(&[
        ("-1", "the row count"),
        ("99999999999 AB", "row 2 of 99999999999 is missing"),
        ("2 AB C AB", "row 2 has length 1"),
        ("1 AB A B", "goes on"),
        ("1 A\x1b A", "not a visible character"),
    ]);
}

#[test]
fn word_ladder() {
    let solution = Solution::rust("word-ladder");
    solution.agrees_with_brute_force((1..6usize).prop_flat_map(|length| {
        vec(word("abz", length), 2..3 + 4 * length * length).prop_map(|words| {
            format!("{}\n{}\n{}\n{}\n", words[0], words[1], words.len() - 2, words[2..].join("\n"))
        })
    }));
    solution.refuses(&[
        ("hit cog hot", "word count"),
        ("hit cogs 0", "`cogs` and `hit` differ in length"),
        ("hit cog 1 Hot", "`Hot` holds 'H'"),
        ("hit cog 2 hot", "is 2, but the dictionary has 1"),
        ("hit cog 1 hot dot", "is 1, but the dictionary has 2"),
    ]);
}

fn check_constellation(solution: &Solution) {
    let shapes = select(&[
        [".*.", "***", "*.*"],
        ["***", "***", "***"],
        ["***", ".*.", "***"],
        ["***", "*.*", "***"],
        ["*.*", "*.*", "***"],
        ["#", "#", "#"],
        [".", ".", "."],
    ]);
    solution.agrees_with_brute_force((vec(shapes, 3..12), select(&["", " "])).prop_map(|(shapes, gap)| {
        let rows = [0, 1, 2].map(|row| shapes.iter().map(|shape| shape[row]).collect::<String>());
        let width = rows[0].len();
        format!("{width}\n{}\n", rows.map(|row| row.replace("", gap)).join("\n"))
    }));
    solution.refuses(&[
        ("2 ## ## ##", "from 3 to 100000"),
        ("100001", "from 3 to 100000"),
        ("3 *** ***", "row 3 has length 0"),
        ("3 **** ** ***", "row 1 has length 4"),
        ("3 *** *x* ***", "row 2 holds"),
        ("3 *** *** *** *", "goes on"),
        ("4 #*** #*.. #***", "column 2 is no vowel"),
        ("3 *** *#* ***", "column 1 is no vowel"),
        ("3 .** .** .**", "column 2 is no vowel"),
    ]);
}

#[test]
fn constellation() {
    check_constellation(&Solution::rust("constellation"));
}

#[test]
fn constellation_by_dots() {
    if has("g++") {
        let mut compiler = Command::new("g++");
        compiler.args(["-std=c++14", "-Wall", "-Wextra", "-Werror"]);
        check_constellation(&Solution::compile("constellation", "constellation/dots.cpp", &mut compiler));
    }
}
