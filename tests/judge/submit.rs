//! `judge submit`, against local servers.

pub mod extension;
mod server;

use std::process::Command;

use serde_json::json;
pub use server::kattis;
use server::{BASIC, Reply, SESSION, Site, domjudge, reply};

use crate::support::{Ran, Sandbox};

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
const TOKEN: &str = "t0ken-of-ada";

/// `judge submit` with a home of its own, so that it cannot find the developer's logins.
fn command(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(&format!("submit {arguments}"));
    for (variable, folder) in [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo"), ("PYENV_ROOT", ".pyenv")]
    {
        let usual = std::env::home_dir().unwrap().join(folder);
        command.env(variable, std::env::var_os(variable).unwrap_or(usual.into()));
    }
    command
        .envs(["HOME", "USERPROFILE"].map(|variable| (variable, sandbox.path("../home"))))
        .env("NO_PROXY", "*");
    // The developer's own browser must not be handed a file.
    command.env("JUDGE_CPH_SUBMIT_PORT", extension::free_port().to_string());
    command.env_remove("NETRC").env_remove("SUBMITBASEURL").env_remove("SUBMITCONTEST");
    command
}

/// Also asserts that no secret is printed.
pub fn submit_in(sandbox: &Sandbox, arguments: &str, typed: &str) -> Ran {
    let stdin = std::fs::File::open(sandbox.write("../typed", typed).path("../typed")).unwrap();
    let ran = Ran::of(command(sandbox, arguments).stdin(stdin));
    ran.never_says(TOKEN).never_says("c00kie").never_says("pa55").never_says(&BASIC[6..]);
    ran
}

fn for_kattis(site: &Site) -> Sandbox {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    site.write_kattisrc(&sandbox, TOKEN);
    sandbox
}

fn for_domjudge() -> Sandbox {
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    sandbox.write("../home/.netrc", "machine 127.0.0.1 login team password \"pa55 word\"\n");
    sandbox
}

/// A Kattis that gives these replies, in turn, when asked for the verdict. The last one repeats.
fn kattis_judging(replies: Vec<Reply>) -> Site {
    kattis(move |request| {
        request.line.starts_with("GET").then(|| replies[request.earlier.min(replies.len() - 1)].clone())
    })
}

#[test]
fn kattis_gets_the_file_once_it_is_confirmed() {
    let site = kattis(|_| None);
    let sandbox = for_kattis(&site);
    for answer in ["", "\n", "no\n"] {
        submit_in(&sandbox, "sum", answer).exits(2).says("sum on 127.0.0.1, in Python 3, as ada?");
    }
    assert!(site.submissions().is_empty());

    let ran = submit_in(&sandbox, "sum --json", "Y\r\n");
    ran.exits(0).says("running case 2");
    let page = format!("{}/submissions/77", site.url);
    assert_eq!(ran.json()["submission"], json!({"id": "77", "url": page, "verdict": "Accepted, 0.01 s"}));
    let [sent] = &site.submissions()[..] else { panic!("not one submission") };
    assert_eq!(
        ["problem", "language", "sub_file[]"].map(|name| sent.field(name)),
        ["sum", "Python 3", SUM_PY]
    );
    assert!(sent.body.contains("filename=\"sum.py\""));
}

#[test]
fn a_solution_that_fails_or_is_unchecked_is_sent_only_by_force() {
    let site = kattis_judging(vec![reply(200, json!({"status_id": 14, "testcase_index": 3}))]);
    let sandbox = for_kattis(&site);
    sandbox.write("solutions/sum.py", "print(0)\n").write("solutions/unchecked.py", SUM_PY);
    submit_in(&sandbox, "sum --yes", "").exits(1).says("--force");
    submit_in(&sandbox, "unchecked --yes", "").exits(2).says("--force");
    assert!(site.requests().is_empty());
    submit_in(&sandbox, "sum --force", "").exits(2);
    assert!(site.submissions().is_empty());
    submit_in(&sandbox, "sum --force --yes", "").exits(1).says("Wrong Answer, case 3");
}

#[test]
fn a_wrong_login_sends_nothing() {
    let site = kattis(|_| None);
    let sandbox = Sandbox::sum("sum.py", SUM_PY);
    submit_in(&sandbox, "sum --yes --site kattis", "").exits(2).says("download/kattisrc");
    site.write_kattisrc(&sandbox, "stale-t0ken");
    submit_in(&sandbox, "sum --yes", "").exits(2).says("refused the username or token").never_says("stale");
    assert!(site.submissions().is_empty());

    let site = domjudge(|_| None);
    let arguments = format!("sum --yes --url {}/dj", site.url);
    sandbox
        .write("../home/.netrc", "machine other.test login a password pa55\ndefault login a password pa55\n");
    submit_in(&sandbox, &arguments, "").exits(2).says("no login for 127.0.0.1");
    assert!(site.requests().is_empty());
    sandbox.write("../home/.netrc", "machine 127.0.0.1 login team password pa55\n");
    submit_in(&sandbox, &arguments, "").exits(2).says("refused the login");
    assert!(site.submissions().is_empty());
}

#[test]
fn a_send_that_goes_wrong_is_never_repeated() {
    let elsewhere = kattis(|_| None);
    let troubles = [
        (reply(200, "You are out of submission tokens.<br />Wait 35 seconds."), "tokens. Wait 35 seconds"),
        (reply(429, json!({"message": "Slow down"})).with("Retry-After: 1"), "refused"),
        (reply(502, "<html><h1>Bad \u{1b}[2J gateway</h1>"), "may have arrived"),
        (reply(200, "{\"id\": "), "may have arrived"),
        (reply(307, "").with(format!("Location: {}/submit", elsewhere.url)), "not followed"),
        (reply(0, "no reply at all"), "may have arrived"),
    ];
    for (trouble, words) in troubles {
        let twist = move |request: &server::Request| request.is_submission().then(|| trouble.clone());
        let sites = [kattis(twist.clone()), domjudge(twist)];
        let sandbox = for_domjudge();
        sites[0].write_kattisrc(&sandbox, TOKEN);
        for (site, flag) in sites.iter().zip([String::new(), format!("--url {}/dj", sites[1].url)]) {
            submit_in(&sandbox, &format!("sum --yes --timeout 2s {flag}"), "")
                .exits(2)
                .says(words)
                .never_says("\u{1b}");
            assert_eq!(site.submissions().len(), 1, "{words}");
        }
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn secrets_that_a_site_repeats_are_not_shown() {
    let site = kattis(|request| Some(reply(500, &request.body)));
    submit_in(&for_kattis(&site), "sum --yes", "").exits(2).says("token=***");
    let site = kattis(|request| request.is_submission().then(|| reply(400, SESSION)));
    submit_in(&for_kattis(&site), "sum --yes", "").exits(2).says("Cookie=***");
    let site = domjudge(|_| Some(reply(500, format!("{BASIC} is team:pa55 word"))));
    submit_in(&for_domjudge(), &format!("sum --yes --url {}/dj", site.url), "").exits(2).says("team:***");
    let with_login = site.url.replace("//", "//team:pa55@");
    submit_in(&for_domjudge(), &format!("sum --yes --url {with_login}"), "").exits(2).says("a login in it");
}

#[test]
fn the_verdict_is_asked_for_again_but_not_forever() {
    let complaint = json!({"status_id": 8, "feedback_html": "<pre>expected &lt;int&gt;</pre>"});
    let site = kattis_judging(vec![
        reply(429, "").with("Retry-After: 1"),
        reply(200, "<html>"),
        reply(200, complaint),
    ]);
    submit_in(&for_kattis(&site), "sum --yes", "").exits(1).says("Compile Error").says("expected <int>");
    let site =
        kattis_judging(vec![reply(200, json!({"status_id": 15})), reply(200, json!({"status_id": "16"}))]);
    submit_in(&for_kattis(&site), "sum --yes", "")
        .exits(2)
        .says("verdict is unknown")
        .says("/submissions/77");
    assert_eq!(site.submissions().len(), 1);
}

#[test]
fn domjudge_finds_the_contest_problem_and_language() {
    let (site, sandbox) = (domjudge(|_| None), for_domjudge());
    Ran::of(command(&sandbox, "sum --yes").env("SUBMITBASEURL", format!("{}/dj/", site.url)))
        .exits(0)
        .says("B (Sum) in finals")
        .says("Accepted");
    let fields =
        ["problem", "language", "entry_point", "code[]"].map(|name| site.submissions()[0].field(name));
    assert_eq!(fields, ["11", "python3", "sum.py", SUM_PY]);

    sandbox.case("a-greeting/1", "1\n", "1\n").write("solutions/a-greeting.py", SUM_PY);
    let submit = |arguments: &str| submit_in(&sandbox, &format!("{arguments} --url {}/dj", site.url), "");
    submit("a-greeting").says("A (Hello) in finals");
    submit("sum --yes --problem Z").exits(2).says("A (Hello), B (Sum)");
    submit("sum --yes --contest other").exits(2).says("finals");
    assert_eq!(site.submissions().len(), 1);
}

#[test]
fn domjudge_never_lends_another_submissions_verdict() {
    let judgements = json!([
        {"submission_id": "42", "judgement_type_id": "TLE"},
        {"submission_id": "42", "judgement_type_id": "AC", "valid": false},
        {"submission_id": "41", "judgement_type_id": "AC"},
    ]);
    let site = domjudge(move |request| request.line.contains("judgements").then(|| reply(200, &judgements)));
    submit_in(&for_domjudge(), &format!("sum --yes --url {}/dj", site.url), "").exits(1).says("Time Limit");
}

#[test]
fn domjudge_is_not_waited_for_after_the_contests_end() {
    // The submission comes in at 10:00 UTC.
    for (end, code, words) in [
        ("2026-01-01T09:59:00Z", 2, "after the contest's end"),
        ("2026-01-01T15:30:00+05:30", 2, "after the contest's end"),
        ("2026-01-01T05:00:01.000-05", 0, "Accepted"),
    ] {
        let contests = json!([{"id": "3", "end_time": end}]);
        let site = domjudge(move |request| request.line.ends_with("contests").then(|| reply(200, &contests)));
        submit_in(&for_domjudge(), &format!("sum --yes --url {}/dj", site.url), "").exits(code).says(words);
        assert_eq!(site.submissions().len(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_site_with_no_api_gets_the_clipboard_and_its_page() {
    use std::os::unix::fs::PermissionsExt;

    let site = kattis(|_| None);
    let sandbox = for_kattis(&site);
    let page = "https://codeforces.com/contest/1/problem/A";
    sandbox.write("cases/sum/problem.toml", format!("url = \"{page}\"\n"));
    let (copy, open) = ("cat > copied", "echo \"$1\" > opening && mv opening opened");
    for (name, script) in [("wl-copy", copy), ("pbcopy", copy), ("xdg-open", open), ("open", open)] {
        let name = format!("../bin/{name}");
        sandbox.write(&name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(sandbox.path(&name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", sandbox.path("../bin").display(), std::env::var("PATH").unwrap());
    Ran::of(command(&sandbox, "sum").env("PATH", path)).exits(0).says(page);
    assert_eq!(sandbox.read("copied"), SUM_PY);
    // The judge does not wait for the browser.
    for _ in (0..600).take_while(|_| !sandbox.path("opened").exists()) {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    assert_eq!(sandbox.read("opened").trim(), page);
    assert!(site.requests().is_empty());
}
