//! The preparation as flips that follow the path to a given candidate, and check that there is one.

use fearless_simd::Level;
use itertools::Itertools;

use super::{Flips, Preparation};
use crate::analysis::leaves::Evaluator;
use crate::analysis::ops::{Control, Op};
use crate::analysis::sliced::{LANES, Plane};
use crate::circuit::Qubit;
use crate::verify::kernel::logic::Flip;
use crate::verify::kernel::logic::function::{Function, Functions};
use crate::verify::kernel::space::CandidateSpace;
use crate::verify::kernel::{Attempt, Claim, Failure};

const NO_TREE: &str = "a coin of its preparation does not decide one search bit for good";

/// Flips on the circuit's qubits, and on three more wires for each search bit.
pub(super) struct Paths {
    pub flips: Vec<Op>,
    pub width: usize,
    bits: Vec<SearchBit>,
}

struct SearchBit {
    /// Holds the candidate's bit, and stands for the qubit once that is settled.
    input: Qubit,
    /// Says whether its coin is tossed on the path.
    is_tossed: Qubit,
    /// The qubit itself. Once settled, it says whether the coin has to move it.
    moves: Qubit,
    /// Says that it would have to move where no coin is tossed.
    is_missed: Qubit,
    /// The probabilities that it stays and that it moves.
    odds: [f64; 2],
}

/// After so many ops, a search bit's qubit has its final value on every path, or the negation of that.
#[derive(Clone, Copy)]
struct Settling {
    place: usize,
    bit: usize,
    is_negated: bool,
}

impl Paths {
    /// Rule *Paths*: let each coin act on a search qubit of its own, which nothing reads until it has
    /// its final value. A leaf's search bits then say how each coin fell, so no two paths meet. A
    /// candidate is a leaf exactly if, on the way to it, each bit either gets its coin or comes out
    /// right without one. The flips then leave the leaf on the wires.
    pub fn new(preparation: &Preparation, space: &CandidateSpace, claim: &Claim) -> Attempt<Self> {
        let Preparation { ops, width, .. } = preparation;
        let new_bit = |(bit, &moves): (usize, &Qubit)| {
            let [input, is_tossed, is_missed] =
                [0, 1, 2].map(|at| Qubit::new(width + 3 * bit + at));
            SearchBit { input, is_tossed, moves, is_missed, odds: [1.0, 0.0] }
        };
        let bits = claim.search.iter().enumerate().map(new_bit).collect_vec();
        let mut paths = Self { flips: vec![], width: width + 3 * bits.len(), bits };

        let mut settlings = settlings(preparation, space, claim)?.into_iter().peekable();
        let mut wires = (0..*width).map(Qubit::new).collect_vec();
        let mut is_undecided = vec![false; *width];
        for place in 0..=ops.len() {
            while let Some(settling) = settlings.next_if(|it| it.place == place) {
                let SearchBit { input, moves, .. } = paths.bits[settling.bit];
                paths.settle(settling);
                (wires[moves.index()], is_undecided[moves.index()]) = (input, false);
            }
            let Some(op) = ops.get(place).filter(|op| op.target().is_some()) else { continue };
            let is_early = |control: &Control| is_undecided[control.qubit().index()];
            Failure::unless(!op.controls().iter().any(is_early), NO_TREE)?;
            match op.map_qubits(|qubit| wires[qubit.index()]) {
                Op::Branch { controls, matrix, target } => {
                    let bit = paths.bits.iter_mut().find(|bit| bit.moves == target);
                    let bit = bit.ok_or_else(|| Failure::undecided(NO_TREE))?;
                    let odds = matrix.0[0].map(|entry| entry.norm_sqr());
                    bit.odds = odds.map(|part| part / (odds[0] + odds[1]));
                    is_undecided[target.index()] = true;
                    paths.flips.push(Op::Flip { controls, target: bit.is_tossed });
                }
                flip => paths.flips.push(flip),
            }
        }
        Ok(paths)
    }

