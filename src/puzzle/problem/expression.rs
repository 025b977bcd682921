//! Expressions as they were written, and what they come to.

use std::slice;

use super::decimal::Decimal;
use crate::index::index_type;
use crate::model::Relation;

/// How deep operations may nest, which bounds every recursion. A chain of `+` and `-`, of `*`, of
/// `and` or of `or` is one operation.
pub const MAX_DEPTH: usize = 64;

index_type! {
    /// A place in a problem's declarations.
    NameId
}

/// The constructors drop only what the text of an expression cannot show, such as the brackets in
/// `a + (b + c)`. So that text reads back as the same expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression(pub(super) Form);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Number(Decimal),
    Name(NameId),
    /// The factor is not 1, and the other is no number or multiple.
    Multiple(Decimal, Box<Expression>),
    Apply(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Sum,
    Product,
    Quotient,
    Remainder,
    Abs,
    Min,
    Max,
    Compare(Relation),
    All,
    Any,
    Not,
    /// Of an index, and then the list's entries.
    Lookup,
}

/// What an expression can come to. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// 0 or 1: a comparison, `and`, `or`, `not`, or a name for one of those or with that range.
    Truth,
    Whole,
    Decimal,
}

impl Expression {
    pub fn number(number: impl Into<Decimal>) -> Self {
        Self(Form::Number(number.into()))
    }

    pub fn name(id: NameId) -> Self {
        Self(Form::Name(id))
    }

