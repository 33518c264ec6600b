//! Turns the text of a spec into nodes and fields. This file has the lines and blocks.

mod arithmetic;
mod field;

use super::expr::{Expr, Span};
use super::generate::MOST_VALUES;
use super::graph::Graph;
use super::tokens::{Kind, Token, Tokens};
use super::tree::{Field, Format, Mistake, Node, Place, Repeat, Role, Unit};

const MOST_NESTING: usize = 32;
/// A number that bounds a list's values is taken for a size, as in `u = 1..n`, up to here.
const MOST_ITEMS: i128 = 10_000_000;

type Parsed<T> = Result<T, Mistake>;

struct Parser<'a> {
    tokens: Tokens<'a>,
    fields: Vec<Field>,
    /// The `span` of each field, in the form that expressions take.
    spans: Vec<Span>,
    /// The names in sight, each with its field unless it is a list.
    scope: Vec<(&'a str, Option<usize>)>,
    /// The repeats that are open, outermost first.
    open: Vec<Repeat>,
    /// Whether the innermost block is a `one of`.
    choosing: bool,
    depth: usize,
}

pub fn parse(source: &str) -> Parsed<(Vec<Node>, Vec<Field>)> {
    let tokens = Tokens::new(source)?;
    let (fields, spans, scope, open) = Default::default();
    let mut parser = Parser { tokens, fields, spans, scope, open, choosing: false, depth: 0 };
    let mut body = Vec::new();
    while parser.more_statements() {
        parser.statement(&mut body)?;
    }
    if parser.tokens.peek().kind != Kind::EndOfFile {
        return Err(parser.tokens.peek().place.mistake("this `}` closes nothing"));
    }
    Place { line: 1, column: 1 }.needs_a_line(&body)?;
    Ok((body, parser.fields))
}

impl<'a> Parser<'a> {
    fn more_statements(&mut self) -> bool {
        while self.tokens.eat("\n") {}
        !matches!(self.tokens.peek().text, "}" | "")
    }

    fn statement(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        let (first, second) = (self.tokens.peek(), self.tokens.ahead(1));
        match (first.text, second.text) {
            ("repeat", next) if next != "=" => self.repeat(nodes)?,
            ("one", "of") => {
                self.tokens.at += 2;
                nodes.push(self.one_of(first.place)?);
            }
            _ => self.line(nodes)?,
        }
        match self.tokens.peek().text {
            "\n" | "}" | "" => Ok(()),
            _ => Err(self.tokens.expected("`,` or the end of the line")),
        }
    }

    /// Reads `{ … }`, calling `each` for every statement in it.
    fn block(&mut self, mut each: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let place = self.tokens.peek().place;
        self.tokens.expect("{")?;
        while self.more_statements() {
            self.nested(&mut each)?;
        }
        self.tokens.expect("}").map_err(|_| place.mistake("this `{` is never closed"))
    }

    fn repeat(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        let (keyword, names) = (self.tokens.take(), self.scope.len());
        nodes.extend(self.open_repeat(keyword, Unit::Lines)?);
        let distinct = self.tokens.eat("distinct");
        let choosing = std::mem::replace(&mut self.choosing, false);
        let mut body = Vec::new();
        self.block(|parser| parser.statement(&mut body))?;
        keyword.place.needs_a_line(&body)?;
        self.choosing = choosing;
        self.scope.truncate(names);
        nodes.extend(self.close_repeat(body, |repeat| repeat.distinct = distinct));
        Ok(())
    }

    fn one_of(&mut self, place: Place) -> Parsed<Node> {
        let (names, choosing) = (self.scope.len(), std::mem::replace(&mut self.choosing, true));
        let mut choices = Vec::new();
        self.block(|parser| {
            let (place, mut choice) = (parser.tokens.peek().place, Vec::new());
            if parser.tokens.peek().text == "{" {
                parser.block(|parser| parser.statement(&mut choice))?;
            } else {
                parser.statement(&mut choice)?;
            }
            parser.scope.truncate(names);
            place.needs_a_line(&choice).map(|()| choices.push(choice))
        })?;
        self.choosing = choosing;
        if choices.is_empty() {
            return Err(place.mistake("`one of` needs lines to choose from"));
        }
        Ok(Node::OneOf(choices))
    }

