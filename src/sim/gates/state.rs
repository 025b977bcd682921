//! The state of all the qubits, as a product of factors that are not entangled with each other.

use num_complex::Complex64;
use smallvec::SmallVec;

use super::amplitudes::Amplitudes;
use super::context::Context;
use super::dense::Pair;
use super::factor::Factor;
use crate::Result;
use crate::analysis::ops::{Control, NEGLIGIBLE};
use crate::circuit::Qubit;
use crate::index::index_type;
use crate::sim::bits::Bits;
use crate::sim::limits::Memory;

index_type! {
    /// A place in [`State::factors`].
    FactorId
}

/// Where the amplitudes of a qubit are kept.
#[derive(Clone, Copy)]
pub enum Location {
    /// Nowhere: it is 0.
    Zero,
    /// It is entangled with nothing.
    Separate(Pair),
    Factor(FactorId),
}

pub const ZERO: Pair = [Complex64::ONE, Complex64::ZERO];

pub struct State {
    /// X gates that have yet to be applied to the stored amplitudes. So an X is free, and a qubit whose location is
    /// [`Location::Zero`] has its value here.
    pub frame: Bits,
    locations: Vec<Location>,
    factors: Vec<Factor>,
    /// The places of the factors that have no qubits.
    vacant: Vec<FactorId>,
    /// What all the factors hold.
    bytes: usize,
}

