//! The readers, on small packages. Judging them is tested through the binary.

use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;
use crate::model::Verdict::{self, Ac, Re, Tle, Wa};
use crate::model::{CaseResult, Check, Credit, Role, StockChecker};
use crate::support::damaged;

type Files<'a> = &'a [(&'a str, &'a str)];

const MODERN: &str = "problem_format_version: 2025-09\ntype: [scoring]\nconstants: {top: 40, eps: {value: 0.5}}\n\
    limits: {time_limit: 1.5, memory: 64}\n";
const GROUPED: [(&str, &str); 6] = [
    ("problem.yaml", MODERN),
    ("data/secret/a/test_group.yaml", "max_score: {{top}}\ninput_validator_args: {check: [n, '007']}\n"),
    (
        "data/secret/b/test_group.yaml",
        "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a\n\
         output_validator_args: [float_tolerance, {{eps}}]\n",
    ),
    ("submissions/submissions.yaml", "half/*.py:\n  score: [40, 70]\n  secret/{a,z}: {permitted: [AC]}\n"),
    ("submissions/half/x.py", ""),
    ("input_validators/check.py", ""),
];
const GROUPED_CASES: &str = "sample/1 secret/a/1 secret/b/1 secret/b/2";

const POLYGON: &str = r#"<problem short-name="sum"><judging input-file="in.txt" output-file="">
  <testset name="tests"><time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>3</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test group="1" points="10"/><test group="1" points="20"/><test group="2" points="70"/></tests>
    <groups><group name="1" points-policy="complete-group"/>
      <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups>
  </testset></judging>
  <assets><checker name="std::rcmp6.cpp"><source path="files/check.cpp"/><testset><test-count>0</test-count></testset></checker>
    <solutions><solution tag="main"><source path="solutions/a.py" type="python.pypy3"/></solution></solutions></assets>
</problem>"#;

/// A folder with these files, and a Kattis case for each word of `cases`.
fn folder(files: Files, cases: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let pairs = cases
        .split_whitespace()
        .flat_map(|name| ["in", "ans"].map(|end| (format!("data/{name}.{end}"), "1\n")));
    for (name, text) in pairs.chain(files.iter().map(|&(name, text)| (name.to_owned(), text))) {
        files::replace(&folder.path().join(name), text).unwrap();
    }
    folder
}

fn open(path: &Path) -> Result<Problem> {
    read(path, &Languages::new(toml::Table::new())?, &path.with_file_name("unpacked"))
}

fn kattis(files: Files, cases: &str) -> Problem {
    open(folder(files, cases).path()).unwrap()
}

fn polygon(xml: &str) -> Result<Problem> {
    let tests = ["tests/01", "tests/01.a", "tests/02", "tests/02.a", "tests/03", "tests/03.a"]
        .map(|name| (name, "1"));
    open(folder(&[&tests[..], &[("problem.xml", xml)]].concat(), "").path())
}

fn results(problem: &Problem, verdicts: &[Verdict]) -> Vec<CaseResult> {
    problem
        .cases
        .iter()
        .zip(verdicts)
        .map(|(case, &verdict)| CaseResult::new(&case.name, verdict, ""))
        .collect()
}

fn judged(problem: &Problem, verdicts: &[Verdict]) -> (Verdict, f64) {
    let (verdict, score) = problem.scoring.as_ref().unwrap().judge(&results(problem, verdicts));
    (verdict, score.points)
}

fn meets(problem: &Problem, solution: usize, verdicts: &[Verdict]) -> bool {
    problem.solutions[solution]
        .expectation
        .miss(&results(problem, verdicts), problem.scoring.as_ref())
        .is_none()
}

