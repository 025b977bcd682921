//! An integer program, as its file states it.

use std::slice;

use super::range::Range;
use crate::index::index_type;
use crate::model::{Relation, Sense};
use crate::puzzle::problem::Decimal;
use crate::syntax::token::At;

index_type! {
    /// A variable of the file. They count in the order of their first mention.
    ColumnId
}

#[derive(Default)]
pub struct Program<'a> {
    pub columns: Vec<Column<'a>>,
    pub objective: Option<At<'a, (Sense, Polynomial)>>,
    pub rows: Vec<Row<'a>>,
    pub sets: Vec<OrderedSet<'a>>,
}

pub struct Column<'a> {
    /// At its first mention.
    pub name: &'a str,
    pub bounds: Range,
    /// Its last mention under `Bounds`, or else its name.
    pub bounded_at: &'a str,
    pub is_integer: bool,
    pub is_binary: bool,
    /// Whether it may be 0 as well as within its bounds.
    pub is_semi_continuous: bool,
}

/// No term has the coefficient 0, and no two have the same atom.
#[derive(Clone, Default)]
pub struct Polynomial {
    pub terms: Vec<(Decimal, Atom)>,
    pub constant: Decimal,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Atom {
    Variable(ColumnId),
    Product([ColumnId; 2]),
    Call(Box<Call>),
}

/// It has one operand at least.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    pub function: Function,
    pub variables: Vec<ColumnId>,
    pub numbers: Vec<Decimal>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    Min,
    Max,
    Abs,
}

/// A constraint. Its relation is `<=`, `>=` or `=`.
pub struct Row<'a> {
    pub place: &'a str,
    pub indicator: Option<Indicator>,
    pub terms: Vec<(Decimal, Atom)>,
    pub relation: Relation,
    pub bound: Decimal,
}

/// A row must hold only where this variable has this value.
#[derive(Clone, Copy)]
pub struct Indicator {
    pub variable: ColumnId,
    pub value: Decimal,
    /// Whether the row must also fail everywhere else.
    pub is_equivalence: bool,
}

/// At most one member is not 0, or in a set of type 2 at most two neighbours.
pub struct OrderedSet<'a> {
    pub place: &'a str,
    pub is_type_2: bool,
    /// In the order of their weights.
    pub members: Vec<ColumnId>,
}

impl<'a> Program<'a> {
    pub fn column(&self, id: ColumnId) -> &Column<'a> {
        &self.columns[id.index()]
    }
}

impl<'a> Column<'a> {
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            bounds: Range::NONNEGATIVE,
            bounded_at: name,
            is_integer: false,
            is_binary: false,
            is_semi_continuous: false,
        }
    }

    /// The least range that has every value that its bounds and its type allow.
    pub fn range(&self) -> Range {
        let range =
            if self.is_semi_continuous { self.bounds.hull(Range::ZERO) } else { self.bounds };
        let range = if self.is_binary { range.intersection(Range::BINARY) } else { range };
        if self.is_integer { range.whole_over(Decimal::ONE) } else { range }
    }
}

impl Atom {
    pub fn variables(&self) -> &[ColumnId] {
        match self {
            Self::Variable(id) => slice::from_ref(id),
            Self::Product(factors) => factors,
            Self::Call(call) => &call.variables,
        }
    }

    /// What it can come to, given a range for each variable.
    pub fn range(&self, ranges: &[Range]) -> Range {
        let of = |id: &ColumnId| ranges[id.index()];
        match self {
            Self::Variable(id) => of(id),
            Self::Product([a, b]) => of(a).product(of(b)),
            Self::Call(call) => {
                let numbers = call.numbers.iter().copied().map(Range::point);
                let operands = call.variables.iter().map(of).chain(numbers);
                let any = operands.reduce(Range::hull).unwrap_or_default();
                match call.function {
                    Function::Min | Function::Max => any,
                    Function::Abs => any.hull(any.negated()).intersection(Range::NONNEGATIVE),
                }
            }
        }
    }
}

impl Row<'_> {
    pub fn variables(&self) -> impl Iterator<Item = ColumnId> {
        self.terms.iter().flat_map(|(_, atom)| atom.variables()).copied()
    }

    pub fn is_equation(&self) -> bool {
        self.relation == Relation::Equal && self.indicator.is_none()
    }
}
