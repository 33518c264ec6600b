//! Wraps a user's class in a program, and writes the class that a user starts from.

mod cpp;
mod java;
mod python;
mod rust;

use anyhow::{Result, ensure};

use super::Function;
use super::code::{Code, Declaration};
use super::routine::Routine;
use super::signature::{Method, Parameter};
use super::value::{Container, NodeKind, Type};
use crate::support::lexer::Syntax;

/// The sources of a program that reads the plain form, calls the user's class and prints its result.
#[derive(Clone, Debug)]
pub struct Driver {
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
    /// The file to compile or run.
    pub entry: String,
    /// The file that holds the user's text, with its line numbers kept.
    pub user_file: String,
}

struct DriverLanguage {
    syntax: Syntax,
    /// Whether the source has a starting point of its own.
    has_main: fn(&Code) -> bool,
    reads_stdin: fn(&Code) -> bool,
    /// Whether `two_sum` serves for `twoSum`.
    allows_snake_case: bool,
    /// Whether the site offers such a problem in this language.
    supports: fn(&Function) -> bool,
    driver: fn(&Class) -> Driver,
    /// A driver's files, named so that another judge finds where the program starts.
    whole_program: fn(Driver) -> Vec<(String, String)>,
    starter: fn(&Function) -> String,
}

/// A user's source, matched up with the problem's signatures.
struct Class<'a> {
    function: &'a Function,
    code: &'a Code<'a>,
    /// `None` for a bare function.
    name: Option<&'a str>,
    /// One for each of the problem's methods.
    methods: Vec<Target<'a>>,
}

/// A method that the driver calls.
struct Target<'a> {
    /// The signature, with each `Set` and `integer` as the type that the user chose for it.
    method: Method,
    /// Missing if the source seems not to have it, which is left for the compiler to say.
    declaration: Option<&'a Declaration<'a>>,
}

impl Function {
    /// The driver for a source, or `None` if it is a stdin/stdout program of its own.
    pub fn driver(&self, language_name: &str, source: &str) -> Result<Option<Driver>> {
        let Some(language) = language(language_name) else { return Ok(None) };
        let is_python = language.syntax == Syntax::Python;
        let code = Code::new(source, language.syntax);
        let definitions = code.definitions();
        let methods: Vec<_> =
            self.methods.iter().map(|method| language.target(method, &definitions)).collect();
        // TopCoder takes no Rust, so there the class has LeetCode's name as often as its own.
        let defined = if code.defines(self.class()) {
            Some(self.class())
        } else if language_name == "rust" && self.routine == Routine::Call && code.defines("Solution") {
            Some("Solution")
        } else {
            None
        };
        let declared = methods.iter().filter_map(|target| target.declaration).next_back();
        let is_bare =
            self.routine == Routine::Call && declared.is_some_and(|declaration| declaration.is_bare);
        let is_own_program = if (language.has_main)(&code) {
            // A `main` that reads no input only tries the method out, and the site ignores it.
            let has_method = declared.is_some_and(|declaration| {
                let fits = declaration.parameters.len() == self.methods[0].passed().count()
                    && (is_python || Method::declared(declaration).is_ok());
                defined.is_some() || is_bare && fits
            });
            (language.reads_stdin)(&code) || !has_method
        } else {
            // A script needs no `main`.
            is_python && defined.is_none() && declared.is_none()
        };
        if is_own_program {
            return Ok(None);
        }
        ensure!(
            (language.supports)(self),
            "LeetCode has no {language_name} for a problem with these nodes; solve it in C++, Java or Python"
        );
        let name = if is_bare { defined } else { defined.or(Some(self.class())) };
        Ok(Some((language.driver)(&Class { function: self, code: &code, name, methods })))
    }

    /// The name and text of each file of a stdin/stdout program that calls the class, or `None` as for `driver`.
    pub fn whole_program(&self, language_name: &str, source: &str) -> Result<Option<Vec<(String, String)>>> {
        let (Some(language), Some(driver)) = (language(language_name), self.driver(language_name, source)?)
        else {
            return Ok(None);
        };
        ensure!(
            language_name != "java" || !Code::new(source, language.syntax).defines("Main"),
            "it has a class `Main`, and its driver needs that name"
        );
        Ok(Some((language.whole_program)(driver)))
    }

    /// A class that compiles and has yet to be filled in, or `None` for a language with no driver.
    pub fn starter(&self, language_name: &str) -> Option<String> {
        let language = language(language_name).filter(|language| (language.supports)(self))?;
        let methods = self.methods.iter().map(as_in_code).collect();
        Some((language.starter)(&Self { methods, ..self.clone() }))
    }

    /// The kind of `Node` that the signatures have.
    fn node_kind(&self) -> Option<NodeKind> {
        NodeKind::SPECIFIED.into_iter().find(|&kind| self.uses(&Type::Node(kind)))
    }

    /// Whether another object must decode than the one that encoded, as in LeetCode's problems on trees.
    fn decodes_afresh(&self) -> bool {
        self.routine == Routine::RoundTrip && self.methods[1].name == "serialize"
    }

    /// Whether a signature has this type, alone or in a collection.
    fn uses(&self, leaf: &Type) -> bool {
        self.methods.iter().flat_map(Method::types).any(|ty| ty.leaf() == leaf)
    }

    fn is_constructor(&self, method: &Method) -> bool {
        self.routine != Routine::Call && method.name == self.class
    }
}

