//! The full screen of `--watch` and `--listen`.

use serde_json::json;

use super::terminal::Terminal;
use super::{SUM_PY, click, problem};
use crate::submit::extension::{self, free_port};
use crate::support::{Sandbox, c_main, has};

const MAXIMUM: &str = "input()\nprint(max(map(int, input().split())))\n";
/// Right unless the last number is the only greatest one.
const ALMOST_MAXIMUM: &str = "input()\na = list(map(int, input().split()))\nprint(max(a[:-1] or a))\n";

#[test]
fn a_round_of_five_problems_is_played_with_keys_and_saves() {
    if !has("tmux") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.judge("init --lang py").exits(0);
    let port = free_port();
    let terminal =
        Terminal::start(&sandbox, &format!("JUDGE_CPH_SUBMIT_PORT={port} $JUDGE --listen --port {port}"));
    terminal.shows(&["Competitive Companion"]);
    let problems: [(_, &[_]); 5] = [
        ("A. Sum", &[("1 2\n", "3\n")]),
        ("B. Even", &[("4\n", "YES\n")]),
        ("C. Max", &[("3\n5 9 2\n", "9\n"), ("4\n8 1 3 3\n", "8\n")]),
        ("D. Echo", &[("hi\n", "hi\n")]),
        ("E. Hard", &[("1\n", "77\n")]),
    ];
    for (title, samples) in problems {
        let mut payload =
            problem(title, &format!("https://codeforces.com/contest/7/problem/{}", &title[..1]), samples);
        payload["batch"] = json!({"id": "7", "size": 5});
        click(port, &payload);
    }
    terminal.shows(&["[a-sum]", "e-hard", "5 of 5", "S submit"]);

    // A fails, is mended, and gets a pasted case.
    sandbox.write("solutions/a-sum.py", "print(4)\n");
    terminal.shows(&["[a-sum] WA", "expected 3, found 4", "1 2"]);
    sandbox.write("solutions/a-sum.py", "print(3)\n");
    terminal.shows(&["[a-sum] AC"]);
    terminal.press("n").paste("20 22").press("C-d").paste("42\n").press("C-d");
    terminal.shows(&[">WA  case-1", "expected 42, found 3"]);
    assert_eq!(sandbox.read("cases/a-sum/case-1.in"), "20 22\n");
    sandbox.write("solutions/a-sum.py", SUM_PY);
    terminal.shows(&["[a-sum] AC", "2/2 passed"]);

    // B's output is right, though not the sample's.
    sandbox.write("solutions/b-even.py", "print('Yes')\n");
    terminal.shows(&["[b-even] WA", "found Yes"]);
    terminal.press("A").shows(&["[b-even] AC"]);

    // C passes its samples, and fails a stress test on a spec that nobody wrote.
    sandbox.write("solutions/c-max/brute.py", MAXIMUM);
    terminal.shows(&["[c-max/brute] AC"]);
    sandbox.write("solutions/c-max.py", ALMOST_MAXIMUM);
    terminal.shows(&["[c-max] AC"]);
    terminal.press("s").shows(&["[c-max] WA", ">WA  stress", "2/3 passed", "is a guess"]);
    sandbox.write("solutions/c-max.py", MAXIMUM);
    terminal.shows(&["[c-max] AC", "3/3 passed"]);

    // Neither a no nor a question that a save has outdated sends anything.
    assert_eq!(extension::poll(port), None);
    terminal.press("S").shows(&["Send c-max.py", "[y/N]"]);
    terminal.press("n").shows(&["Nothing was submitted."]);
    assert_eq!(extension::poll(port), None);
    terminal.press("S").shows(&["[y/N]"]);
    sandbox.write("solutions/c-max.py", ALMOST_MAXIMUM);
    terminal.shows(&["[c-max] WA", "S submit"]);
    terminal.press("y");
    let last = format!("{MAXIMUM}# last\n");
    sandbox.write("solutions/c-max.py", &last);
    terminal.shows(&["[c-max] AC", "3/3 passed"]);
    assert_eq!(extension::poll(port), None);
    terminal.press("S").shows(&["[y/N]"]);
    terminal.press("y");
    let sent = extension::wait_for_file(port);
    assert_eq!(sent["sourceCode"], last);
    assert_eq!(sent["url"], "https://codeforces.com/contest/7/problem/C");
    terminal.shows(&["The browser has taken c-max.py"]);

    sandbox.write("solutions/d-echo.py", "print(input())\n");
    terminal.shows(&["[d-echo] AC"]);
    terminal.press("Right").shows(&["[e-hard]", "a-sum AC", "b-even AC", "c-max AC", "0/1 passed"]);
    terminal.press("S").shows(&["nothing was submitted"]);
    assert_eq!(extension::poll(port), None);
}

