//! What each kind of constraint means, in the two forms that the proofs use.
//!
//! A [`Rule`] is an automaton that reads its variables in any order. An all-different constraint
//! and a packing both become a [`Packing`]: values claim resources, and none may be claimed twice.

use std::collections::BTreeMap;
use std::ops;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::case::Case;
pub use super::case::Term;
use super::formula::{self, Range};
use super::space::{CandidateSpace, RegisterId};
use super::{Attempt, Failure};
use crate::index::index_type;
use crate::model::{
    Constraint, Demand, Formula, NodeId, Operator, Relation, ResourceId, Value, VariableId,
};

/// An automaton with more moves is larger than a sum's adders.
const FEW_MOVES: i128 = 1 << 13;

index_type! {
    /// A place in [`Rules::rules`].
    RuleId
}

index_type! {
    /// A place in [`Rules::packings`].
    PackingId
}

pub struct Rules {
    pub rules: Vec<Rule>,
    /// For each register, the rules that read it.
    pub readers: Vec<Vec<RuleId>>,
    pub packings: Vec<Packing>,
    /// For each resource of any packing, whether it must be claimed.
    pub is_needed: Vec<bool>,
    /// For each variable and each of its values, the resources that it claims.
    pub claims: Vec<Vec<SmallVec<[ResourceId; 4]>>>,
}

pub struct Packing {
    pub resources: ops::Range<usize>,
    pub registers: Vec<RegisterId>,
}

pub struct Rule {
    meaning: Meaning,
    /// For each variable, the places at which the cases read it, or the nodes that depend on it.
    places: FxHashMap<VariableId, Vec<usize>>,
    /// In order.
    pub registers: Vec<RegisterId>,
}

enum Meaning {
    /// It holds if any of them does.
    Cases(Vec<Case>),
    /// With the range of each node, before any variable is read.
    Formula(Formula, Vec<Range>),
}

/// The weights of the variables' values add up to `least` or more.
#[derive(Default)]
pub struct Inequality {
    pub weights: BTreeMap<VariableId, Vec<i128>>,
    pub least: i128,
}

/// The cases that can still hold, each with what [`Case::read`] remembers. For a formula that can
/// still hold, its nodes with their ranges.
pub type Progress = SmallVec<[(usize, [i128; 2]); 1]>;

impl Rules {
    pub fn new(space: &CandidateSpace) -> Self {
        Self::of(space, space.model.constraints())
    }

    /// Rule *Clique*: an all-different constraint may stand for the edges between all its variables.
    pub fn with_cliques(space: &CandidateSpace, cliques: Vec<Vec<VariableId>>) -> Attempt<Self> {
        let constraints = space.model.constraints();
        let edges: FxHashSet<_> = constraints.iter().filter_map(Constraint::as_edge).collect();
        let pairs = cliques.iter().flat_map(|it| it.iter().copied().array_combinations());
        let pairs: FxHashSet<_> = pairs.collect();
        let are_cliques = cliques.iter().all(|it| it.len() > 1) && pairs.is_subset(&edges);
        Failure::unless(are_cliques, "a clique lacks an edge")?;
        let rest =
            constraints.iter().filter(|it| it.as_edge().is_none_or(|it| !pairs.contains(&it)));
        let merged = cliques.into_iter().map(Constraint::AllDifferent).chain(rest.cloned());
        Ok(Self::of(space, &merged.collect_vec()))
    }

