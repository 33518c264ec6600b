//! C++, with the standard library and `using namespace std` supplied.

use super::{Class, Driver, DriverLanguage, Target, files, indent};
use crate::function::annotation::Annotation;
use crate::function::code::Code;
use crate::function::routine::Routine;
use crate::function::signature::Method;
use crate::function::value::{Container, NodeKind, Type};
use crate::function::{Convention, Function};
use crate::support::lexer::Syntax;

pub const LANGUAGE: DriverLanguage = DriverLanguage {
    syntax: Syntax::C,
    has_main: |code| code.find_all("main (").any(|index| code.is_outermost(index)),
    reads_stdin,
    allows_snake_case: false,
    supports: |_| true,
    driver,
    whole_program,
    starter,
};

fn reads_stdin(code: &Code) -> bool {
    let signs = [
        "stdin",
        "scanf",
        "getchar",
        "getchar_unlocked",
        "gets",
        "STDIN_FILENO",
        "read ( 0",
        "\"/dev/stdin\"",
    ];
    // Many a class has `cin.tie(nullptr)` for luck.
    signs.iter().any(|sign| code.has(sign))
        || code.find_all("cin").any(|index| !matches!(code.token(index + 2), "tie" | "sync_with_stdio"))
}

fn driver(class: &Class) -> Driver {
    // The user's text is pasted in under `#line`, so that errors are not led by "In file included from".
    // The file is there for the compiler to quote, and its extension keeps it from being compiled again.
    let entry = "judge_driver.cpp";
    let user_file = "judge_solution.inc";
    let mut main = String::from(include_str!("../drivers/cpp/library.hpp"));
    main += include_str!("../drivers/cpp/plain.hpp");
    main += include_str!("../drivers/cpp/nodes.hpp");
    if class.function.implicit_imports {
        main += include_str!("../drivers/cpp/leetcode.hpp");
    }
    if class.lacks(&Type::ListNode) {
        main += include_str!("../drivers/cpp/list_node.hpp");
    }
    if class.lacks(&Type::TreeNode) {
        main += include_str!("../drivers/cpp/tree_node.hpp");
    }
    if class.lacks(&Type::NestedInteger) {
        main += include_str!("../drivers/cpp/nested_integer.hpp");
    }
    if let Some(kind) = class.lacking_node() {
        main += &node_class(kind);
    }
    main += &format!("#define main judge_unused_main\n#line 1 \"{user_file}\"\n{}\n\n", class.code.text);
    main += &format!("#line {} \"{entry}\"\n#undef main\n#undef int\n", main.lines().count() + 2);
    // Every name below starts with `judge_`, out of the way of the user's macros.
    let body = match class.function.routine {
        Routine::Call => single_call(class),
        Routine::Design => series(class),
        Routine::Iterator => iteration(class),
        Routine::RoundTrip => round_trip(class),
    };
    let body = format!("judge_plain::judge_start();\n{body}judge_plain::judge_finish();");
    main += &format!("int main() {{\n{}}}\n", indent(1, &body));
    Driver {
        files: files([(entry, main), (user_file, class.code.text.to_owned())]),
        entry: entry.into(),
        user_file: user_file.into(),
    }
}

/// The entry has the user's text in it already.
fn whole_program(mut driver: Driver) -> Vec<(String, String)> {
    driver.files.retain(|(name, _)| *name == driver.entry);
    driver.with_entry_named("main.cpp")
}

fn node_class(kind: NodeKind) -> String {
    let (ty, default) = if kind.has_list() { ("std::vector<Node*>", "{}") } else { ("Node*", "nullptr") };
    let mut fields = String::new();
    let mut parameters = String::new();
    let mut initialisers = String::new();
    for link in kind.links() {
        fields += &format!("    {ty} {link};\n");
        parameters += &format!(", {ty} {link} = {default}");
        initialisers += &format!(", {link}({link})");
    }
    format!(
        "struct Node {{\n    int val;\n{fields}    Node(int val = 0{parameters}) : val(val){initialisers} {{}}\n}};\n"
    )
}

