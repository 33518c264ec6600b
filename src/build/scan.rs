//! The little that the judge must read from a source before it can build it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files;

/// Only files of these kinds are opened up to a compiler because a source names them.
const SOURCE_EXTENSIONS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc", "c", "cc", "cpp", "rs"];

/// A solution named like one of these must not hide it from its neighbours.
const PYTHON_LIBRARY: &[&str] = &[
    "array",
    "bisect",
    "calendar",
    "collections",
    "copy",
    "decimal",
    "fractions",
    "functools",
    "heapq",
    "io",
    "itertools",
    "json",
    "dataclasses",
    "datetime",
    "enum",
    "typing",
    "types",
    "threading",
    "select",
    "code",
    "numpy",
    "math",
    "numbers",
    "operator",
    "os",
    "queue",
    "random",
    "re",
    "statistics",
    "string",
    "sys",
    "time",
];

/// A C-like source with its comments and its string and character literals blanked. Offsets are kept.
pub fn code_only(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(start) = rest.find(['/', '"', '\'']) {
        code.push_str(&rest[..start]);
        rest = &rest[start..];
        let through =
            |skip: usize, end: &str| rest[skip..].find(end).map_or(rest.len(), |at| skip + at + end.len());
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => through(2, "\n"),
            [b'/', b'*', ..] => through(2, "*/"),
            [b'"', b'"', b'"', ..] => through(3, "\"\"\""),
            [b'/', ..] => {
                code.push('/');
                rest = &rest[1..];
                continue;
            }
            _ => literal_length(rest.as_bytes()),
        };
        code.extend(rest[..length].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        rest = &rest[length..];
    }
    code + rest
}

fn literal_length(text: &[u8]) -> usize {
    let mut escaped = false;
    let closes = |&byte: &u8| {
        !std::mem::replace(&mut escaped, false) && {
            escaped = byte == b'\\';
            byte == text[0] || byte == b'\n'
        }
    };
    text[1..].iter().position(closes).map_or(text.len(), |at| at + 2)
}

/// Whether nothing but comments and blanks comes before `line`.
pub fn starts_with(source: &str, line: &str) -> bool {
    let code = code_only(source);
    let mut code = code.chars().filter(|c| !c.is_whitespace());
    line.chars().filter(|c| !c.is_whitespace()).all(|c| code.next() == Some(c))
}

#[derive(Debug, Default, PartialEq)]
pub struct JavaNames {
    /// The public top-level class, which the file must be named after.
    pub public_class: Option<String>,
    /// The full name of the class that has `main`.
    pub main_class: Option<String>,
}

pub fn java_names(source: &str) -> JavaNames {
    let code =
        code_only(source).replace('{', " { ").replace('}', " } ").replace(';', " ; ").replace('(', " ( ");
    let words: Vec<_> =
        code.split(|c: char| c.is_whitespace() || c == '<').filter(|word| !word.is_empty()).collect();
    let (mut names, mut package) = (JavaNames::default(), String::new());
    // For each open brace, the class that it began.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public, mut mains) = (None, false, Vec::new());
    for (index, &word) in words.iter().enumerate() {
        match (word, &words[index + 1..]) {
            ("package", [name, ..]) => package = format!("{name}."),
            ("public", _) => is_public = true,
            ("class" | "interface" | "enum", [name, ..]) | ("record", [name, "(", ..]) => {
                declared = Some(*name);
                if is_public && scopes.is_empty() {
                    names.public_class = Some(name.to_string());
                }
            }
            ("void", ["main", "(", parameters @ ..])
                if !scopes.is_empty() && scopes.iter().all(Option::is_some) =>
            {
                let takes_arguments = parameters.iter().take(2).any(|word| word.contains("String"));
                mains.push((takes_arguments, scopes.iter().flatten().copied().collect::<Vec<_>>().join("$")));
            }
            ("{", _) => (_, is_public) = (scopes.push(declared.take()), false),
            ("}", _) => (_, is_public) = (scopes.pop(), false),
            (";", _) => is_public = false,
            _ => {}
        }
    }
    let best = mains.iter().min_by_key(|(takes_arguments, class)| {
        (!takes_arguments, Some(class) != names.public_class.as_ref(), class != "Main")
    });
    names.main_class = best.map(|(_, class)| package + class);
    names
}

