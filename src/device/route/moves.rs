//! What the router can do next, and the gates that do it.

use crate::circuit::Angle;
use crate::device::logic::WireOp;
use crate::device::native::{GateSink, NativeGate, Rotation};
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
    Flip(u32, Arrangement),
    /// Replaces two operands by one, on a clean site.
    Join(Arrangement),
}

/// Where a flip happens. A Toffoli is three CZ on its target: with the outer control, the inner
/// one, and the outer one again. A CX is the first of those. For one more CZ, a gate with the outer
/// control also exchanges it with the target.
#[derive(Clone, Copy, Debug)]
pub struct Arrangement {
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

impl Arrangement {
    #[inline]
    pub fn exchanges(self) -> bool {
        self.swaps[0] != self.swaps[1]
    }

    #[inline]
    pub fn spell_flip(self, flip: WireOp, sink: &mut impl GateSink) {
        let WireOp::Flip { controls: (first, second), tilt, .. } = flip else {
            unreachable!("only a flip has an arrangement")
        };
        let mut negated = [second.unwrap_or(first).is_negated, first.is_negated];
        if self.is_reversed {
            negated.reverse();
        }
        if let Some(tilt) = tilt {
            sink.rotate(self.target, Rotation::Ry(tilt));
        }
        let target = self.spell(negated, sink);
        if let Some(tilt) = tilt {
            sink.rotate(target, Rotation::Ry(-tilt));
        }
    }

    /// Leaves 0 on the target if both controls hold 0.
    #[inline]
    pub fn spell_join(self, sink: &mut impl GateSink) {
        let target = self.spell([true, true], sink);
        sink.rotate(target, Rotation::X);
    }

    /// Returns where the target ends up.
    #[inline]
    fn spell(self, [outer_negated, inner_negated]: [bool; 2], sink: &mut impl GateSink) -> Site {
        let (mut target, mut outer) = (self.target, self.outer);
        let Some(inner) = self.inner else {
            sink.rotate(target, Rotation::H);
            cz(&mut outer, &mut target, outer_negated, self.swaps[0], sink);
            sink.rotate(target, Rotation::H);
            return target;
        };
        sink.rotate(target, Rotation::Rx(1));
        cz(&mut outer, &mut target, outer_negated, self.swaps[0], sink);
        sink.rotate(target, Rotation::Rx(-1));
        cz(&mut { inner }, &mut target, inner_negated, false, sink);
        sink.rotate(target, Rotation::Rx(1));
        cz(&mut outer, &mut target, outer_negated, self.swaps[1], sink);
        sink.rotate(target, Rotation::Rx(-1));
        target
    }
}

#[inline(always)]
fn cz(
    control: &mut Site,
    target: &mut Site,
    is_negated: bool,
    swaps: bool,
    sink: &mut impl GateSink,
) {
    if is_negated {
        sink.rotate(*target, Rotation::Z);
    }
    if swaps {
        sink.push(NativeGate::CzSwap(*control, *target));
        std::mem::swap(control, target);
    } else {
        sink.push(NativeGate::Cz(*control, *target));
    }
}

impl Roots {
    /// Applies `phase` where all roots hold 0, up to a global phase.
    ///
    /// Any other state of n roots makes 2ⁿ⁻¹ of their parities odd. So each parity is brought onto
    /// a site in turn, and given its share of the opposite phase.
    pub fn spell(&self, phase: Angle, sink: &mut impl GateSink) {
        let share = Rotation::Phase(self.0.iter().skip(1).fold(-phase, |share, _| share.half()));
        if let [a, b] = self.0[..]
            && phase == Angle::PI
        {
            [a, b].into_iter().for_each(|root| sink.rotate(root, Rotation::Z));
            return sink.push(NativeGate::Cz(a, b));
        }
        self.0.iter().for_each(|&root| sink.rotate(root, share));
        match self.0[..] {
            [a, b] => {
                sink.cx(a, b);
                sink.rotate(b, share);
                sink.cx(a, b);
            }
            // The rounds leave a⊕b⊕c, a⊕c, b⊕c and c on the last site.
            [a, b, c] => {
                for round in 0..4 {
                    sink.cx(a, b);
                    if round == 0 {
                        sink.rotate(b, share);
                    }
                    sink.cx(b, c);
                    if round < 3 {
                        sink.rotate(c, share);
                    }
                }
            }
            _ => {}
        }
    }
}
