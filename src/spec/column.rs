//! The values that a field has had in the rows of a repeat so far.

use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct Column {
    pub values: Vec<i128>,
    pub total: i128,
    /// For each value of a `distinct` field, a greater one with nothing free in between.
    taken: HashMap<i128, i128>,
}

impl Column {
    pub fn push(&mut self, value: i128, distinct: bool) {
        self.values.push(value);
        self.total = self.total.saturating_add(value);
        if distinct {
            self.taken.insert(value, value + 1);
        }
    }

    pub fn has(&self, value: i128) -> bool {
        self.taken.contains_key(&value)
    }

    /// Takes back the values of a row that was given up.
    pub fn truncate(&mut self, length: usize) {
        for value in self.values.drain(length.min(self.values.len())..) {
            self.total = self.total.saturating_sub(value);
            self.taken.remove(&value);
        }
    }

    /// A value from `start` up that is not taken.
    pub fn free_from(&mut self, start: i128) -> i128 {
        let mut value = start;
        while let Some(&next) = self.taken.get(&value) {
            // Halving the path keeps a dense column, such as a permutation, near linear.
            let after = self.taken.get(&next).copied().unwrap_or(next);
            self.taken.insert(value, after);
            value = after;
        }
        value
    }
}
