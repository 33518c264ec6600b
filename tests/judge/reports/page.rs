//! The HTML report, in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use super::mixed;
use crate::grade::{course, grade};
use crate::support::{Ran, SUM_C, Sandbox, has};

/// Opens `r.html`, runs `script` in it, and gives what that returns.
fn browse(sandbox: &Sandbox, script: &str) -> Value {
    browse_at(sandbox, 1200, script)
}

/// The page is in a frame of this width, since the browser's own window cannot be as narrow as a phone.
fn browse_at(sandbox: &Sandbox, width: u32, script: &str) -> Value {
    let probe = format!(
        "<script>
        const all = (selector) => [...document.querySelectorAll(selector)];
        const texts = (selector) => all(selector).map((node) => node.textContent);
        const click = (text) => all('button').findLast((node) => node.textContent.includes(text)).click();
        (async () => {{ {script} }})().catch(String).then((answer) => parent.postMessage(answer, '*'));
        </script>"
    );
    // With no timer pending, virtual time would leap to its end while the script waits for the browser.
    let frame = format!(
        "<script>const ticking = setInterval(() => {{}}, 1);
        onmessage = (event) => {{
            clearInterval(ticking);
            document.body.append('@' + '@' + encodeURIComponent(JSON.stringify(event.data)) + '@' + '@');
        }}</script>
        <body><iframe src='probe.html' width={width} height=700 style='border: 0'></iframe>"
    );
    sandbox.write("probe.html", sandbox.read("r.html") + &probe).write("frame.html", frame);
    let ran = Ran::of(
        chromium(sandbox)
            .args(["--dump-dom", "--virtual-time-budget=2000000"])
            .arg(sandbox.path("frame.html")),
    );
    let mut pieces = ran.stdout.split("@@").nth(1).unwrap_or_else(|| panic!("{ran:?}")).split('%');
    let mut bytes = Vec::from(pieces.next().unwrap());
    for piece in pieces {
        bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
        bytes.extend(piece[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap()
}

/// The text of `r.html` on paper.
fn print(sandbox: &Sandbox) -> String {
    let pdf = sandbox.path("r.pdf");
    Ran::of(chromium(sandbox).arg(format!("--print-to-pdf={}", pdf.display())).arg(sandbox.path("r.html")));
    Ran::of(Command::new("pdftotext").arg("-layout").arg(pdf).arg("-")).exits(0).stdout.clone()
}

fn chromium(sandbox: &Sandbox) -> Command {
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]);
    browser.arg("--host-resolver-rules=MAP * ~NOTFOUND");
    // Chromium does not start as root otherwise.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    if is_root {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", sandbox.temporary.display()));
    browser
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
        const first = texts('main > h2, main .failure h3, main .failure .expected mark').slice(0, 4);
        click('WA');
        return {title: document.title, first, matrix, bars: all('.bar').length, expected: texts('dialog[open] .expected mark'),
            printed: texts('dialog[open] .actual')[0].slice(7, 34), injected: all('#injected').length,
            fetched: performance.getEntriesByType('resource').length};",
    );
    let wanted = json!({
        "title": "1 error; 0 of 2 solutions passed", "matrix": ["1", "✓ AC", "3", "○ RAN", "=2+2", "✗ WA"], "bars": 3,
        "first": ["What failed", "solutions/broken.c", "solutions/sum.c on =2+2", "4"],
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
        return {title: document.title, plots: texts('svg .title'), accepted: all('.AC').length, points: places.length, ends: [places[0], places.at(-1)]};",
    );
    let wanted = json!({
        "title": "Within the limits; no output was checked", "plots": ["CPU time (ms)", "Memory (MiB)"], "accepted": 0, "points": sizes, "ends": [56, 500],
    });
    assert_eq!(seen, wanted);
}

#[test]
fn a_run_that_was_stopped_is_no_point_of_the_plot() {
    if !has("chromium") {
        return;
    }
    let endless = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); while (*(volatile int *)&n == 1000); }";
    let sandbox = Sandbox::sum("sum.c", endless);
    sandbox.write("cases/sum/input.spec", "n = 1..1000\na[n] = 1..9");
    let found = sandbox.judge("scale sum --time-limit 200ms --json --report r.html").exits(1).json();
    let seen = browse(
        &sandbox,
        "const plot = all('svg')[1];
        return [document.title, plot.querySelectorAll('circle').length, plot.textContent.includes('TLE at 1K'),
            texts('tbody tr').at(-1).includes('≥')];",
    );
    let title = format!("On {} inputs: time limit exceeded", found["shape"].as_str().unwrap());
    assert_eq!(seen, json!([title, found["points"].as_array().unwrap().len(), true, true]));
}

#[test]
fn a_passing_stress_run_shows_its_runs_and_what_they_used() {
    if !has("chromium") {
        return;
    }
    let sandbox = Sandbox::sum("sum.c", SUM_C);
    sandbox.write("solutions/sum/brute.c", SUM_C).write("cases/sum/input.spec", "a = 1..1000, b = 1..1000");
    sandbox.judge("stress sum --runs 5 --report r.html").exits(0);
    let seen = browse(
        &sandbox,
        "return [document.title.slice(0, 13), texts('.amount').map((text) => parseFloat(text) > 0)];",
    );
    assert_eq!(seen, json!(["No failure in", [true, true]]));
}