    fn of(space: &CandidateSpace, constraints: &[Constraint]) -> Self {
        let (model, readers) = (space.model, vec![vec![]; space.registers.len()]);
        let claims = model.variables().iter().map(|it| vec![SmallVec::new(); it.size]).collect();
        let mut all = Self { rules: vec![], readers, packings: vec![], is_needed: vec![], claims };
        let numbers = |id: VariableId| (model.variable(id).lowest..).take(model.variable(id).size);
        for constraint in constraints {
            let (mut places, first) = (constraint.variables(), all.is_needed.len());
            let registers = places.iter().map(|&id| space.home(id).0).sorted().dedup().collect();
            let cases = match constraint {
                Constraint::Fixed(_, value) => vec![Case::Row(vec![*value])],
                Constraint::OneOf(_, values) => {
                    values.iter().map(|&value| Case::Row(vec![value])).collect()
                }
                Constraint::Table { rows, .. } => rows.iter().cloned().map(Case::Row).collect(),
                Constraint::Formula(it) => {
                    let ranges = formula::ranges(it, |id| space.range(id));
                    all.add_rule(Meaning::Formula(it.clone(), ranges), dependents(it), registers);
                    continue;
                }
                Constraint::Sum(sum) => {
                    let terms =
                        sum.terms.iter().map(|(id, weights)| Term::of(*id, weights.clone()));
                    vec![Case::sum(0, terms, Relation::Equal, sum.target.into())]
                }
                Constraint::Clause(comparisons) => {
                    places.clear();
                    let scaled = |&(id, factor): &(VariableId, i64)| {
                        Term::of(
                            id,
                            numbers(id).map(|number| i128::from(number) * i128::from(factor)),
                        )
                    };
                    let cases = comparisons.iter().map(|it| {
                        let (first, terms) = (places.len(), it.terms.iter());
                        places.extend(terms.clone().map(|&(id, _)| id));
                        Case::sum(first, terms.map(scaled), it.relation, it.bound.into())
                    });
                    cases.collect()
                }
                Constraint::Arithmetic(cage) => {
                    let (target, cells) = (cage.target.into(), places.len() as i128);
                    let size = model.variable(places[0]).size as i128;
                    let case = |&operator| match operator {
                        Operator::Add => {
                            let terms = places.iter().map(|&id| Term::of(id, numbers(id)));
                            Case::sum(0, terms, Relation::Equal, target)
                        }
                        _ => Case::Cage { operator, target, cells, size },
                    };
                    cage.operators.iter().map(case).collect()
                }
                Constraint::AllDifferent(variables) => {
                    let mut resources = FxHashMap::default();
                    for &id in variables {
                        for (claims, number) in all.claims[id.index()].iter_mut().zip(numbers(id)) {
                            let next = ResourceId::new(first + resources.len());
                            claims.push(*resources.entry(number).or_insert(next));
                        }
                    }
                    all.add_packing(vec![false; resources.len()], registers);
                    continue;
                }
                Constraint::Packing(packing) => {
                    for (id, table) in &packing.claims {
                        for (claims, own) in all.claims[id.index()].iter_mut().zip(table.iter()) {
                            claims.extend(own.iter().map(|it| ResourceId::new(first + it.index())));
                        }
                    }
                    let is_needed = packing.demands.iter().map(|&it| it == Demand::ExactlyOnce);
                    all.add_packing(is_needed.collect(), registers);
                    continue;
                }
            };
            all.add_rule(Meaning::Cases(cases), places.into_iter().zip(0..).collect(), registers);
        }
        all
    }

    fn add_rule(
        &mut self,
        meaning: Meaning,
        places: Vec<(VariableId, usize)>,
        registers: Vec<RegisterId>,
    ) {
        let id = RuleId::new(self.rules.len());
        registers.iter().for_each(|register| self.readers[register.index()].push(id));
        let places = places.into_iter().into_group_map().into_iter().collect();
        self.rules.push(Rule { meaning, places, registers });
    }

    /// Rule *Relaxation*: a sum of multiples of inequalities is a rule too.
    pub fn add_sum(&mut self, space: &CandidateSpace, multiples: &[(RuleId, u32)]) {
        let own =
            |&(id, times): &(RuleId, u32)| Some((self.rules.get(id.index())?.inequality()?, times));
        let parts = multiples.iter().unique_by(|it| it.0).filter_map(own).collect_vec();
        let Inequality { weights, least } = Inequality::sum(parts.iter().map(|it| (&it.0, it.1)));
        let registers = weights.keys().map(|&id| space.home(id).0).sorted().dedup().collect();
        let places = weights.keys().copied().zip(0..).collect();
        let terms = weights.into_iter().map(|(id, weights)| Term::of(id, weights));
        let case = Case::sum(0, terms, Relation::GreaterOrEqual, least);
        self.add_rule(Meaning::Cases(vec![case]), places, registers);
    }

    /// Whether some rule is a formula or a wide sum, whose diagram may be vast.
    pub fn has_arithmetic(&self) -> bool {
        self.rules.iter().any(Rule::is_arithmetic)
    }

    fn add_packing(&mut self, is_needed: Vec<bool>, registers: Vec<RegisterId>) {
        let first = self.is_needed.len();
        self.is_needed.extend(is_needed);
        self.packings.push(Packing { resources: first..self.is_needed.len(), registers });
    }

    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }

    /// The rules that read this register and no other.
    pub fn within(&self, id: RegisterId) -> Vec<&Rule> {
        let readers = self.readers[id.index()].iter().map(|&rule| self.rule(rule));
        readers.filter(|rule| rule.registers.len() == 1).collect()
    }

    pub fn claimed(&self, variables: &[VariableId], row: &[Value]) -> Vec<ResourceId> {
        let own =
            variables.iter().zip(row).map(|(id, value)| &self.claims[id.index()][value.index()]);
        own.flatten().copied().collect()
    }
}

