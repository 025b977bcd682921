//! IQ Digits challenges.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::difficulty::MaxCandidates;
use super::random::Random;
use crate::native::{self, Limits};
use crate::puzzle::digits::{self, Clue, Digits, Square};
use crate::puzzle::{Board, Given};
use crate::{Result, Watch};

/// A challenge of placed pieces and marked sums, none of which can be left out.
pub fn digits(seed: u64, watch: &dyn Watch) -> Result<Digits> {
    within(MaxCandidates::NONE, seed, watch)
}

pub(super) fn within(maximum: MaxCandidates, seed: u64, watch: &dyn Watch) -> Result<Digits> {
    let mut random = Random::seed_from_u64(seed);
    let everything = Limits { keep: usize::MAX, ..Limits::default() };
    let fillings = native::solve(&Digits::default().model(), &everything, watch)?.found;
    let boards = fillings.iter().map(|values| digits::Board::from_values(values)).collect_vec();
    let solution = boards.choose(&mut random).expect("the empty board has solutions");

    let pieces = solution.pieces().map(|(piece, edges)| Given::Piece(piece, edges));
    let clues = Square::all().map(|square| Given::Clue(Clue::read_from(solution, square)));
    let mut givens = pieces.chain(clues).collect_vec();
    givens.shuffle(&mut random);

    let rivals =
        boards.iter().filter(|&board| board != solution).map(|&board| Board::Digits(board));
    for at in (0..givens.len()).rev() {
        let dropped = givens.remove(at);
        if rivals.clone().any(|rival| givens.iter().all(|given| given.is_met_by(&rival)))
            || !maximum.admits(&givens.iter().collect::<Digits>().model())
        {
            givens.push(dropped);
        }
    }
    Ok(givens.iter().collect())
}
