//! Java, with `java.util` and its neighbours imported, whatever the user's file is named.

use super::{Class, Driver, DriverLanguage, Target, files, indent, shape};
use crate::function::annotation::Annotation;
use crate::function::routine::Routine;
use crate::function::signature::Method;
use crate::function::value::{Container, NodeKind, Type};
use crate::function::{Convention, Function};
use crate::support::lexer::Syntax;

pub const LANGUAGE: DriverLanguage = DriverLanguage {
    syntax: Syntax::Java,
    has_main: |code| code.has("void main ("),
    reads_stdin: |code| {
        ["System . in", "FileDescriptor . in", "System . *", "\"/dev/stdin\""]
            .iter()
            .any(|sign| code.has(sign))
    },
    allows_snake_case: false,
    supports: |_| true,
    driver,
    whole_program,
    starter,
};

const IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
                       import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
                       import java.util.regex.*; import java.math.*; import java.io.*; ";

fn driver(class: &Class) -> Driver {
    let name = class.function.class();
    let body = match class.function.routine {
        Routine::Call => single_call(class),
        Routine::Design => series(class),
        Routine::Iterator => iteration(class),
        Routine::RoundTrip => round_trip(class),
    };
    let main = format!(
        "public class JudgeDriver {{\n    @SuppressWarnings(\"unchecked\")\n    \
         public static void main(String[] args) throws Throwable {{\n        \
         JudgePlain plain = new JudgePlain();\n{}        plain.finish();\n    }}\n}}\n",
        indent(2, &body)
    );
    let entry = "JudgeDriver.java";
    let user_file = format!("{name}.java");
    let mut files = files([
        (entry, main),
        ("JudgePlain.java", include_str!("../drivers/java/JudgePlain.java").into()),
        ("JudgeNodes.java", include_str!("../drivers/java/JudgeNodes.java").into()),
        (&user_file, source(class)),
    ]);
    let mut supply = |class_name: &str, text: &str| {
        if class_name != name {
            files.push((format!("{class_name}.java"), text.to_owned()));
        }
    };
    if class.lacks(&Type::ListNode) {
        supply("ListNode", include_str!("../drivers/java/ListNode.java"));
    }
    if class.lacks(&Type::TreeNode) {
        supply("TreeNode", include_str!("../drivers/java/TreeNode.java"));
    }
    if class.lacks(&Type::NestedInteger) {
        supply("NestedInteger", include_str!("../drivers/java/NestedInteger.java"));
    }
    if let Some(kind) = class.lacking_node() {
        supply("Node", &node_class(kind));
    }
    if class.function.implicit_imports && class.code.has("Pair <") && !class.code.defines("Pair") {
        supply("Pair", include_str!("../drivers/java/Pair.java"));
    }
    Driver { files, entry: entry.into(), user_file }
}

fn whole_program(mut driver: Driver) -> Vec<(String, String)> {
    for (_, text) in driver.files.iter_mut().filter(|(name, _)| *name == driver.entry) {
        *text = text.replacen("JudgeDriver", "Main", 1);
    }
    driver.with_entry_named("Main.java")
}

fn node_class(kind: NodeKind) -> String {
    let (ty, default) = if kind.has_list() {
        ("java.util.List<Node>", "new java.util.ArrayList<>()")
    } else {
        ("Node", "null")
    };
    let mut fields = String::new();
    let mut parameters = String::new();
    let mut assignments = String::new();
    for link in kind.links() {
        fields += &format!("    public {ty} {link} = {default};\n");
        parameters += &format!(", {ty} {link}");
        assignments += &format!(" this.{link} = {link};");
    }
    format!(
        "public class Node {{\n    public int val;\n{fields}    public Node() {{}}\n    \
         public Node(int val) {{ this.val = val; }}\n    \
         public Node(int val{parameters}) {{ this.val = val;{assignments} }}\n}}\n"
    )
}

