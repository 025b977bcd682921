//! Expressions as nodes of formulas, which have only integers and are defined everywhere.

use itertools::Itertools;
use num_integer::Integer;

use crate::model::{
    Formula, FormulaBuilder, Interval, Invalid, MAX_EXTENT, MAX_NUMBER, NodeId, Operation,
    Relation, Variable,
};
use crate::puzzle::problem::decimal::{Decimal, MAX_CONSTANT};
use crate::puzzle::problem::draft::Cause;
use crate::puzzle::problem::expression::{Expression, Form, Function, NameId};

/// How many operands the lowering may handle in all. Each use of a computed variable copies its
/// formula, so a short problem can be a large one.
const MAX_WORK: usize = 4 * MAX_EXTENT;

/// A node that counts in fractions of 1.
#[derive(Clone, Copy)]
pub struct Scaled {
    pub node: NodeId,
    /// It divides [`MAX_CONSTANT`].
    pub denominator: i64,
}

impl From<NodeId> for Scaled {
    fn from(node: NodeId) -> Self {
        Self { node, denominator: 1 }
    }
}

/// What a constraint checks, other than the statement that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    Divisor,
    Index,
    /// That a computed `var` is no lower than its range.
    Lowest(NameId),
    Highest(NameId),
}

pub struct Nodes<'a> {
    builder: FormulaBuilder<'a>,
    /// What each name stands for, once that is known.
    pub names: Vec<Option<Scaled>>,
    /// Truth values that must be 1 for the expressions so far to have a value.
    pub guards: Vec<(NodeId, Guard)>,
    work: usize,
}

impl<'a> Nodes<'a> {
    pub fn new(variables: &'a [Variable], names: usize) -> Self {
        let builder = FormulaBuilder::new(variables);
        Self { builder, names: vec![None; names], guards: vec![], work: 0 }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Cause> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK { Err(Invalid::Extent.into()) } else { Ok(()) }
    }

    pub fn add(&mut self, operation: Operation) -> Result<NodeId, Cause> {
        let terms = |id: &NodeId| match &self.builder[*id].operation {
            Operation::Sum { terms, .. } => 1 + terms.len(),
            _ => 1,
        };
        self.spend(operation.operands().iter().map(terms).sum())?;
        Ok(self.builder.add(operation)?)
    }

    pub fn formula(&mut self, result: NodeId) -> Result<Formula, Cause> {
        let formula = self.builder.formula(result);
        self.spend(formula.nodes().iter().map(|it| 1 + it.operation.operands().len()).sum())?;
        Ok(formula)
    }

    pub fn interval(&self, node: NodeId) -> Interval {
        self.builder[node].interval
    }

    pub fn name(&self, id: NameId) -> Scaled {
        self.names[id.index()].expect("a name is lowered before its uses")
    }

    pub fn compare(&mut self, a: NodeId, relation: Relation, b: NodeId) -> Result<NodeId, Cause> {
        let operand = self.add(Operation::Sum { terms: vec![(a, 1), (b, -1)], constant: 0 })?;
        self.add(Operation::Compare { operand, relation, bound: 0 })
    }

    pub fn guard(
        &mut self,
        guard: Guard,
        operand: NodeId,
        relation: Relation,
        bound: i64,
    ) -> Result<(), Cause> {
        let truth = self.add(Operation::Compare { operand, relation, bound })?;
        self.guards.push((truth, guard));
        Ok(())
    }

    /// A node that equals `node` wherever that is within `range`. Intervals know nothing of guards,
    /// so along a chain of computed variables they would grow past any width.
    pub fn confined(&mut self, node: NodeId, range: Interval) -> Result<NodeId, Cause> {
        if self.interval(node).magnitude() <= range.magnitude().max(MAX_NUMBER as u64) {
            return Ok(node);
        }
        let lowest = self.add(Operation::constant(range.lowest))?;
        let highest = self.add(Operation::constant(range.highest))?;
        let raised = self.add(Operation::Max(node, lowest))?;
        self.add(Operation::Min(raised, highest))
    }

    pub fn expression(&mut self, expression: &Expression) -> Result<Scaled, Cause> {
        match &expression.0 {
            Form::Name(id) => Ok(self.name(*id)),
            Form::Number(_) | Form::Multiple(..) | Form::Apply(Function::Sum, _) => {
                self.sum(expression)
            }
            Form::Apply(function, operands) => {
                let operands: Vec<_> =
                    operands.iter().map(|it| self.expression(it)).try_collect()?;
                self.apply(*function, &operands)
            }
        }
    }

