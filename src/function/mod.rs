//! Function-style problems: a bare class is judged as TopCoder or LeetCode would take it.
//!
//! A case file holds the site's literals ([`literal`]) or the plain form ([`plain`]). Both are read
//! here, once, into values. Programs see only the plain form, so each language's driver
//! ([`languages`], with its source under `drivers/`) stays small. What a program prints is read back
//! into values and compared as such ([`compare`]). [`import`] turns a pasted statement into a problem.

mod annotation;
mod case;
mod code;
mod compare;
mod exported;
mod import;
mod languages;
mod literal;
mod plain;
mod references;
mod routine;
mod signature;
#[cfg(test)]
mod tests;
mod value;

use anyhow::{Context, Result, bail, ensure};

pub use self::case::{Mismatch, Plain};
pub use self::import::{Example, Imported, import};
pub use self::languages::Driver;

use self::annotation::Annotation;
use self::routine::Routine;
use self::signature::{Method, Parameter};
use self::value::{Call, Misread, NodeKind, Type};
use crate::model::{Order, Signature, Tolerance};
use crate::support::text;

#[derive(Clone, Debug)]
pub struct Function {
    class: String,
    /// The one method, or a constructor followed by its class's methods.
    methods: Vec<Method>,
    /// The calls whose arguments and results are in the case files.
    case_methods: Vec<Method>,
    routine: Routine,
    /// The index of the argument that stands for the result. A method that returns a length cuts it to that.
    changed: Option<usize>,
    order: Order,
    convention: Convention,
    /// Whether solutions get LeetCode's imports unasked.
    implicit_imports: bool,
    tolerance: Tolerance,
}

/// Whose habits a problem follows. LintCode's are LeetCode's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Convention {
    TopCoder,
    LeetCode,
}

impl Function {
    pub fn new(settings: &Signature) -> Result<Self> {
        let methods = settings.methods.iter().map(|signature| {
            let shown = || text::printable(&text::shorten(signature, 80));
            Method::parse(signature).with_context(|| format!("cannot use the signature `{}`", shown()))
        });
        Self::with_methods(methods.collect::<Result<_>>()?, settings)
    }

    fn with_methods(mut methods: Vec<Method>, settings: &Signature) -> Result<Self> {
        let first =
            methods.first().context("`signature` is empty; write one such as \"int add(int a, int b)\"")?;
        ensure!(methods.len() <= 255, "a class may have at most 255 methods");
        let has_constructor = methods.len() > 1;
        let class = match &settings.class {
            Some(class) => class.clone(),
            None if has_constructor => first.name.clone(),
            None => "Solution".into(),
        };
        ensure!(code::is_name(&class), "`class` must be a plain name, such as \"Solution\"");
        if has_constructor {
            put_constructor_first(&mut methods, &class, settings.class.is_some())?;
        }
        check_node_kinds(&methods)?;
        let routine = Routine::of(&methods)?;
        let changed = changed_argument(&methods, settings.result_argument.as_deref())?;
        let url = settings.url.as_deref().unwrap_or_default().to_lowercase();
        let is_from = |site| url.split(['/', '.', '-']).any(|part| part == site);
        let is_like_leetcode =
            is_from("leetcode") || is_from("lintcode") || class == "Solution" || has_constructor;
        let convention = if is_like_leetcode && !is_from("topcoder") {
            Convention::LeetCode
        } else {
            Convention::TopCoder
        };
        let function = Self {
            case_methods: routine.case_methods(&methods, changed),
            tolerance: match (settings.tolerance, convention) {
                (Some(error), _) => Tolerance::either(error),
                (None, Convention::TopCoder) => Tolerance::either(1e-9),
                (None, Convention::LeetCode) => Tolerance { absolute: 1e-5, ..Tolerance::either(1e-9) },
            },
            implicit_imports: !is_from("topcoder"),
            order: settings.result_order,
            class,
            methods,
            routine,
            changed,
            convention,
        };
        ensure!(
            function.order == Order::Exact || function.returns_collection(),
            "`result-order` needs a result that is an array, a List or a Set; remove it"
        );
        Ok(function)
    }

    pub fn class(&self) -> &str {
        &self.class
    }

    fn is_design(&self) -> bool {
        self.routine == Routine::Design
    }

    /// Whether the result is the start of an argument, as long as the method says.
    fn returns_length(&self) -> bool {
        self.changed.is_some() && self.methods[0].result != Type::Void
    }

