//! Turns conditions such as `require n <= 100` into bounds, so that inputs meet them at once and reach them.

use super::expr::{Span, Values};
use super::syntax::{Field, Node};

/// Sets each field's `required`. Only a condition in the field's own block holds for all of its values.
pub fn narrow(block: &[Node], fields: &mut [Field]) {
    let mut values = Values::new(fields.iter().map(|field| field.span).collect());
    let mut can_hold = true;
    for node in block {
        match node {
            Node::Require(condition) => can_hold &= condition.holds(&mut values),
            Node::Repeat(repeat) => narrow(&repeat.body, fields),
            Node::OneOf(choices) => choices.iter().for_each(|choice| narrow(choice, fields)),
            Node::Value(_) | Node::Join(_) | Node::EndLine => {}
        }
    }
    // The writer then names the condition that it cannot meet.
    if !can_hold {
        return;
    }
    for node in block {
        if let Node::Value(id) = *node {
            let left: Span = values[id];
            if left != fields[id].span {
                fields[id].required = Some(left);
            }
        }
    }
}
