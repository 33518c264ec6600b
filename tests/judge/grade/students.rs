//! What students are handed.

use serde_json::{Value, json};

use super::{GRADE, course, grade, table};
use crate::support::{Ran, SUM_C, Sandbox, has};

const MARKER: &str = "MARKER";

/// It copies its input to stdout and stderr, and then does `end`.
fn echo(end: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ for (int c; (c = getchar()) != EOF;) putchar(c), putc(c, stderr); {end} }}\n"
    )
}

/// Each hidden input and answer has the marker.
fn planted() -> Sandbox {
    let sandbox = Sandbox::new();
    for problem in ["plain", "checked"] {
        sandbox.case(&format!("{problem}/sample-1"), "open-input\n", "<open-answer>\n");
        for case in ["1", "sampled", "secret/sample-2"] {
            sandbox.case(&format!("{problem}/{case}"), format!("{MARKER}-in\n"), format!("{MARKER}-out\n"));
        }
        for (author, source) in [("adaline", echo("")), ("bodil", echo("")), ("cyrus", echo("return 3;"))] {
            sandbox.write(&format!("class/{author}/{problem}.c"), source);
        }
    }
    // It quotes the answer, and on a hidden case it breaks as well.
    let checker = "#include <stdio.h>\nint main(int n, char **v) { char s[99]; fgets(s, 99, fopen(v[3], \"r\")); \
                   fputs(s, stderr); return s[0] == 'M' ? 3 : 1; }";
    sandbox.write("cases/checked/check.c", checker);
    sandbox.write("cases/checked/problem.toml", "checker = { file = \"check.c\", protocol = \"testlib\" }");
    sandbox.write("class/dagny/plain.c", "not C").write("class/eskil/plain.c", "not C");
    sandbox
}

#[test]
fn no_students_file_has_a_hidden_case_or_another_author() {
    let sandbox = planted();
    grade(&sandbox, "--feedback pages --gradebook marks.csv --report teacher.html").exits(2);
    assert!(sandbox.read("teacher.html").contains(MARKER) && !sandbox.read("marks.csv").contains(MARKER));
    let authors = ["adaline", "bodil", "cyrus", "dagny", "eskil"];
    for author in authors {
        let one = GRADE.replace("class", &format!("class/{author}"));
        sandbox.judge(&format!("{one} --out results --gradescope {author}.json"));
        for name in [format!("pages/{author}.html"), format!("{author}.json")] {
            let text = sandbox.read(&name);
            assert!(!text.contains(MARKER), "{name}: {text}");
            assert!(authors.iter().all(|other| *other == author || !text.contains(other)), "{name}: {text}");
            let wanted = if author < "d" { "open-input" } else { "plain.c:1:1: error" };
            assert!(text.contains(wanted), "{name}: {text}");
        }
    }
    assert!(sandbox.read("pages/bodil.html").contains("- &lt;open-answer&gt;"));
}

#[test]
fn a_shown_cases_feedback_names_the_line_at_fault() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("sum/1", format!("{MARKER} 2\n"), "3\n").case("sum/sample-1", "1 2\n", "3\n");
    let source = "words = input().split()\nprint(int(words[0]) + int(words[2]))\n";
    sandbox.write("class/ada/first.py", source).write("class/bo/second.py", source);
    for _ in 0..2 {
        grade(&sandbox, "--feedback pages").exits(0);
        let page = sandbox.read("pages/bo.html");
        assert!(page.contains("<h4>Cause</h4><pre class=\"diff\">second.py:2: "), "{page}");
        assert!(!page.contains("first.py") && !page.contains(MARKER), "{page}");
    }
}

#[test]
fn shown_chooses_the_cases_for_feedback_and_for_annotations() {
    let sandbox = planted();
    sandbox.write("judge.toml", "shown = [\"public\"]").case("plain/public/1", "for-all\n", "x\n");
    grade(&sandbox, "--feedback pages");
    let page = sandbox.read("pages/bodil.html");
    assert!(page.contains("for-all") && !page.contains("open-input") && !page.contains(MARKER));

    sandbox.write("solutions/plain.c", echo("")).write("solutions/checked.c", echo(""));
    for command in ["test".to_owned(), format!("{GRADE} --out results")] {
        let ran = Ran::of(sandbox.command(&command).env("GITHUB_ACTIONS", "true"));
        let annotations: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("::")).collect();
        assert!(!annotations.is_empty() && !annotations.concat().contains(MARKER), "{annotations:?}");
    }
}

