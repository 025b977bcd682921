//! Bounds, optima and the rounds of a climb, in words.

use std::mem;

use itertools::{Chunk, Itertools};

use super::figures::{counted, table, whole};
use crate::{Bound, BoundBasis, Decimal, Round, Sense, Solved};

/// So many rounds in a row without iterations are counted, and not listed.
const LONG_RUN: usize = 6;
const PER_LINE: usize = 16;

/// Such as `at least 295`.
fn reaching(sense: Sense, bound: Decimal) -> String {
    match sense {
        Sense::Minimize => format!("at most {bound}"),
        Sense::Maximize => format!("at least {bound}"),
    }
}

/// What a search asks of the objective, and why.
pub fn bound(Bound { sense, value, basis, .. }: &Bound) -> String {
    let basis = match basis {
        BoundBasis::Given => "as given",
        BoundBasis::Optimum => "the optimum, by the native solver",
        BoundBasis::Found => "the best that the native solver found, which may not be the optimum",
    };
    format!("{} ({basis})", reaching(*sense, *value))
}

/// The board's objective, and what is known of better ones.
pub fn verdict(sense: Sense, solved: &Solved) -> Option<String> {
    let best = match sense {
        Sense::Minimize => "minimum",
        Sense::Maximize => "maximum",
    };
    let objective = solved.objective?;
    Some(match solved.optimal? {
        true => format!("The {best} is {objective}."),
        false => format!("The objective is {objective}, which may not be the {best}."),
    })
}

/// Such as `14 rounds and 9 oracle calls`.
pub fn effort(solved: &Solved) -> String {
    let calls = counted(solved.oracle_calls.clone().unwrap_or_default(), "oracle call");
    format!("{} and {calls}", counted(solved.rounds.len(), "round"))
}

/// A row for each bound, with the iterations of each of its rounds.
pub fn rounds(sense: Sense, rounds: &[Round]) -> String {
    let rows = |rounds: &[Round]| {
        let runs = rounds.chunk_by(|a, b| a.iterations == b.iterations).map(|run| match run {
            [first, ..] if run.len() >= LONG_RUN => {
                vec![format!("{}×{}", whole(first.iterations), run.len())]
            }
            _ => run.iter().map(|round| whole(round.iterations)).collect(),
        });
        let Round { bound, objective, .. } = rounds[rounds.len() - 1];
        let mut names = [
            bound.map_or("any solution".into(), |bound| reaching(sense, bound)),
            objective.map_or("nothing".into(), |it| it.to_string()),
        ];
        let lines = runs.flatten().chunks(PER_LINE);
        let line = |mut line: Chunk<_>| mem::take(&mut names).into_iter().chain([line.join(" ")]);
        lines.into_iter().map(line).map(Vec::from_iter).collect_vec()
    };
    let heading = ["bound", "found", "iterations in each round"].map(String::from).into();
    table(3, &[vec![heading], rounds.chunk_by(|a, b| a.bound == b.bound).flat_map(rows).collect()])
}