    fn sum(&mut self, sum: &Expression) -> Result<Scaled, Cause> {
        let (one, mut terms) = (self.add(Operation::constant(1))?, vec![]);
        for (factor, other) in sum.links(Function::Sum).iter().map(Expression::as_term) {
            let other = other.map_or(Ok(one.into()), |it| self.expression(it))?;
            let factor = factor.over(other.denominator.into()).ok_or(Cause::TooWide)?;
            terms.push((other.node, factor.ratio()));
        }
        let denominator = common_denominator(terms.iter().map(|(_, (_, it))| *it))?;
        let whole = |(node, (numerator, own)): (NodeId, (i128, i128))| {
            let factor = numerator.checked_mul(i128::from(denominator) / own)?;
            Some((node, factor.try_into().ok()?))
        };
        let terms = terms.into_iter().map(whole).collect::<Option<_>>().ok_or(Cause::TooWide)?;
        Ok(Scaled { node: self.add(Operation::Sum { terms, constant: 0 })?, denominator })
    }

    /// The operands over one denominator, and that denominator.
    pub fn aligned(&mut self, operands: &[Scaled]) -> Result<(Vec<NodeId>, i64), Cause> {
        let denominator = common_denominator(operands.iter().map(|it| it.denominator.into()))?;
        let scaled = operands.iter().map(|it| match denominator / it.denominator {
            1 => Ok(it.node),
            times => self.add(Operation::Sum { terms: vec![(it.node, times)], constant: 0 }),
        });
        Ok((scaled.try_collect()?, denominator))
    }

    fn apply(&mut self, function: Function, operands: &[Scaled]) -> Result<Scaled, Cause> {
        let (nodes, denominator) = match function {
            Function::Product => return self.product(operands),
            Function::Lookup => return self.lookup(operands[0].node, &operands[1..]),
            _ => self.aligned(operands)?,
        };
        let scaled = |node| Scaled { node, denominator };
        if matches!(function, Function::Quotient | Function::Remainder) {
            self.guard(Guard::Divisor, nodes[1], Relation::NotEqual, 0)?;
        }
        Ok(match function {
            Function::Quotient => self.add(Operation::Quotient(nodes[0], nodes[1]))?.into(),
            Function::Remainder => scaled(self.add(Operation::Remainder(nodes[0], nodes[1]))?),
            Function::Abs => scaled(self.add(Operation::Abs(nodes[0]))?),
            Function::Min => scaled(self.fold(&nodes, Operation::Min)?),
            Function::Max => scaled(self.fold(&nodes, Operation::Max)?),
            Function::Compare(relation) => self.compare(nodes[0], relation, nodes[1])?.into(),
            Function::All => self.add(Operation::All(nodes))?.into(),
            Function::Any => self.add(Operation::Any(nodes))?.into(),
            Function::Not => self.builder.not(nodes[0])?.into(),
            Function::Sum | Function::Product | Function::Lookup => unreachable!("handled above"),
        })
    }

    fn fold(
        &mut self,
        nodes: &[NodeId],
        join: fn(NodeId, NodeId) -> Operation,
    ) -> Result<NodeId, Cause> {
        nodes[1..].iter().try_fold(nodes[0], |so_far, &next| self.add(join(so_far, next)))
    }

    fn product(&mut self, factors: &[Scaled]) -> Result<Scaled, Cause> {
        let denominator = factors.iter().try_fold(1, |so_far: i64, factor| {
            common_denominator([i128::from(so_far) * i128::from(factor.denominator)])
        })?;
        let nodes = factors.iter().map(|factor| factor.node).collect_vec();
        Ok(Scaled { node: self.fold(&nodes, Operation::Product)?, denominator })
    }

    fn lookup(&mut self, index: NodeId, entries: &[Scaled]) -> Result<Scaled, Cause> {
        let (entries, denominator) = self.aligned(entries)?;
        self.guard(Guard::Index, index, Relation::GreaterOrEqual, 0)?;
        self.guard(Guard::Index, index, Relation::Less, entries.len() as i64)?;
        Ok(Scaled { node: self.add(Operation::Lookup { index, entries })?, denominator })
    }
}

fn common_denominator(denominators: impl IntoIterator<Item = i128>) -> Result<i64, Cause> {
    denominators.into_iter().try_fold(1, |common: i64, own| match i128::from(MAX_CONSTANT) % own {
        0 => Ok(common.lcm(&(own as i64))),
        _ => Err(Cause::TooWide),
    })
}

/// The number that so many fractions of 1 make.
pub fn unscaled(units: i64, denominator: i64) -> Decimal {
    Decimal::from(units).over(denominator.into()).expect("the denominator divides a power of 10")
}
