//! Python, with `List`, `deque`, `heappush` and the rest of LeetCode's names supplied.

use super::{Class, Driver, DriverLanguage, files, indent, shape};
use crate::function::annotation::Annotation;
use crate::function::code::Code;
use crate::function::signature::Method;
use crate::function::value::Type;
use crate::function::{Convention, Function};
use crate::support::lexer::Syntax;

pub const LANGUAGE: DriverLanguage = DriverLanguage {
    syntax: Syntax::Python,
    // A script that reads no input can be imported, whatever else it runs.
    has_main: reads_stdin,
    reads_stdin,
    allows_snake_case: true,
    supports: |_| true,
    driver,
    whole_program: |driver| driver.with_entry_named("__main__.py"),
    starter,
};

/// Those that a method or parameter in another language is likely to be named.
const KEYWORDS: &[&str] = &["as", "def", "del", "from", "global", "in", "is", "lambda", "pass", "with"];

fn reads_stdin(code: &Code) -> bool {
    ["stdin", "fileinput", "open ( 0", "read ( 0", "\"/dev/stdin\"", "'/dev/stdin'"]
        .iter()
        .any(|sign| code.has(sign))
        || code.find_all("input (").any(|index| !matches!(code.token(index.wrapping_sub(1)), "." | "def"))
}

fn driver(class: &Class) -> Driver {
    let Class { function, name, .. } = class;
    let entry = "judge_driver.py";
    let user_file = "judge_solution.py";
    let mut methods = String::new();
    for target in &class.methods {
        let method = &target.method;
        let defined = target.declaration.map_or(&*method.name, |declaration| declaration.name);
        let parameters: Vec<_> =
            method.parameters.iter().map(|parameter| slot(&parameter.ty, parameter.annotation)).collect();
        let result = slot(&method.result, method.annotation);
        let refers_to_nodes = boolean(method.refers_to_nodes());
        let is_copy = boolean(method.is_copy());
        methods += &format!(
            "{:?}: Method({defined:?}, [{}], {result}, {refers_to_nodes}, {is_copy}), ",
            method.name,
            parameters.join(", ")
        );
    }
    let main = format!(
        "{}\n\nmain({user_file:?}, {:?}, \"{:?}\", {{{methods}}}, changed={}, node={:?}, afresh={}, imports={})\n",
        include_str!("../drivers/python/plain.py"),
        name.unwrap_or_default(),
        function.routine,
        function.changed.map_or("None".into(), |index| index.to_string()),
        function.node_kind().map(|kind| shape(&Type::Node(kind))).unwrap_or_default(),
        boolean(function.decodes_afresh()),
        boolean(function.implicit_imports),
    );
    Driver {
        files: files([(entry, main), (user_file, class.code.text.to_owned())]),
        entry: entry.into(),
        user_file: user_file.into(),
    }
}

/// A parameter or a result, as the driver is told it.
fn slot(ty: &Type, annotation: Option<Annotation>) -> String {
    format!("({:?}, {:?})", shape(ty), annotation.map(Annotation::name).unwrap_or_default())
}

fn boolean(truth: bool) -> &'static str {
    if truth { "True" } else { "False" }
}

fn spell(ty: &Type) -> String {
    match ty {
        Type::Void => "None".into(),
        Type::Int | Type::Long | Type::Integer | Type::IntOrNull => "int".into(),
        Type::Double => "float".into(),
        Type::Boolean => "bool".into(),
        Type::Char | Type::String => "str".into(),
        Type::NestedInteger => ty.to_string(),
        Type::ListNode | Type::TreeNode | Type::Node(_) => format!("Optional[{ty}]"),
        Type::Many(container, item) if container.is_set() => format!("Set[{}]", spell(item)),
        Type::Many(_, item) => format!("List[{}]", spell(item)),
    }
}

fn starter(function: &Function) -> String {
    let methods: Vec<_> = function.methods.iter().map(|method| indent(1, &stub(function, method))).collect();
    let head = if function.convention == Convention::TopCoder {
        "from typing import List, Optional, Set\n\n\n"
    } else {
        ""
    };
    format!("{head}class {}:\n{}", function.class, methods.join("\n"))
}

fn stub(function: &Function, method: &Method) -> String {
    let identifier = |name: &str| format!("{name}{}", if KEYWORDS.contains(&name) { "_" } else { "" });
    let parameters =
        method.list(|_, parameter| format!("{}: {}", identifier(&parameter.name), spell(&parameter.ty)));
    let comma = if parameters.is_empty() { "" } else { ", " };
    let name = if function.is_constructor(method) { "__init__".into() } else { identifier(&method.name) };
    let body = if method.result == Type::Void { "pass" } else { "raise NotImplementedError" };
    format!("def {name}(self{comma}{parameters}) -> {}:\n    {body}", spell(&method.result))
}
