//! The state of all the qubits, as a product of factors that are not entangled with each other.

use num_complex::Complex64;
use smallvec::SmallVec;

use super::amplitudes::Amplitudes;
use super::dense::Pair;
use super::factor::Factor;
use super::machine::Machine;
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
pub enum Home {
    /// Nowhere: it is 0.
    Zero,
    /// It is entangled with nothing.
    Alone(Pair),
    Factor(FactorId),
}

pub const ZERO: Pair = [Complex64::ONE, Complex64::ZERO];

pub struct State {
    /// X gates that come after all that is kept. So an X is free, and a qubit whose home is
    /// [`Home::Zero`] has its value here.
    pub frame: Bits,
    homes: Vec<Home>,
    factors: Vec<Factor>,
    /// The places of the factors that have no qubits.
    vacant: Vec<FactorId>,
    /// What all the factors hold.
    bytes: usize,
}

impl State {
    pub fn new(width: usize) -> Self {
        let (frame, homes) = (Bits::zeros(width), vec![Home::Zero; width]);
        Self { frame, homes, factors: Vec::new(), vacant: Vec::new(), bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + size_of_val(&*self.homes)
    }

    pub fn try_clone(&self, machine: Machine) -> Result<Self> {
        machine.memory.check(2.0 * self.bytes() as f64)?;
        machine.charge(0.3, self.bytes())?;
        let factors = self.factors.iter().map(|factor| factor.try_clone(machine.memory));
        Ok(Self {
            frame: self.frame.clone(),
            homes: self.homes.clone(),
            factors: factors.collect::<Result<_>>()?,
            vacant: self.vacant.clone(),
            bytes: self.bytes,
        })
    }

    /// A condition on a qubit, as one on what is kept for it.
    #[inline]
    pub fn as_kept(&self, control: Control) -> Control {
        Control::new(control.qubit(), control.value() ^ self.frame.get(control.qubit().index()))
    }

    #[inline]
    pub fn home(&self, qubit: Qubit) -> &Home {
        &self.homes[qubit.index()]
    }

    #[inline]
    pub fn factor_of(&self, qubit: Qubit) -> Option<FactorId> {
        match self.homes[qubit.index()] {
            Home::Factor(id) => Some(id),
            Home::Zero | Home::Alone(_) => None,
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
        machine: Machine,
        work: impl FnOnce(&mut Factor, Machine) -> Result<T>,
    ) -> Result<T> {
        let factor = &mut self.factors[id.index()];
        let others = self.bytes - factor.bytes();
        let result = work(factor, machine.less(others));
        self.bytes = others + factor.bytes();
        result
    }

    /// Gives a state of its own to a qubit that is in no factor.
    #[inline]
    pub fn set_alone(&mut self, qubit: Qubit, pair: Pair) {
        self.homes[qubit.index()] = match pair.map(|amplitude| amplitude.norm_sqr() > NEGLIGIBLE) {
            [true, true] => Home::Alone(pair),
            [_, is_one] => return self.set_certain(Control::new(qubit, is_one)),
        };
    }

    #[inline]
    fn set_certain(&mut self, kept: Control) {
        self.homes[kept.qubit().index()] = Home::Zero;
        if kept.value() {
            self.frame.flip(kept.qubit().index());
        }
    }

    /// Applies the ops that wait in a factor. It may lose qubits, even all of them.
    pub fn settle(&mut self, id: FactorId, machine: Machine) -> Result<()> {
        let mut left = SmallVec::<[Control; 32]>::new();
        self.work_on(id, machine, |factor, machine| {
            factor.settle(machine, |kept| left.push(kept))
        })?;
        left.into_iter().for_each(|kept| self.set_certain(kept));
        if self.factor(id).width() <= 1 {
            self.split(id, machine)?;
        }
        Ok(())
    }

    /// Takes out of a settled factor the qubits that it need not hold, where they are cheap to find.
    pub fn split(&mut self, id: FactorId, machine: Machine) -> Result<()> {
        let loose = self.work_on(id, machine, |factor, machine| {
            if factor.size() <= 64.0 {
                factor.suit_branches(machine)?;
            }
            Ok(factor.split())
        })?;
        loose.into_iter().for_each(|(qubit, pair)| self.set_alone(qubit, pair));
        if self.factor(id).width() == 0 {
            self.bytes -= self.vacate(id).bytes();
        }
        Ok(())
    }

    fn vacate(&mut self, id: FactorId) -> Factor {
        self.vacant.push(id);
        std::mem::take(&mut self.factors[id.index()])
    }

    /// Whether a factor still has qubits.
    pub fn is_occupied(&self, id: FactorId) -> bool {
        self.factor(id).size() > 0.0
    }

    /// Brings a qubit that is in no factor into one of its own.
    pub fn enclose(&mut self, qubit: Qubit, pair: Pair, memory: Memory) -> Result<FactorId> {
        let factor = Factor::single(qubit, pair, memory)?;
        self.bytes += factor.bytes();
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.factors.push(Factor::default());
            FactorId::new(self.factors.len() - 1)
        });
        (self.factors[id.index()], self.homes[qubit.index()]) = (factor, Home::Factor(id));
        Ok(id)
    }

