//! Runs a stretch over a dense state, where the planes are just the bits of the slots' indices.
//!
//! An oracle returns every state to its slot, so it costs no more than its phases. Those are right
//! even if a stretch does move states, since they depend only on where each started.

use std::sync::LazyLock;

use num_complex::Complex64;
use rayon::prelude::*;

use super::buffer::Buffer;
use crate::Result;
use crate::analysis::ops::NEGLIGIBLE;
use crate::analysis::sliced::{LANES, Plane, Stretch, Tile};
use crate::circuit::Qubit;
use crate::sim::gates::context::{Context, TASK};

/// How far a stretch moves any amplitude.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Movement {
    None,
    /// To other slots of the state.
    Within,
    /// It sets a qubit that the state lacks.
    Out,
}

/// Applies the phases.
pub fn apply(
    stretch: &Stretch,
    qubits: &[Qubit],
    parts: &mut [Buffer],
    Context { simd, watch, .. }: Context,
) -> Result<Movement> {
    let bit_of = |wire: &Qubit| qubits.iter().position(|qubit| qubit == wire);
    let bits: Vec<_> = stretch.wires.iter().map(bit_of).collect();
    let dials: Vec<_> = stretch.dials.iter().map(|&(plane, turn)| (plane, turn.factor())).collect();
    let change_of = |wire| if qubits.contains(wire) { Movement::Within } else { Movement::Out };
    let changes: Vec<_> =
        stretch.changed.iter().map(|(wire, plane)| (change_of(wire), *plane)).collect();
    let negation = stretch.negated.iter().map(change_of).fold(Movement::None, Ord::max);
    let apply_to_tile = |(tile, furthest): &mut (Tile, Movement), mut slots: Slots| {
        watch.checkpoint()?;
        let first = slots.first;
        let input = |place: usize| bits[place].map_or(&Plane::ZEROS, |bit| index_plane(first, bit));
        tile.run(input);
        dials.iter().for_each(|&(plane, factor)| slots.scale(&tile[plane], factor));
        for &(movement, plane) in &changes {
            let flipped = || tile[plane].zip(input(plane.index()), |after, before| after ^ before);
            if movement > *furthest && slots.any_occupied(&flipped()) {
                *furthest = movement;
            }
        }
        Ok(*furthest)
    };
    Slots::of_tiles(parts)
        .into_par_iter()
        .with_min_len(TASK / LANES)
        .map_init(|| (Tile::new(stretch, simd), negation), apply_to_tile)
        .try_reduce(|| negation, |a, b| Ok(a.max(b)))
}

/// The amplitudes of one tile, which a small state does not fill.
struct Slots<'a> {
    first: usize,
    re: &'a mut [f64],
    im: Option<&'a mut [f64]>,
}

impl<'a> Slots<'a> {
    fn of_tiles(parts: &'a mut [Buffer]) -> Vec<Self> {
        let (re, im) = parts.split_at_mut(1);
        let mut im = im.iter_mut().flat_map(|part| part.chunks_mut(LANES));
        let tiles = (0..).step_by(LANES).zip(re[0].chunks_mut(LANES));
        tiles.map(|(first, re)| Self { first, re, im: im.next() }).collect()
    }

    fn scale(&mut self, lanes: &Plane, factor: Complex64) {
        let re = &mut *self.re;
        let lanes = lanes.lanes_below(re.len());
        match &mut self.im {
            None => lanes.for_each(|lane| re[lane] *= factor.re),
            Some(im) => lanes.for_each(|lane| {
                Complex64 { re: re[lane], im: im[lane] } =
                    factor * Complex64::new(re[lane], im[lane]);
            }),
        }
    }

    fn any_occupied(&self, lanes: &Plane) -> bool {
        !lanes.is_zero()
            && lanes.lanes_below(self.re.len()).any(|lane| {
                let im = self.im.as_ref().map_or(0.0, |im| im[lane]);
                Complex64::new(self.re[lane], im).norm_sqr() > NEGLIGIBLE
            })
    }
}

/// One bit of the indices of a tile's slots.
fn index_plane(first_slot: usize, bit: usize) -> &'static Plane {
    static COUNTING: LazyLock<Vec<Plane>> = LazyLock::new(|| {
        (0..LANES.ilog2()).map(|bit| Plane::from_fn(|lane| lane >> bit & 1 == 1)).collect()
    });
    COUNTING.get(bit).unwrap_or(Plane::splat(first_slot >> bit & 1 == 1))
}
