//! The constraints that no resource expresses, in a form that can be judged on some of their groups.

use itertools::Itertools;
use num_integer::Integer;

use super::branching::Branching;
use crate::model::{
    Arithmetic, Comparison, Constraint, GroupId, Groups, Model, Operator, Relation, Value,
    VariableId,
};

/// Every prime that can divide a digit.
const PRIMES: [u64; 18] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61];

pub enum Requirement {
    /// All the bounds of some alternative hold.
    Alternatives(Vec<Vec<Bound>>),
    /// Each column is a group and a place in its options. They take one of the rows.
    Rows { columns: Vec<(GroupId, usize)>, rows: Vec<Vec<Value>> },
}

/// The weights of the options taken add up to something from `least` to `most`, or else do not.
pub struct Bound {
    /// Each group's lightest option weighs 0, and not all of them do.
    pub terms: Vec<(GroupId, Vec<i64>)>,
    pub least: i64,
    pub most: i64,
    pub is_negated: bool,
}

impl Requirement {
    pub fn of(constraint: &Constraint, model: &Model, view: &Groups, groups: &[Branching]) -> Self {
        let scales = Scales { model, view, groups };
        let rows = |variables: &[VariableId], rows| Self::Rows {
            columns: variables.iter().map(|&id| view.home(id)).collect(),
            rows,
        };
        match constraint {
            Constraint::Clause(comparisons) => {
                Self::Alternatives(comparisons.iter().map(|of| vec![scales.compare(of)]).collect())
            }
            Constraint::Arithmetic(cage) => {
                let ways = cage.operators.iter().flat_map(|&operator| scales.cage(cage, operator));
                Self::Alternatives(ways.collect())
            }
            Constraint::Sum(sum) => {
                let variables = sum.terms.iter().map(|(id, _)| *id);
                let weight = |term: usize, value: Value| sum.terms[term].1[value.index()].into();
                Self::Alternatives(vec![vec![scales.equate(variables, weight, sum.target.into())]])
            }
            Constraint::Table { variables, rows: allowed } => rows(variables, allowed.clone()),
            Constraint::Fixed(id, value) => rows(&[*id], vec![vec![*value]]),
            Constraint::OneOf(id, values) => {
                rows(&[*id], values.iter().map(|&v| vec![v]).collect())
            }
            Constraint::AllDifferent(_) | Constraint::Packing(_) => {
                unreachable!("resources express these")
            }
        }
    }

    /// The groups that it depends on, in order.
    pub fn groups(&self) -> Vec<GroupId> {
        let groups = match self {
            Self::Alternatives(alternatives) => {
                alternatives.iter().flatten().flat_map(|of| &of.terms).map(|of| of.0).collect_vec()
            }
            Self::Rows { columns, .. } => columns.iter().map(|of| of.0).collect(),
        };
        groups.into_iter().sorted_unstable().dedup().collect()
    }
}

impl Bound {
    /// The weights of a group's options, unless they are all 0.
    pub fn weights(&self, group: GroupId) -> Option<&[i64]> {
        let place = self.terms.binary_search_by_key(&group, |(id, _)| *id).ok()?;
        Some(&self.terms[place].1)
    }

    /// The most that the groups for which `counts` holds can weigh.
    pub fn span(&self, counts: impl Fn(GroupId) -> bool) -> i64 {
        self.terms.iter().filter(|(id, _)| counts(*id)).map(|(_, of)| heaviest(of)).sum()
    }
}

pub fn heaviest(weights: &[i64]) -> i64 {
    weights.iter().copied().max().unwrap_or(0)
}

/// Turns weights of values into weights of options.
struct Scales<'a> {
    model: &'a Model,
    view: &'a Groups,
    groups: &'a [Branching],
}