/// The user's text, less what ties it to a file's name or folder, and with the site's imports.
fn source(Class { function, code, name, .. }: &Class) -> String {
    let statement =
        |first| (first..code.tokens.len()).find(|&last| code.token(last) == ";").map(|last| (first, last));
    let mut unwanted: Vec<_> = ["package", "import javafx . util ."]
        .iter()
        .filter_map(|start| statement(code.find_all(start).next()?))
        .collect();
    if name.is_some() {
        let is_other_class = |at: usize| !(at + 2..at + 4).any(|index| code.token(index) == function.class);
        let public = code.find_all("public").filter(|&at| code.is_outermost(at) && is_other_class(at));
        unwanted.extend(public.map(|at| (at, at)));
    }
    let mut source = code.text.as_bytes().to_vec();
    for (first, last) in unwanted {
        source[code.span(first, last)]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    let source = String::from_utf8_lossy(&source);
    let imports = if function.implicit_imports { IMPORTS } else { "" };
    match name {
        Some(_) => format!("{imports}{source}"),
        None => format!("{imports}class {} {{ {source}\n}}\n", function.class),
    }
}

fn single_call(class: &Class) -> String {
    let name = class.function.class();
    format!("{name} object = new {name}(); // problem.toml asks for the class `{name}`\n")
        + &call(class, &class.methods[0].method)
}

fn series(class: &Class) -> String {
    let mut code = String::from("int calls = (int) plain.read(\"i\");\nplain.line();\n");
    code += &construct(class);
    code += &write(&Type::Void, "null");
    code += "while (--calls > 0) {\n    String name = plain.line().trim();\n";
    for Target { method, .. } in &class.methods[1..] {
        let branch = format!("if (name.equals({:?})) {{\n{}}}", method.name, indent(1, &call(class, method)));
        code += &indent(1, &branch);
    }
    code + "}\n"
}

fn iteration(class: &Class) -> String {
    let next = &class.methods[1].method;
    let has_next = &class.methods[2].method;
    let mut code = construct(class) + "java.util.List<Object> items = new java.util.ArrayList<>();\n";
    code += &format!("while (object.{}()) {}\n", has_next.name, class.note(has_next));
    code += &format!("    items.add(object.{}()); {}\n", next.name, class.note(next));
    code + &write(&Type::array(next.result.clone()), "items")
}

fn round_trip(class: &Class) -> String {
    let encode = &class.methods[1].method;
    let decode = &class.methods[2].method;
    let mut code = construct(class) + &read_arguments(encode, "a");
    code += &format!(
        "{} encoded = object.{}(a0); {}\n",
        erased(&encode.result, false),
        encode.name,
        class.note(encode)
    );
    if class.function.decodes_afresh() {
        code += &format!("object = new {}();\n", class.function.class);
    }
    code += &format!(
        "{} result = object.{}(encoded); {}\n",
        erased(&decode.result, false),
        decode.name,
        class.note(decode)
    );
    code + &write(&decode.result, "result")
}

fn construct(class: &Class) -> String {
    let constructor = &class.methods[0].method;
    read_arguments(constructor, "c")
        + &format!("{} object = new {}\n", constructor.name, invocation(class, constructor, "c"))
}

/// Statements that read a method's arguments, call it and write its result.
fn call(class: &Class, method: &Method) -> String {
    let mut code = read_arguments(method, "a");
    if method.result != Type::Void {
        code += &format!("{} result = ", erased(&method.result, false));
    }
    code += &format!("object.{}\n", invocation(class, method, "a"));
    if method.is_copy() {
        code += "nodes.checkCopy(result);\n";
    }
    code + &match (class.changed(), method.annotation) {
        (Some((index, ty)), _) if class.function.returns_length() => {
            write(ty, &format!("JudgePlain.prefix(a{index}, result)"))
        }
        (Some((index, ty)), _) => write(ty, &format!("a{index}")),
        (_, Some(Annotation::ByValue)) => {
            "plain.write(result == null ? \"v\" : \"i\", result == null ? null : result.val);\n".into()
        }
        (_, Some(Annotation::ByIndex)) => write(&Type::Int, "nodes.indexOf(result)"),
        _ if method.result == Type::Void => write(&Type::Void, "null"),
        _ => write(&method.result, "result"),
    }
}

fn invocation(class: &Class, method: &Method, prefix: &str) -> String {
    format!("{}({}); {}", method.name, method.list(|index, _| format!("{prefix}{index}")), class.note(method))
}

/// Each argument is a variable, named by `prefix` and its index.
fn read_arguments(method: &Method, prefix: &str) -> String {
    let mut code = String::new();
    for (index, parameter) in method.parameters.iter().enumerate() {
        let ty = erased(&parameter.ty, true);
        let shape = shape(&parameter.ty);
        let value = match parameter.annotation {
            Some(Annotation::ByValue) => "nodes.find((int) plain.read(\"i\"))".into(),
            _ => format!("plain.read({shape:?})"),
        };
        code += &format!("{ty} {prefix}{index} = ({ty}) {value};\n");
        if method.refers_to_nodes() && method.first_nodes() == Some(index) {
            code += &format!("JudgeNodes nodes = new JudgeNodes({shape:?}, {prefix}{index});\n");
        }
        if parameter.annotation == Some(Annotation::Cycle) {
            code += &format!("nodes.cycle({prefix}{index});\n");
        }
    }
    if let Some(first) = method.join() {
        let [second, first_skip, second_skip] =
            [first + 1, first + 2, first + 3].map(|index| format!("{prefix}{index}"));
        code += &format!("{second} = (ListNode) nodes.join({second}, {first_skip}, {second_skip});\n");
    }
    code
}

fn write(ty: &Type, value: &str) -> String {
    format!("plain.write({:?}, {value});\n", shape(ty))
}

/// The type without its generics. An argument is of a concrete class, since older sites declared those.
fn erased(ty: &Type, concrete: bool) -> String {
    match (ty, concrete) {
        (Type::Many(Container::Array, item), _) => erased(item, concrete) + "[]",
        (Type::Many(Container::List, _), true) => "java.util.ArrayList".into(),
        (Type::Many(Container::Set, _), true) => "java.util.HashSet".into(),
        (Type::Many(Container::SortedSet, _), true) => "java.util.TreeSet".into(),
        (Type::Many(Container::List, _), false) => "java.util.List".into(),
        (Type::Many(..), false) => "java.util.Set".into(),
        (Type::Integer, _) => "int".into(),
        (Type::Node(_), _) => "Node".into(),
        _ => ty.to_string(),
    }
}

fn starter(function: &Function) -> String {
    let head =
        if function.convention == Convention::TopCoder { "import java.util.*;\n\npublic " } else { "" };
    let methods: Vec<_> = function.methods.iter().map(|method| indent(1, &stub(function, method))).collect();
    format!("{head}class {} {{\n{}}}\n", function.class, methods.join("\n"))
}

fn stub(function: &Function, method: &Method) -> String {
    match method.result {
        _ if function.is_constructor(method) => format!("public {} {{\n}}", method.as_constructor()),
        Type::Void => format!("public {method} {{\n}}"),
        _ => format!(
            "public {method} {{\n    throw new UnsupportedOperationException(\"not written yet\");\n}}"
        ),
    }
}