/// The files that `#include` and `#[path]` lead to from a source, and the places where
/// a new file would take over from one of them.
pub fn included_files(source: &Path, text: &str, folders: &[PathBuf]) -> BTreeSet<PathBuf> {
    let is_source = |path: &Path| SOURCE_EXTENSIONS.contains(&files::extension(path).as_str());
    let mut found = BTreeSet::new();
    let mut pending = vec![(source.to_owned(), text.to_owned())];
    while let Some((file, text)) = pending.pop() {
        let lines = text.lines().filter(|line| line.contains("include") || line.contains("#[path"));
        for name in lines.filter_map(|line| line.split(['"', '<', '>']).nth(1)) {
            if !is_source(Path::new(name)) {
                continue;
            }
            for candidate in file
                .parent()
                .into_iter()
                .chain(folders.iter().map(PathBuf::as_path))
                .map(|folder| folder.join(name))
            {
                let real = dunce::canonicalize(&candidate);
                // As it was written too, since a link on the way may come to lead elsewhere.
                if real.as_ref().is_ok_and(|real| is_source(real) && *real != candidate) || real.is_err() {
                    found.insert(candidate);
                }
                let Ok(real) = real else { continue };
                if real.is_file() && is_source(&real) && found.insert(real.clone()) {
                    pending.extend(files::read_text(&real).map(|text| (real, text)));
                }
                break;
            }
        }
    }
    found
}

/// The top-level names that a Python source imports, apart from the standard library's best known.
pub fn python_imports(source: &str) -> impl Iterator<Item = &str> {
    let outside_docstrings = source.split("\"\"\"").step_by(2).flat_map(|part| part.split("'''").step_by(2));
    let lines = outside_docstrings.flat_map(|code| {
        let mut previous = ' ';
        code.split(move |c| std::mem::replace(&mut previous, c) != '\\' && c == '\n')
    });
    let statements =
        lines.flat_map(|line| line.split('#').next().unwrap_or(line).split([';', ':'])).map(str::trim_start);
    let lists = statements.filter_map(|line| {
        line.strip_prefix("import ").or_else(|| line.strip_prefix("from ")?.split(" import").next())
    });
    let names = lists.flat_map(|list| list.split(',')).filter_map(|module| {
        module.trim_start_matches([' ', '\\', '\n', '\t']).trim_end().split(['.', ' ']).next()
    });
    names.filter(|name| {
        !name.is_empty()
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !PYTHON_LIBRARY.contains(name)
    })
}

/// A note for a source that opens files or sockets, since a refusal often goes unreported.
pub fn reaches_outside(source: &str) -> Option<String> {
    let code = code_only(source);
    let calls = [
        "freopen(",
        "fopen(",
        "ifstream",
        "File::open",
        "read_to_string( ",
        "FileReader(",
        "socket(",
        "TcpStream",
    ];
    let call = calls.iter().find(|call| code.contains(**call))?.trim_end_matches(['(', ' ']);
    Some(format!("the source uses `{call}`. {}", crate::model::CONFINED))
}

/// The files in the first rule of a Makefile that a compiler wrote.
pub fn dependencies(makefile: &str) -> Vec<PathBuf> {
    let joined = makefile.replace("\\\r\n", " ").replace("\\\n", " ");
    let Some((_, list)) = joined.lines().find_map(|line| line.split_once(": ")) else { return Vec::new() };
    let list = list.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    list.split_ascii_whitespace().map(|path| path.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_classes_are_found_past_comments_and_strings() {
        let source = r#"package a.b; // public class No {
            import java.util.*;
            class Helper { String s = "class X { \" void main(String"; char c = '{'; void main() {} }
            public final class Outer<T> { static class Inner { public static void main(String[] a) { Object o = Outer.class; } } }"#;
        let names = java_names(source);
        assert_eq!(names.public_class.as_deref(), Some("Outer"));
        assert_eq!(names.main_class.as_deref(), Some("a.b.Outer$Inner"));
    }

    #[test]
    fn only_comments_may_come_before_a_precompiled_header() {
        let line = "#include <bits/stdc++.h>";
        assert!(starts_with("/* é */ // x\n# include<bits/stdc++.h>\n", line));
        assert!(!starts_with("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n", line));
        assert!(!starts_with("// #include <bits/stdc++.h>\nint main() {}", line));
    }

    #[test]
    fn python_imports_are_found_in_any_statement_and_in_no_docstring() {
        let source =
            "\"\"\"\nimport no\n\"\"\"\ntry: from a.b import c\nimport sys, \\\n  d as e # ; import no\n";
        assert_eq!(python_imports(source).collect::<Vec<_>>(), ["a", "d"]);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn no_source_panics(source in r#"(class |public |void main\(|import |: |[/*"'\\{}\n]|\PC){0,30}"#) {
            proptest::prop_assert_eq!(code_only(&source).len(), source.len());
            let _ = (java_names(&source), python_imports(&source).count(), dependencies(&source));
        }
    }

    #[test]
    fn dependency_lists_keep_spaces_in_paths() {
        let listed = dependencies("main: /a\\ b/c.cpp \\\n /d\\#.h\n\n/x:\n");
        assert_eq!(listed, [PathBuf::from("/a b/c.cpp"), PathBuf::from("/d#.h")]);
    }
}
