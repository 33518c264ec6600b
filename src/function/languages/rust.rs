//! Rust, as LeetCode takes it: `impl Solution` with no `struct`, and names in snake case.

use super::{Class, Driver, DriverLanguage, Target, files, indent};
use crate::function::Function;
use crate::function::annotation::Annotation;
use crate::function::routine::Routine;
use crate::function::signature::{Method, snake_case};
use crate::function::value::{Container, Type};
use crate::support::lexer::Syntax;

pub const LANGUAGE: DriverLanguage = DriverLanguage {
    syntax: Syntax::Rust,
    has_main: |code| code.find_all("fn main (").any(|index| code.is_outermost(index)),
    reads_stdin: |code| {
        ["stdin", "proconio", "input !", "text_io", "from_raw_fd", "\"/dev/stdin\""]
            .iter()
            .any(|sign| code.has(sign))
    },
    allows_snake_case: true,
    supports,
    driver,
    whole_program: |driver| driver.with_entry_named("main.rs"),
    starter,
};

/// The user's file is the crate's root, so that its inner attributes and `crate::` paths hold.
const HOOK: &str = "\n#[allow(warnings)] mod judge_driver; #[allow(warnings)] use judge_driver::supplied::*; \
                    fn main() { judge_driver::main() }\n";

/// Those that a method or parameter in another language is likely to be named.
const KEYWORDS: &[&str] = &[
    "as", "box", "dyn", "fn", "gen", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub",
    "ref", "trait", "type", "use", "where",
];

/// A list's nodes are owned, so nothing else can point to one. The site has no `Node` in Rust either.
fn supports(function: &Function) -> bool {
    let method = &function.methods[0];
    let shares_list = method.refers_to_nodes()
        && method.first_nodes().is_some_and(|first| method.parameters[first].ty == Type::ListNode);
    !shares_list && function.node_kind().is_none()
}

fn driver(class: &Class) -> Driver {
    let Class { function, code, .. } = class;
    let mut source = code.text.to_owned();
    for index in code.find_all("fn main (").filter(|&index| code.is_outermost(index)) {
        source.replace_range(code.span(index + 1, index + 1), "_own");
    }
    let body = match function.routine {
        Routine::Call => call(class, &class.methods[0]),
        Routine::Design => series(class),
        Routine::Iterator => iteration(class),
        Routine::RoundTrip => round_trip(class),
    };
    let mut driver = String::from(include_str!("../drivers/rust/plain.rs"));
    let mut supplied = format!("pub struct {};\n", class.name.unwrap_or("Solution"));
    let has_nodes = function.uses(&Type::ListNode) || function.uses(&Type::TreeNode);
    if has_nodes {
        driver += include_str!("../drivers/rust/plain_nodes.rs");
    }
    if has_nodes || class.lacks(&Type::ListNode) || class.lacks(&Type::TreeNode) {
        supplied += include_str!("../drivers/rust/nodes.rs");
    }
    if function.uses(&Type::NestedInteger) {
        driver += include_str!("../drivers/rust/plain_nested.rs");
        supplied += include_str!("../drivers/rust/nested_integer.rs");
    }
    driver += &format!("\npub mod supplied {{\n{supplied}}}\n\n");
    driver += &format!("fn run(input: &mut Input, out: &mut String) {{\n{}}}\n", indent(1, &body));
    let user_file = "judge_solution.rs";
    Driver {
        files: files([(user_file, source + HOOK), ("judge_driver.rs", driver)]),
        entry: user_file.into(),
        user_file: user_file.into(),
    }
}

fn series(class: &Class) -> String {
    let mut code =
        format!("let calls = i32::read(input);\ninput.line();\n{}().write(out);\n", construct(class));
    code += "for _ in 1..calls {\n    match input.line().trim() {\n";
    for target in &class.methods[1..] {
        let arm = format!("{:?} => {{\n{}}}", target.method.name, indent(1, &call(class, target)));
        code += &indent(2, &arm);
    }
    code + "        name => panic!(\"the input calls `{name}`, which is not in the signature\"),\n    }\n}"
}

fn iteration(class: &Class) -> String {
    let next = &class.methods[1];
    let has_next = &class.methods[2];
    let mut code = construct(class);
    code += &format!("let mut items: Vec<{}> = Vec::new();\n", spell(&next.method.result, true));
    code += &format!("while object.{}() {{ {}\n", name_of(has_next), class.note(&has_next.method));
    code += &format!("    items.push(object.{}()); {}\n}}\n", name_of(next), class.note(&next.method));
    code + "items.write(out);\n"
}

fn round_trip(class: &Class) -> String {
    let encode = &class.methods[1];
    let decode = &class.methods[2];
    let mut code = construct(class) + &read_arguments(&encode.method);
    code += &format!("let mut a0 = {}\n", invocation(class, encode));
    if class.function.decodes_afresh() {
        code += &construct(class);
    }
    code += &format!("let result: {} = {}\n", spell(&decode.method.result, true), invocation(class, decode));
    code + "result.write(out);\n"
}

fn construct(class: &Class) -> String {
    let constructor = &class.methods[0];
    format!("{}let mut object = {}\n", read_arguments(&constructor.method), invocation(class, constructor))
}