#[test]
fn verify_names_each_expectation_and_leads_with_the_miss() {
    if !has("chromium") {
        return;
    }
    let sandbox = course();
    sandbox.write("solutions/sum/a.c", SUM_C.replace("a + b", "a * b")).write("solutions/sum/b.c", SUM_C);
    sandbox.write("solutions/sum/c.c", SUM_C).write("cases/sum/input.spec", "a = 1..5, b = 1..5");
    sandbox.write("cases/sum/problem.toml", "[expect]\n\"a.c\" = \"WA\"\n\"b.c\" = \"TLE\"");
    sandbox.judge("verify --report r.html").exits(2);
    let seen = browse(
        &sandbox,
        "const looks = all('thead .verdict').map((node) => node.classList[1]);
        return {title: document.title, looks, expected: texts('thead th > div:last-child').slice(0, 2),
            first: texts('.failure h3'), cases: texts('tbody th'), invalid: texts('details li')[0].includes('3.in is invalid'),
            unjudged: document.querySelector('main').textContent.includes('not judged')};",
    );
    let wanted = json!({
        "title": "1 error; 2 of 3 solutions did as expected", "looks": ["expected", "missed", "AC"],
        "expected": ["expected WA", "missed: expected TLE"], "first": ["solutions/sum/b.c"], "cases": ["1", "2", "3"],
        "invalid": true, "unjudged": false,
    });
    assert_eq!(seen, wanted);
}

#[test]
fn verify_keeps_its_notes_and_the_order_of_the_cases() {
    if !has("chromium") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("sum/problem.yaml", "name: Sum\n").write("sum/submissions/accepted/a.c", SUM_C);
    sandbox.write("sum/data/secret/1.in", "1 2\n").write("sum/data/secret/1.ans", "3\n");
    sandbox.judge("verify ./sum --report r.html").exits(0);
    let seen = browse(
        &sandbox,
        "const [result] = report.results;
        report.problems.sum.cases = ['a', 'b', 'c'];
        const run = (names) => ({...result, cases: names.map((name) => [name, 'AC', 1, 1, '', null])});
        const table = make('div', {}, matrix([run(['a', 'c']), run(['a', 'b', 'c'])]));
        return [texts('li')[0].slice(0, 25), [...table.querySelectorAll('tbody th')].map((node) => node.textContent)];",
    );
    assert_eq!(seen, json!(["the time limit is derived", ["a", "b", "c"]]));
}

/// Twelve problems, of which the last has no submission.
fn wide_class(more_authors: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for problem in 1..=12 {
        sandbox.case(&format!("problem{problem}/1"), "1 2\n", "3\n");
    }
    let numbered = (1..=more_authors).map(|author| format!("s{author}"));
    for author in ["Zoë", "Åsa", "Jose\u{301}"].map(String::from).into_iter().chain(numbered) {
        sandbox.write(&format!("class/{author}/problem11.c"), SUM_C);
    }
    sandbox
        .write("class/Zoë/problem11-2.c", SUM_C.replace("a + b", "4242"))
        .write("class/Åsa/misnamed.c", SUM_C);
    grade(&sandbox, "--report r.html").exits(2);
    sandbox
}

#[test]
fn every_author_and_file_can_be_found_and_back_closes_a_dialog() {
    if !has("chromium") {
        return;
    }
    let seen = browse(
        &wide_class(0),
        "const names = () => texts('tbody th').map((name) => name[0]).join('');
        const order = [names()];
        click('Author');
        order.push(names());
        const find = (value) => (Object.assign(all('input')[0], {value}).dispatchEvent(new Event('input')), names());
        const found = ['jose', 'JOSÉ ', 'asa'].map(find);
        click('unmatched');
        const misnamed = texts('dialog li')[0].includes('misnamed.c');
        const back = (go) => new Promise((done) => (addEventListener('popstate', done, {once: true}), go()));
        await back(() => click('Close'));
        find('zoe');
        click('AC 1/1');
        click('WA');
        const second = texts('dialog .actual mark');
        const open = [all('dialog').length];
        await back(() => history.back());
        open.push(all('dialog').length);
        return {order, found, misnamed, second, open, last: texts('main thead th').at(-1)};",
    );
    let wanted = json!({
        "order": ["ÅJZ", "ZJÅ"], "found": ["J", "J", "Å"], "misnamed": true, "second": ["4242"], "open": [2, 1],
        "last": "problem12",
    });
    assert_eq!(seen, wanted);
}

#[test]
fn a_phone_keeps_names_and_headings_in_view_and_paper_loses_nothing() {
    if !has("chromium") || !has("pdftotext") {
        return;
    }
    let sandbox = wide_class(210);
    let seen = browse_at(
        &sandbox,
        375,
        "const box = all('.scroll')[0];
        box.scrollTo(500, 900);
        const edge = box.getBoundingClientRect();
        const [name, heading] = [all('tbody th')[40], all('thead th')[8]].map((node) => node.getBoundingClientRect());
        return [box.scrollLeft, box.scrollTop, name.left - edge.left, heading.top - edge.top,
            document.documentElement.scrollWidth <= 375];",
    );
    assert_eq!(seen, json!([500, 900, 0, 0, true]));
    let paper = print(&sandbox);
    for wanted in ["problem12", "problem7", "1 + 4242", "misnamed.c"] {
        assert!(paper.contains(wanted), "{wanted}: {paper}");
    }
    assert_eq!(
        paper.lines().filter(|line| line.trim().starts_with("s210") && line.contains("AC 1/1")).count(),
        1
    );
}
