//! A search in words.

use std::f64::consts::PI;

use clap::Args;
use itertools::Itertools;

use super::branch::story;
use super::figures::{counted, probability, table, whole, wrapped};
use super::odds;
use crate::pipeline::CheckKind;
use crate::{
    BoardTrial, CompileOptions, Encoding, Estimate, ExplainedCheck, Explanation, PhaseMatching,
    Puzzle, Result, Watch, compile, explain, render,
};

/// A check on more stretches of qubits than this has them counted, not listed.
const MAX_STRETCHES: usize = 5;

const PARITIES: &str = " N cells hold each of N digits once exactly if they hold each an odd number \
of times, which takes only CX to check. The optimised oracle leaves out a parity that follows from \
the others, so one failed check can stand for several broken lines.";

#[derive(Args)]
pub struct ExplainRequest {
    /// Run this board through the gates: rows as in "2 1/1 2", or values as in "a=1 b=2"
    #[arg(long, allow_hyphen_values = true)]
    board: Option<String>,
    #[command(flatten)]
    circuit: CompileOptions,
}

impl ExplainRequest {
    pub fn explain(&self, puzzle: &Puzzle, watch: &dyn Watch) -> Result<Explanation> {
        explain(&compile(puzzle, &self.circuit, watch)?, self.board.as_deref(), watch)
    }
}

pub fn in_words(explanation: &Explanation) -> String {
    let Explanation { puzzle, estimate, checks, phase_matching, trial } = explanation;
    let (prepared, checked): (Vec<_>, Vec<_>) =
        checks.iter().partition(|it| it.kind == CheckKind::Prepared);
    let bound = estimate.bound.iter().map(super::objective::bound);
    let mut parts = bound.map(|it| format!("A solution needs an objective of {it}.")).collect_vec();
    parts.push(wrapped(&preparation(estimate)));
    parts.extend(listing(&prepared, trial.is_some(), false));
    parts.push(wrapped(&oracle(estimate, &checked)));
    parts.extend(listing(&checked, trial.is_some(), true));
    parts.extend(iterations(estimate).iter().map(|text| wrapped(text)));
    parts.extend(phase_matching.as_ref().map(|it| wrapped(&matched_phases(it, estimate))));
    if let Some(trial) = trial {
        parts.push(render::board(puzzle, Some(&trial.board)));
        parts.extend(trial.branch.as_ref().map(story));
        parts.push(wrapped(&verdict(trial, checks, estimate)));
    }
    parts.iter().map(|part| part.trim_end()).join("\n\n") + "\n"
}

fn preparation(estimate: &Estimate) -> String {
    let search = counted(estimate.search_qubits, "search qubit");
    let candidates = counted(estimate.search_space.clone(), "candidate");
    let meaning = match estimate.encoding {
        Encoding::Cells => "Each cell or variable is a binary number, less its lowest value.",
        _ => "Each register picks one of a list of options, so these hold without being checked:",
    };
    let Some(iteration) = estimate.iteration.as_ref().zip(estimate.iterations.as_ref()) else {
        return format!("The candidates. There are {candidates} on {search}. {meaning}");
    };
    let cx = whole(&estimate.total.cx - &iteration.0.cx * iteration.1);
    match estimate.encoding {
        Encoding::Tree => format!(
            "Preparation ({cx} CX). It grows a tree on {search}: each register picks among those \
             of its options that the earlier picks leave open. Where both values of a bit lead to \
             an open option it tosses a coin, and otherwise the bit is forced.{}",
            lookahead(estimate.lookahead)
        ),
        _ => format!(
            "Preparation ({cx} CX). It spreads {search} evenly over {candidates}. {meaning}"
        ),
    }
}

fn lookahead(rounds: usize) -> String {
    match rounds {
        0 => String::new(),
        _ => format!(
            " Before a coin, gates assume each option and follow what it forces for up to {}. An \
             option that leads to a conflict is closed.",
            counted(rounds, "round")
        ),
    }
}

fn oracle(estimate: &Estimate, checks: &[&ExplainedCheck]) -> String {
    let cx = whole(estimate.oracle.cx.clone());
    let ancillas = counted(estimate.qubits - estimate.search_qubits, "ancilla");
    if estimate.encoding == Encoding::Tree {
        return format!(
            "Oracle ({cx} CX). A branch that found an open option at every step is a solution. The \
             oracle reads that from the preparation's {ancillas}, and turns the phase of those \
             branches."
        );
    }
    let own = whole(checks.iter().map(|check| check.cx).sum::<u64>());
    format!(
        "Oracle ({cx} CX). It computes {} with {ancillas}, turns the phase where all have passed, \
         and undoes the checks. Their own gates take {own} CX, and the rest is their AND and any \
         lookups that they share.{}",
        counted(checks.len(), "check"),
        if checks.iter().any(|check| check.kind == CheckKind::Parity) { PARITIES } else { "" }
    )
}

