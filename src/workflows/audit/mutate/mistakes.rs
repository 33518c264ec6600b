//! The mistakes that contestants make, and the places in a source where each could be made.

use std::ops::Range;

use super::Mutation;
use super::code::{Code, is_among};
use crate::support::lexer::Syntax;

const WIDE_TYPES: &str = "long int64_t uint64_t ll LL i64 lint ull";
const CONTAINERS: &str =
    "vector set map multiset unordered_set unordered_map queue priority_queue stack deque";
const OFF_BY_ONE: &str = "a bound off by one";
const NO_RESET: &str = "a missing reset";
const NO_MODULO: &str = "a missing modulo";
const NARROW: &str = "a 64-bit number made 32-bit";

/// Every mutation of a source, in the order of its lines.
pub fn mutations(text: &str, syntax: Syntax) -> Vec<Mutation> {
    let code = Code::new(text, syntax);
    let mut planter = Planter { code: &code, mutations: Vec::new() };
    for (at, token) in code.tokens.iter().enumerate() {
        if !token.is_in_directive {
            planter.in_expression(at);
            planter.in_statement(at);
        }
        if syntax == Syntax::Python {
            planter.in_range(at);
        } else {
            planter.in_type(at);
            planter.in_declaration(at);
        }
    }
    let is_assertion = |mutation: &Mutation| text[mutation.line(text)].trim_start().starts_with("assert");
    planter.mutations.retain(|mutation| !is_assertion(mutation));
    planter.mutations
}

struct Planter<'a> {
    code: &'a Code<'a>,
    mutations: Vec<Mutation>,
}