#[test]
fn annotations_of_a_students_work_quote_only_the_samples_unless_told_otherwise() {
    let sandbox = course();
    sandbox.case("sum/4", "0 0\n", MARKER).write("class/ada/sum.c", SUM_C);
    let annotate = || {
        let mut command = sandbox.command(&format!("{GRADE} --out results --feedback pages"));
        Ran::of(command.env("GITHUB_ACTIONS", "true"))
    };
    annotate().says("::WA on 4\n").never_says(MARKER);
    sandbox.write("judge.toml", "shown = ['*']");
    annotate().says(MARKER);
}

#[test]
fn no_output_is_read_back_as_work_or_written_over_another() {
    let sandbox = course();
    sandbox.write("class/ada/sum.c", SUM_C);
    for flags in ["--out cases", "--out cases/sum/results", "--out results --feedback cases/pages"] {
        sandbox.judge(&format!("{GRADE} {flags}")).exits(2).says("is among the cases");
    }
    grade(&sandbox, "--report marks.csv --gradebook ./marks.csv").exits(2).says("cannot be the report too");
    sandbox.judge(&format!("{GRADE} --out class/first")).exits(0);
    for _ in 0..2 {
        let ran = grade(&sandbox, "--report results/marks.json");
        assert_eq!(table(ran.exits(0).says("left out class/first"))[1..], ["ada AC 3/3 1"]);
    }
}

#[test]
fn a_group_gives_credit_for_each_case_and_gradescope_gets_the_total() {
    let sandbox = Sandbox::new();
    for (name, input, answer) in [
        ("a/1", "1 2", "3"),
        ("a/2", "2 2", "4"),
        ("a/3", "0 0", "0"),
        ("b/1", "2 2", "4"),
        ("b/2", "1 5", "6"),
    ] {
        sandbox.case(&format!("sum/{name}"), input, answer);
    }
    sandbox.write("cases/sum/problem.toml", "[points]\na = { points = 30, per-case = true }\nb = 70");
    sandbox.write("class/ada/sum.c", SUM_C.replace("a + b", "a * b"));
    assert_eq!(table(&grade(&sandbox, "--gradescope r.json --gradebook marks.csv"))[1], "ada WA 20 0 20");
    assert_eq!(sandbox.read("marks.csv"), "Student,ID,Section,sum,Total\nada,ada,,20,20\n");
    let result: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert_eq!([&result["score"], &result["tests"][0]["max_score"]], [20.0, 100.0]);
    assert_eq!(result["tests"][1], json!({"name": "sum: a/1", "status": "failed", "output": "wrong answer"}));

    sandbox.write("class/bo/sum.c", SUM_C);
    grade(&sandbox, "--gradescope r.json").exits(2).says("has 2 authors");
    std::fs::rename(sandbox.path("class/ada/sum.c"), sandbox.path("class/ada/notes.pdf")).unwrap();
    grade(&sandbox, "--gradescope r.json").exits(0);
    assert!(sandbox.read("r.json").contains("\"score\":100.0,\"stdout"));
}

#[test]
fn a_page_or_a_gradebook_that_the_teacher_changed_is_kept() {
    let sandbox = course();
    sandbox.write("class/ada/sum.c", SUM_C).write("class/=bo/sum.c", "not C");
    grade(&sandbox, "--feedback class/pages --gradebook marks.csv").exits(0);
    assert!(sandbox.read("marks.csv").contains("\n'=bo,'=bo,,0,0\n"));
    let page = sandbox.read("class/pages/ada.html").replace("</h1>", "</h1>Well done");
    sandbox.write("class/pages/ada.html", &page).write("class/=bo/sum.c", SUM_C);
    let mut on_another_machine = sandbox.command(&format!("{GRADE} --out results --feedback class/pages"));
    let ran = Ran::of(on_another_machine.env("JUDGE_CACHE", sandbox.temporary.join("cache")));
    assert_eq!(table(ran.exits(2).says("ada.html exists and is not an earlier feedback page")).len(), 3);
    assert!(
        sandbox.read("class/pages/ada.html") == page
            && sandbox.read("class/pages/=bo.html").contains("AC 3/3")
    );

    sandbox.write("marks.csv", sandbox.read("marks.csv").replace(",0,0", ",1,1"));
    grade(&sandbox, "--gradebook marks.csv").exits(2).says("was changed");
}
