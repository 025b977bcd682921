//! Some variables, and the ways in which they can be filled together.

use crate::index::index_type;
use crate::model::{Value, VariableId};

index_type! {
    /// A place in a list of groups.
    GroupId
}

/// An option is a row with a value for each variable. A group without any shows that there is no
/// solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    variables: Vec<VariableId>,
    /// The options, end to end.
    values: Vec<Value>,
}

impl Group {
    pub(super) fn new(variables: Vec<VariableId>, values: Vec<Value>) -> Self {
        Self { variables, values }
    }

    /// There is one at least.
    pub fn variables(&self) -> &[VariableId] {
        &self.variables
    }

    pub fn options(&self) -> std::slice::ChunksExact<'_, Value> {
        self.values.chunks_exact(self.variables.len())
    }

    pub fn option(&self, option: usize) -> &[Value] {
        &self.values[option * self.variables.len()..][..self.variables.len()]
    }

    pub fn option_count(&self) -> usize {
        self.options().len()
    }

    /// Renumbers the options, so that option `i` is the one that was `order[i]`. Any others go.
    pub fn reorder(&mut self, order: &[usize]) {
        self.values = order.iter().flat_map(|&old| self.option(old)).copied().collect();
    }

    pub fn push(&mut self, option: &[Value]) {
        self.values.extend(option);
    }

    /// Gives a group without options the row of lowest values, since a register must hold
    /// something. Says whether it did, in which case the caller has to reject every state.
    pub fn fill_if_empty(&mut self) -> bool {
        let is_empty = self.values.is_empty();
        if is_empty {
            self.values = vec![Value(0); self.variables.len()];
        }
        is_empty
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&[Value]) -> bool) {
        self.values = self.options().filter(|option| keep(option)).flatten().copied().collect();
    }
}
