//! Which bits of a search register mean which values.

use std::ops::Range;

use num_bigint::BigUint;

use crate::model::{Model, Value, VariableId};

/// The search bits, as fields that follow one another from bit 0. Every variable of the model is
/// in exactly one field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub fields: Vec<Field>,
}

/// A run of bits that is read as a little-endian number: the field's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// The code is the variable's value. Every code is a candidate, even one out of range.
    Binary { variable: VariableId, width: usize },
    /// The code picks a row, which has a value for each variable. There is at least one row, and
    /// a code past the last is no candidate.
    Table { variables: Vec<VariableId>, rows: Vec<Vec<Value>> },
}

/// How a search spreads its starting state over the candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// All are equally likely.
    Even,
    /// In any way, as the leaves of a tree are.
    Tree,
}

/// How many bits tell `count` things apart.
pub fn bits_for(count: usize) -> usize {
    count.next_power_of_two().trailing_zeros() as usize
}

impl Field {
    pub fn variables(&self) -> &[VariableId] {
        match self {
            Self::Binary { variable, .. } => std::slice::from_ref(variable),
            Self::Table { variables, .. } => variables,
        }
    }

    /// The number of bits, which is 0 where there is nothing to choose.
    pub fn width(&self) -> usize {
        match self {
            Self::Binary { width, .. } => *width,
            Self::Table { rows, .. } => bits_for(rows.len()),
        }
    }

    /// The candidates are the codes below this.
    pub fn candidates(&self) -> usize {
        match self {
            Self::Binary { width, .. } => 1 << width,
            Self::Table { rows, .. } => rows.len(),
        }
    }

    /// The values of the field's variables, or `None` if the code is no candidate.
    pub fn values(&self, code: usize) -> Option<Vec<Value>> {
        match self {
            Self::Binary { width, .. } => (code >> width == 0).then(|| vec![Value::new(code)]),
            Self::Table { rows, .. } => rows.get(code).cloned(),
        }
    }
}

impl Layout {
    /// Each field with its bits.
    pub fn placed_fields(&self) -> impl Iterator<Item = (&Field, Range<usize>)> {
        self.fields.iter().scan(0, |next, field| {
            let first = std::mem::replace(next, *next + field.width());
            Some((field, first..*next))
        })
    }

    /// The number of search bits. A register cannot be empty, so a search over one candidate has
    /// one idle bit, which stays 0.
    pub fn width(&self) -> usize {
        self.used_width().max(1)
    }

    fn used_width(&self) -> usize {
        self.fields.iter().map(Field::width).sum()
    }

    pub fn search_space(&self) -> BigUint {
        self.fields.iter().map(Field::candidates).product()
    }

    /// A value for each variable, or `None` if `bits` name no candidate or a value out of range.
    pub fn decode(&self, model: &Model, bits: &[bool]) -> Option<Vec<Value>> {
        if bits.len() != self.width() || bits[self.used_width()..].contains(&true) {
            return None;
        }
        let mut values = vec![Value(0); model.variables().len()];
        for (field, range) in self.placed_fields() {
            let code = bits[range].iter().rfold(0, |code, &bit| code << 1 | usize::from(bit));
            for (&variable, value) in field.variables().iter().zip(field.values(code)?) {
                if value.index() >= model.variable(variable).size {
                    return None;
                }
                values[variable.index()] = value;
            }
        }
        Some(values)
    }

    /// The bits that mean `values`, or `None` if no candidate does.
    pub fn encode(&self, values: &[Value]) -> Option<Vec<bool>> {
        let mut bits = vec![];
        for field in &self.fields {
            let own: Vec<_> = field.variables().iter().map(|id| values[id.index()]).collect();
            let code = match field {
                Field::Binary { width, .. } => {
                    Some(own[0].index()).filter(|code| code >> width == 0)
                }
                Field::Table { rows, .. } => rows.iter().position(|row| *row == own),
            }?;
            bits.extend((0..field.width()).map(|bit| code >> bit & 1 == 1));
        }
        bits.resize(self.width(), false);
        Some(bits)
    }
}
