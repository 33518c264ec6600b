//! Tells from a source which files it reads and writes, as at USACO.

use std::path::PathBuf;

use crate::languages::{Family, Language};
use crate::model::NamedFiles;
use crate::support::files;
use crate::support::lexer::{self, Kind};

/// People's scratch files have these names, and a contest's files do not.
const SCRATCH_NAMES: &[&str] =
    &["in", "inp", "input", "test", "data", "sample", "main", "temp", "tmp", "file", "local"];

/// The files that stand for stdin and stdout, if the source opens the input of its own task by name.
pub fn contest_files(beside: &[PathBuf], source: &str, language: Option<&Language>) -> Option<NamedFiles> {
    let literals = string_literals(source, language);
    // A forgotten `freopen("a.in", …)` must fail, as it will on the site.
    let is_scratch =
        |stem: &str| stem.trim_end_matches(char::is_numeric).len() < 2 || SCRATCH_NAMES.contains(&stem);
    let inputs = beside.iter().filter(|path| ["in", "inp"].contains(&files::extension(path).as_str()));
    let inputs =
        inputs.filter(|path| !is_scratch(&files::stem(path).to_lowercase())).map(|path| files::name(path));
    let declared = declared_task(source).map(|task| format!("{task}.in"));
    let input = declared.into_iter().chain(inputs).find(|name| opens(&literals, name))?;
    let (stem, _) = input.rsplit_once('.')?;
    let output =
        ["out", "OUT"].map(|end| format!("{stem}.{end}")).into_iter().find(|name| opens(&literals, name));
    Some(NamedFiles { input: Some(input), output })
}

/// Whether a C source sends stdout to this file on a site too, with no test of where it runs.
pub fn always_redirects(source: &str, language: Option<&Language>, name: &str) -> bool {
    const TESTS: [&str; 4] = ["fopen", "ifstream", "getenv", "argc"];
    if language.is_none_or(|language| language.family != Family::C) {
        return false;
    }
    let live = live_lines(source);
    let words: Vec<_> = lexer::code(&live, Family::C.syntax()).map(|token| token.text).collect();
    words.contains(&"freopen")
        && !words.iter().any(|word| TESTS.contains(word))
        && words.contains(&format!("\"{name}\"").as_str())
}

/// USACO's training pages have a source name its task in a comment.
fn declared_task(source: &str) -> Option<&str> {
    let after = |key: &str| source.split_once(key)?.1.split_whitespace().next();
    after("LANG:")?;
    after("TASK:").or(after("PROG:")).filter(|task| task.chars().all(char::is_alphanumeric))
}

/// `setIO("sum")` adds the extension itself, as `"%s.in"` and `f"{name}.in"` do.
fn opens(literals: &[String], name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    let adds_extension = |literal: &String| {
        let start = literal.strip_suffix(&format!(".{extension}"));
        start.is_some_and(|start| start.is_empty() || start == "%s" || start.ends_with('}'))
    };
    literals.iter().any(|literal| literal.trim_start_matches("./") == name)
        || literals.iter().any(|literal| literal == stem) && literals.iter().any(adds_extension)
}

/// The strings of the code that a site would run.
fn string_literals(source: &str, language: Option<&Language>) -> Vec<String> {
    let family = language.map_or(Family::Plain, |language| language.family);
    let live = match family {
        Family::C => live_lines(source),
        // Only running it would tell which branch a site takes.
        _ if source.contains("ONLINE_JUDGE") => return Vec::new(),
        _ => source.to_owned(),
    };
    let quoted = lexer::code(&live, family.syntax()).filter(|token| token.kind == Kind::Quoted);
    quoted.map(|token| token.text.trim_matches(['"', '\'']).to_owned()).collect()
}

/// A C source without the lines that are left out where `ONLINE_JUDGE` is the only macro from outside.
fn live_lines(source: &str) -> String {
    let mut branches: Vec<bool> = Vec::new();
    let mut live = String::new();
    for line in source.split_inclusive('\n') {
        let directive: String = line.split_whitespace().collect();
        let holds = directive.contains("ONLINE_JUDGE");
        if directive.starts_with("#ifndef") || directive.starts_with("#if!") {
            branches.push(!holds);
        } else if directive.starts_with("#if") {
            branches.push(holds || directive == "#if1");
        } else if let Some(branch) = branches.last_mut()
            && directive.starts_with("#el")
        {
            *branch = !*branch;
        } else if directive.starts_with("#endif") {
            branches.pop();
        } else if !branches.contains(&false) {
            live.push_str(line);
        }
    }
    live
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn no_source_panics(source in r#"(freopen\(|open\(|"a\.in"|"a\.out"|TASK: |LANG: |#ifn?def |#endif|stdin|[",)/\n]|\PC){0,16}"#) {
            let language = Some(crate::languages::built_in_language("c"));
            contest_files(&["a.in".into()], &source, language);
            always_redirects(&source, language, "a.out");
        }
    }
}