    /// Lets a qubit that is 0 be changed within a factor.
    #[inline]
    pub fn invite(&mut self, guest: Qubit, id: FactorId) {
        self.homes[guest.index()] = Home::Factor(id);
        self.factor_mut(id).invite(guest);
    }

    /// Makes one factor of two.
    pub fn merge(&mut self, a: FactorId, b: FactorId, machine: Machine) -> Result<FactorId> {
        for id in [a, b] {
            self.work_on(id, machine, Factor::apply_layer)?;
        }
        let (kept, lost) =
            if self.factor(a).size() < self.factor(b).size() { (b, a) } else { (a, b) };
        let lost = self.vacate(lost);
        lost.qubits().for_each(|qubit| self.homes[qubit.index()] = Home::Factor(kept));
        self.factor_mut(kept).absorb(lost);
        Ok(kept)
    }

    /// The probabilities that the qubit is 0 and 1.
    pub fn weights(&mut self, qubit: Qubit, machine: Machine) -> Result<[f64; 2]> {
        if let Some(id) = self.factor_of(qubit) {
            self.settle(id, machine)?;
        }
        let mut weights = match *self.home(qubit) {
            Home::Zero => [1.0, 0.0],
            Home::Alone(pair) => pair.map(|amplitude| amplitude.norm_sqr()),
            Home::Factor(id) => {
                let amplitudes = self.factor(id).formed().expect("the factor is settled");
                machine.charge(5.0, amplitudes.len())?;
                amplitudes.weights(qubit)
            }
        };
        weights.rotate_left(usize::from(self.frame.get(qubit.index())));
        Ok(weights)
    }

    /// Keeps the part with this outcome, whose [weight](Self::weights) is given, and then resets
    /// the qubit.
    pub fn collapse(&mut self, outcome: Control, weight: f64, machine: Machine) -> Result<()> {
        let qubit = outcome.qubit();
        if let Some(id) = self.factor_of(qubit) {
            let kept = self.as_kept(outcome);
            self.work_on(id, machine, |factor, _| {
                factor.collapse(kept, weight);
                Ok(())
            })?;
            self.settle(id, machine)?;
        }
        self.homes[qubit.index()] = Home::Zero;
        self.frame.set(qubit.index(), false);
        Ok(())
    }

    /// The frame, and the amplitudes of each factor that has a measured qubit.
    pub fn into_factors(
        mut self,
        is_measured: impl Fn(Qubit) -> bool + Copy,
        machine: Machine,
    ) -> Result<(Bits, Vec<Amplitudes>)> {
        let mut wanted = Vec::new();
        for id in (0..self.factors.len()).map(FactorId::new) {
            if self.factor(id).qubits().any(is_measured) {
                self.settle(id, machine)?;
                wanted.push(id);
            }
        }
        let mut factors: Vec<_> =
            wanted.into_iter().filter_map(|id| self.vacate(id).into_amplitudes()).collect();
        for qubit in (0..self.homes.len()).map(Qubit::new).filter(|&qubit| is_measured(qubit)) {
            if let Home::Alone(pair) = self.homes[qubit.index()] {
                factors.extend(Factor::single(qubit, pair, machine.memory)?.into_amplitudes());
            }
        }
        Ok((self.frame, factors))
    }
}
