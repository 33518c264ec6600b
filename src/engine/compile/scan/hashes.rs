//! Whether a Python source could tell one process's hash seed and addresses from another's.

use super::{computes_imports, python_imports};
use crate::support::lexer::{self, Syntax};

/// These give a set, a hash, an address or memory as it was left, or run code that cannot be seen.
const TELLING_NAMES: &str =
    "set frozenset hash __hash__ id empty empty_like ndarray eval exec getattr __builtins__";

/// When in doubt, it may. A dictionary keeps the order of its keys, so most sources do not.
pub fn may_show_hashes(source: &str) -> bool {
    // Strings count too, since an f-string holds code.
    let mut names = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    let code: Vec<_> = lexer::code(source, Syntax::Python).map(|token| token.text).collect();
    names.any(|name| TELLING_NAMES.split(' ').any(|telling| telling == name))
        || !python_imports(source).is_empty()
        || computes_imports(source)
        || has_set_in_braces(&code)
        || may_combine_views(&code)
}

fn has_set_in_braces(code: &[&str]) -> bool {
    // For each open bracket, whether it has had a colon of its own.
    let mut open = Vec::new();
    for (index, &token) in code.iter().enumerate() {
        match token {
            "(" | "[" | "{" => open.push(false),
            ":" => {
                if let Some(has_colon) = open.last_mut() {
                    *has_colon = true;
                }
            }
            ")" | "]" | "}" => {
                let lacks_colon = open.pop() == Some(false);
                if lacks_colon && token == "}" && code[index - 1] != "{" {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

/// An operator makes a set of a dictionary's `keys()` or `items()`.
fn may_combine_views(code: &[&str]) -> bool {
    let has_operator = code.iter().any(|token| ["&", "|", "^"].contains(token));
    let is_only_walked =
        |after: Option<&&str>| matches!(after, Some(&(":" | ")" | "]" | "}" | "if" | "for")));
    let mut views =
        (1..code.len()).filter(|&at| code[at - 1] == "." && ["keys", "items"].contains(&code[at]));
    views.any(|at| has_operator || !is_only_walked(code.get(at + 3)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_a_set_or_an_address_counts() {
        let sources = [
            "print(*set(input()))",
            "print(f'{set(input())}')",
            "for word in {'a', 'b'}: print(word)",
            "print(*{word[1:] for word in words})",
            "print(*{1: {*words}})",
            "print(*(a.keys() & b.keys()))",
            "for key in a.keys() - b: pass",
            "view = a.items()\nprint(*(view - b))",
            "nodes.sort(key=id)",
            "import networkx",
            "import numpy\nprint(numpy.empty(3))",
        ];
        for source in sources {
            assert!(may_show_hashes(source), "{source}");
        }
    }

    #[test]
    fn dictionaries_do_not() {
        let source = "import sys\nseen = {}\nsquares = {n: n * n - 1 for n in range(9)}\n\
            for key, value in squares.items():\n    print(f'{key}', sorted(seen.keys()))";
        assert!(!may_show_hashes(source));
    }
}
