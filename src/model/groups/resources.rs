//! The resources of all packings and all-different constraints, numbered in one list.
//!
//! The numbers depend on the model alone, so they mean the same however its variables are grouped.

use std::ops::Range;

use smallvec::SmallVec;

use crate::model::{
    Claims, Constraint, ConstraintId, Demand, Model, Packing, ResourceId, Value, VariableId,
};

/// The resources of one constraint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resources {
    pub constraint: ConstraintId,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct ResourceTable {
    pub demands: Vec<Demand>,
    pub permutations: Vec<Resources>,
    pub packings: Vec<Resources>,
    /// For each variable, what its lowest value claims in each all-different. The next value
    /// claims the next resource.
    firsts: Vec<SmallVec<[u32; 4]>>,
    /// For each variable, its claims in each packing, with the number of that one's first resource.
    tables: Vec<Vec<(u32, Claims)>>,
}

impl ResourceTable {
    pub(super) fn new(model: &Model) -> Self {
        let count = model.variables().len();
        let (firsts, tables) = (vec![SmallVec::new(); count], vec![vec![]; count]);
        Self { demands: vec![], permutations: vec![], packings: vec![], firsts, tables }
    }

    pub(super) fn claims(&self, id: VariableId, value: Value) -> impl Iterator<Item = ResourceId> {
        let numbers = self.firsts[id.index()].iter().map(move |first| first + value.0);
        let packed = self.tables[id.index()].iter().flat_map(move |(first, claims)| {
            claims[value.index()].iter().map(move |resource| first + resource.0)
        });
        numbers.chain(packed).map(ResourceId)
    }

    /// Adds a resource for each number that is in some variable's range. Nothing claims those of
    /// a constraint that the options satisfy.
    pub(super) fn add_all_different(
        &mut self,
        model: &Model,
        constraint: ConstraintId,
        variables: &[VariableId],
        is_satisfied: impl FnOnce() -> bool,
    ) {
        let start = self.demands.len();
        let (mut end, mut next_number) = (start, i64::MIN);
        let mut by_lowest = SmallVec::<[VariableId; 16]>::from_slice(variables);
        by_lowest.sort_unstable_by_key(|&id| model.variable(id).lowest);
        let firsts = by_lowest.iter().map(|&id| {
            let variable = model.variable(id);
            next_number = next_number.max(variable.lowest);
            let first = end - (next_number - variable.lowest) as usize;
            end = end.max(first + variable.size);
            next_number = next_number.max(variable.highest() + 1);
            (id, ResourceId::new(first))
        });
        let firsts: SmallVec<[_; 16]> = firsts.collect();
        let is_permutation = end - start == variables.len();
        self.demands
            .resize(end, if is_permutation { Demand::ExactlyOnce } else { Demand::AtMostOnce });
        let list = match is_permutation {
            true => &mut self.permutations,
            false if is_satisfied() => return,
            false => &mut self.packings,
        };
        list.push(Resources { constraint, range: start..end });
        firsts.into_iter().for_each(|(id, first)| self.firsts[id.index()].push(first.0));
    }

    pub(super) fn add_packing(&mut self, constraint: ConstraintId, packing: &Packing) {
        let start = self.demands.len();
        self.demands.extend(&packing.demands);
        self.packings.push(Resources { constraint, range: start..self.demands.len() });
        for (id, claims) in &packing.claims {
            self.tables[id.index()].push((ResourceId::new(start).0, claims.clone()));
        }
    }
}

/// For each variable, whether it takes part in a packing.
pub(super) fn packed_variables(model: &Model) -> Vec<bool> {
    let mut is_packed = vec![false; model.variables().len()];
    for constraint in model.constraints() {
        if let Constraint::Packing(packing) = constraint {
            packing.claims.iter().for_each(|(id, _)| is_packed[id.index()] = true);
        }
    }
    is_packed
}
