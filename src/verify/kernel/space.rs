//! The basis states that a circuit has to be right on, and what each stands for.

use std::ops;

use itertools::Itertools;
use num_bigint::BigUint;

use super::formula::{self, Range};
use crate::index::index_type;
use crate::layout::Layout;
use crate::model::{Constraint, Model, Value, VariableId};

index_type! {
    /// A place in [`CandidateSpace::registers`].
    RegisterId
}

#[derive(Clone)]
pub struct CandidateSpace<'a> {
    pub model: &'a Model,
    pub registers: Vec<Register>,
    /// For each variable, its register and its place in that register's rows.
    homes: Vec<(RegisterId, usize)>,
}

/// A run of search bits, which is read as a number: its code.
#[derive(Clone)]
pub struct Register {
    pub bits: ops::Range<usize>,
    pub variables: Vec<VariableId>,
    /// For each code that can occur, the variables' values, if it has any that are in range.
    pub rows: Vec<Option<Vec<Value>>>,
}

impl<'a> CandidateSpace<'a> {
    /// The layout's candidates, if it places each variable once and lists no option twice.
    pub fn new(model: &'a Model, layout: &Layout) -> Option<Self> {
        let mut homes = vec![None; model.variables().len()];
        let mut space = Self { model, registers: vec![], homes: vec![] };
        for (id, field) in (0..).map(RegisterId).zip(&layout.fields) {
            let variables = field.variables().to_vec();
            for (place, variable) in variables.iter().enumerate() {
                homes.get_mut(variable.index())?.replace((id, place)).is_none().then_some(())?;
            }
            let in_range = |row: &Vec<Value>| {
                let fits = |(value, &of): (&Value, _)| value.index() < model.variable(of).size;
                row.len() == variables.len() && row.iter().zip(&variables).all(fits)
            };
            let rows = (0..field.candidates()).map(|code| field.values(code).filter(in_range));
            let rows = rows.collect_vec();
            (!rows.is_empty() && rows.iter().flatten().all_unique()).then_some(())?;
            space.push(field.width(), variables, rows);
        }
        if space.width() < layout.width() {
            space.push(1, vec![], vec![Some(vec![])]);
        }
        Some(Self { homes: homes.into_iter().collect::<Option<_>>()?, ..space })
    }

    /// Adds a register after the others.
    pub fn push(&mut self, bits: usize, variables: Vec<VariableId>, rows: Vec<Option<Vec<Value>>>) {
        self.registers.push(Register { bits: self.width()..self.width() + bits, variables, rows });
    }

    /// Lets every code occur, as it can where an oracle stands alone.
    pub fn with_every_code(mut self) -> Self {
        self.registers.iter_mut().for_each(|it| it.rows.resize(1 << it.bits.len(), None));
        self
    }

    pub fn width(&self) -> usize {
        self.registers.last().map_or(0, |last| last.bits.end)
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

    pub fn home(&self, variable: VariableId) -> (RegisterId, usize) {
        self.homes[variable.index()]
    }

    pub fn owner(&self, bit: usize) -> RegisterId {
        RegisterId::new(self.registers.partition_point(|register| register.bits.end <= bit))
    }

    /// The search bits of every candidate.
    pub fn candidates(&self) -> impl Iterator<Item = Vec<bool>> {
        let codes = self.registers.iter().map(|register| 0..register.rows.len());
        codes.multi_cartesian_product().map(|codes| self.bits(&codes))
    }

    /// The search bits that give each register its code.
    pub fn bits(&self, codes: &[usize]) -> Vec<bool> {
        let own = |(register, &code): (&Register, &usize)| {
            (0..register.bits.len()).map(move |bit| code >> bit & 1 == 1)
        };
        self.registers.iter().zip(codes).flat_map(own).collect()
    }

    /// Each register's code for these values, if each has one.
    pub fn codes(&self, values: &[Value]) -> Option<Vec<usize>> {
        let code = |register: &Register| {
            let own = Some(register.variables.iter().map(|id| values[id.index()]).collect());
            register.rows.iter().position(|row| *row == own)
        };
        self.registers.iter().map(code).collect()
    }

    /// Each register's row, unless the bits are no candidate.
    pub fn rows(&self, bits: &[bool]) -> Option<Vec<&Option<Vec<Value>>>> {
        let code = |own: &[bool]| own.iter().rfold(0, |code, &bit| code << 1 | usize::from(bit));
        self.registers.iter().map(|it| it.rows.get(code(&bits[it.bits.clone()]))).collect()
    }

    pub fn values(&self, bits: &[bool]) -> Option<Vec<Value>> {
        let rows: Vec<_> =
            self.rows(bits)?.into_iter().map(Option::as_ref).collect::<Option<_>>()?;
        Some(self.homes.iter().map(|&(id, place)| rows[id.index()][place]).collect())
    }

    pub fn is_solution(&self, bits: &[bool]) -> bool {
        self.values(bits).is_some_and(|values| self.accepts(&values))
    }

    /// Whether values that are in range keep every constraint.
    pub fn accepts(&self, values: &[Value]) -> bool {
        let number = |id: VariableId| self.range(id)[0] + i128::from(values[id.index()].0);
        self.model.constraints().iter().all(|constraint| match constraint {
            Constraint::Formula(it) => formula::holds(it, number),
            _ => constraint.holds(self.model.variables(), values),
        })
    }

    /// The numbers that a variable can stand for.
    pub fn range(&self, id: VariableId) -> Range {
        let variable = self.model.variable(id);
        [0, variable.size as i128 - 1].map(|value| i128::from(variable.lowest) + value)
    }
}