    fn result_types(&self, series: &[Call]) -> Vec<&Type> {
        if self.is_design() {
            series.iter().map(|call| &self.case_methods[call.method].result).collect()
        } else {
            vec![&self.case_methods[0].result]
        }
    }

    fn returns_collection(&self) -> bool {
        let is_node = matches!(self.methods[0].result, Type::Node(_));
        !is_node && self.case_methods.iter().any(|method| matches!(method.result, Type::Many(..)))
    }

    /// Finds the method that a design problem's call names. The constructor comes first, and only then.
    fn method_called(&self, index: usize, at: usize, name: Option<&[u8]>) -> Result<usize, Misread> {
        let allowed = if index == 0 { 0..1 } else { 1..self.methods.len() };
        allowed.clone().find(|&method| Some(self.methods[method].name.as_bytes()) == name).ok_or_else(|| {
            let names: Vec<_> = self.methods[allowed].iter().map(|method| &*method.name).collect();
            Misread::new(at, &format!("a call of `{}`", names.join("` or `")), name)
        })
    }
}

fn put_constructor_first(methods: &mut Vec<Method>, class: &str, class_is_given: bool) -> Result<()> {
    ensure!(
        class_is_given || methods[0].result == Type::Void && class.starts_with(char::is_uppercase),
        "a list of signatures starts with the constructor, such as \"LRUCache(int capacity)\", or needs `class`"
    );
    let constructor = methods.iter().position(|method| [class, "__init__", "new"].contains(&&*method.name));
    let (parameters, annotation) = match constructor.map(|at| methods.remove(at)) {
        Some(written) => (written.parameters, written.annotation),
        None => (Vec::new(), None),
    };
    methods.insert(0, Method { name: class.to_owned(), parameters, result: Type::Void, annotation });
    for (index, method) in methods.iter().enumerate() {
        let is_repeated = methods[..index].iter().any(|other| other.name == method.name);
        ensure!(
            !is_repeated,
            "`signature` has two methods named `{}`; calls could not tell them apart",
            method.name
        );
    }
    Ok(())
}

/// Code has one class named `Node`, so a problem can have only one kind.
fn check_node_kinds(methods: &[Method]) -> Result<()> {
    let mut nodes = methods.iter().flat_map(Method::types).filter(|ty| matches!(ty, Type::Node(_)));
    let Some(first) = nodes.next() else { return Ok(()) };
    ensure!(
        *first != Type::Node(NodeKind::Unspecified) && nodes.all(|other| other == first),
        "in the signature, write each `Node` as the one kind that it is: {}",
        NodeKind::SPECIFIED
            .map(|kind| format!("{} (with `{}`)", kind.name(), kind.links().join("`, `")))
            .join(", ")
    );
    Ok(())
}

fn changed_argument(methods: &[Method], name: Option<&str>) -> Result<Option<usize>> {
    let (method, returns_length) = match (methods, name) {
        ([method], _) if method.result == Type::Void => (method, false),
        (_, None) => return Ok(None),
        ([method], _) if matches!(method.result, Type::Int | Type::Integer) => (method, true),
        _ => bail!(
            "`result-argument` is only for a single method that is `void` or returns a length; remove it"
        ),
    };
    let can_be_result = |parameter: &Parameter| match &parameter.ty {
        Type::Many(container, _) => !(returns_length && container.is_set()),
        ty => ty.is_node() && !returns_length && parameter.annotation != Some(Annotation::ByValue),
    };
    let mut candidates =
        method.parameters.iter().enumerate().filter(|(_, parameter)| can_be_result(parameter));
    let Some(name) = name else {
        let (index, _) = candidates.next().with_context(|| {
            format!(
                "`{}` returns nothing and takes nothing that it could change; give its result a type",
                method.name
            )
        })?;
        return Ok(Some(index));
    };
    let names: Vec<_> = candidates.clone().map(|(_, parameter)| &parameter.name).collect();
    let (index, _) = candidates.find(|(_, parameter)| parameter.name == name).with_context(|| {
        let kinds = if returns_length { "an array or a List" } else { "an array, collection, list or tree" };
        format!(
            "`result-argument` must name {kinds} that `{}` takes{}",
            method.name,
            text::suggestion(name, names)
        )
    })?;
    Ok(Some(index))
}
