//! Shows that each AND of 4 T and each measured erasure is a Toffoli.
//!
//! Rule *Erase*: an AND is exactly a Toffoli where its target is 0, and so is an erasure where its
//! target holds the AND of its controls: the correction then cancels the sign of either outcome. The
//! gates run once on Boolean values, in which a gate that branches leaves an unknown. Those cover every
//! basis state that the gates can reach, so a target whose value is 0 is 0 in all of them.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::logic::function::{Vector, add};
use super::{Attempt, Failure};
use crate::Watch;
use crate::circuit::{Circuit, Gate, Qubit, mirror, qubit_name};

/// The most words that the operands of all products may take.
const MAX_SIZE: usize = 1 << 24;

/// An XOR of unknowns and products, with a bit for each, or its negation.
#[derive(Clone, Default, PartialEq)]
struct Value {
    terms: Vector,
    is_negated: bool,
}

struct Values<'a> {
    circuit: &'a Circuit,
    of_qubits: Vec<Value>,
    /// The term for the product of each two XORs.
    products: FxHashMap<[Vector; 2], Vector>,
    term_count: u32,
    size: usize,
    watch: &'a dyn Watch,
}

/// Makes Toffolis of the ANDs and erasures, for every state in which only the `inputs` can be 1.
pub fn check_once(
    gates: &mut [Gate],
    inputs: &[Qubit],
    circuit: &Circuit,
    watch: &dyn Watch,
) -> Attempt<()> {
    if gates.iter().any(Gate::makes_promise) {
        Values::new(circuit, inputs, watch).check(gates)?;
    }
    Ok(())
}

/// The same for a preparation P and any number of iterations. Let S be the states in which only search
/// qubits, and those on which P branches, can be 1. The promises are shown for P on S, and for one
/// iteration on all that P makes of S. If undoing P then leads back to S, the next iteration starts as
/// the first did.
pub fn check_search(
    preparation: &mut [Gate],
    iteration: [&mut [Gate]; 2],
    search: &[Qubit],
    circuit: &Circuit,
    watch: &dyn Watch,
) -> Attempt<()> {
    if !iteration.iter().flat_map(|part| &**part).any(Gate::makes_promise) {
        return check_once(preparation, &[], circuit, watch);
    }
    let branched = preparation.iter().filter(|gate| branches(gate)).flat_map(Gate::qubits);
    let free = search.iter().copied().chain(branched).sorted().dedup().collect_vec();
    let mut values = Values::new(circuit, &free, watch);
    values.check(preparation)?;
    iteration.into_iter().try_for_each(|part| values.check(part))?;
    values.check(&mut mirror(preparation).collect_vec())?;
    let others =
        (0..circuit.qubit_count()).map(Qubit::new).filter(|it| free.binary_search(it).is_err());
    others
        .into_iter()
        .try_for_each(|qubit| values.require_zero(qubit, "is restored by an iteration"))
}

fn branches(gate: &Gate) -> bool {
    matches!(gate, Gate::H(_) | Gate::Rx(..) | Gate::Ry(..) | Gate::U(..))
}

impl Value {
    fn xor(&self, other: &Self) -> Self {
        Self {
            terms: add(&self.terms, &other.terms),
            is_negated: self.is_negated != other.is_negated,
        }
    }
}

impl<'a> Values<'a> {
    fn new(circuit: &'a Circuit, inputs: &[Qubit], watch: &'a dyn Watch) -> Self {
        let (of_qubits, products) =
            (vec![Value::default(); circuit.qubit_count()], FxHashMap::default());
        let mut values = Self { circuit, of_qubits, products, term_count: 0, size: 0, watch };
        inputs.iter().for_each(|&qubit| values.make_unknown(qubit));
        values
    }

    fn check(&mut self, gates: &mut [Gate]) -> Attempt<()> {
        for gate in gates {
            self.watch.checkpoint()?;
            match *gate {
                Gate::Z(_) | Gate::Phase(..) | Gate::Rz(..) | Gate::Cz(..) | Gate::CPhase(..) => {}
                Gate::H(target)
                | Gate::Rx(_, target)
                | Gate::Ry(_, target)
                | Gate::U(_, target) => {
                    self.make_unknown(target);
                }
                Gate::X(target) | Gate::Y(target) => {
                    self.of_qubits[target.index()].is_negated ^= true
                }
                Gate::Cx(control, target) => {
                    self.of_qubits[target.index()] = self.of(target).xor(self.of(control));
                }
                Gate::Ccx(a, b, target) | Gate::Rccx(a, b, target) => self.toffoli(a, b, target)?,
                Gate::And(a, b, target) => {
                    self.require_zero(target, "is 0 when an AND is computed on it")?;
                    self.toffoli(a, b, target)?;
                    *gate = Gate::Ccx(a, b, target);
                }
                Gate::Erase(a, b, target) => {
                    self.toffoli(a, b, target)?;
                    self.require_zero(target, "holds the AND that is erased from it")?;
                    *gate = Gate::Ccx(a, b, target);
                }
            }
        }
        Ok(())
    }

    fn of(&self, qubit: Qubit) -> &Value {
        &self.of_qubits[qubit.index()]
    }

    fn require_zero(&self, qubit: Qubit, claim: &str) -> Attempt<()> {
        if self.of(qubit).terms.is_empty() && !self.of(qubit).is_negated {
            return Ok(());
        }
        let name = qubit_name(&self.circuit.quantum_registers, qubit).unwrap_or_default();
        Err(Failure::undecided(format!("it was not shown that {name} {claim}")))
    }

    fn new_term(&mut self) -> Vector {
        self.term_count += 1;
        Rc::new([(self.term_count / 64, 1 << (self.term_count % 64))])
    }

    fn make_unknown(&mut self, qubit: Qubit) {
        self.of_qubits[qubit.index()] = Value { terms: self.new_term(), is_negated: false };
    }

    /// (x + α)(y + β) = xy + βx + αy + αβ, so a negated control does not hide a product.
    fn toffoli(&mut self, a: Qubit, b: Qubit, target: Qubit) -> Attempt<()> {
        let [a, b] = [a, b].map(|control| self.of(control).clone());
        let mut terms = self.product(&a.terms, &b.terms);
        for (factor, other) in [(&a, &b), (&b, &a)] {
            if other.is_negated {
                terms = add(&terms, &factor.terms);
            }
        }
        let and = Value { terms, is_negated: a.is_negated && b.is_negated };
        self.of_qubits[target.index()] = self.of(target).xor(&and);
        Failure::unless(self.size <= MAX_SIZE, "the values of its qubits are too large")
    }

    /// xy = x + x(x + y), so one term serves any two of x, y and x + y. It is that of the two least.
    fn product(&mut self, x: &Vector, y: &Vector) -> Vector {
        let (x, y, sum) = (x.min(y), x.max(y), add(x, y));
        if x.is_empty() {
            return Vector::default();
        } else if sum < *y {
            return add(x, &self.product(x, &sum));
        }
        let operands = [Rc::clone(x), Rc::clone(y)];
        self.products.get(&operands).cloned().unwrap_or_else(|| {
            self.size += 2 * (x.len() + y.len()) + 16;
            let term = self.new_term();
            self.products.insert(operands, Rc::clone(&term));
            term
        })
    }
}
