//! Which circuit to build, as users ask for it.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use num_bigint::BigUint;

use super::MAX_ITERATION_BITS;
use super::choice::Assumption;
use crate::grover::Part;
use crate::message::{Mention, message, option};
use crate::options::whole_number;
use crate::puzzle::problem::Decimal;
use crate::qasm::MAX_QUBITS;
use crate::synth::{self, Encoding, Goal, Level, Toffoli};
use crate::{Error, Result};

/// Each round of look-ahead takes several times the gates of the one before.
const MAX_ROUNDS: u64 = 16;

/// Which circuit to build. The default is the smallest search that succeeds with probability
/// 0.999 or more.
#[derive(Clone, Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Circuit options")]
pub struct CompileOptions {
    /// What the search qubits stand for.
    #[arg(long, value_enum, default_value_t)]
    pub encoding: Encoding,
    /// Whether to follow the textbook, or to optimise.
    #[arg(short = 'O', value_enum, default_value_t)]
    pub level: Level,
    /// How an AND is written. By default, relative when optimising and exact otherwise.
    #[arg(long)]
    pub toffoli: Option<Toffoli>,
    /// Spend qubits on the least Toffoli depth. ANDs are then measured by default.
    #[arg(long)]
    pub shallow: bool,
    /// Trade gates for width until the circuit has at most Q qubits.
    #[arg(long, value_name = "Q")]
    pub max_qubits: Option<usize>,
    /// Have a tree's gates run R rounds of unit propagation before each coin. By default, the
    /// forecast picks them.
    #[arg(long, value_name = "R", value_parser = RangedU64ValueParser::<usize>::new().range(..=MAX_ROUNDS))]
    pub lookahead: Option<usize>,
    /// Mark the solutions whose objective is at least as good as V. By default, V is the optimum.
    #[arg(long, value_name = "V", allow_negative_numbers = true)]
    pub bound: Option<Decimal>,
    /// Have a tree's coins lean toward this board: rows as in "2 1/1 2", or values as in "a=1 b=2".
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    pub near: Option<String>,
    /// Plain Grover for K iterations. By default, enough to succeed with probability 0.999.
    #[arg(long, value_name = "K", value_parser = whole_number)]
    pub iterations: Option<BigUint>,
    /// Assume that there are M solutions. By default, they are counted or sampled.
    #[arg(long, value_name = "M", value_parser = whole_number)]
    pub solutions: Option<BigUint>,
    /// Assume that the preparation alone measures a solution with probability P.
    #[arg(long, value_name = "P")]
    pub start_probability: Option<f64>,
    /// The whole search, or one of its operators for other algorithms.
    #[arg(long, value_enum, default_value_t)]
    pub part: Part,
    /// Give an oracle or an iteration a control, as one more qubit after all the others.
    #[arg(long)]
    pub controlled: bool,
    /// Another number may give another circuit of about the same size, which suits a device better.
    #[arg(long, hide = true, default_value_t)]
    pub variant: u32,
}

impl CompileOptions {
    pub(super) fn lowering(&self) -> synth::Options<'static> {
        let &Self { level, toffoli, max_qubits, lookahead, variant, .. } = self;
        let is_tree = self.encoding == Encoding::Auto && self.tree_option().is_some();
        let encoding = if is_tree { Encoding::Tree } else { self.encoding };
        // Left to itself, a large textbook circuit would be wider than a file may be.
        let max_qubits = Some(max_qubits.unwrap_or(usize::MAX).min(MAX_QUBITS));
        synth::Options {
            encoding,
            level,
            toffoli,
            is_shallow: self.shallow,
            max_qubits,
            lookahead,
            near: None,
            variant,
        }
    }

    /// An option that was given and that only a tree has a use for.
    fn tree_option(&self) -> Option<Mention> {
        let lookahead = self.lookahead.filter(|&rounds| rounds > 0).map(|_| option("lookahead"));
        lookahead.or_else(|| self.near.as_ref().map(|_| option("near")))
    }

    /// Whether they leave the schedule to the solutions. It fails if they make no sense.
    pub(super) fn needs_solutions(&self) -> Result<bool> {
        Ok(self.assumption()?.is_none() & self.goal()?.is_none())
    }

    /// What to build, unless that depends on the start probability.
    pub(super) fn goal(&self) -> Result<Option<Goal>> {
        match &self.iterations {
            _ if let Some(tree_option) = self.tree_option()
                && (self.part == Part::Oracle || self.lowering().encoding != Encoding::Tree) =>
            {
                Err(Error::usage(message!(
                    tree_option,
                    " is for the preparation of a tree; leave it out, or build a whole search with ",
                    option("encoding").is("tree")
                )))
            }
            _ if self.controlled && !self.part.takes_control() => Err(Error::usage(message!(
                option("controlled"),
                " goes with ",
                option("part").is("oracle"),
                " or ",
                option("part").is("iteration")
            ))),
            _ if self.part != Part::Search => {
                Ok(Some(Goal::Operator { part: self.part, is_controlled: self.controlled }))
            }
            Some(count) if count.bits() > MAX_ITERATION_BITS => Err(Error::limit(message!(
                option("iterations"),
                " must be below 2^{MAX_ITERATION_BITS}"
            ))),
            count => Ok(count.clone().map(Goal::Iterations)),
        }
    }

    pub(super) fn assumption(&self) -> Result<Option<Assumption<'_>>> {
        let (solutions, probability) = (option("solutions"), option("start_probability"));
        Err(Error::usage(match (&self.solutions, self.start_probability) {
            (None, None) => return Ok(None),
            (Some(count), None) if *count > BigUint::ZERO => {
                return Ok(Some(Assumption::Solutions(count)));
            }
            (None, Some(given)) if 0.0 < given && given <= 1.0 => {
                return Ok(Some(Assumption::Probability(given)));
            }
            (Some(_), None) => {
                message!("a search needs something to find; give ", solutions, " 1 or more")
            }
            (None, Some(_)) => message!(probability, " must be above 0 and at most 1"),
            (Some(_), Some(_)) => message!("give either ", solutions, " or ", probability),
        }))
    }
}
