//! The model's constraints as functions, so that clauses can speak of them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::function::{Function, Functions, codes_where};
use super::numbers::{Adders, Threshold};
use crate::verify::kernel::rules::{Progress, Rule};
use crate::verify::kernel::space::{CandidateSpace, RegisterId};
use crate::verify::kernel::{Attempt, Failure};

/// The most moves of a rule's automaton, times the codes that each is a table of.
const MAX_MOVES: usize = 1 << 24;

/// Each state before a register, and the state that each of the register's codes leads to.
type Layer = Vec<(Progress, Vec<Progress>)>;

/// Where the rule holds, and the comparisons that were made on adders.
pub(super) fn rule(
    functions: &mut Functions,
    space: &CandidateSpace,
    rule: &Rule,
) -> Attempt<(Function, Vec<Threshold>)> {
    let mut adders = Adders { functions, space, thresholds: vec![] };
    if let Some(formula) = rule.formula() {
        return Ok((adders.formula(formula)?, adders.thresholds));
    }
    let (mut breaks, mut moves) = (Function::TRUE, 0);
    // Read together, the cases of a clause would have a state for each subset of them.
    for case in rule.start() {
        let holds = match rule.wide_sum(case.0) {
            Some((terms, relation, bound)) => {
                let is_within = adders.sum(terms, relation, bound);
                let has_values = has_values(adders.functions, space, rule);
                adders.functions.and(has_values, is_within)
            }
            None => unroll(adders.functions, space, rule, Progress::from([case]), &mut moves)?,
        };
        breaks = adders.functions.and(breaks, !holds);
    }
    Ok((!breaks, adders.thresholds))
}

/// Where the rule's registers have codes that stand for values. Its automaton rejects any other.
fn has_values(functions: &mut Functions, space: &CandidateSpace, rule: &Rule) -> Function {
    rule.registers.iter().fold(Function::TRUE, |all, &id| {
        let rows = &space.register(id).rows;
        let own = functions.table(id, &codes_where(rows.len(), |code| rows[code].is_some()));
        functions.and(all, own)
    })
}

/// Where at most one of the claims on a resource is made, and just one if it is needed.
pub(super) fn once(functions: &mut Functions, claims: &[Function], is_needed: bool) -> Function {
    let (mut is_claimed, mut is_single) = (Function::FALSE, Function::TRUE);
    for &claim in claims {
        let clashes = functions.and(is_claimed, claim);
        is_single = functions.and(is_single, !clashes);
        is_claimed = !functions.and(!is_claimed, !claim);
    }
    if is_needed { functions.and(is_single, is_claimed) } else { is_single }
}

/// Where the rule's automaton accepts from `start`. It adds its work to `moves`.
fn unroll(
    functions: &mut Functions,
    space: &CandidateSpace,
    rule: &Rule,
    start: Progress,
    moves: &mut usize,
) -> Attempt<Function> {
    let mut layers: Vec<(RegisterId, Layer)> = vec![];
    let mut states = vec![start.clone()];
    for &id in &rule.registers {
        let register = space.register(id);
        *moves += states.len() * register.rows.len().pow(2);
        Failure::unless(*moves <= MAX_MOVES, "a rule takes too many clauses")?;
        let successors = |state: Progress| {
            let read = |row: &Vec<_>| rule.read(&state, &register.variables, row);
            let next = register.rows.iter().map(|row| row.as_ref().map(read).unwrap_or_default());
            let next = next.collect_vec();
            (state, next)
        };
        let layer = states.into_iter().map(successors).collect_vec();
        states = layer.iter().flat_map(|(_, next)| next).unique().cloned().collect();
        layers.push((id, layer));
    }

    let verdict = |end: Progress| (end.clone(), Function::FALSE ^ rule.holds(&end));
    let mut accepts: FxHashMap<_, _> = states.into_iter().map(verdict).collect();
    for (id, layer) in layers.into_iter().rev() {
        let branch = |(state, next): (Progress, Vec<Progress>)| {
            let rests = next.iter().map(|state| accepts[state]).collect_vec();
            let all = rests.iter().unique().fold(Function::TRUE, |all, &rest| {
                let codes = codes_where(rests.len(), |code| rests[code] == rest);
                let leads_there = functions.table(id, &codes);
                let fails = functions.and(leads_there, !rest);
                functions.and(all, !fails)
            });
            (state, all)
        };
        accepts = layer.into_iter().map(branch).collect();
    }
    Ok(accepts[&start])
}