fn zipped(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        if let Some(target) = text.strip_prefix("-> ") {
            zip.add_symlink(*name, target, SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn open_zip(bytes: &[u8]) -> (TempDir, Result<Problem>) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("sum.kpp"), bytes).unwrap();
    let problem = open(&folder.path().join("sum.kpp"));
    (folder, problem)
}

#[test]
fn a_legacy_package_has_the_defaults_of_its_format() {
    let submissions =
        ["a.out", "b.py", "c.cc", "c.cc.bak", ".d.cc"].map(|name| format!("submissions/accepted/{name}"));
    let mut files = vec![("problem.yaml", "# nothing\nlimits:\n")];
    files.extend(submissions.iter().map(|name| (name.as_str(), "")));
    let problem = kattis(&files, "secret/2 secret/10 sample/1 invalid_input/1");
    let names: Vec<_> = problem.cases.iter().map(|case| case.name.as_str()).collect();
    assert_eq!(names, ["sample/1", "secret/10", "secret/2"]);
    assert_eq!((problem.rules.limits.memory, problem.time_rule.unwrap().factor), (2 << 30, 5.0));
    let found: Vec<_> =
        problem.solutions.iter().map(|one| (one.source.language.as_deref(), one.role)).collect();
    assert_eq!(found, [(Some("python"), Role::Other), (Some("cpp"), Role::Main)]);
    assert_eq!(problem.rules.harness["python"].language.as_deref(), Some("pypy"));
}

#[test]
fn a_contests_time_limit_is_kept() {
    for file in [(".timelimit", "2.5\n"), ("domjudge-problem.ini", "name='x'\r\ntimelimit = '2.5'\r\n")] {
        let problem = kattis(&[("problem.yaml", ""), file], "secret/1");
        assert_eq!((problem.rules.limits.time.as_millis(), problem.time_rule.is_none()), (2500, true));
    }
}

#[test]
fn the_two_versions_read_a_label_differently() {
    let slow = ("submissions/time_limit_exceeded/a.py", "");
    let legacy = kattis(&[("problem.yaml", ""), slow], "secret/1 secret/2");
    let modern = kattis(&[("problem.yaml", "problem_format_version: 2025-09"), slow], "secret/1 secret/2");
    let outcomes =
        |problem| [[Ac, Tle], [Wa, Tle], [Tle, Re], [Re, Tle], [Ac, Ac]].map(|got| meets(problem, 0, &got));
    assert_eq!(outcomes(&legacy), [true, true, true, false, false]);
    assert_eq!(outcomes(&modern), [true, false, false, false, false]);
}

#[test]
fn legacy_groups_inherit_their_settings_and_are_graded() {
    let problem = kattis(
        &[
            ("problem.yaml", "type: scoring"),
            ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
            (
                "data/secret/testdata.yaml",
                "grader_flags: first_error accept_if_any_accepted\naccept_score: 30",
            ),
            ("data/secret/a/testdata.yaml", "on_reject: break\ngrader_flags: min"),
            ("data/secret/b/testdata.yaml", "grader_flags: avg\naccept_score: 70"),
            ("submissions/partially_accepted/a.py", ""),
        ],
        "sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/2",
    );
    assert_eq!(judged(&problem, &[Wa, Ac, Ac, Ac, Ac]), (Ac, 100.0), "the sample is ignored");
    assert_eq!(judged(&problem, &[Ac, Ac, Ac, Tle, Ac]), (Tle, 65.0));
    assert_eq!(judged(&problem, &[Ac, Wa, Ac, Tle, Ac]), (Wa, 0.0), "no group is accepted");
    let partial = [[Ac, Ac, Ac, Tle, Ac], [Ac; 5], [Wa; 5]].map(|got| meets(&problem, 0, &got));
    assert_eq!(partial, [true, false, false]);
}

#[test]
fn modern_groups_have_prerequisites_constants_and_arguments() {
    let problem = kattis(&GROUPED, GROUPED_CASES);
    assert_eq!((problem.rules.limits.time.as_millis(), problem.rules.limits.memory), (1500, 64 << 20));
    assert_eq!(problem.authoring.validators[0].args["secret/a/1"], ["n", "007"]);
    let comparison = problem.cases[2].options.comparison.unwrap();
    assert_eq!(comparison.tolerance.unwrap().absolute, 0.5);
    assert_eq!(judged(&problem, &[Wa, Ac, Ac, Tle]), (Wa, 70.0));
    assert_eq!(judged(&problem, &[Ac, Wa, Ac, Ac]), (Wa, 0.0));
    assert_eq!(
        [[Ac, Ac, Ac, Wa], [Ac; 4], [Ac, Wa, Ac, Ac]].map(|got| meets(&problem, 0, &got)),
        [true, false, false]
    );

    let mut scored = results(&problem, &[Ac; 4]);
    for (credit, verdict, points) in
        [(Credit::Fraction(0.5), Ac, 85.0), (Credit::Points(31.0), Verdict::Je, 100.0)]
    {
        scored[3].credit = Some(credit);
        let (got, score) = problem.scoring.as_ref().unwrap().judge(&scored);
        assert_eq!((got, score.points), (verdict, points));
    }
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    let refusals: [(Files, &str); 12] = [
        (&[("problem.yaml", "type: [interactive, multi-pass]")], "needs an output validator"),
        (&[("problem.yaml", "type: submit-answer multi-pass")], "submit-answer"),
        (&[("problem.yaml", "problem_format_version: 2031-01")], "2031-01"),
        (&[("problem.yaml", "validation: custom")], "needs an output validator"),
        (&[("problem.yaml", ""), ("output_validators/v.py", "")], "validation: custom"),
        (&[("problem.yaml", ""), ("static_validator/v.py", "")], "static validators"),
        (&[("problem.yaml", "validator_flags: case_sensitiv")], "did you mean `case_sensitive`?"),
        (&[("problem.yaml", "limits:\n  memory: lots")], "line 2"),
        (&[("problem.yaml", "limits:\n  time_multipliers: 1")], "time_multipliers: 1"),
        (&[("problem.yaml", "constants: [a]")], "`constants`"),
        (&[("problem.yaml", "limits: {time_limit: -1}")], "`time_limit`"),
        (
            &[("problem.yaml", "type: scoring"), ("data/testdata.yaml", "grading: custom")],
            "a program in `graders`",
        ),
    ];
    for (files, cause) in refusals {
        let error = format!("{:#}", open(folder(files, "secret/1").path()).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
    for (from, to, cause) in [
        ("<test-count>3", "<test-count>4", "04 is missing: no command generates it"),
        ("<judging", r#"<judging run-count="2""#, "run-twice"),
        ("solutions/a.py", "../a.py", "outside the package"),
    ] {
        let error = format!("{:#}", polygon(&POLYGON.replace(from, to)).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_constant_keeps_its_spelling() {
    let yaml = "problem_format_version: 2025-09\n\
        constants: {a: 2.0, b: 1e-6, c: 007, d: 'x  y_z', e: 1_000, f: {value: 0.50, tex: 1.10}}";
    let problem = kattis(&[("problem.yaml", yaml)], "secret/1");
    let filled =
        problem.rules.harness["c"].constants.fill_in("{{a}} {{b}} {{c}} {{d}} {{e}} {{f}} {{f.tex}}");
    assert_eq!(filled, "2.0 1e-6 007 x  y_z 1000 0.50 1.10");
}

#[test]
fn names_that_the_format_ignores_are_left_out_with_a_warning() {
    let names = ["submissions/accepted/a (old).py", "submissions/accepted/b.c++", "data/secret/1 copy.in"];
    let problem = kattis(&names.map(|name| (name, "")), "secret/1 secret/é");
    assert_eq!((problem.cases.len(), problem.solutions.len(), problem.errors.len()), (1, 1, 0));
    let warnings = problem.warnings.join("\n");
    assert!(warnings.contains("a (old).py") && warnings.contains("1 copy.in"), "{warnings}");
}

#[test]
fn an_unknown_key_is_named_and_is_an_error_where_a_setting_would_be_lost() {
    for (file, text, said, is_error) in [
        ("problem.yaml", "validator_flag: case_sensitive", "did you mean `validator_flags`?", true),
        ("problem.yaml", "limits: {memroy: 64}", "`memroy`", true),
        ("problem.yaml", "time_limit: 3", "belongs under `limits`", true),
        ("problem.yaml", "grading: min", "`grading` must hold", true),
        ("data/secret/testdata.yaml", "output_validator_flag: x", "`output_validator_flag`", true),
        ("problem.yaml", "autor: me", "`autor`", false),
        ("problem.yaml", "credits: {authors: [{name: me}]}\noj-lab: [{a: 1}]", "`oj-lab`", false),
    ] {
        let Problem { errors, warnings, .. } = kattis(&[("problem.yaml", ""), (file, text)], "secret/1");
        let (wanted, other) = if is_error { (errors, warnings) } else { (warnings, errors) };
        assert!(wanted.len() == 1 && wanted[0].contains(said) && other.is_empty(), "{wanted:?} {other:?}");
    }
}

#[test]
fn a_polygon_package_has_limits_groups_and_a_stock_checker() {
    let problem = polygon(POLYGON).unwrap();
    assert_eq!(
        (&*problem.name, problem.rules.limits.time.as_millis(), problem.rules.limits.memory),
        ("sum", 1500, 64 << 20)
    );
    assert_eq!(
        (problem.rules.named_files().input.as_deref(), problem.rules.named_files().output.as_deref()),
        (Some("in.txt"), None)
    );
    assert!(matches!(problem.rules.check(), Some(Check::Stock(StockChecker::Reals(1e-6)))));
    assert!(!problem.rules.has_referee());
    let scores = [[Ac; 3], [Ac, Ac, Wa], [Ac, Wa, Ac]].map(|got| judged(&problem, &got).1);
    assert_eq!(scores, [100.0, 30.0, 0.0]);
}

#[test]
fn a_zip_may_hold_the_package_or_its_folder() {
    for top in ["", "sum-final/"] {
        let names =
            ["problem.yaml", "data/secret/1.in", "data/secret/1.ans"].map(|name| format!("{top}{name}"));
        let (_folder, problem) =
            open_zip(&zipped(&[(&names[0], ""), (&names[1], "7"), (&names[2], "-> 1.in")]));
        let problem = problem.unwrap();
        let answer = fs::read(problem.cases[0].expected.as_ref().unwrap().path().unwrap()).unwrap();
        assert_eq!((&*problem.name, &*answer), ("sum", &b"7"[..]));
    }
}

#[test]
fn a_zip_stays_within_its_folder_and_its_size() {
    let declaring = |size: u32| {
        let mut bytes = zipped(&[("problem.yaml", "name: long enough"), ("b", "bb")]);
        for start in memchr::memmem::find_iter(&bytes.clone(), b"PK\x01\x02") {
            bytes[start + 24..start + 28].copy_from_slice(&size.to_le_bytes());
        }
        bytes
    };
    for (bytes, cause) in [
        (zipped(&[("../../escaped", "")]), "outside the package"),
        (zipped(&[("up", "-> ../.."), ("up/escaped", "")]), "cannot unpack"),
        (declaring(3 << 30), "past the limit of 4 GiB"),
        (declaring(2), "cannot unpack"),
        (b"PK".to_vec(), "not a whole zip"),
    ] {
        let (folder, problem) = open_zip(&bytes);
        let error = format!("{:#}", problem.unwrap_err());
        assert!(error.contains(cause), "{error}");
        let left = walkdir::WalkDir::new(folder.path()).min_depth(1).into_iter().count();
        assert_eq!(left, 2, "only the zip and an empty cache remain");
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(256))]

    #[test]
    fn a_damaged_kattis_package_never_panics(
        (place, text) in (0..4usize).prop_flat_map(|place| (Just(place), damaged(GROUPED[place].1))),
    ) {
        let mut files = GROUPED.to_vec();
        files[place].1 = &text;
        if let Ok(problem) = open(folder(&files, GROUPED_CASES).path()) {
            meets(&problem, 0, &[Ac, Ac, Wa]);
        }
    }

    #[test]
    fn a_damaged_polygon_package_never_panics(xml in damaged(POLYGON)) {
        let _ = polygon(&xml);
    }

    #[test]
    fn a_damaged_zip_never_panics(place: prop::sample::Index, byte: u8) {
        let mut bytes = zipped(&[("problem.yaml", ""), ("data/secret/1.in", "-> x")]);
        *place.get_mut(&mut bytes) = byte;
        let _ = open_zip(&bytes);
    }

    #[test]
    fn other_testers_damaged_files_never_panic(
        prob in damaged(r#"{"tests":[{"input":"1","output":"2"}],"timeLimit":3000,"memoryLimit":1024}"#),
        suite in damaged("type: Batch\ntimelimit: 2s\nmatch: {Float: {relative_error: 1e-8}}\n\
            cases: [{in: a, out: b}]\nextend: [{type: Text, path: b, in: /in/*.txt}]"),
    ) {
        let folder = folder(&[(".cph/.a.rs_0f.prob", &prob), ("testcases/b.yml", &suite)], "");
        let _ = ["a.rs", "b.rs"].map(|name| crate::formats::testers::cases_beside(&folder.path().join(name), &Languages::new(toml::Table::new()).unwrap()));
    }
}
