//! Languages, as data: one TOML file for each. docs/languages.md explains the keys.

mod explaining;
mod language;
mod table;
mod words;

use std::sync::LazyLock;

pub use self::explaining::Explaining;
pub use self::language::{CodeforcesCompiler, Family, Language, Preparation, Starters};
pub use self::table::Languages;
pub use self::words::{Values, Words, fill};

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("built_in/", $name, ".toml")))),*] };
}

/// Whether a built-in language has this extension, for its sources or its headers.
pub fn is_source_extension(extension: &str) -> bool {
    static KNOWN: LazyLock<Vec<String>> = LazyLock::new(|| {
        let lists = BUILT_IN
            .iter()
            .flat_map(|(_, file)| ["extensions", "includes"].map(|key| table::list_in(file, key)));
        lists.flatten().collect()
    });
    KNOWN.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, _)| *name)
}

/// Each language's name, and the text of its file.
const BUILT_IN: &[(&str, &str)] = files![
    "cpp",
    "c",
    "python",
    "pypy",
    "java",
    "kotlin",
    "rust",
    "go",
    "javascript",
    "typescript",
    "csharp",
    "mono",
    "ruby",
    "perl",
    "php",
    "haskell",
    "ocaml",
    "pascal",
    "d",
    "scala",
    "nim",
    "zig",
];

/// The built-in language of an extension. Property tests need one for each case, and the table is slow to read.
#[cfg(test)]
pub fn built_in_language(extension: &str) -> &'static Language {
    static ALL: LazyLock<Languages> = LazyLock::new(|| Languages::new(toml::Table::new()).unwrap());
    ALL.with_extension(extension).unwrap()
}
