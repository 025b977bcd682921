//! Flips and phases on a sparse state, which change each entry where it is.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};
use num_complex::Complex64;
use rayon::prelude::*;

use super::condition::{Condition, GROUP, as_word};
use super::planes;
use super::table::{Sparse, mask_of};
use crate::Result;
use crate::analysis::ops::Op;
use crate::analysis::sliced::{LANES, Tile};
use crate::bits::{lowest, ones};
use crate::sim::gates::context::Context;

/// Turning columns into bit planes and back costs as much as this many ops for each column.
const SLICING_COST: usize = 24;

enum Action {
    /// Flips these bits of a column.
    Flip(usize, u32),
    Eighths(u32),
    Scale(Complex64),
}

/// [`LANES`] entries, or the last few: their columns, then their eighths; and their amplitudes.
type Part<'a> = (Vec<&'a mut [u32]>, &'a mut [Complex64]);

impl Sparse {
    /// None of the ops may branch.
    pub fn apply_logic(&mut self, ops: &[Op], context: Context) -> Result<()> {
        for target in ops.iter().filter_map(Op::target) {
            self.open(target, context.memory)?;
        }
        let Context { simd: level, watch, .. } = context;
        let (length, slicing) = (self.len(), SLICING_COST * self.columns.len());
        if length >= 2 * LANES && ops.len() > slicing {
            let stretch = context.stretches.compile(ops);
            context.charge(0.1 * slicing as f64 + 1e9 * stretch.seconds_per_state(), length)?;
            let (stretch, wiring) = (&*stretch, planes::Wiring::of(&stretch, self));
            let scratch = || (Tile::new(stretch, level), Vec::new());
            return self.padded(|columns, amplitudes| {
                let run = |(tile, inputs): &mut _, (mut columns, amplitudes): Part| {
                    wiring.run(tile, inputs, &mut columns, amplitudes, level);
                    watch.checkpoint()
                };
                parts(columns, amplitudes).into_par_iter().try_for_each_init(scratch, run)
            });
        }

        context.charge(0.06 * ops.len() as f64, length + 256)?;
        let code: Vec<_> = ops.iter().filter_map(|op| self.encode(op)).collect();
        let run = |(mut columns, amplitudes): Part| {
            dispatch!(level, simd => run(simd, &code, &mut columns, amplitudes));
            watch.checkpoint()
        };
        self.padded(|columns, amplitudes| match length * ops.len() {
            _ if length <= LANES => run((columns, amplitudes)),
            // Waking a thread takes longer than this many tests.
            ..0x8_0000 => parts(columns, amplitudes).into_iter().try_for_each(run),
            _ => parts(columns, amplitudes).into_par_iter().try_for_each(run),
        })
    }

    #[inline]
    fn encode(&self, op: &Op) -> Option<(Condition, Action)> {
        let action = match *op {
            Op::Flip { target, .. } => Action::Flip(self.column_of(target)?, mask_of(target)),
            Op::Phase { turn, .. } => match turn.as_eighths() {
                Some(eighths) => Action::Eighths(eighths.into()),
                None => Action::Scale(turn.factor()),
            },
            Op::Branch { .. } => unreachable!("logic has no branches"),
        };
        Some((Condition::of(op.controls(), self)?, action))
    }
}

fn parts<'a>(columns: Vec<&'a mut [u32]>, amplitudes: &'a mut [Complex64]) -> Vec<Part<'a>> {
    let mut columns: Vec<_> = columns.into_iter().map(|list| list.chunks_mut(LANES)).collect();
    let part = |amplitudes| (columns.iter_mut().filter_map(Iterator::next).collect(), amplitudes);
    amplitudes.chunks_mut(LANES).map(part).collect()
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    code: &[(Condition, Action)],
    columns: &mut [&mut [u32]],
    amplitudes: &mut [Complex64],
) {
    let (length, eighths) = (amplitudes.len(), columns.len() - 1);
    for (condition, action) in code {
        for start in (0..length).step_by(GROUP) {
            let holds = condition.holds(simd, columns, start);
            match *action {
                Action::Flip(column, bits) => {
                    let vectors = columns[column][start..start + GROUP].as_chunks_mut().0;
                    for (values, holds) in vectors.iter_mut().zip(holds) {
                        let old = u32x16::load_array(simd, *values);
                        *values = holds.select(old ^ bits, old).to_array();
                    }
                }
                Action::Eighths(more) => {
                    let vectors = columns[eighths][start..start + GROUP].as_chunks_mut().0;
                    for (values, holds) in vectors.iter_mut().zip(holds) {
                        let old = u32x16::load_array(simd, *values);
                        *values = holds.select(old + more, old).to_array();
                    }
                }
                Action::Scale(factor) => {
                    for place in ones(as_word(holds) & lowest(length - start)) {
                        amplitudes[start + place] *= factor;
                    }
                }
            }
        }
    }
}
