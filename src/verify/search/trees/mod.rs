//! The search for a tree's proof: which method suits it, and the lemmas that a symbolic one needs.

mod checks;

use fearless_simd::Level;

pub use self::checks::argue;
use super::solver::Solver;
use crate::analysis::leaves::Tree;
use crate::analysis::ops::Op;
use crate::model::{Constraint, Model};
use crate::verify::failure::{Attempt, Failure, ProofMethod};
use crate::verify::kernel::Claim;
use crate::verify::kernel::logic::listing::Listing;

/// The most seconds that it may take to visit a tree's leaves.
const LONGEST_VISIT: f64 = 300.0;

/// A shorter visit is the surest way to prove a tree with adders. A longer one is the slower way.
const SHORT_VISIT: f64 = 0.25;

/// A sum or a formula on so many variables has adders that clauses cannot see through.
const MANY_VARIABLES: usize = 16;

/// The most solutions that are listed: for a probability that is claimed, and for one that is not.
const MOST_FOR_A_CLAIM: usize = 1 << 14;
const MOST_FOR_A_REMARK: usize = 1 << 8;

/// The conflicts that a list may take, for each solution that it may hold.
const CONFLICTS_PER_SOLUTION: usize = 64;

/// The methods that are worth trying, in order. A visit also shows what is wrong with a tree.
pub fn methods(ops: &[Op], width: usize, model: &Model) -> Vec<ProofMethod> {
    let tree = Tree::new(ops, width);
    let each = tree.seconds_per_leaf();
    let seconds = each * tree.estimate_leaves(LONGEST_VISIT / each, Level::new());
    if seconds > LONGEST_VISIT {
        vec![ProofMethod::Symbolic]
    } else if model.constraints().iter().all(suits_clauses)
        || seconds > SHORT_VISIT && has_wide_sum(model)
    {
        vec![ProofMethod::Symbolic, ProofMethod::Exhaustive]
    } else {
        vec![ProofMethod::Exhaustive, ProofMethod::Symbolic]
    }
}

fn has_wide_sum(model: &Model) -> bool {
    model.constraints().iter().any(|constraint| match constraint {
        Constraint::Clause(comparisons) => {
            comparisons.iter().any(|it| it.terms.len() >= MANY_VARIABLES)
        }
        Constraint::Formula(formula) => formula.variables().len() >= MANY_VARIABLES,
        _ => false,
    })
}

/// A tree checks the other constraints by parities and adders, which clauses are bad at.
fn suits_clauses(constraint: &Constraint) -> bool {
    match constraint {
        Constraint::Fixed(..) | Constraint::OneOf(..) | Constraint::Table { .. } => true,
        Constraint::Clause(comparisons) => comparisons.iter().all(|it| it.terms.len() <= 2),
        Constraint::AllDifferent(_)
        | Constraint::Arithmetic(_)
        | Constraint::Packing(_)
        | Constraint::Sum(_)
        | Constraint::Formula(_) => false,
    }
}

/// Lists one solution after another, until the solver finds that there are no more.
pub fn list(listing: &mut Listing, claim: &Claim) -> Attempt<()> {
    Failure::unless(!has_wide_sum(claim.space.model), "its sums are too wide for clauses")?;
    let most = if claim.has_probability { MOST_FOR_A_CLAIM } else { MOST_FOR_A_REMARK };
    let (mut solver, mut conflicts) = (Solver::new(claim.watch), most * CONFLICTS_PER_SOLUTION);
    for _ in 0..=most {
        let Some(has_more) = solver.solve(listing.clauses(), &[], conflicts)? else { break };
        conflicts = conflicts.saturating_sub(solver.hand_over(|it| listing.add_lemma(it))?);
        if !has_more {
            return Ok(());
        }
        let code = |own: &Vec<_>| own.iter().position(|&it| solver.holds(it)).unwrap_or(0);
        listing.add(listing.indicators().iter().map(code).collect())?;
    }
    Err(Failure::undecided("the solutions are too many or too hard to list"))
}