    fn line(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        if self.tokens.eat("\"\"") {
            nodes.push(Node::EndLine);
            return Ok(());
        }
        let (place, start) = (self.tokens.peek().place, nodes.len());
        self.item(nodes)?;
        while self.tokens.eat(",") {
            self.item(nodes)?;
        }
        let written: Vec<Option<Unit>> = (nodes[start..].iter())
            .filter_map(|node| match node {
                Node::Value(field) if !self.fields[*field].hidden => Some(None),
                Node::Repeat(repeat) => Some(Some(repeat.unit)),
                _ => None,
            })
            .collect();
        match written.as_slice() {
            [] | [Some(Unit::Lines)] => {}
            _ if written.contains(&Some(Unit::Lines)) => {
                return Err(
                    place.mistake("a grid fills lines of its own; move it to one, or mark it `inline`")
                );
            }
            [before @ .., _] if before.contains(&Some(Unit::Characters { blanks: true })) => {
                return Err(place.mistake("text that may hold blanks must come last on its line"));
            }
            _ => nodes.push(Node::EndLine),
        }
        Ok(())
    }

    /// Reads a count, such as `n - 1 as i`. A range of counts gives a hidden value, to go before the repeat.
    fn open_repeat(&mut self, name: Token, unit: Unit) -> Parsed<Option<Node>> {
        let first = self.tokens.peek();
        let (low, high) = self.range()?;
        let (place, text) = (first.place, self.tokens.text_since(first));
        if low.decimals > 0 || high.as_ref().is_some_and(|high| high.decimals > 0) {
            return Err(place.mistake("a count must be a whole number"));
        }
        let (mut count, mut length) = (low.expr, None);
        if let Some(high) = high {
            let (name, ranges) = (format!("the length of {}", name.text), vec![[count, high.expr]]);
            let field = Field { name, place, text: text.clone(), ranges, hidden: true, ..Field::default() };
            let id = self.add_field(field)?;
            (count, length) = (Expr::Name(id), Some(Node::Value(id)));
        }
        let most = count.span(&self.spans).high;
        if most < 0 {
            return Err(place.mistake("a count cannot be negative"));
        }
        self.mark_sizes(count.names());
        let mut index = None;
        if self.tokens.eat("as") {
            let token = self.tokens.peek();
            let ranges = vec![[Expr::Number(1.min(most)), count.clone()]];
            index = Some(self.add_field(Field { place, ranges, hidden: true, ..Field::default() })?);
            self.define(token, index)?;
            self.tokens.take();
        }
        let (name, columns, body) = (name.text.to_owned(), Vec::new(), Vec::new());
        self.open.push(Repeat {
            name,
            place,
            count,
            text,
            unit,
            index,
            distinct: false,
            columns,
            graph: None,
            body,
        });
        Ok(length)
    }

    fn close_repeat(&mut self, body: Vec<Node>, finish: impl FnOnce(&mut Repeat)) -> Option<Node> {
        let mut repeat = Repeat { body, ..self.open.pop()? };
        finish(&mut repeat);
        let shares_a_size = |&id: &usize| self.fields[id].sum.is_some() && self.fields[id].is_size();
        // Where all tests cannot be large at once, one can still be.
        let most = repeat.count.span(&self.spans).high;
        let is_too_much = |field: &Field| {
            field.is_size() && !field.hidden && field.span.high.saturating_mul(most) > MOST_VALUES
        };
        let mut inside = self.fields.iter().rev().take_while(|field| field.place > repeat.place);
        if repeat.columns.iter().any(shares_a_size) || inside.any(is_too_much) {
            repeat.count.names().into_iter().for_each(|id| self.fields[id].role = Role::Tests);
        }
        Some(Node::Repeat(Box::new(repeat)))
    }

