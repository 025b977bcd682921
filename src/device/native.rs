//! Gates on neighbouring sites, their spelling in CZ, and what they cost.

use super::region::Region;
use super::site::{PerSite, Site};
use crate::circuit::{Angle, Gate, Qubit};

/// A one-qubit gate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rotation {
    H,
    X,
    Z,
    /// `rx` by so many eighths of a turn.
    Rx(i8),
    Ry(Angle),
    Phase(Angle),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NativeGate {
    Rotate(Site, Rotation),
    Cz(Site, Site),
    /// A CZ and a SWAP, which together take two CZ. Where a mirror image will cancel the phase, it
    /// serves as a SWAP.
    CzSwap(Site, Site),
    Swap(Site, Site),
}

/// Takes gates as they are spelt: to write them down, or only to add up their cost.
pub trait GateSink {
    fn push(&mut self, gate: NativeGate);

    #[inline]
    fn rotate(&mut self, site: Site, rotation: Rotation) {
        self.push(NativeGate::Rotate(site, rotation));
    }

    #[inline]
    fn cx(&mut self, control: Site, target: Site) {
        self.rotate(target, Rotation::H);
        self.push(NativeGate::Cz(control, target));
        self.rotate(target, Rotation::H);
    }
}

impl GateSink for Vec<NativeGate> {
    fn push(&mut self, gate: NativeGate) {
        Vec::push(self, gate);
    }
}

impl Rotation {
    pub fn of(gate: &Gate) -> Option<Self> {
        match *gate {
            Gate::H(_) => Some(Self::H),
            Gate::X(_) => Some(Self::X),
            Gate::Z(_) => Some(Self::Z),
            Gate::Ry(angle, _) => Some(Self::Ry(angle)),
            Gate::Phase(angle, _) => Some(Self::Phase(angle)),
            _ => None,
        }
    }

    pub fn on(self, qubit: Qubit) -> Gate {
        match self {
            Self::H => Gate::H(qubit),
            Self::X => Gate::X(qubit),
            Self::Z => Gate::Z(qubit),
            Self::Rx(eighths) => Gate::Rx(Angle::pi(eighths.into(), 4), qubit),
            Self::Ry(angle) => Gate::Ry(angle, qubit),
            Self::Phase(angle) => Gate::Phase(angle, qubit),
        }
    }

    pub fn is_diagonal(self) -> bool {
        matches!(self, Self::Z | Self::Phase(_))
    }

    /// Whether it takes a basis state to a superposition.
    pub fn mixes(self) -> bool {
        !self.is_diagonal() && self != Self::X
    }

    fn inverse(self) -> Self {
        match self {
            Self::H | Self::X | Self::Z => self,
            Self::Rx(eighths) => Self::Rx(-eighths),
            Self::Ry(angle) => Self::Ry(-angle),
            Self::Phase(angle) => Self::Phase(-angle),
        }
    }
}

impl NativeGate {
    pub fn inverse(self) -> Self {
        match self {
            Self::Rotate(site, rotation) => Self::Rotate(site, rotation.inverse()),
            Self::Cz(..) | Self::CzSwap(..) | Self::Swap(..) => self,
        }
    }

    /// Calls `rotate` and `cz` for its gates, up to a global phase.
    #[inline]
    pub fn spell<State>(
        self,
        state: &mut State,
        rotate: impl Fn(&mut State, Site, Rotation),
        cz: impl Fn(&mut State, Site, Site),
    ) {
        match self {
            Self::Rotate(site, rotation) => rotate(state, site, rotation),
            Self::Cz(a, b) => cz(state, a, b),
            // A SWAP is three rounds of √X on both qubits and a CZ.
            Self::CzSwap(a, b) | Self::Swap(a, b) => {
                for round in 0..3 {
                    rotate(state, a, Rotation::Rx(2));
                    rotate(state, b, Rotation::Rx(2));
                    if round < 2 || matches!(self, Self::Swap(..)) {
                        cz(state, a, b);
                    }
                }
            }
        }
    }
}

/// The rotations that a qubit has had since its last CZ, which the transpiler joins into one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Run {
    #[default]
    Diagonal,
    /// Kept apart because a second one cancels it.
    Hadamard,
    OnePulse,
    TwoPulses,
}

impl Run {
    #[inline]
    fn then(self, rotation: Rotation) -> Self {
        match (self, rotation) {
            (_, Rotation::Z | Rotation::Phase(_)) => self,
            (Self::Diagonal, Rotation::H) => Self::Hadamard,
            (Self::Hadamard, Rotation::H) => Self::Diagonal,
            (Self::TwoPulses, _) | (_, Rotation::Rx(1 | -1) | Rotation::Ry(_)) => Self::TwoPulses,
            _ => Self::OnePulse,
        }
    }

    #[inline]
    fn pulses(self) -> f32 {
        match self {
            Self::Diagonal => 0.0,
            Self::Hadamard | Self::OnePulse => 1.0,
            Self::TwoPulses => 2.0,
        }
    }
}

/// The cost of the gates so far, with each done as early as it can be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// In gates. Decay is not included.
    pub faults: f32,
    /// When each site has finished its last CZ.
    pub clocks: PerSite<f32>,
    runs: PerSite<Run>,
}

impl Tally {
    pub fn duration(&self) -> f32 {
        self.clocks.0.into_iter().fold(0.0, |a, b| if a > b { a } else { b })
    }

    #[inline]
    pub fn on<'a>(&'a mut self, region: &'a Region) -> impl GateSink + 'a {
        (self, region)
    }

    #[inline]
    fn cz(&mut self, a: Site, b: Site, region: &Region) {
        let mut start = 0_f32;
        for site in [a, b] {
            let (pulses, pulse) =
                (std::mem::take(&mut self.runs[site]).pulses(), region.pulse[site]);
            self.faults += pulses * pulse.faults;
            start = start.max(self.clocks[site] + pulses * pulse.time);
        }
        let cz = region.cz[a][b];
        self.faults += cz.faults;
        (self.clocks[a], self.clocks[b]) = (start + cz.time, start + cz.time);
    }
}

impl GateSink for (&mut Tally, &Region) {
    #[inline(always)]
    fn push(&mut self, gate: NativeGate) {
        let region = self.1;
        let rotate = |tally: &mut Tally, site, rotation| {
            tally.runs[site] = Run::then(tally.runs[site], rotation);
        };
        gate.spell(self.0, rotate, |tally, a, b| tally.cz(a, b, region));
    }
}
