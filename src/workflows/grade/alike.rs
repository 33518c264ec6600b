//! Finds programs that are the same but for names, comments and layout.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::assemble::Assembly;
use super::submissions::Class;
use crate::model::{Alike, Problem};
use crate::support::fingerprint::Fingerprint;
use crate::support::lexer::{self, Kind, Syntax, Token};
use crate::support::text;

/// The words of the languages themselves, which nobody can rename.
const KEYWORDS: &str = "and as assert async auto bool boolean break byte case catch char class const continue def \
    default del delete do double elif else enum except extends False false final finally float fn for from func \
    function global if impl import in int is lambda let long loop match mut new None not null nullptr or pass \
    private public raise return short signed sizeof static struct switch this throw True true try typedef unsigned \
    use using var void while with yield";

/// The words that a call may follow. After any other, a name with a parenthesis is being defined.
const BEFORE_CALL: &str = "and assert else for if elif in is new not or return while with yield";

impl Class {
    pub fn alike(&self, problems: &[Problem]) -> Vec<Alike> {
        let mut groups = HashMap::<_, BTreeSet<usize>>::new();
        for submission in &self.submissions {
            groups.entry((submission.problem, &submission.skeleton)).or_default().insert(submission.author);
        }
        let groups = groups.into_iter().filter(|(_, authors)| authors.len() > 1);
        let distinct: BTreeSet<_> = groups.map(|((problem, _), authors)| (problem, authors)).collect();
        let named = distinct.into_iter().map(|(problem, authors)| Alike {
            problem: problems[problem].name.clone(),
            authors: authors.into_iter().map(|author| self.authors[author].name.clone()).collect(),
        });
        named.collect()
    }
}

/// What is left of a program without its names, comments and layout.
pub fn skeleton(assembly: &Assembly) -> Result<Fingerprint> {
    let syntax = assembly.start().family().syntax();
    let texts: Vec<_> = assembly.parts.values().map(|part| text::as_typed(&part.code.text)).collect();
    let files: Vec<_> = texts.iter().map(|text| significant_tokens(text, syntax)).collect();
    let own = own_names(&files.concat());
    let mut skeletons: Vec<_> = files.iter().map(|tokens| renamed(tokens, &own)).collect();
    skeletons.sort();
    Fingerprint::of(skeletons)
}

/// Python's line ends and indentation count, as marks of their own, and its docstrings do not.
fn significant_tokens(text: &str, syntax: Syntax) -> Vec<Token<'_>> {
    if syntax != Syntax::Python {
        return lexer::code(text, syntax).collect();
    }
    let mark = |text| Token { kind: Kind::Mark, text, start: 0 };
    let mut tokens = Vec::new();
    let mut statement = Vec::<Token>::new();
    let mut indents = vec![0];
    let mut brackets = 0;
    let end = Token { kind: Kind::Newline, ..mark("\n") };
    for token in lexer::tokens(text, syntax).chain([end]) {
        match token.text {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets -= 1,
            _ => {}
        }
        if token.is_code() {
            statement.push(token);
        }
        if token.kind != Kind::Newline || brackets > 0 {
            continue;
        }
        if statement.iter().any(|token| token.kind != Kind::Quoted) {
            let indent = text[..statement[0].start].bytes().rev().take_while(|&byte| byte != b'\n').count();
            while indents.pop_if(|outer| *outer > indent).is_some() {
                tokens.push(mark("dedent"));
            }
            if indents.last() != Some(&indent) {
                indents.push(indent);
            }
            tokens.append(&mut statement);
            tokens.push(mark(";"));
        }
        statement.clear();
    }
    tokens.append(&mut statement);
    tokens
}

/// The names that the author chose. One that is only called, or only follows a dot, is a library's.
fn own_names<'a>(tokens: &[Token<'a>]) -> HashSet<&'a str> {
    let keywords: HashSet<_> = KEYWORDS.split(' ').collect();
    let mut own = HashSet::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind != Kind::Word
            || token.text.starts_with(|c: char| c.is_ascii_digit())
            || keywords.contains(token.text)
        {
            continue;
        }
        let before = index.checked_sub(1).map(|index| tokens[index]);
        let after = tokens.get(index + 1).map_or("", |token| token.text);
        let is_member = before.is_some_and(|before| before.text == ".");
        let is_declared = before.is_some_and(|before| {
            before.kind == Kind::Word && !BEFORE_CALL.split(' ').any(|word| word == before.text)
        });
        let is_own = match after {
            "(" => is_declared,
            "=" => true,
            _ => !is_member,
        };
        if is_own {
            own.insert(token.text);
        }
    }
    own
}

/// Numbers the author's names in the order of their first use.
fn renamed(tokens: &[Token], own: &HashSet<&str>) -> Vec<String> {
    let mut numbers = HashMap::new();
    let mut words = Vec::new();
    for token in tokens {
        let next = numbers.len();
        words.push(match token.kind {
            Kind::Word if own.contains(token.text) => {
                format!("#{}", numbers.entry(token.text).or_insert(next))
            }
            Kind::Quoted => token.text.replace('\'', "\""),
            _ => token.text.to_owned(),
        });
    }
    words
}
