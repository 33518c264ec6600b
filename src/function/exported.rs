//! What a package for another judge needs: cases in one strict layout, and the types that they hold.

use anyhow::{Result, anyhow};
use serde_json::{Value as Json, json};

use super::plain::{self, Spacing};
use super::value::Type;
use super::{Function, Order, Plain};

impl Function {
    /// A plain input as a driver would write it, so that the same values always give the same bytes.
    pub fn strict_input(&self, input: &[u8]) -> Result<Vec<u8>> {
        let calls = plain::Reader::new(input, Spacing::LinesOrLess).calls(self);
        Ok(plain::write_calls(self, &calls.map_err(|fault| anyhow!(fault.describe(input)))?))
    }

    /// The same for the result of `input`.
    pub fn strict_expected(&self, input: &Plain, expected: &[u8]) -> Result<Vec<u8>> {
        let types = self.result_types(&self.series(input));
        let read = |spacing| plain::Reader::new(expected, spacing).results(&types);
        let results = read(Spacing::LinesOrLess).or_else(|_| read(Spacing::Words));
        Ok(plain::write_results(&types, &results.map_err(|fault| anyhow!(fault.describe(expected)))?))
    }

    /// All that it takes to read a case and to compare two results, as JSON.
    pub fn description(&self) -> String {
        let mut methods = Vec::new();
        for method in &self.case_methods {
            let parameters: Vec<_> =
                method.parameters.iter().map(|parameter| described(&parameter.ty, Order::Exact)).collect();
            let result = described(&method.result, self.order);
            methods.push(json!({ "name": method.name, "parameters": parameters, "result": result }));
        }
        let description = json!({
            "methods": methods,
            "is_design": self.is_design(),
            "absolute_error": self.tolerance.absolute,
            "relative_error": self.tolerance.relative,
        });
        format!("{description:#}\n")
    }
}

fn described(ty: &Type, order: Order) -> Json {
    let Some(item) = ty.item() else { return json!(ty.to_string()) };
    let item = if ty.is_tree() { &Type::IntOrNull } else { item };
    json!({
        "item": described(item, order.of_items()),
        "any_order": order.ignores_order_of(ty),
        "is_tree": ty.is_tree(),
    })
}
