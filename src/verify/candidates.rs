//! Checks that the layout's candidates are distinct, and leave no solution out.
//!
//! The options of each register are listed here from the rules that concern it alone. The compiler
//! has a list of its own, which is the thing being checked.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::space::{Register, RegisterId, Space};
use super::tally::{Tally, Total};
use super::{Check, Condition, Counterexample, Flaw, Stop};
use crate::circuit::Circuit;
use crate::layout::{Field, Layout};
use crate::model::{Constraint, Model, ResourceId, Value, VariableId};
use crate::{Watch, native};

/// The widest field, in bits.
const MAX_WIDTH: usize = 16;

/// The most values that are tried in listing one register's options.
const MAX_STEPS: usize = 1 << 24;

/// The most options of a register that the native solver is asked to rule out.
const MAX_MISSING: usize = 1 << 10;

/// The most work for the native solver on one question: about a second.
const SOLVER_STEPS: u64 = 1 << 30;

/// Checks that the layout is one for this model and this circuit.
pub fn check_layout(circuit: &Circuit, model: &Model, layout: &Layout) -> Check<()> {
    let wrong = |message: &str| Err(Stop::wrong(Condition::Candidates, message));
    let placed = layout.fields.iter().flat_map(Field::variables).copied();
    if !placed.sorted().eq(model.variable_ids()) {
        return wrong("the layout does not place each of the puzzle's variables exactly once");
    }
    for field in &layout.fields {
        if field.width() > MAX_WIDTH {
            return Err(Stop::Undecided(format!(
                "the layout has a field of over {MAX_WIDTH} bits"
            )));
        }
        let Field::Table { variables, rows } = field else { continue };
        if rows.is_empty() || rows.iter().any(|row| row.len() != variables.len()) {
            return wrong("a table of the layout has no row, or a row of the wrong length");
        }
        if !rows.iter().all_unique() {
            return wrong("a table of the layout lists an option twice");
        }
    }
    if circuit.qubit_count() < layout.width() {
        return wrong("the circuit has fewer qubits than the layout has bits");
    }
    Ok(())
}

/// Checks that every solution is a candidate.
pub fn check_complete(space: &Space, witnesses: &[Vec<Value>], watch: &dyn Watch) -> Check<()> {
    let model = space.model;
    let left_out = |values: &[Value]| {
        let counterexample = Some(Counterexample { bits: None, values: Some(values.to_vec()) });
        let message = "the candidates leave a solution out".into();
        Err(Stop::Wrong(Flaw { condition: Condition::Candidates, message, counterexample }))
    };
    let mut solutions = witnesses.iter().filter(|values| model.accepts(values));
    if let Some(values) = solutions.find(|values| space.encode(values).is_none()) {
        return left_out(values);
    }

    let open = open_values(model);
    for id in space.register_ids() {
        watch.checkpoint()?;
        // A missing option does no harm if no solution takes it.
        for option in missing_options(space, id, &open)? {
            let values = space.register(id).variables.iter().zip(option);
            let taken = values.map(|(&of, value)| Constraint::OneOf(of, vec![value]));
            let constraints = model.constraints().iter().cloned().chain(taken).collect();
            let narrowed = model.with_constraints(constraints).expect("the option is in range");
            if let Some(values) = any_solution(&narrowed, watch)? {
                return left_out(&values);
            }
        }
    }
    Ok(())
}

/// A solution, or `None` if the native solver shows that there is none.
pub fn any_solution(model: &Model, watch: &dyn Watch) -> Check<Option<Vec<Value>>> {
    let limits =
        native::Limits { keep: 1, stop_after: Some(1), time: None, steps: Some(SOLVER_STEPS) };
    let mut solutions = native::solve(model, &limits, watch)?;
    if solutions.count == 0 && !solutions.complete {
        let reason = "the circuit rules out boards that its own checks do not account for, and the \
                      native solver cannot tell in time whether one of them is a solution";
        return Err(Stop::Undecided(reason.into()));
    }
    Ok(solutions.found.pop())
}