/// Statements that read a method's arguments, call it and write its result.
fn call(class: &Class, target: &Target) -> String {
    let method = &target.method;
    let written = match (class.changed(), method.annotation) {
        (Some((index, _)), _) if class.function.returns_length() => {
            format!("prefix(a{index}, result as i64)")
        }
        (Some((index, _)), _) => format!("a{index}"),
        (_, Some(_)) if method.result == Type::TreeNode => "result.map(|node| node.borrow().val)".into(),
        (_, Some(_)) => "result.map(|node| node.val)".into(),
        _ => "result".into(),
    };
    let result = spell(&method.result, true);
    format!(
        "{}let result: {result} = {}\n{written}.write(out);\n",
        read_arguments(method),
        invocation(class, target)
    )
}

fn read_arguments(method: &Method) -> String {
    let mut code = String::new();
    for (index, parameter) in method.parameters.iter().enumerate() {
        let value = match (parameter.annotation, method.first_nodes()) {
            (Some(Annotation::ByValue), Some(tree)) => format!("find(&a{tree}, i32::read(input))"),
            _ => "Plain::read(input)".into(),
        };
        code += &format!("let mut a{index}: {} = {value};\n", spell(&parameter.ty, true));
    }
    code
}

/// A call, with each argument borrowed as the user's declaration asks.
fn invocation(class: &Class, target: &Target) -> String {
    let Target { method, declaration } = target;
    let mut arguments = Vec::new();
    for (position, (index, parameter)) in method.passed().enumerate() {
        let is_changed = class.function.changed == Some(index);
        let declared = declaration.and_then(|declaration| declaration.parameters.get(position)).copied();
        arguments.push(match declared.and_then(|tokens| tokens.splitn(2, |&token| token == ":").nth(1)) {
            Some(["&", "mut", ..]) => format!("&mut a{index}"),
            Some(["&", ..]) => format!("&a{index}"),
            _ if is_changed && parameter.ty == Type::TreeNode => format!("a{index}.clone()"),
            _ if is_changed => format!("&mut a{index}"),
            _ => format!("a{index}"),
        });
    }
    let path = class.name.map_or("crate".into(), |name| format!("crate::{name}"));
    let name = name_of(target);
    let callee = match declaration {
        _ if class.function.is_constructor(method) => format!("{path}::new"),
        _ if class.function.routine != Routine::Call => format!("object.{name}"),
        Some(declaration) if declaration.takes_self => format!("({path} {{}}).{name}"),
        _ => format!("{path}::{name}"),
    };
    format!("{callee}({}); {}", arguments.join(", "), class.note(method))
}

fn name_of(target: &Target) -> String {
    match target.declaration {
        Some(declaration) => declaration.name.to_owned(),
        None => identifier(&target.method.name),
    }
}

fn spell(ty: &Type, in_driver: bool) -> String {
    let root = if in_driver { "crate::" } else { "" };
    match ty {
        Type::Void => "()".into(),
        Type::Int => "i32".into(),
        Type::Long => "i64".into(),
        // The compiler infers it from the call.
        Type::Integer => "_".into(),
        Type::IntOrNull => "Option<i32>".into(),
        Type::NestedInteger | Type::Node(_) => format!("{root}{ty}"),
        Type::Double => "f64".into(),
        Type::Boolean => "bool".into(),
        Type::Char | Type::String => ty.to_string(),
        Type::ListNode => format!("Option<Box<{root}ListNode>>"),
        Type::TreeNode => format!("Option<Rc<RefCell<{root}TreeNode>>>"),
        Type::Many(Container::Set, item)
            if matches!(**item, Type::Double | Type::Many(Container::Set, _)) =>
        {
            // These cannot be hashed.
            format!("Vec<{}>", spell(item, in_driver))
        }
        Type::Many(Container::Set, item) => format!("HashSet<{}>", spell(item, in_driver)),
        Type::Many(Container::SortedSet, item) => format!("BTreeSet<{}>", spell(item, in_driver)),
        Type::Many(_, item) => format!("Vec<{}>", spell(item, in_driver)),
    }
}

fn identifier(name: &str) -> String {
    let name = snake_case(name);
    if KEYWORDS.contains(&&*name) { name + "_" } else { name }
}

fn starter(function: &Function) -> String {
    let methods: Vec<_> = function.methods.iter().map(|method| indent(1, &stub(function, method))).collect();
    let methods = methods.join("\n");
    let mut head = String::new();
    for path in ["cell::RefCell", "collections::BTreeSet", "collections::HashSet", "rc::Rc"] {
        if path.split("::").last().is_some_and(|name| methods.contains(&format!("{name}<"))) {
            head += &format!("use std::{path};\n");
        }
    }
    if !head.is_empty() {
        head += "\n";
    }
    if function.routine != Routine::Call {
        head += &format!("struct {} {{}}\n\n", function.class);
    }
    format!("{head}impl {} {{\n{methods}}}\n", function.class)
}

fn stub(function: &Function, method: &Method) -> String {
    let parameters = method.list(|index, parameter| {
        let borrow = if function.changed == Some(index) { "&mut " } else { "" };
        format!("{}: {borrow}{}", identifier(&parameter.name), spell(&parameter.ty, false))
    });
    if function.is_constructor(method) {
        return format!("fn new({parameters}) -> Self {{\n    Self {{}}\n}}");
    }
    let (visibility, receiver) = match function.routine {
        Routine::Call => ("pub ", ""),
        _ if parameters.is_empty() => ("", "&mut self"),
        _ => ("", "&mut self, "),
    };
    let result = match &method.result {
        Type::Void => String::new(),
        ty => format!(" -> {}", spell(ty, false)),
    };
    format!("{visibility}fn {}({receiver}{parameters}){result} {{\n    todo!()\n}}", identifier(&method.name))
}