impl Planter<'_> {
    fn is_python(&self) -> bool {
        self.code.syntax == Syntax::Python
    }

    fn text(&self, tokens: Range<usize>) -> &str {
        &self.code.text[self.code.bytes(tokens)]
    }

    /// `switch` is the expression or statement that a program can swap for its mutant as it runs.
    fn plant(
        &mut self,
        tokens: Range<usize>,
        new: &str,
        mistake: &'static str,
        switch: Option<Range<usize>>,
    ) {
        let code = self.code;
        let first = code.tokens[tokens.start];
        let mut range = code.bytes(tokens);
        if code.text[range.clone()].contains('\n') {
            return;
        }
        let can_switch = !self.is_python() && first.depth > 0 && !first.is_in_directive;
        let mut switch = switch.map(|tokens| code.bytes(tokens));
        if !can_switch || switch.clone().is_some_and(|bytes| code.text[bytes].contains('\n')) {
            switch = None;
        }
        if new.is_empty() && switch.as_ref() != Some(&range) {
            range.start = code.text[..range.start].trim_end_matches(' ').len();
        }
        self.mutations.push(Mutation { range, new: new.to_owned(), mistake, switch });
    }

    fn change(&mut self, tokens: Range<usize>, new: &str, mistake: &'static str) {
        self.plant(tokens.clone(), new, mistake, self.code.expression_around(tokens));
    }

    fn in_expression(&mut self, at: usize) {
        let code = self.code;
        let is_binary = code.is_binary(at) && !code.tokens[at].is_angle && code.before(at) != "operator";
        let next = code.at(at + 1);
        // Whether the next word is the whole of the right operand.
        let is_whole = code.is_word(at + 1) && !is_among("( [ . -> :: **", code.at(at + 2));
        let is_term = is_whole && !is_among("* / // %", code.at(at + 2));
        let is_modulus = next.to_lowercase().starts_with("mod") || is_among("M P md", next);
        let is_plain_call = next == "(" && !is_among(":: .", code.before(at));
        match code.at(at) {
            "abs" | "llabs" | "fabs" if is_plain_call => {
                self.change(at..at + 1, "+", "a missing absolute value")
            }
            "max"
                if is_plain_call && is_among("0 0LL 0ll 0.0", code.at(at + 2)) && code.at(at + 3) == "," =>
            {
                self.change(at..at + 4, "(", "a value left negative");
            }
            "&&" | "and" | "||" | "or" => self.part_of_condition(at),
            _ if !is_binary => {}
            "<" => self.change(at..at + 1, "<=", "`<=` for `<`"),
            "<=" => self.change(at..at + 1, "<", "`<` for `<=`"),
            ">" => self.change(at..at + 1, ">=", "`>=` for `>`"),
            ">=" => self.change(at..at + 1, ">", "`>` for `>=`"),
            "+" | "-" if is_term && next == "1" => self.change(at..at + 2, "", OFF_BY_ONE),
            "+" if is_term && is_modulus => self.change(at..at + 2, "", "a remainder left negative"),
            "%" if is_whole && next != "2" => self.change(at..at + 2, "", NO_MODULO),
            "==" => self.special_case(at),
            "=" if !self.is_python() && is_among("0 1", next) && code.at(at + 2) == ";" => {
                self.loop_start(at)
            }
            _ => {}
        }
    }

    fn special_case(&mut self, at: usize) {
        let code = self.code;
        let Some(test) = code.expression_around(at..at + 1) else { return };
        let opens_if = code.before(test.start) == "(" && code.before(test.start - 1) == "if";
        let is_condition = opens_if || is_among("if elif or || and &&", code.before(test.start));
        if is_condition && !self.text(test.clone()).contains("__name__") {
            self.change(test, if self.is_python() { "False" } else { "0" }, "a missing special case");
        }
    }

    /// Drops the operand on either side of an `and` or an `or`.
    fn part_of_condition(&mut self, at: usize) {
        let code = self.code;
        let is_and = is_among("&& and", code.at(at));
        let neutral = match (self.is_python(), is_and) {
            (true, true) => "True",
            (true, false) => "False",
            (false, true) => "1",
            (false, false) => "0",
        };
        for side in [at, at + 1] {
            let Some(operand) = code.expression_around(side..side) else { continue };
            let opens_test = is_among("( if elif while return", code.before(operand.start));
            let closes_test = is_among(") : ; && || and or", code.at(operand.end));
            // An operand between two operators is dropped as the one after the first.
            let is_whole = if side == at { opens_test } else { closes_test };
            // `special_case` drops such an operand.
            let is_special_case = !is_and && operand.clone().any(|at| code.at(at) == "==");
            if is_whole && !operand.is_empty() && !is_special_case {
                self.change(operand, neutral, "a missing condition");
            }
        }
    }

    fn loop_start(&mut self, at: usize) {
        let code = self.code;
        if (at.saturating_sub(5)..at).any(|earlier| code.at(earlier) == "for") {
            self.change(at + 1..at + 2, if code.at(at + 1) == "0" { "1" } else { "2" }, OFF_BY_ONE);
        }
    }

    fn in_statement(&mut self, at: usize) {
        let code = self.code;
        let Some(statement) = code.statement_from(at) else { return };
        let words: Vec<_> = statement.clone().map(|at| code.at(at)).collect();
        let is_nested = code.tokens[at].depth > 0;
        let mistake = match words[..] {
            ["if" | "for" | "while" | "else" | "elif" | "return", ..] => return,
            _ if words.contains(&"%=") => NO_MODULO,
            [.., ".", "clear", "(", ")"] | ["memset" | "fill" | "fill_n", "(", ..] => NO_RESET,
            [name, "=", "0" | "False"]
            | [name, "=", "[", "]"]
            | [name, "=", "set" | "dict" | "Counter" | "deque", "(", ")"]
            | [name, "=", "[", _, "]", "*", ..]
                if self.is_python() && is_nested =>
            {
                // It must still be set the first time.
                let kept = format!("{name} = locals().get(\"{name}\", {})", self.text(at + 2..statement.end));
                return self.plant(statement, &kept, NO_RESET, None);
            }
            [_, "=", "0" | "false"] | [_, "[", .., "]", "=", "0" | "false" | "False"] if is_nested => {
                NO_RESET
            }
            _ => return,
        };
        let nothing = if self.is_python() { "pass" } else { "" };
        self.plant(statement.clone(), nothing, mistake, Some(statement));
    }

    /// Python's loops have their bounds in `range`.
    fn in_range(&mut self, at: usize) {
        let code = self.code;
        if code.at(at) != "range" || code.at(at + 1) != "(" {
            return;
        }
        let Some(close) = code.closing(at + 1).filter(|&close| close > at + 2) else { return };
        let Some(first) = code.expression_around(at + 2..at + 2).filter(|first| !first.is_empty()) else {
            return;
        };
        let start = self.text(first.clone()).to_owned();
        let later = if first.end == close { format!("1, {start}") } else { format!("{start} + 1") };
        self.plant(first, &later, OFF_BY_ONE, None);
        // Where it ends in `+ 1`, dropping that is the same mutant.
        if code.at(close - 1) != "1" {
            self.plant(close..close + 1, " - 1)", OFF_BY_ONE, None);
        }
    }

    fn in_type(&mut self, at: usize) {
        let code = self.code;
        let word = code.at(at);
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let bare = word.trim_end_matches(['l', 'L']);
            if bare.len() < word.len() && bare.len() < 10 {
                self.change(at..at + 1, bare, NARROW);
            }
            return;
        }
        let mut end = at + 1;
        while word == "long" && is_among("long int", code.at(end)) {
            end += 1;
        }
        let is_being_defined =
            is_among("define using", code.before(at)) || word != "long" && code.at(end) == ";";
        if !is_among(WIDE_TYPES, word)
            || code.before(at) == "long"
            || code.at(end) == "double"
            || is_being_defined
        {
            return;
        }
        let start = if code.before(at) == "::" { at.saturating_sub(2) } else { at };
        let is_cast = code.before(start) == "(" && code.at(end) == ")";
        let switch = if is_cast { code.expression_around(start - 1..end + 1) } else { None };
        self.plant(start..end, "int", NARROW, switch);
    }

    fn in_declaration(&mut self, at: usize) {
        let code = self.code;
        let token = code.tokens[at];
        if token.is_in_directive || !code.is_word(at) {
            return;
        }
        let follows_type =
            at > 0 && (code.is_word(at - 1) && code.is_binary(at) || code.tokens[at - 1].is_angle);
        let is_in_global_list = token.depth == 0 && code.before(at) == ",";
        if (follows_type || is_in_global_list)
            && code.at(at + 1) == "["
            && let Some(close) =
                code.closing(at + 1).filter(|&close| close > at + 2 && code.at(close - 1) != "1")
            && code.before(at) != "auto"
        {
            self.plant(close..close + 1, " - 1]", "an array one short", None);
        }
        // What a loop declares anew for each test, a contestant may declare once.
        if token.depth > 1
            && is_among("; { }", code.before(at))
            && let Some(statement) = code.statement_from(at)
        {
            let words: Vec<_> = statement.map(|at| code.at(at)).collect();
            let is_empty = is_among(CONTAINERS, token.text) && !words.contains(&"(") && !words.contains(&"=");
            if is_empty || matches!(words[..], [_, _, "=", "0" | "false"] | ["long", "long", _, "=", "0"]) {
                self.plant(at..at + 1, &format!("static {}", token.text), NO_RESET, None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str, syntax: Syntax) -> Vec<String> {
        mutations(text, syntax).iter().map(|mutation| mutation.change("", text).after).collect()
    }

    #[test]
    fn templates_comments_and_strings_are_left_alone() {
        let text = "#include <map>\nmap<int, vector<int>> m; // a < b\nauto s = \"a + 1\";\nint x = a << 1;";
        assert_eq!(changed(text, Syntax::C), [""; 0]);
    }

    #[test]
    fn each_mistake_changes_one_line() {
        let text =
            "typedef long long ll;\nint a[N];\nvoid f() {\nx = (1LL * y + 1) % M;\nif (n == 1) v.clear();\n}";
        let mutants = [
            "typedef int ll;",
            "int a[N - 1];",
            "x = (1 * y + 1) % M;",
            "x = (1LL * y) % M;",
            "x = (1LL * y + 1);",
            "if (0) v.clear();",
            "if (n == 1) ;",
        ];
        assert_eq!(changed(text, Syntax::C), mutants);
        let mutants = ["for i in range(1, n):", "for i in range(n - 1):", "s = locals().get(\"s\", 0)"];
        assert_eq!(changed("for i in range(n):\n    s = 0\n    print('%d' % s)\n", Syntax::Python), mutants);
    }

    #[test]
    fn each_part_of_a_condition_is_dropped_once() {
        let mutants = ["if (1 && b && f(c)) g();", "if (a && 1 && f(c)) g();", "if (a && b && 1) g();"];
        assert_eq!(changed("void h() {\nif (a && b && f(c)) g();\n}", Syntax::C), mutants);
        let mutants = ["if False or b: x = max(0, y)", "if a or False: x = max(0, y)", "if a or b: x = ( y)"];
        assert_eq!(changed("if a or b: x = max(0, y)\n", Syntax::Python), mutants);
    }

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(1000))]

        #[test]
        fn any_text_can_be_mutated(text in r"(range|long|&&|or|max|for|if|abs|==|::|%=|ll|[a01é<>=+%(){};,#\[\]\n ]){0,30}") {
            for syntax in [Syntax::C, Syntax::Python] {
                let mutations = mutations(&text, syntax);
                super::super::with_switches(&text, mutations.iter().enumerate());
                for mutation in mutations {
                    proptest::prop_assert_eq!(mutation.change("", &text).after.contains('\n'), false);
                    proptest::prop_assert_ne!(&mutation.apply(&text), &text);
                }
            }
        }
    }
}