    /// `u v = tree 1..n` or `u v = graph 1..n simple`, from the word after the `=`.
    fn edge(&mut self, ends: [Token<'a>; 2], nodes: &mut Vec<Node>) -> Parsed<()> {
        let kind = self.tokens.take();
        let mut field = self.values(None)?;
        if field.ranges.len() != 1 || field.format != Format::default() || !field.text.contains("..") {
            return Err(field.place.mistake("give the vertices as a range, such as `1..n`"));
        }
        let mut graph = Graph::new([self.fields.len(), self.fields.len() + 1], kind.text == "tree");
        while self.tokens.peek().kind == Kind::Name {
            let word = self.tokens.take();
            graph.add_rule(word.text).map_err(|message| word.place.mistake(message))?;
        }
        let outside = |id: &usize| self.open.last().is_some_and(|open| self.fields[*id].place < open.place);
        let settled = [field.names(0), field.names(1)].concat().iter().all(outside);
        match self.open.last_mut() {
            Some(repeat) if settled && !self.choosing && repeat.graph.is_none() => {
                repeat.columns.extend(graph.ends);
                repeat.graph = Some(graph);
            }
            _ => {
                let advice =
                    "each graph needs a `repeat` of its own, one row to an edge, after its vertex count";
                return Err(kind.place.mistake(advice));
            }
        }
        self.mark_sizes(field.names(1));
        for end in ends {
            field.name = end.text.to_owned();
            let id = self.add_field(field.clone())?;
            self.define(end, Some(id))?;
            nodes.push(Node::Value(id));
        }
        Ok(())
    }

    fn add_field(&mut self, mut field: Field) -> Parsed<usize> {
        field.span = field.spans(&self.spans).reduce(Span::hull).unwrap_or_default();
        if field.spans(&self.spans).count() < field.ranges.len() {
            return Err(field.place.mistake(format!("`{}` is empty; the lower end goes first", field.text)));
        } else if field.span.magnitude() > 10i128.pow(36) {
            let advice =
                "numbers stop at 10^36; for more, use a word of digits such as `s[1..100] = \"0-9\"`";
            return Err(field.place.mistake(advice));
        }
        for id in field.names(0) {
            if self.fields[id].role == Role::Plain {
                self.fields[id].role = Role::Start;
            }
        }
        if let Some(outermost) = self.open.first() {
            let counts =
                |&id: &usize| self.fields[id].place < outermost.place && self.spans[id].high <= MOST_ITEMS;
            self.mark_sizes(field.names(1).into_iter().filter(counts).collect());
        }
        self.spans.push(field.span);
        self.fields.push(field);
        Ok(self.fields.len() - 1)
    }

    /// A size can only be small if whatever it starts from is small too.
    fn mark_sizes(&mut self, mut ids: Vec<usize>) {
        while let Some(id) = ids.pop() {
            if !self.fields[id].is_size() {
                self.fields[id].role = Role::Size;
                ids.extend(self.fields[id].names(0));
            }
        }
    }

    fn define(&mut self, name: Token<'a>, field: Option<usize>) -> Parsed<()> {
        if name.kind != Kind::Name {
            return Err(name.place.mistake("expected a name"));
        } else if self.scope.iter().any(|(known, _)| *known == name.text) {
            return Err(name
                .place
                .mistake(format!("`{}` is already defined; choose another name", name.text)));
        }
        self.scope.push((name.text, field));
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_NESTING {
            return Err(self.tokens.peek().place.mistake(format!("nesting stops at {MOST_NESTING} levels")));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }
}

impl Place {
    fn needs_a_line(self, nodes: &[Node]) -> Parsed<()> {
        if nodes.iter().all(|node| matches!(node, Node::Value(_) | Node::Require(_))) {
            return Err(self.mistake("this describes no line of input; add one, such as `n = 1..100`"));
        }
        Ok(())
    }
}
