//! The basis states that a circuit has to be right on, and what each stands for.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Counterexample, Part};
use crate::circuit::Qubit;
use crate::index::index_type;
use crate::layout::Layout;
use crate::model::{Model, Value, VariableId};

index_type! {
    /// A place in [`Space::registers`].
    RegisterId
}

/// A code for each register.
pub type Candidate = Vec<usize>;

pub struct Space<'a> {
    pub model: &'a Model,
    /// One for each field of the layout, and one for an idle bit.
    pub registers: Vec<Register>,
    /// For each search bit, its register.
    owners: Vec<RegisterId>,
    /// For each variable, its register and its place there.
    homes: Vec<(RegisterId, usize)>,
}

pub struct Register {
    pub bits: Range<usize>,
    pub variables: Vec<VariableId>,
    /// For each code that can occur, the variables' values, if it has any that are in range.
    pub rows: Vec<Option<Vec<Value>>>,
}

impl<'a> Space<'a> {
    /// The layout must [fit](super::candidates::check_layout) the model.
    pub fn new(model: &'a Model, layout: &Layout, part: Part) -> Self {
        let register =
            |bits: Range<usize>, variables: &[VariableId], rows: Vec<Option<Vec<Value>>>| {
                let fits = |(value, &of): (&Value, _)| value.index() < model.variable(of).size;
                let in_range = |row: &Vec<Value>| row.iter().zip(variables).all(fits);
                let mut rows = rows.into_iter().map(|row| row.filter(in_range)).collect_vec();
                if part == Part::Oracle {
                    rows.resize(1 << bits.len(), None);
                }
                Register { bits, variables: variables.to_vec(), rows }
            };
        let fields = layout.placed_fields().map(|(field, bits)| {
            let rows = (0..field.candidates()).map(|code| field.values(code)).collect();
            register(bits, field.variables(), rows)
        });
        let mut registers = fields.collect_vec();
        if registers.iter().all(|register| register.bits.is_empty()) {
            registers.push(register(0..1, &[], vec![Some(vec![])]));
        }

        let mut owners = vec![];
        let mut homes = vec![(RegisterId(0), 0); model.variables().len()];
        for (id, register) in (0..).map(RegisterId).zip(&registers) {
            owners.extend(register.bits.clone().map(|_| id));
            for (place, variable) in register.variables.iter().enumerate() {
                homes[variable.index()] = (id, place);
            }
        }
        Self { model, registers, owners, homes }
    }

    /// The number of search qubits, which are the circuit's first.
    pub fn width(&self) -> usize {
        self.owners.len()
    }

    pub fn size(&self) -> BigUint {
        self.registers.iter().map(|register| register.rows.len()).product()
    }

    pub fn register(&self, id: RegisterId) -> &Register {
        &self.registers[id.index()]
    }

    pub fn register_ids(&self) -> impl Iterator<Item = RegisterId> + use<> {
        (0..self.registers.len()).map(RegisterId::new)
    }

    /// The register that has this qubit, unless it is an ancilla.
    pub fn owner(&self, qubit: Qubit) -> Option<RegisterId> {
        self.owners.get(qubit.index()).copied()
    }

    /// The variable's register, and its place in that register's rows.
    pub fn home(&self, variable: VariableId) -> (RegisterId, usize) {
        self.homes[variable.index()]
    }

    /// For each register, every code that can occur.
    pub fn codes(&self) -> Vec<Vec<usize>> {
        self.registers.iter().map(|register| (0..register.rows.len()).collect()).collect()
    }

    pub fn candidates(&self) -> impl Iterator<Item = Candidate> + use<> {
        self.codes().into_iter().multi_cartesian_product()
    }

    pub fn bits(&self, candidate: &Candidate) -> impl Iterator<Item = bool> {
        let codes = self.registers.iter().zip(candidate);
        codes.flat_map(|(register, code)| {
            (0..register.bits.len()).map(move |bit| code >> bit & 1 == 1)
        })
    }

    pub fn values(&self, candidate: &Candidate) -> Option<Vec<Value>> {
        let mut values = vec![Value(0); self.homes.len()];
        for (register, &code) in self.registers.iter().zip(candidate) {
            for (variable, &value) in register.variables.iter().zip(register.rows[code].as_ref()?) {
                values[variable.index()] = value;
            }
        }
        Some(values)
    }

    pub fn is_solution(&self, candidate: &Candidate) -> bool {
        self.values(candidate).is_some_and(|values| self.model.accepts(&values))
    }

    /// The candidate that stands for `values`, if there is one.
    pub fn encode(&self, values: &[Value]) -> Option<Candidate> {
        let code = |register: &Register| {
            let own = register.variables.iter().map(|id| values.get(id.index()).copied());
            let own = Some(own.collect::<Option<Vec<_>>>()?);
            register.rows.iter().position(|row| *row == own)
        };
        self.registers.iter().map(code).collect()
    }

    pub fn counterexample(&self, candidate: &Candidate) -> Counterexample {
        Counterexample {
            bits: Some(self.bits(candidate).collect()),
            values: self.values(candidate),
        }
    }

    /// The names of the register's variables.
    pub fn name(&self, id: RegisterId) -> String {
        match &self.register(id).variables[..] {
            [] => "the idle qubit".into(),
            variables => variables.iter().map(|&id| &self.model.variable(id).name).join(" "),
        }
    }

    pub fn qubit_name(&self, qubit: Qubit) -> String {
        match qubit.index().checked_sub(self.width()) {
            None => format!("search qubit {}", qubit.0),
            Some(ancilla) => format!("ancilla {ancilla}"),
        }
    }
}
