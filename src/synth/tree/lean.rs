//! Coins that lean toward a board (Wilkening et al., arXiv 2310.06623).
//!
//! With n search bits, a coin repeats the board's bit at odds of n/4 + 1 to 1. So a run changes about
//! four bits of the board however long it is, and every leaf keeps a weight above zero.

use itertools::Itertools;
use num_integer::Integer;

use crate::model::Value;
use crate::synth::script::Odds;
use crate::synth::space::Space;

/// About how many coins of a run fall against the board.
const CHANGES: u32 = 4;

/// For each search wire, the odds of its coin. Without a board they are even.
pub fn odds(space: &Space, near: Option<&[Value]>) -> Vec<Odds> {
    let Some(near) = near else { return vec![Odds::EVEN; space.width()] };
    let toward = space.width() as u32 + CHANGES;
    let unit = toward.gcd(&CHANGES);
    let toward_zero = Odds(toward / unit, CHANGES / unit);
    let of_register = |id| {
        let group = space.group(id);
        let differences = |option: &[Value]| {
            let values = group.variables().iter().zip(option);
            values.filter(|(variable, value)| near[variable.index()] != **value).count()
        };
        // A board that breaks a rule may be none of the options.
        let nearest = group.options().position_min_by_key(differences).expect("there is an option");
        let bits = (0..space.wires(id).count()).map(move |bit| nearest >> bit & 1 == 1);
        bits.map(move |is_set| if is_set { toward_zero.reversed() } else { toward_zero })
    };
    space.group_ids().flat_map(of_register).collect()
}
