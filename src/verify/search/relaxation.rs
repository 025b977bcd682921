//! Multiples of linear inequalities whose sum prunes a search for solutions better than each does.
//!
//! They are Lagrange multipliers for the last inequality, which is the bound on an objective if there
//! is one. In a knapsack the sum says that items must earn their weight.

use itertools::Itertools;

use crate::verify::kernel::rules::{Inequality, RuleId, Rules};

/// The last inequality's multiple, which sets how finely the others can be chosen.
const SCALE: u32 = 1 << 12;

const MAX_INEQUALITIES: usize = 256;
const SWEEPS: usize = 4;

pub fn multipliers(rules: &Rules) -> Vec<(RuleId, u32)> {
    let all =
        (0..).map(RuleId).zip(&rules.rules).filter_map(|(id, it)| Some((id, it.inequality()?)));
    let (ids, inequalities): (Vec<_>, Vec<_>) = all.unzip();
    if !(2..=MAX_INEQUALITIES).contains(&ids.len()) {
        return vec![];
    }
    let mut multiples = vec![0; ids.len()];
    multiples[ids.len() - 1] = SCALE;
    for (_, place) in (0..SWEEPS).cartesian_product(0..ids.len() - 1) {
        // The slack is convex, so its least is where it stops falling.
        let (mut low, mut high) = (0, u32::MAX - 1);
        while low < high {
            let middle = low.midpoint(high);
            let [here, next] = [middle, middle + 1].map(|multiple| {
                multiples[place] = multiple;
                slack(&inequalities, &multiples)
            });
            if next < here { low = middle + 1 } else { high = middle }
        }
        multiples[place] = low;
    }
    ids.into_iter().zip(multiples).collect()
}

/// By how much the sum of the multiples can be exceeded.
fn slack(inequalities: &[Inequality], multiples: &[u32]) -> i128 {
    let sum = Inequality::sum(inequalities.iter().zip(multiples.iter().copied()));
    sum.weights.values().filter_map(|own| own.iter().max()).sum::<i128>() - sum.least
}
