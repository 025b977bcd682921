//! What the router can do next, and the gates that do it.

use crate::circuit::Angle;
use crate::device::logic::Operation;
use crate::device::native::{Native, Rotation, Tape};
use crate::device::site::Site;
use crate::synth::Wire;

#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Gives a wire its first site, where no gate does.
    Place(Wire, Site),
    Swap(Site, Site),
    /// Takes a value to a clean neighbour for one CX. The mirror image clears the copy that stays.
    Copy {
        from: Site,
        to: Site,
    },
    /// Does the flip at this place in the logic.
    Flip(u32, Stance),
    /// Replaces two operands by one, on a clean site.
    Join(Stance),
}

/// Where a flip happens. A Toffoli is three CZ on its target: with the outer control, the inner
/// one, and the outer one again. A CX is the first of those. For one more CZ, a gate with the outer
/// control also exchanges it with the target.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub target: Site,
    pub outer: Site,
    /// A neighbour of the target's site after the first CZ.
    pub inner: Option<Site>,
    /// Whether the flip's first control is the outer one.
    pub is_reversed: bool,
    pub swaps: [bool; 2],
}

/// The last operands, on a path of neighbours.
#[derive(Clone, Debug, Default)]
pub struct Roots(pub Vec<Site>);

impl Stance {
    #[inline]
    pub fn exchanges(self) -> bool {
        self.swaps[0] != self.swaps[1]
    }

    #[inline]
    pub fn spell_flip(self, flip: Operation, tape: &mut impl Tape) {
        let Operation::Flip { controls: (first, second), tilt, .. } = flip else {
            unreachable!("only a flip has a stance")
        };
        let mut negated = [second.unwrap_or(first).is_negated, first.is_negated];
        if self.is_reversed {
            negated.reverse();
        }
        if let Some(tilt) = tilt {
            tape.rotate(self.target, Rotation::Ry(tilt));
        }
        let target = self.spell(negated, tape);
        if let Some(tilt) = tilt {
            tape.rotate(target, Rotation::Ry(-tilt));
        }
    }

    /// Leaves 0 on the target if both controls hold 0.
    #[inline]
    pub fn spell_join(self, tape: &mut impl Tape) {
        let target = self.spell([true, true], tape);
        tape.rotate(target, Rotation::X);
    }

    /// Returns where the target ends up.
    #[inline]
    fn spell(self, [outer_negated, inner_negated]: [bool; 2], tape: &mut impl Tape) -> Site {
        let (mut target, mut outer) = (self.target, self.outer);
        let Some(inner) = self.inner else {
            tape.rotate(target, Rotation::H);
            cz(&mut outer, &mut target, outer_negated, self.swaps[0], tape);
            tape.rotate(target, Rotation::H);
            return target;
        };
        tape.rotate(target, Rotation::Rx(1));
        cz(&mut outer, &mut target, outer_negated, self.swaps[0], tape);
        tape.rotate(target, Rotation::Rx(-1));
        cz(&mut { inner }, &mut target, inner_negated, false, tape);
        tape.rotate(target, Rotation::Rx(1));
        cz(&mut outer, &mut target, outer_negated, self.swaps[1], tape);
        tape.rotate(target, Rotation::Rx(-1));
        target
    }
}

#[inline(always)]
fn cz(control: &mut Site, target: &mut Site, is_negated: bool, swaps: bool, tape: &mut impl Tape) {
    if is_negated {
        tape.rotate(*target, Rotation::Z);
    }
    if swaps {
        tape.push(Native::CzSwap(*control, *target));
        std::mem::swap(control, target);
    } else {
        tape.push(Native::Cz(*control, *target));
    }
}

impl Roots {
    /// Applies `phase` where all roots hold 0, up to a global phase.
    ///
    /// Any other state of n roots makes 2ⁿ⁻¹ of their parities odd. So each parity is brought onto
    /// a site in turn, and given its share of the opposite phase.
    pub fn spell(&self, phase: Angle, tape: &mut impl Tape) {
        let share = Rotation::Phase(self.0.iter().skip(1).fold(-phase, |share, _| share.half()));
        if let [a, b] = self.0[..]
            && phase == Angle::PI
        {
            [a, b].into_iter().for_each(|root| tape.rotate(root, Rotation::Z));
            return tape.push(Native::Cz(a, b));
        }
        self.0.iter().for_each(|&root| tape.rotate(root, share));
        match self.0[..] {
            [a, b] => {
                tape.cx(a, b);
                tape.rotate(b, share);
                tape.cx(a, b);
            }
            // The rounds leave a⊕b⊕c, a⊕c, b⊕c and c on the last site.
            [a, b, c] => {
                for round in 0..4 {
                    tape.cx(a, b);
                    if round == 0 {
                        tape.rotate(b, share);
                    }
                    tape.cx(b, c);
                    if round < 3 {
                        tape.rotate(c, share);
                    }
                }
            }
            _ => {}
        }
    }
}