#[test]
fn output_stays_text_and_scrolls_at_any_size() {
    if !has("tmux") {
        return;
    }
    let source =
        "import sys\nprint('\\x1b]2;owned\\x07')\nfor i in range(60): print('line', i, file=sys.stderr)\n";
    let sandbox = Sandbox::sum("sum.py", source);
    let terminal = Terminal::start(&sandbox, "NO_COLOR=1 $JUDGE --watch");
    assert!(!terminal.shows(&["[sum] WA", "\\x1b]2;owned", "more lines"]).contains("line 59"));
    assert_ne!(terminal.tmux(&["display-message", "-p", "#{pane_title}"]).trim(), "owned");
    assert!(!terminal.tmux(&["capture-pane", "-pe"]).contains("[38;5"));
    terminal.press("NPage NPage NPage NPage NPage").shows(&["line 59"]);
    terminal.tmux(&["resize-window", "-x", "36", "-y", "40"]);
    terminal.press("Up").shows(&[&format!("\n{}\n", "─".repeat(36)), "[sum] WA", "q quit", "line 0"]);
}

#[test]
fn keys_are_answered_during_a_run_and_the_terminal_is_given_back() {
    if !has("tmux") {
        return;
    }
    let sandbox = Sandbox::sum("sum.py", "import time\ntime.sleep(200)\n");
    let script = "before=$(stty -g); for end in key signal; do \
        sh -c 'echo $$ > ../pid; EDITOR=\"tee -a\" exec $JUDGE --watch --time-limit 300s'; \
        [ $before = $(stty -g) ] && echo restored after $end; read line; done";
    let terminal = Terminal::start(&sandbox, script);
    terminal.shows(&["…\n"]);
    terminal.press("?").shows(&["…\n", "Show these keys"]);
    terminal.press("q").shows(&["restored after key"]);
    terminal.press("Enter").shows(&["…\n"]);

    // The editor gets the terminal, and what it saves is judged.
    terminal.press("o").shows(&["restored after key"]);
    terminal.press("( Enter C-d").shows(&["[sum] CE"]);

    crate::support::Ran::of(&mut sandbox.shell("kill $(cat ../pid)")).exits(0);
    terminal.shows(&["restored after signal"]);
    assert_eq!(terminal.tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag}"]).trim(), "0 1");
}

#[test]
fn a_crash_gets_its_line_and_a_pass_is_checked_for_undefined_behaviour() {
    if !has("tmux") {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) {\n  int a; scanf(\"%d\", &a);\n  volatile int b = a + 2147483647;\n  puts(\"3\");\n}\n";
    let sandbox = Sandbox::sum("sum.c", source);
    let terminal = Terminal::start(&sandbox, "$JUDGE --watch");
    terminal.shows(&["[sum] AC", "undefined", "solutions/sum.c:4"]);
    sandbox.write("solutions/sum.c", "int main(void) {\n  return *(volatile int *)0;\n}\n");
    terminal.shows(&["[sum] RE", "cause", "solutions/sum.c:2"]);
}

#[test]
fn one_case_is_run_with_its_stderr_and_the_debug_build_is_toggled() {
    if !has("tmux") {
        return;
    }
    let body = "fputs(\"traced\", stderr); volatile int most = 2147483647; most += 1; puts(\"3\");";
    let sandbox = Sandbox::sum("sum.c", &c_main(body));
    let terminal = Terminal::start(&sandbox, "$JUDGE --watch --no-explain");
    terminal.shows(&["[sum] AC", "1/1 passed"]);
    terminal.press("Enter").shows(&["traced", "\nAC  1"]);
    terminal.press("d").shows(&["[sum] RE", "debug  0/1", "overflow"]);
    terminal.press("d").shows(&["[sum] AC"]);
}