    fn settle(&mut self, Settling { bit, is_negated, .. }: Settling) {
        let SearchBit { input, is_tossed, moves, is_missed, .. } = self.bits[bit];
        self.flips.extend(is_negated.then(|| Op::flip(&[], input)));
        self.flips.push(Op::flip(&[input], moves));
        let controls = [Control::on(moves), !Control::on(is_tossed)][..].into();
        self.flips.push(Op::Flip { controls, target: is_missed });
    }

    pub fn inputs(&self) -> Vec<Qubit> {
        self.bits.iter().map(|bit| bit.input).collect()
    }

    /// After the flips, they all hold exactly if the candidate is a leaf.
    pub fn checks(&self) -> impl Iterator<Item = Control> {
        self.bits.iter().map(|bit| !Control::on(bit.is_missed))
    }

    /// The wire that stands for a qubit after the flips.
    pub fn wire(&self, qubit: Qubit) -> Qubit {
        self.bits.iter().find(|bit| bit.moves == qubit).map_or(qubit, |bit| bit.input)
    }

    /// The probability of some leaves together, each given as its registers' codes.
    pub fn weigh(&self, leaves: &[Vec<usize>], claim: &Claim) -> Attempt<f64> {
        let (flips, mut total) = (Flips::compile(&self.flips, self.width), 0.0);
        for leaves in leaves.chunks(LANES) {
            claim.watch.checkpoint()?;
            let mut planes = vec![Plane::ZEROS; self.width];
            for (lane, codes) in leaves.iter().enumerate() {
                let ones = self.bits.iter().zip(claim.space.bits(codes)).filter(|it| it.1);
                ones.for_each(|(bit, _)| planes[bit.input.index()].set(lane));
            }
            flips.apply(&mut planes, Level::new());
            for lane in 0..leaves.len() {
                let holds = |wire: Qubit| planes[wire.index()].get(lane);
                let tossed = self.bits.iter().filter(|bit| holds(bit.is_tossed));
                total += tossed.map(|bit| bit.odds[usize::from(holds(bit.moves))]).product::<f64>();
            }
        }
        Ok(total)
    }
}

/// Where each search bit is settled, in order. The ops run on functions of what the coins leave on
/// their targets, which covers every path, dead or alive.
fn settlings(
    Preparation { ops, width, .. }: &Preparation,
    space: &CandidateSpace,
    claim: &Claim,
) -> Attempt<Vec<Settling>> {
    let (mut functions, mut values) = (Functions::new(space), vec![Function::FALSE; *width]);
    let mut bits = vec![None; *width];
    claim.search.iter().enumerate().for_each(|(bit, qubit)| bits[qubit.index()] = Some(bit));
    // For each search bit, its values since its coin, each with the number of ops before it.
    let mut histories = vec![vec![(0, Function::FALSE)]; claim.search.len()];
    let mut has_coin = vec![false; claim.search.len()];
    for (place, op) in (1..).zip(ops) {
        let Some(target) = op.target() else { continue };
        let wire = target.index();
        if op.is_branch() {
            let bit = bits[wire].filter(|&bit| !std::mem::replace(&mut has_coin[bit], true));
            let bit = bit.ok_or_else(|| Failure::undecided(NO_TREE))?;
            values[wire] = functions.bit(space, bit);
            histories[bit].clear();
        } else {
            let flip = Flip { controls: op.controls().into(), target };
            let fires = flip.fires(&mut functions, &values);
            values[wire] = functions.xor(values[wire], fires);
        }
        bits[wire].into_iter().for_each(|bit| histories[bit].push((place, values[wire])));
        functions.check_size()?;
        claim.watch.checkpoint()?;
    }
    let settling = |(bit, history): (usize, Vec<(usize, Function)>)| {
        let last = values[claim.search[bit].index()];
        let first = history.into_iter().find(|(_, value)| value.plain() == last.plain());
        let (place, value) = first.expect("the last value is in the history");
        Settling { place, bit, is_negated: value != last }
    };
    Ok(histories.into_iter().enumerate().map(settling).sorted_by_key(|it| it.place).collect())
}
