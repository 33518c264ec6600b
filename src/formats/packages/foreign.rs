//! Formats that are not read. Taken for a plain folder of cases, such a task would lose its checker and its limits.

use std::path::Path;

use crate::support::files;

/// A format's name, a file that its tasks have, and words of which that file has one, if any are given.
const SIGNS: &[(&str, &str, &[&str])] = &[
    ("CMS", "task.yaml", &["time_limit", "timeout", "n_input", "infile", "nome"]),
    ("CMS", "task.yaml.orig", &[]),
    ("CMS", "gen/GEN", &[]),
    ("CMS", "gen/cases.gen", &[]),
    ("Sinol", "config.yml", &["sinol_", "time_limit", "memory_limit", "scores:"]),
    ("Sinol", "makefile.in", &["MODE", "ID"]),
    ("TPS without subtasks", "problem.json", &["time_limit"]),
    ("DMOJ", "init.yml", &["test_cases", "archive"]),
    ("Hydro", "testdata/config.yaml", &[]),
    ("Hydro", "config.yaml", &["subtasks:", "checker_type:"]),
    ("Luogu", "config.yml", &["timeLimit"]),
    ("UOJ", "problem.conf", &["n_tests", "use_builtin"]),
    ("SYZOJ", "data.yml", &["subtasks", "specialJudge", "inputFile"]),
    ("QDUOJ", "info", &["\"test_cases\""]),
    ("ejudge", "problem.cfg", &["[problem]"]),
    ("Pisek", "config", &["[task]"]),
    ("rbx", "problem.rbx.yml", &[]),
    ("Rime", "PROBLEM", &["problem("]),
    ("tcframe", "spec.cpp", &["tcframe"]),
    ("Jutge", "handler.yml", &["handler"]),
];

pub struct Foreign {
    pub name: &'static str,
    /// The file that gave it away.
    pub sign: &'static str,
}

pub fn format_of(folder: &Path) -> Option<Foreign> {
    // Whoever wrote this file has said how the cases are to be judged.
    if folder.join("problem.toml").is_file() {
        return None;
    }
    let is_there = |file: &str, words: &[&str]| {
        let path = folder.join(file);
        let has_word = |text: String| words.iter().any(|word| text.contains(word));
        path.is_file() && (words.is_empty() || files::read_text(&path).is_ok_and(has_word))
    };
    if let Some(&(name, sign, _)) = SIGNS.iter().find(|(_, file, words)| is_there(file, words)) {
        return Some(Foreign { name, sign });
    }
    // Sinol's settings are optional.
    let is_sinol = ["prog", "in", "out"].iter().all(|name| folder.join(name).is_dir());
    if is_sinol { Some(Foreign { name: "Sinol", sign: "prog/" }) } else { None }
}