impl Scales<'_> {
    fn compare(&self, &Comparison { ref terms, relation, bound }: &Comparison) -> Bound {
        const FAR: i64 = 1 << 61;
        let (least, most) = match relation {
            Relation::Equal | Relation::NotEqual => (bound, bound),
            Relation::Less => (-FAR, bound - 1),
            Relation::LessOrEqual => (-FAR, bound),
            Relation::Greater => (bound + 1, FAR),
            Relation::GreaterOrEqual => (bound, FAR),
        };
        let weight = |term: usize, value| {
            let (variable, coefficient) = terms[term];
            coefficient * self.model.variable(variable).number(value)
        };
        let bound = self.bound(terms.iter().map(|(id, _)| *id), weight, least, most);
        Bound { is_negated: relation == Relation::NotEqual, ..bound }
    }

    /// A product is a sum for each prime, over its exponents. In a difference or a quotient, some
    /// digit balances the target and all the others.
    fn cage(&self, cage: &Arithmetic, operator: Operator) -> Vec<Vec<Bound>> {
        let cells = || cage.variables.iter().copied();
        let (is_product, heads) = match operator {
            Operator::Add => (false, vec![None]),
            Operator::Multiply => (true, vec![None]),
            Operator::Subtract => (false, (0..cells().len()).map(Some).collect()),
            Operator::Divide => (true, (0..cells().len()).map(Some).collect()),
        };
        let rough = PRIMES.iter().fold(cage.target, |rest, &prime| factor(rest, prime).1);
        if is_product && rough != 1 {
            return vec![];
        }
        let way = |head: Option<usize>| {
            let sign = |cell| if head.is_none_or(|head| head == cell) { 1 } else { -1 };
            let balance = |measure: &dyn Fn(u64) -> i64| {
                let weight = |cell, value: Value| sign(cell) * measure(u64::from(value.0) + 1);
                self.equate(cells(), weight, measure(cage.target))
            };
            match is_product {
                true => PRIMES.iter().map(|&prime| balance(&|n| factor(n, prime).0)).collect(),
                false => vec![balance(&|n| n.min(1 << 60) as i64)],
            }
        };
        heads.into_iter().map(way).collect()
    }

    fn equate(
        &self,
        variables: impl Iterator<Item = VariableId>,
        weight: impl Fn(usize, Value) -> i64,
        target: i64,
    ) -> Bound {
        self.bound(variables, weight, target, target)
    }

    /// `weight` takes a place in `variables`, and that variable's value.
    fn bound(
        &self,
        variables: impl Iterator<Item = VariableId>,
        weight: impl Fn(usize, Value) -> i64,
        mut least: i64,
        mut most: i64,
    ) -> Bound {
        let homes = variables.map(|id| self.view.home(id)).enumerate();
        let by_group = homes.map(|(term, (group, place))| (group, (term, place))).into_group_map();
        let mut terms = vec![];
        for (group, own) in by_group.into_iter().sorted_unstable_by_key(|(group, _)| *group) {
            let total =
                |row: &Vec<Value>| own.iter().map(|&(term, at)| weight(term, row[at])).sum();
            let weights: Vec<i64> = self.groups[group.index()].rows.iter().map(total).collect();
            let lightest = *weights.iter().min().expect("a group has an option");
            (least, most) = (least - lightest, most - lightest);
            if weights.iter().any(|&weight| weight > lightest) {
                terms.push((group, weights.iter().map(|weight| weight - lightest).collect_vec()));
            }
        }
        let unit = terms.iter().flat_map(|(_, of)| of).fold(0, |unit, n| n.gcd(&unit)).max(1);
        terms.iter_mut().flat_map(|(_, of)| of).for_each(|weight| *weight /= unit);
        let (least, most) = (Integer::div_ceil(&least, &unit), Integer::div_floor(&most, &unit));
        Bound { terms, least, most, is_negated: false }
    }
}

/// How often `prime` divides `number`, and what is left.
fn factor(mut number: u64, prime: u64) -> (i64, u64) {
    let mut exponent = 0;
    while number > 0 && number.is_multiple_of(prime) {
        (exponent, number) = (exponent + 1, number / prime);
    }
    (exponent, number)
}