impl State {
    pub fn new(width: usize) -> Self {
        let (frame, locations) = (Bits::zeros(width), vec![Location::Zero; width]);
        Self { frame, locations, factors: Vec::new(), vacant: Vec::new(), bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + size_of_val(&*self.locations)
    }

    pub fn try_clone(&self, context: Context) -> Result<Self> {
        context.memory.check(2.0 * self.bytes() as f64)?;
        context.charge(0.3, self.bytes())?;
        let factors = self.factors.iter().map(|factor| factor.try_clone(context.memory));
        Ok(Self {
            frame: self.frame.clone(),
            locations: self.locations.clone(),
            factors: factors.collect::<Result<_>>()?,
            vacant: self.vacant.clone(),
            bytes: self.bytes,
        })
    }

    /// A condition on a qubit, as one on its stored value.
    #[inline]
    pub fn as_stored(&self, control: Control) -> Control {
        Control::new(control.qubit(), control.value() ^ self.frame.get(control.qubit().index()))
    }

    #[inline]
    pub fn location(&self, qubit: Qubit) -> &Location {
        &self.locations[qubit.index()]
    }

    #[inline]
    pub fn factor_of(&self, qubit: Qubit) -> Option<FactorId> {
        match self.locations[qubit.index()] {
            Location::Factor(id) => Some(id),
            Location::Zero | Location::Separate(_) => None,
        }
    }

    #[inline]
    pub fn factor(&self, id: FactorId) -> &Factor {
        &self.factors[id.index()]
    }

    /// For changes that take no memory.
    #[inline]
    pub fn factor_mut(&mut self, id: FactorId) -> &mut Factor {
        &mut self.factors[id.index()]
    }

    /// Works on a factor, with the memory that the others leave.
    pub fn work_on<T>(
        &mut self,
        id: FactorId,
        context: Context,
        work: impl FnOnce(&mut Factor, Context) -> Result<T>,
    ) -> Result<T> {
        let factor = &mut self.factors[id.index()];
        let others = self.bytes - factor.bytes();
        let result = work(factor, context.less(others));
        self.bytes = others + factor.bytes();
        result
    }

    /// Gives a state of its own to a qubit that is in no factor.
    #[inline]
    pub fn set_separate(&mut self, qubit: Qubit, pair: Pair) {
        self.locations[qubit.index()] =
            match pair.map(|amplitude| amplitude.norm_sqr() > NEGLIGIBLE) {
                [true, true] => Location::Separate(pair),
                [_, is_one] => return self.set_certain(Control::new(qubit, is_one)),
            };
    }

    #[inline]
    fn set_certain(&mut self, kept: Control) {
        self.locations[kept.qubit().index()] = Location::Zero;
        if kept.value() {
            self.frame.flip(kept.qubit().index());
        }
    }

    /// Applies the ops that wait in a factor. It may lose qubits, even all of them.
    pub fn flush(&mut self, id: FactorId, context: Context) -> Result<()> {
        let mut left = SmallVec::<[Control; 32]>::new();
        self.work_on(id, context, |factor, context| factor.flush(context, |kept| left.push(kept)))?;
        left.into_iter().for_each(|kept| self.set_certain(kept));
        if self.factor(id).width() <= 1 {
            self.split(id, context)?;
        }
        Ok(())
    }

    /// Takes out of a flushed factor the qubits that it need not hold, where they are cheap to find.
    pub fn split(&mut self, id: FactorId, context: Context) -> Result<()> {
        let separate = self.work_on(id, context, |factor, context| {
            if factor.size() <= 64.0 {
                factor.choose_layout(context)?;
            }
            Ok(factor.split())
        })?;
        separate.into_iter().for_each(|(qubit, pair)| self.set_separate(qubit, pair));
        if self.factor(id).width() == 0 {
            self.bytes -= self.remove_factor(id).bytes();
        }
        Ok(())
    }

    fn remove_factor(&mut self, id: FactorId) -> Factor {
        self.vacant.push(id);
        std::mem::take(&mut self.factors[id.index()])
    }

    /// Whether a factor still has qubits.
    pub fn is_occupied(&self, id: FactorId) -> bool {
        self.factor(id).size() > 0.0
    }

    /// Brings a qubit that is in no factor into one of its own.
    pub fn new_factor(&mut self, qubit: Qubit, pair: Pair, memory: Memory) -> Result<FactorId> {
        let factor = Factor::single(qubit, pair, memory)?;
        self.bytes += factor.bytes();
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.factors.push(Factor::default());
            FactorId::new(self.factors.len() - 1)
        });
        (self.factors[id.index()], self.locations[qubit.index()]) = (factor, Location::Factor(id));
        Ok(id)
    }

    /// Lets a qubit that is 0 be changed within a factor.
    #[inline]
    pub fn add_ancilla(&mut self, ancilla: Qubit, id: FactorId) {
        self.locations[ancilla.index()] = Location::Factor(id);
        self.factor_mut(id).add_ancilla(ancilla);
    }

    /// Makes one factor of two.
    pub fn merge(&mut self, a: FactorId, b: FactorId, context: Context) -> Result<FactorId> {
        for id in [a, b] {
            self.work_on(id, context, Factor::apply_layer)?;
        }
        let (kept, lost) =
            if self.factor(a).size() < self.factor(b).size() { (b, a) } else { (a, b) };
        let lost = self.remove_factor(lost);
        lost.qubits().for_each(|qubit| self.locations[qubit.index()] = Location::Factor(kept));
        self.factor_mut(kept).absorb(lost);
        Ok(kept)
    }

    /// The probabilities that the qubit is 0 and 1.
    pub fn weights(&mut self, qubit: Qubit, context: Context) -> Result<[f64; 2]> {
        if let Some(id) = self.factor_of(qubit) {
            self.flush(id, context)?;
        }
        let mut weights = match *self.location(qubit) {
            Location::Zero => [1.0, 0.0],
            Location::Separate(pair) => pair.map(|amplitude| amplitude.norm_sqr()),
            Location::Factor(id) => {
                let amplitudes = self.factor(id).formed().expect("the factor is flushed");
                context.charge(5.0, amplitudes.len())?;
                amplitudes.weights(qubit)
            }
        };
        weights.rotate_left(usize::from(self.frame.get(qubit.index())));
        Ok(weights)
    }

    /// Keeps the part with this outcome, whose [weight](Self::weights) is given, and then resets
    /// the qubit.
    pub fn collapse(&mut self, outcome: Control, weight: f64, context: Context) -> Result<()> {
        let qubit = outcome.qubit();
        if let Some(id) = self.factor_of(qubit) {
            let kept = self.as_stored(outcome);
            self.work_on(id, context, |factor, _| {
                factor.collapse(kept, weight);
                Ok(())
            })?;
            self.flush(id, context)?;
        }
        self.locations[qubit.index()] = Location::Zero;
        self.frame.set(qubit.index(), false);
        Ok(())
    }

    /// The frame, and the amplitudes of each factor that has a measured qubit.
    pub fn into_factors(
        mut self,
        is_measured: impl Fn(Qubit) -> bool + Copy,
        context: Context,
    ) -> Result<(Bits, Vec<Amplitudes>)> {
        let mut wanted = Vec::new();
        for id in (0..self.factors.len()).map(FactorId::new) {
            if self.factor(id).qubits().any(is_measured) {
                self.flush(id, context)?;
                wanted.push(id);
            }
        }
        let mut factors: Vec<_> =
            wanted.into_iter().filter_map(|id| self.remove_factor(id).into_amplitudes()).collect();
        for qubit in (0..self.locations.len()).map(Qubit::new).filter(|&qubit| is_measured(qubit)) {
            if let Location::Separate(pair) = self.locations[qubit.index()] {
                factors.extend(Factor::single(qubit, pair, context.memory)?.into_amplitudes());
            }
        }
        Ok((self.frame, factors))
    }
}