/// For each variable, the values that are neither ruled out nor clash with a given variable.
fn open_values(model: &Model) -> Vec<Vec<Value>> {
    let all = |size| (0..size).map(Value::new).collect_vec();
    let mut open = model.variables().iter().map(|variable| all(variable.size)).collect_vec();
    let mut given = FxHashMap::default();
    for constraint in model.constraints() {
        match constraint {
            Constraint::OneOf(variable, allowed) => {
                open[variable.index()].retain(|value| allowed.contains(value))
            }
            &Constraint::Fixed(variable, value) => {
                open[variable.index()].retain(|&other| other == value);
                given.insert(variable, value);
            }
            _ => {}
        }
    }
    for constraint in model.constraints() {
        let Constraint::Packing(packing) = constraint else { continue };
        let mut holders: FxHashMap<ResourceId, VariableId> = FxHashMap::default();
        for (variable, claims) in &packing.claims {
            let held = given.get(variable).into_iter().flat_map(|value| &claims[value.index()]);
            holders.extend(held.map(|&resource| (resource, *variable)));
        }
        for (variable, claims) in &packing.claims {
            let is_free = |resource| holders.get(resource).is_none_or(|holder| holder == variable);
            open[variable.index()].retain(|value| claims[value.index()].iter().all(is_free));
        }
    }
    open
}

/// The ways to fill a register by its own rules that none of its codes stands for.
fn missing_options(space: &Space, id: RegisterId, open: &[Vec<Value>]) -> Check<Vec<Vec<Value>>> {
    let Register { variables, rows, .. } = space.register(id);
    let place = |&variable: &VariableId| {
        Some(space.home(variable)).filter(|home| home.0 == id).map(|home| home.1)
    };
    let (mut rivals, mut tallies) = (vec![], vec![None]);
    for constraint in space.model.constraints() {
        match constraint {
            Constraint::AllDifferent(line) => {
                rivals.extend(line.iter().filter_map(place).sorted().array_combinations())
            }
            Constraint::Arithmetic(rule) if rule.variables.iter().all(|of| place(of).is_some()) => {
                let size = rule.variables.iter().map(|&of| space.model.variable(of).size).max();
                let tally =
                    |&operator| Tally { operator, target: rule.target, size: size.unwrap_or(0) };
                if rule.variables.len() == variables.len() {
                    tallies = rule.operators.iter().map(tally).map(Some).collect();
                }
            }
            _ => {}
        }
    }

    let listed = rows.iter().flatten().map(Vec::as_slice).collect();
    let open = variables.iter().map(|variable| &open[variable.index()][..]).collect();
    let mut search = Search { open, rivals, listed, ..Search::default() };
    for tally in tallies {
        search.prospects.clear();
        search.extend(tally.map(|tally| (tally, tally.start()))).ok_or_else(|| {
            let name = space.name(id);
            Stop::Undecided(format!("{name} may have far more options than the layout lists"))
        })?;
    }
    Ok(search.missing)
}

#[derive(Default)]
struct Search<'a> {
    /// For each place, its values.
    open: Vec<&'a [Value]>,
    /// An earlier and a later place that must differ.
    rivals: Vec<[usize; 2]>,
    listed: FxHashSet<&'a [Value]>,
    /// What [`Search::can_finish`] has found so far.
    prospects: FxHashMap<(usize, Total), bool>,
    prefix: Vec<Value>,
    missing: Vec<Vec<Value>>,
    steps: usize,
}

impl Search<'_> {
    /// Tries every way to complete the prefix, or gives up with `None`.
    fn extend(&mut self, rule: Option<(Tally, Total)>) -> Option<()> {
        let place = self.prefix.len();
        let Some(&values) = self.open.get(place) else {
            if !self.listed.contains(&self.prefix[..]) {
                self.missing.push(self.prefix.clone());
            }
            return (self.missing.len() <= MAX_MISSING).then_some(());
        };
        self.steps += values.len();
        if self.steps > MAX_STEPS {
            return None;
        }
        for &value in values {
            let next = match rule {
                Some((tally, total)) => match tally.step(total, value) {
                    Some(total) if self.can_finish(place + 1, tally, total) => Some((tally, total)),
                    _ => continue,
                },
                None => None,
            };
            if !self
                .rivals
                .iter()
                .any(|&[earlier, later]| later == place && self.prefix[earlier] == value)
            {
                self.prefix.push(value);
                self.extend(next)?;
                self.prefix.pop();
            }
        }
        Some(())
    }

    /// Whether some digits from `place` on meet the rule, if they may repeat.
    fn can_finish(&mut self, place: usize, tally: Tally, total: Total) -> bool {
        let Some(&values) = self.open.get(place) else { return tally.accepts(total) };
        if let Some(&known) = self.prospects.get(&(place, total)) {
            return known;
        }
        let mut totals = values.iter().filter_map(|&value| tally.step(total, value));
        let can = totals.any(|total| self.can_finish(place + 1, tally, total));
        self.prospects.insert((place, total), can);
        can
    }
}