fn single_call(class: &Class) -> String {
    let object = match class.name {
        Some(name) => {
            format!("auto* judge_object = new {name}(); // problem.toml asks for the class `{name}`\n")
        }
        None => String::new(),
    };
    object + &call(class, &class.methods[0].method)
}

fn series(class: &Class) -> String {
    let mut code =
        String::from("int judge_calls = judge_plain::judge_read<int>();\njudge_plain::judge_name();\n");
    code += &construct(class);
    code += &write(&Type::Void, "nullptr");
    code += "while (--judge_calls > 0) {\n    std::string judge_called = judge_plain::judge_name();\n";
    for Target { method, .. } in &class.methods[1..] {
        let branch =
            format!("if (judge_called == {:?}) {{\n{}}}", method.name, indent(1, &call(class, method)));
        code += &indent(1, &branch);
    }
    code + "}\n"
}

fn iteration(class: &Class) -> String {
    let next = &class.methods[1].method;
    let has_next = &class.methods[2].method;
    let items = Type::array(next.result.clone());
    let mut code = construct(class);
    code += &format!("{} judge_items;\n", variable_type(&items));
    code += &format!("while (judge_object->{}()) {}\n", has_next.name, class.note(has_next));
    code += &format!("    judge_items.push_back(judge_object->{}()); {}\n", next.name, class.note(next));
    code + &write(&items, "judge_items")
}

fn round_trip(class: &Class) -> String {
    let encode = &class.methods[1].method;
    let decode = &class.methods[2].method;
    let mut code = construct(class) + &read_arguments(encode);
    code += &format!("auto judge_encoded = judge_object->{}(judge_0); {}\n", encode.name, class.note(encode));
    if class.function.decodes_afresh() {
        code += &format!("judge_object = new {}();\n", class.function.class);
    }
    let ty = variable_type(&decode.result);
    code += &format!(
        "{ty} judge_result = judge_object->{}(judge_encoded); {}\n",
        decode.name,
        class.note(decode)
    );
    code + &write(&decode.result, "judge_result")
}

fn construct(class: &Class) -> String {
    let constructor = &class.methods[0].method;
    format!("{}auto* judge_object = new {}\n", read_arguments(constructor), invocation(class, constructor))
}

/// Statements that read a method's arguments, call it and write its result.
fn call(class: &Class, method: &Method) -> String {
    let mut code = read_arguments(method);
    if method.is_copy() {
        code += &format!(
            "auto judge_links = judge_plain::judge_all_links<{}>(judge_nodes);\n",
            form(&method.result)
        );
    }
    if method.result != Type::Void {
        code += &format!("{} judge_result = ", variable_type(&method.result));
    }
    let object = if class.name.is_some() { "judge_object->" } else { "::" };
    code += &format!("{object}{}\n", invocation(class, method));
    if method.is_copy() {
        let form = form(&method.result);
        code += &format!("judge_plain::judge_check_copy<{form}>(judge_result, judge_nodes, judge_links);\n");
    }
    code + &match (class.changed(), method.annotation) {
        (Some((index, ty)), _) if class.function.returns_length() => {
            write(ty, &format!("judge_plain::judge_prefix(judge_{index}, judge_result)"))
        }
        (Some((index, ty)), _) => write(ty, &format!("judge_{index}")),
        (_, Some(Annotation::ByValue)) => "judge_plain::judge_write_value(judge_result);\n".into(),
        (_, Some(Annotation::ByIndex)) => {
            "judge_plain::judge_write_index(judge_nodes, judge_result);\n".into()
        }
        _ if method.result == Type::Void => write(&Type::Void, "nullptr"),
        _ => write(&method.result, "judge_result"),
    }
}

fn invocation(class: &Class, method: &Method) -> String {
    format!("{}({}); {}", method.name, method.list(|index, _| format!("judge_{index}")), class.note(method))
}

