//! The HTML report, in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use super::mixed;
use crate::grade::{course, grade};
use crate::support::{Ran, SUM_C, Sandbox, has};

/// Opens `r.html`, runs `script` in it, and gives what that returns.
fn browse(sandbox: &Sandbox, script: &str) -> Value {
    let probe = format!(
        "<script>
        const all = (selector) => [...document.querySelectorAll(selector)];
        const texts = (selector) => all(selector).map((node) => node.textContent);
        const click = (text) => all('button').findLast((node) => node.textContent.includes(text)).click();
        let answer;
        try {{ answer = (() => {{ {script} }})(); }} catch (error) {{ answer = String(error); }}
        document.documentElement.textContent = '@@' + encodeURIComponent(JSON.stringify(answer)) + '@@';
        </script>"
    );
    sandbox.write("probe.html", sandbox.read("r.html") + &probe);
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--dump-dom",
    ]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]);
    browser.arg("--host-resolver-rules=MAP * ~NOTFOUND");
    // Chromium does not start as root otherwise.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    browser.args(is_root.then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", sandbox.temporary.display())).arg(sandbox.path("probe.html"));
    let ran = Ran::of(&mut browser);
    let mut pieces = ran.stdout.split("@@").nth(1).unwrap_or_else(|| panic!("{ran:?}")).split('%');
    let mut bytes = Vec::from(pieces.next().unwrap());
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
fn a_failure_opens_its_diff_and_output_stays_text() {
    if !has("chromium") {
        return;
    }
    let sandbox = mixed();
    sandbox.judge("--report r.html").exits(2);
    let seen = browse(
        &sandbox,
        "const matrix = texts('tbody th, tbody .verdict');
        click('WA');
        return {title: document.title, matrix, bars: all('.bar').length, expected: texts('dialog[open] .expected mark'),
            printed: texts('dialog[open] .actual')[0].slice(7, 34), injected: all('#injected').length,
            fetched: performance.getEntriesByType('resource').length};",
    );
    let wanted = json!({
        "title": "0 of 2 solutions passed", "matrix": ["1", "✓ AC", "3", "○ RAN", "=2+2", "✗ WA"], "bars": 3,
        "expected": ["4"], "printed": "</script><b id=injected>]]>", "injected": 0, "fetched": 0,
    });
    assert_eq!(seen, wanted);
}

#[test]
fn a_large_score_table_is_paged_sorted_and_searched() {
    if !has("chromium") {
        return;
    }
    let sandbox = course();
    for author in 1..=450 {
        let source = if author == 333 { SUM_C.to_owned() } else { SUM_C.replace("a + b", "a * b") };
        sandbox.write(&format!("class/s{author}/sum.c"), source);
    }
    grade(&sandbox, "--report r.html").exits(0);
    let seen = browse(
        &sandbox,
        "const rows = [all('tbody tr').length];
        click('Show more');
        rows.push(all('tbody tr').length);
        click('Solved');
        const best = texts('tbody tr')[0];
        Object.assign(all('input')[0], {value: 'S45'}).dispatchEvent(new Event('input'));
        const found = texts('tbody th');
        click('WA 1/3');
        return {rows, best, found, cases: texts('dialog[open] tbody .verdict')};",
    );
    let wanted = json!({
        "rows": [200, 400], "best": "s3331✓ AC 3/3", "found": ["s45", "s450"], "cases": ["✗ WA", "✓ AC", "✗ WA"],
    });
    assert_eq!(seen, wanted);
}

#[test]
fn growth_is_plotted_with_a_point_for_each_size() {
    if !has("chromium") {
        return;
    }
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("cases/sum/input.spec", "n = 1..1000\na[n] = 1..9");
    let sizes =
        sandbox.judge("scale sum --json --report r.html").exits(0).json()["points"].as_array().unwrap().len();
    let seen = browse(
        &sandbox,
        "const places = [...all('svg')[1].querySelectorAll('circle')].map((point) => point.cx.baseVal.value);
        return {title: document.title, plots: texts('svg .title'), points: places.length, ends: [places[0], places.at(-1)]};",
    );
    let wanted = json!({
        "title": "1 of 1 solution passed", "plots": ["CPU time (ms)", "Memory (MiB)"], "points": sizes, "ends": [56, 500],
    });
    assert_eq!(seen, wanted);
}