/// Each variable with each node that depends on it, the nodes in order.
fn dependents(formula: &Formula) -> Vec<(VariableId, usize)> {
    let mut variables: Vec<Vec<VariableId>> = vec![];
    for node in formula.nodes() {
        let operands = node.operation.operands().into_iter().flat_map(|id| &variables[id.index()]);
        variables.push(operands.copied().chain(node.operation.as_variable()).unique().collect());
    }
    variables
        .into_iter()
        .zip(0..)
        .flat_map(|(own, at)| own.into_iter().map(move |id| (id, at)))
        .collect()
}

impl Rule {
    pub fn formula(&self) -> Option<&Formula> {
        if let Meaning::Formula(formula, _) = &self.meaning { Some(formula) } else { None }
    }

    /// A case's terms, relation and bound, if it is a sum whose automaton may be large.
    pub fn wide_sum(&self, case: usize) -> Option<(&[Term], Relation, i128)> {
        let Meaning::Cases(cases) = &self.meaning else { return None };
        let Case::Sum { terms, relation, bound, .. } = &cases[case] else { return None };
        let (mut states, mut span, mut moves) = (1, 1, 0);
        for Term { weights, range: [least, most], .. } in terms {
            moves += states * weights.len() as i128;
            span += most - least;
            states = span.min(states * weights.len() as i128);
        }
        (moves > FEW_MOVES).then_some((terms, *relation, *bound))
    }

    pub fn inequality(&self) -> Option<Inequality> {
        let Meaning::Cases(cases) = &self.meaning else { return None };
        let [Case::Sum { terms, relation, bound, .. }] = &cases[..] else { return None };
        let (sign, least) = match relation {
            Relation::GreaterOrEqual => (1, *bound),
            Relation::Greater => (1, bound + 1),
            Relation::LessOrEqual => (-1, -bound),
            Relation::Less => (-1, 1 - bound),
            Relation::Equal | Relation::NotEqual => return None,
        };
        let mut inequality = Inequality { least, ..Inequality::default() };
        terms.iter().for_each(|term| inequality.add(term.variable, &term.weights, sign));
        Some(inequality)
    }

    pub fn is_arithmetic(&self) -> bool {
        match &self.meaning {
            Meaning::Cases(cases) => (0..cases.len()).any(|case| self.wide_sum(case).is_some()),
            Meaning::Formula(..) => self.registers.len() > 1,
        }
    }

    pub fn start(&self) -> Progress {
        match &self.meaning {
            Meaning::Cases(cases) => cases.iter().map(Case::start).enumerate().collect(),
            Meaning::Formula(_, ranges) => ranges.iter().copied().enumerate().collect(),
        }
    }

    /// The progress once these variables are read too. It is empty if the rule cannot hold.
    pub fn read(&self, progress: &Progress, variables: &[VariableId], row: &[Value]) -> Progress {
        let mut progress = progress.clone();
        for (variable, &value) in variables.iter().zip(row) {
            for &place in self.places.get(variable).into_iter().flatten() {
                match &self.meaning {
                    Meaning::Cases(cases) => {
                        progress.retain(|(case, memory)| cases[*case].read(memory, place, value));
                    }
                    Meaning::Formula(..) if progress.is_empty() => {}
                    Meaning::Formula(formula, ranges) => {
                        let number = |_| [ranges[place][0] + i128::from(value.0); 2];
                        let operand = |id: NodeId| progress[id.index()].1;
                        let [least, most] =
                            formula::range(&formula.nodes()[place].operation, number, operand);
                        progress[place].1 = [least, most];
                        if place + 1 == ranges.len() && !(least..=most).contains(&1) {
                            progress.clear();
                        }
                    }
                }
            }
        }
        progress
    }

    /// Whether the rule holds, once all its variables are read.
    pub fn holds(&self, progress: &Progress) -> bool {
        match &self.meaning {
            Meaning::Cases(cases) => {
                progress.iter().any(|&(case, memory)| cases[case].holds(memory))
            }
            Meaning::Formula(..) => progress.last().is_some_and(|result| result.1 == [1, 1]),
        }
    }
}

impl Inequality {
    pub fn sum<'a>(multiples: impl Iterator<Item = (&'a Self, u32)>) -> Self {
        let mut sum = Self::default();
        for (part, times) in multiples.filter(|it| it.1 > 0) {
            part.weights.iter().for_each(|(&id, weights)| sum.add(id, weights, times.into()));
            sum.least += part.least * i128::from(times);
        }
        sum
    }

    fn add(&mut self, id: VariableId, weights: &[i128], times: i128) {
        let totals = self.weights.entry(id).or_insert_with(|| vec![0; weights.len()]);
        totals.iter_mut().zip(weights).for_each(|(total, weight)| *total += weight * times);
    }
}