/// The arguments are variables, so the method may take each by value or by reference.
fn read_arguments(method: &Method) -> String {
    let mut code = String::new();
    for (index, parameter) in method.parameters.iter().enumerate() {
        let ty = &parameter.ty;
        let value = match (parameter.annotation, ty) {
            (Some(Annotation::ByValue), _) => "judge_plain::judge_find(judge_nodes)".into(),
            (_, Type::Node(_)) => format!("{}::judge_read()", form(ty)),
            _ => format!("judge_plain::judge_read<{}>()", variable_type(ty)),
        };
        code += &format!("auto judge_{index} = {value};\n");
        if method.refers_to_nodes() && method.first_nodes() == Some(index) {
            code += &format!("auto judge_nodes = judge_plain::judge_reach<{}>(judge_{index});\n", form(ty));
        }
        if parameter.annotation == Some(Annotation::Cycle) {
            code += &format!("judge_plain::judge_cycle(judge_nodes, judge_{index});\n");
        }
    }
    if let Some(first) = method.join() {
        let [second, first_skip, second_skip] = [first + 1, first + 2, first + 3];
        code += &format!(
            "judge_plain::judge_join(judge_nodes, judge_{second}, judge_{first_skip}, judge_{second_skip});\n"
        );
    }
    code
}

fn write(ty: &Type, value: &str) -> String {
    match ty {
        Type::Node(_) => format!("{}::judge_write({value});\n", form(ty)),
        _ => format!("judge_plain::judge_write({value});\n"),
    }
}

/// The struct in `nodes.hpp` that knows a type of node.
fn form(ty: &Type) -> &'static str {
    match ty {
        Type::Node(NodeKind::Graph) => "judge_plain::judge_graph<Node>",
        Type::Node(NodeKind::RandomList) => "judge_plain::judge_random_list<Node>",
        Type::Node(NodeKind::NaryTree) => "judge_plain::judge_nary_tree<Node>",
        Type::Node(_) => "judge_plain::judge_linked_tree<Node>",
        Type::TreeNode => "judge_plain::judge_tree<TreeNode>",
        _ => "judge_plain::judge_list<ListNode>",
    }
}

/// A lone `integer` whose width the source does not show, as behind a typedef, is wide: C++ converts it.
fn variable_type(ty: &Type) -> String {
    spell(if *ty == Type::Integer { &Type::Long } else { ty }, "std::")
}

fn spell(ty: &Type, std: &str) -> String {
    match ty {
        Type::Integer => "int".into(),
        Type::Node(_) => "Node*".into(),
        Type::Long => "long long".into(),
        Type::Boolean => "bool".into(),
        Type::String => format!("{std}string"),
        Type::ListNode | Type::TreeNode => format!("{ty}*"),
        Type::Many(container, item) => {
            let template = match (container, &**item) {
                (Container::Array | Container::List, _) => "vector",
                // Collections cannot be hashed.
                (Container::SortedSet, _) | (_, Type::Many(..)) => "set",
                (Container::Set, _) => "unordered_set",
            };
            format!("{std}{template}<{}>", spell(item, std))
        }
        _ => ty.to_string(),
    }
}

fn starter(function: &Function) -> String {
    let head = if function.convention == Convention::TopCoder {
        "#include <algorithm>\n#include <stdexcept>\n#include <string>\n#include <vector>\nusing namespace std;\n\n"
    } else {
        ""
    };
    let methods: Vec<_> = function.methods.iter().map(|method| indent(1, &stub(function, method))).collect();
    format!("{head}class {} {{\npublic:\n{}}};\n", function.class, methods.join("\n"))
}

fn stub(function: &Function, method: &Method) -> String {
    let parameters = method.list(|index, parameter| {
        let by_reference = function.convention == Convention::LeetCode || function.changed == Some(index);
        let reference = if by_reference && matches!(parameter.ty, Type::Many(..)) { "&" } else { "" };
        format!("{}{reference} {}", spell(&parameter.ty, ""), parameter.name)
    });
    let result =
        if function.is_constructor(method) { String::new() } else { spell(&method.result, "") + " " };
    let body = if method.result == Type::Void { "" } else { "    throw logic_error(\"not written yet\");\n" };
    format!("{result}{}({parameters}) {{\n{body}}}", method.name)
}
