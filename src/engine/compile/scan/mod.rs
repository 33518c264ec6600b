//! The little that the judge must read from a source before it can build it.

mod hashes;
mod includes;
mod java;
mod preamble;
mod python;
mod scala;

pub use hashes::may_show_hashes;
pub use includes::{defined_header_names, dependencies, has_computed_include, header_names, included_files};
pub use java::java_names;
pub use preamble::{Preamble, has_lasting_pragma};
pub use python::{computes_imports, may_be_own_module, python_imports};
pub use scala::scala_main_class;

use crate::languages::Language;
use crate::support::lexer::{self, Kind, Syntax};

/// Whether nothing comes before the `#include` in `line` but comments, blanks, or a test that its header exists.
pub fn starts_with(source: &str, line: &str) -> bool {
    let header = line.trim().trim_start_matches("#include");
    has_prefix(source, line) || has_prefix(source, &format!("#if __has_include({header})\n{line}"))
}

fn has_prefix(source: &str, line: &str) -> bool {
    let mut code = lexer::code(source, Syntax::C);
    lexer::code(line, Syntax::C).all(|wanted| code.next().is_some_and(|token| token.text == wanted.text))
}

/// The number of the first line whose code has a no-break space.
pub fn no_break_space(source: &str, syntax: Syntax) -> Option<usize> {
    let space = lexer::tokens(source, syntax).find(|token| token.text == "\u{a0}")?;
    Some(source[..space.range().end].lines().count())
}

/// A note for a source that opens files or sockets, since a refusal often goes unreported.
pub fn reaches_outside(source: &str, language: &Language) -> Option<String> {
    let tokens = lexer::code(source, language.family.syntax());
    let code: String =
        tokens.map(|token| if token.kind == Kind::Quoted { "\"" } else { token.text }).collect();
    let call =
        language.reaches_outside.iter().find(|call| code.contains(*call))?.trim_end_matches(['(', '"']);
    Some(format!("the source uses `{call}`. {}", crate::sandbox::CONFINED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_come_before_a_precompiled_header() {
        let line = "#include <bits/stdc++.h>";
        assert!(starts_with("/* é */ // x\n# include<bits/stdc++.h>\n", line));
        assert!(starts_with("#if __has_include(<bits/stdc++.h>)\n#include <bits/stdc++.h>\n#endif", line));
        assert!(!starts_with("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n", line));
        assert!(!starts_with("// #include <bits/stdc++.h>\nint main() {}", line));
    }

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(2000))]

        #[test]
        fn no_source_panics(source in r#"(#if |#endif|#include <a>|#pragma comment|class |object |package |public |void main\(|import |: |[/*"'\\{}\n]|\PC){0,30}"#) {
            let _ = (java_names(&source), python_imports(&source), dependencies(&source), scala_main_class(&source));
            let _ = (may_show_hashes(&source), Preamble::of(&source));
        }
    }
}