/// A method without what only a signature has.
fn as_in_code(method: &Method) -> Method {
    let parameters =
        method.passed().map(|(_, parameter)| Parameter { annotation: None, ..parameter.clone() });
    let mut method = Method { parameters: parameters.collect(), annotation: None, ..method.clone() };
    method.replace_leaves(&Type::Integer, &Type::Int);
    for kind in NodeKind::SPECIFIED {
        method.replace_leaves(&Type::Node(kind), &Type::Node(NodeKind::Unspecified));
    }
    method
}

fn language(name: &str) -> Option<&'static DriverLanguage> {
    match name {
        "rust" => Some(&rust::LANGUAGE),
        "cpp" => Some(&cpp::LANGUAGE),
        "java" => Some(&java::LANGUAGE),
        "python" | "pypy" => Some(&python::LANGUAGE),
        _ => None,
    }
}

impl Driver {
    fn with_entry_named(mut self, entry: &str) -> Vec<(String, String)> {
        for (name, _) in self.files.iter_mut().filter(|(name, _)| *name == self.entry) {
            *name = entry.to_owned();
        }
        self.files
    }
}

impl DriverLanguage {
    fn target<'a>(&self, method: &Method, definitions: &'a [Declaration<'a>]) -> Target<'a> {
        let fold = |name: &str| name.replace('_', "").to_lowercase();
        let declaration = definitions
            .iter()
            .filter(|found| {
                found.name == method.name
                    || self.allows_snake_case
                        && found.name.contains('_')
                        && fold(found.name) == fold(&method.name)
            })
            // A helper may share the name.
            .min_by_key(|found| {
                let differs = (found.parameters.len() != method.passed().count(), found.name != method.name);
                (found.name.starts_with('_'), differs, found.is_bare)
            });
        let mut method = method.clone();
        if let Some(Ok(theirs)) = declaration.map(Method::declared) {
            for (ours, theirs) in
                method.parameters.iter_mut().filter(|ours| ours.is_passed()).zip(&theirs.parameters)
            {
                adopt(&mut ours.ty, &theirs.ty);
            }
            adopt(&mut method.result, &theirs.result);
        }
        Target { method, declaration }
    }
}

/// Takes over what a signature leaves open: the width of an `integer`, and the collection for a `Set`, on
/// which sites disagree.
fn adopt(ours: &mut Type, theirs: &Type) {
    match (ours, theirs) {
        (ours @ Type::Integer, Type::Int | Type::Long) => *ours = theirs.clone(),
        (Type::Many(container, item), Type::Many(their_container, their_item)) => {
            if container.is_set() {
                *container = *their_container;
            }
            adopt(item, their_item);
        }
        _ => {}
    }
}

impl Class<'_> {
    /// Whether the driver must define this node type, which the sites supply.
    fn lacks(&self, node: &Type) -> bool {
        let name = node.to_string();
        (self.function.uses(node) || self.code.has(&name)) && !self.code.defines(&name)
    }

    /// The kind of `Node` that the driver must define. Many a solution has a `Node` of its own.
    fn lacking_node(&self) -> Option<NodeKind> {
        if self.code.defines("Node") { None } else { self.function.node_kind() }
    }

    /// A comment for the line of a call, which a compiler will quote if the class does not fit.
    fn note(&self, method: &Method) -> String {
        let written = self.function.methods.iter().find(|other| other.name == method.name).unwrap_or(method);
        if self.function.is_constructor(method) {
            format!("// problem.toml asks for `{}`", written.as_constructor())
        } else {
            format!("// problem.toml asks for `{written}`")
        }
    }

    /// The index and type of the argument to print in place of a result.
    fn changed(&self) -> Option<(usize, &Type)> {
        self.function.changed.map(|index| (index, &self.methods[0].method.parameters[index].ty))
    }
}

/// Lines of generated code, each indented by `levels` of four spaces.
fn indent(levels: usize, code: &str) -> String {
    code.lines().map(|line| format!("{}{line}", "    ".repeat(levels)).trim_end().to_owned() + "\n").collect()
}

fn files<const N: usize>(files: [(&str, String); N]) -> Vec<(String, String)> {
    files.into_iter().map(|(name, text)| (name.to_owned(), text)).collect()
}

/// A type as the Java and Python drivers are told it: a letter for each collection, then one for the items.
fn shape(ty: &Type) -> String {
    let letter = match ty {
        Type::Many(Container::Array, item) => return format!("A{}", shape(item)),
        Type::Many(Container::List, item) => return format!("L{}", shape(item)),
        Type::Many(Container::Set, item) => return format!("S{}", shape(item)),
        Type::Many(Container::SortedSet, item) => return format!("O{}", shape(item)),
        Type::Void => 'v',
        Type::Int | Type::Integer | Type::IntOrNull => 'i',
        Type::Long => 'l',
        Type::Double => 'd',
        Type::Boolean => 'b',
        Type::Char => 'c',
        Type::String => 's',
        Type::ListNode => 'n',
        Type::TreeNode => 't',
        Type::Node(NodeKind::Graph | NodeKind::Unspecified) => 'g',
        Type::Node(NodeKind::RandomList) => 'r',
        Type::Node(NodeKind::NaryTree) => 'y',
        Type::Node(NodeKind::LinkedTree) => 'x',
        Type::NestedInteger => 'e',
    };
    letter.into()
}