    /// A comparison that always holds, or never.
    pub fn truth(holds: bool) -> Self {
        Self::number(0).compare(Relation::Equal, Self::number(i64::from(!holds)))
    }

    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::chain(Function::Sum, terms).unwrap_or(Self::number(0))
    }

    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        let (mut coefficient, mut rest) = (Decimal::ONE, vec![]);
        for factor in factors {
            let (number, other) = match factor.0 {
                Form::Number(number) => (number, None),
                Form::Multiple(number, other) => (number, Some(*other)),
                Form::Name(_) | Form::Apply(..) => (Decimal::ONE, Some(factor)),
            };
            match coefficient.times(number) {
                Some(product) => coefficient = product,
                // The coefficient is then far past a problem's limits.
                None => rest.push(Self::number(number)),
            }
            rest.extend(other);
        }
        match Self::chain(Function::Product, rest) {
            None => Self::number(coefficient),
            Some(rest) if coefficient == Decimal::ONE => rest,
            Some(rest) => Self(Form::Multiple(coefficient, Box::new(rest))),
        }
    }

    pub fn times(self, factor: impl Into<Decimal>) -> Self {
        Self::product([Self::number(factor), self])
    }

    /// Of whole numbers, and rounded toward zero.
    pub fn quotient(self, divisor: Self) -> Self {
        Self(Form::Apply(Function::Quotient, vec![self, divisor]))
    }

    /// Of whole numbers. It has the dividend's sign.
    pub fn remainder(self, divisor: Self) -> Self {
        Self(Form::Apply(Function::Remainder, vec![self, divisor]))
    }

    pub fn abs(self) -> Self {
        Self(Form::Apply(Function::Abs, vec![self]))
    }

    /// Of one operand at least.
    pub fn min(operands: impl IntoIterator<Item = Self>) -> Self {
        Self(Form::Apply(Function::Min, operands.into_iter().collect()))
    }

    /// Of one operand at least.
    pub fn max(operands: impl IntoIterator<Item = Self>) -> Self {
        Self(Form::Apply(Function::Max, operands.into_iter().collect()))
    }

    pub fn compare(self, relation: Relation, right: Self) -> Self {
        Self(Form::Apply(Function::Compare(relation), vec![self, right]))
    }

    /// Of [truth values](Kind::Truth).
    pub fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::chain(Function::All, operands).unwrap_or_else(|| Self::truth(true))
    }

    /// Of [truth values](Kind::Truth).
    pub fn any(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::chain(Function::Any, operands).unwrap_or_else(|| Self::truth(false))
    }

    /// Of a [truth value](Kind::Truth).
    #[expect(clippy::should_implement_trait, reason = "it builds a `not`, and computes nothing")]
    pub fn not(self) -> Self {
        Self(Form::Apply(Function::Not, vec![self]))
    }

    /// One of some entries, by a whole index that counts from 0.
    pub fn lookup(entries: impl IntoIterator<Item = Self>, index: Self) -> Self {
        Self(Form::Apply(Function::Lookup, [index].into_iter().chain(entries).collect()))
    }

    /// An associative function, or `None` without operands.
    fn chain(function: Function, operands: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut flat = vec![];
        for operand in operands {
            match operand.0 {
                Form::Apply(inner, operands) if inner == function => flat.extend(operands),
                _ => flat.push(operand),
            }
        }
        flat.shrink_to_fit();
        if flat.len() < 2 { flat.pop() } else { Some(Self(Form::Apply(function, flat))) }
    }

    /// The operands of a chain of `function`. Anything else is a chain of one.
    pub(super) fn links(&self, function: Function) -> &[Self] {
        match &self.0 {
            Form::Apply(own, operands) if *own == function => operands,
            _ => slice::from_ref(self),
        }
    }

    pub(super) fn operands(&self) -> &[Self] {
        match &self.0 {
            Form::Number(_) | Form::Name(_) => &[],
            Form::Multiple(_, other) => slice::from_ref(other),
            Form::Apply(_, operands) => operands,
        }
    }

    pub(super) fn as_name(&self) -> Option<NameId> {
        if let Form::Name(id) = self.0 { Some(id) } else { None }
    }

    pub(super) fn as_comparison(&self) -> Option<(&Self, Relation, &Self)> {
        let Form::Apply(Function::Compare(relation), sides) = &self.0 else { return None };
        Some((&sides[0], *relation, &sides[1]))
    }

    /// A factor, and what it multiplies unless this is a number.
    pub(super) fn as_term(&self) -> (Decimal, Option<&Self>) {
        match &self.0 {
            Form::Number(number) => (*number, None),
            Form::Multiple(factor, other) => (*factor, Some(other)),
            Form::Name(_) | Form::Apply(..) => (Decimal::ONE, Some(self)),
        }
    }

    pub fn is_deeper_than(&self, depth: usize) -> bool {
        self.operands().iter().any(|operand| depth == 0 || operand.is_deeper_than(depth - 1))
    }

    pub(super) fn for_each_mention(&self, visit: &mut impl FnMut(NameId)) {
        self.as_name().into_iter().for_each(&mut *visit);
        self.operands().iter().for_each(|operand| operand.for_each_mention(visit));
    }

    /// `names` has the kind of each name.
    pub fn kind(&self, names: &[Kind]) -> Kind {
        let of_number = |it: &Decimal| if it.is_whole() { Kind::Whole } else { Kind::Decimal };
        match &self.0 {
            Form::Number(number) => of_number(number),
            Form::Name(id) => names[id.index()],
            Form::Multiple(factor, other) => of_number(factor).max(other.kind(names)),
            Form::Apply(
                Function::Compare(_) | Function::All | Function::Any | Function::Not,
                _,
            ) => Kind::Truth,
            Form::Apply(_, operands) => {
                operands.iter().map(|it| it.kind(names)).fold(Kind::Whole, Kind::max)
            }
        }
    }

    /// What it comes to, given a number for each name. It comes to nothing if any part of it divides
    /// by zero, or has an index outside its list.
    pub fn evaluate(&self, numbers: &[Decimal]) -> Option<Decimal> {
        let (function, operands) = match &self.0 {
            Form::Number(number) => return Some(*number),
            Form::Name(id) => return Some(numbers[id.index()]),
            Form::Multiple(factor, other) => return factor.times(other.evaluate(numbers)?),
            Form::Apply(function, operands) => (function, operands),
        };
        let operands: Vec<_> =
            operands.iter().map(|operand| operand.evaluate(numbers)).collect::<Option<_>>()?;
        let (&first, rest) = operands.split_first()?;
        let truth = |holds: bool| Some(i64::from(holds).into());
        match function {
            Function::Sum => rest.iter().copied().try_fold(first, Decimal::plus),
            Function::Product => rest.iter().copied().try_fold(first, Decimal::times),
            Function::Quotient => Some(first.div_rem(rest[0])?.0),
            Function::Remainder => Some(first.div_rem(rest[0])?.1),
            Function::Abs => Some(first.abs()),
            Function::Min => operands.iter().copied().min(),
            Function::Max => operands.iter().copied().max(),
            Function::Compare(relation) => truth(relation.holds(first.cmp(&rest[0]) as i64, 0)),
            Function::All => truth(!operands.contains(&Decimal::ZERO)),
            Function::Any => truth(operands.iter().any(|&it| it != Decimal::ZERO)),
            Function::Not => truth(first == Decimal::ZERO),
            Function::Lookup => rest.get(usize::try_from(first.whole()?).ok()?).copied(),
        }
    }
}
