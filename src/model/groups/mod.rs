//! A model as groups: each takes one of its options, and options compete for resources.
//!
//! This view solves nothing. An option is missing only if, with the [`givens`] filled in,
//!
//! - it breaks the cage that its group came from, or a `Fixed`, `OneOf`, clause or table that has
//!   no other unknowns; or
//! - it has a number twice in an all-different, or claims a resource that a given claims.
//!
//! Each constraint of the model is then *satisfied* by every option, or *expressed* by resources
//! ([`Groups::permutations`] and [`Groups::packings`]), or [left](Groups::left) to check.

mod fillings;
mod givens;
mod group;
mod lister;
mod resources;
mod select;

use std::fmt;
use std::ops::{Index, IndexMut};

use itertools::Itertools;

pub use group::{Group, GroupId};
pub use resources::Resources;

use self::givens::{Givens, is_filter, is_listable};
use self::resources::ResourceTable;
use super::{Constraint, ConstraintId, Demand, Model, ResourceId, Value, VariableId};

/// A constraint with more options than this is not listed.
pub const MAX_OPTIONS: usize = 4096;

/// Every variable is in exactly one group. Those of several variables, and cages, come first.
#[derive(Clone, Debug)]
pub struct Groups {
    groups: Vec<Group>,
    homes: Vec<(GroupId, usize)>,
    given: Vec<Option<Value>>,
    resources: ResourceTable,
    left: Vec<ConstraintId>,
}

impl Groups {
    /// Lists every cage, and every other constraint that is tight enough to pay.
    pub fn new(model: &Model) -> Self {
        Self::listing(model, |_| MAX_OPTIONS, |_| true)
    }

    /// Lists a constraint only if it has at most `limit` options, and they are `wanted`.
    pub fn listing(
        model: &Model,
        limit: impl Fn(&Constraint) -> usize,
        wanted: impl Fn(&Group) -> bool,
    ) -> Self {
        let givens = Givens::of(model);
        // An option that claimed a resource twice would hide that clash from a check between groups.
        let packed = resources::packed_variables(model);
        let is_safe =
            |group: &Group| group.variables().iter().filter(|id| packed[id.index()]).count() < 2;
        let listed = select::select(model, &givens, limit, |group| is_safe(group) && wanted(group));
        Self::assemble(model, givens, listed, true)
    }

    /// A group for each variable, in order, whose options are all its values.
    pub fn unrestricted(model: &Model) -> Self {
        Self::assemble(model, Givens::none(model), vec![], false)
    }

    fn assemble(
        model: &Model,
        Givens { given, open }: Givens,
        listed: Vec<(ConstraintId, Group)>,
        is_filtered: bool,
    ) -> Self {
        let (sources, mut groups): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        let mut homes = vec![None; given.len()];
        for (id, group) in groups.iter().enumerate() {
            for (place, variable) in group.variables().iter().enumerate() {
                homes[variable.index()] = Some((GroupId::new(id), place));
            }
        }
        let homes = model.variable_ids().zip(homes).zip(open).map(|((variable, home), open)| {
            home.unwrap_or_else(|| {
                groups.push(Group::new(vec![variable], open.into_vec()));
                (GroupId::new(groups.len() - 1), 0)
            })
        });
        let homes = homes.collect_vec();

        let values = given.iter().map(|given| given.unwrap_or(Value(0))).collect_vec();
        let is_satisfied = |constraint: &Constraint| {
            let unknowns =
                constraint.variables().into_iter().filter(|id| given[id.index()].is_none());
            match unknowns.map(|id| homes[id.index()].0).dedup().at_most_one() {
                Ok(Some(_)) => is_filtered,
                Ok(None) => constraint.holds(model.variables(), &values),
                Err(_) => false,
            }
        };
        let (mut resources, mut left) = (ResourceTable::new(model), vec![]);
        for (id, constraint) in model.constraint_ids().zip(model.constraints()) {
            if let Constraint::AllDifferent(variables) = constraint {
                resources.add_all_different(model, id, variables, || is_satisfied(constraint));
            } else if let Constraint::Packing(packing) = constraint {
                resources.add_packing(id, packing);
            } else if is_filter(constraint) && is_listable(model, id) {
                left.extend((!is_satisfied(constraint)).then_some(id));
            } else if sources.binary_search(&id).is_err() {
                left.push(id);
            }
        }
        Self { groups, homes, given, resources, left }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Group> {
        self.groups.iter()
    }

    pub fn into_groups(self) -> Vec<Group> {
        self.groups
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = GroupId> + Clone + use<> {
        (0..self.groups.len()).map(GroupId::new)
    }

    /// The variable's group, and its place in that group's options.
    pub fn home(&self, variable: VariableId) -> (GroupId, usize) {
        self.homes[variable.index()]
    }

    /// The variable's value, if the constraints on it alone leave it one.
    pub fn given(&self, variable: VariableId) -> Option<Value> {
        self.given[variable.index()]
    }

    /// One for each resource.
    pub fn demands(&self) -> &[Demand] {
        &self.resources.demands
    }

    /// Each all-different with as many numbers as variables. It holds just when each of its
    /// resources, one for each number in order, is claimed an odd number of times.
    pub fn permutations(&self) -> &[Resources] {
        &self.resources.permutations
    }

    /// Each packing, and each other all-different that the options do not satisfy.
    pub fn packings(&self) -> &[Resources] {
        &self.resources.packings
    }

    /// The cages, sums, clauses and tables that are left to check, in order. Only
    /// [`unrestricted`](Self::unrestricted) leaves a `Fixed` or a `OneOf`.
    pub fn left(&self) -> &[ConstraintId] {
        &self.left
    }

    /// The resources that one value of a variable claims.
    pub fn claims(&self, variable: VariableId, value: Value) -> impl Iterator<Item = ResourceId> {
        self.resources.claims(variable, value)
    }

    /// The resources that an option claims, each once.
    pub fn option_claims(&self, group: GroupId, option: usize) -> impl Iterator<Item = ResourceId> {
        let values = self[group].variables().iter().zip(self[group].option(option));
        values.flat_map(|(&variable, &value)| self.claims(variable, value))
    }

    /// The groups with their numbers of options, and what is left to check.
    pub fn display(&self, model: &Model) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            for group in &self.groups {
                let names = group.variables().iter().map(|&id| &model.variable(id).name);
                writeln!(f, "{}: {}", names.format(" "), group.option_count())?;
            }
            let expressed = self.permutations().iter().chain(self.packings());
            let checked = expressed.map(|resources| &resources.constraint).chain(&self.left);
            checked
                .sorted()
                .try_for_each(|&id| writeln!(f, "check {}", model.describe(model.constraint(id))))
        })
    }
}

impl Index<GroupId> for Groups {
    type Output = Group;

    fn index(&self, id: GroupId) -> &Group {
        &self.groups[id.index()]
    }
}

impl IndexMut<GroupId> for Groups {
    fn index_mut(&mut self, id: GroupId) -> &mut Group {
        &mut self.groups[id.index()]
    }
}
