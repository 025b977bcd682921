//! A board's way down a tree, in words.

use itertools::Itertools;

use super::figures::{counted, table, wrapped};
use crate::render::numerals::weight;
use crate::{Branch, BranchEnd};

pub fn story(branch: &Branch) -> String {
    let mut so_far = 1.0;
    let rows = branch.steps.iter().map(|step| {
        so_far *= step.odds.unwrap_or(1.0);
        let how = match (step.odds, &step.forced_by) {
            (Some(odds), _) => format!("a coin, with odds of {}", weight(odds)),
            (None, Some(rules)) => format!("forced by {rules}"),
            (None, None) => "forced".into(),
        };
        vec![step.picks.clone(), how, step.odds.map(|_| weight(so_far)).unwrap_or_default()]
    });
    let rows = rows.collect_vec();
    let table = table(2, &[vec![["pick", "how", "weight"].map(String::from).into()], rows]);
    let table = table.lines().map(|line| format!("  {line}")).join("\n");

    let coins = branch.steps.iter().filter(|step| step.odds.is_some()).count();
    let end = match (branch.end, &branch.reason) {
        (BranchEnd::Solution, _) => "reaches a solution".into(),
        (BranchEnd::DeadEnd, Some(reason)) => format!("meets a dead end: {reason}"),
        (BranchEnd::DeadEnd, None) => "meets a dead end, where a check fails".into(),
        (BranchEnd::Diverges, _) => "is forced away from the board in its last step".into(),
    };
    let summary = wrapped(&format!(
        "The board's way down the tree. After {}, with a weight of {}, the branch {end}.",
        counted(coins, "coin"),
        weight(branch.weight()),
    ));
    if branch.steps.is_empty() { summary } else { format!("{summary}\n\n{table}") }
}