fn iterations(estimate: &Estimate) -> Vec<String> {
    let (Some(iteration), Some(count)) = (&estimate.iteration, &estimate.iterations) else {
        return vec![];
    };
    let diffuser = format!(
        "Diffuser ({} CX). It undoes the preparation, turns the phase of the all-zero state, and \
         prepares again. That is a reflection about the prepared state, and after the oracle it \
         moves amplitude to the marked candidates.",
        whole(&iteration.cx - &estimate.oracle.cx)
    );
    let odds = match (odds::start(estimate), odds::success(estimate)) {
        _ if odds::is_certain(estimate) => ". The preparation alone always gives a solution".into(),
        (Some(start), Some(end)) => {
            format!(", which takes the chance of measuring a solution from {start} to {end}")
        }
        (Some(start), None) => {
            format!(". The preparation alone gives a solution with probability {start}")
        }
        (None, _) => String::new(),
    };
    let (times, cx) = (counted(count.clone(), "time"), whole(estimate.total.cx.clone()));
    vec![diffuser, format!("In all ({cx} CX). The oracle and the diffuser run {times}{odds}.")]
}

fn matched_phases(matching: &PhaseMatching, estimate: &Estimate) -> String {
    let premise = odds::premise(estimate).map(|it| format!(" All that holds only {it}."));
    format!(
        "The phases are matched (Long's method): the oracle and the diffuser turn by {:.4}π, so \
         that the last iteration ends on the solutions. Plain Grover turns by π, and peaks at {} \
         after {}.{} A search whose iterations you set is plain Grover.",
        matching.phase / PI,
        probability(matching.plain_probability),
        counted(matching.plain_iterations, "iteration"),
        premise.unwrap_or_default(),
    )
}

fn listing(checks: &[&ExplainedCheck], has_board: bool, is_numbered: bool) -> Option<String> {
    let row = |(number, check): (usize, &&ExplainedCheck)| {
        let result = match check.passed {
            Some(true) => "passes",
            Some(false) => "FAILS",
            None => "-",
        };
        let number = if is_numbered { format!("{number}. ") } else { String::new() };
        let cells = [number + &check.name, stretches(&check.qubits), whole(check.cx)];
        cells.into_iter().chain(has_board.then(|| result.into())).collect()
    };
    let heading = ["check", "qubits", "CX"].into_iter().chain(has_board.then_some("board"));
    let sections =
        [vec![heading.map(String::from).collect()], (1..).zip(checks).map(row).collect()];
    let lines = table(2, &sections).lines().map(|line| format!("  {line}")).join("\n");
    (!checks.is_empty()).then_some(lines)
}

/// Such as `0-3 7`.
fn stretches(qubits: &[usize]) -> String {
    let stretches = qubits.chunk_by(|a, b| a + 1 == *b).map(|stretch| match stretch {
        [first, .., last] => format!("{first}-{last}"),
        _ => stretch[0].to_string(),
    });
    match stretches.collect_vec() {
        few if few.len() <= MAX_STRETCHES => few.join(" "),
        _ => counted(qubits.len(), "qubit"),
    }
}

fn verdict(trial: &BoardTrial, checks: &[ExplainedCheck], estimate: &Estimate) -> String {
    let failed = checks.iter().filter(|check| check.passed == Some(false)).count();
    let broken = trial.broken.as_ref().map(|rules| format!(" It breaks {rules}."));
    let broken = broken.unwrap_or_default();
    let Some(bits) = &trial.bits else {
        return format!(
            "This board is no candidate: a register has no option for it, so no search bits \
             stand for it, and the oracle never meets it.{broken}"
        );
    };
    let chance = match estimate.iterations {
        Some(_) => format!(
            ", which the preparation gives with probability {}",
            probability(trial.prepared)
        ),
        None => String::new(),
    };
    let fate = match (trial.marked, trial.prepared) {
        (true, _) => "Every check passes, and the oracle marks it.".into(),
        (_, 0.0) => "The tree never grows this branch.".into(),
        _ => format!("It fails {}, and the oracle leaves it alone.", counted(failed, "check")),
    };
    format!("This board has the search bits {bits} (bit 0 last){chance}. {fate}{broken}")
}
