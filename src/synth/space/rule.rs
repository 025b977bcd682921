//! The normal form's rules, over the options of groups in place of the values of variables.

use itertools::Itertools;
use num_integer::Integer;

use crate::model::{BoundedSum, GroupId, Groups, Model, Rule, Value};

pub enum GroupRule {
    /// All the sums of some alternative hold.
    Alternatives(Vec<Vec<GroupSum>>),
    /// Each column is a group and a place in its options. They take one of the rows.
    Rows { columns: Vec<(GroupId, usize)>, rows: Vec<Vec<Value>> },
}

/// A group, and the weight of each of its options.
pub type GroupTerm = (GroupId, Vec<i64>);

/// The weights of the options taken add up to something from `least` to `most`, or else do not.
pub struct GroupSum {
    /// In order of their groups. Each group's lightest option weighs 0, and not all of them do.
    pub terms: Vec<GroupTerm>,
    /// No less than 0.
    pub least: i64,
    /// No more than all the terms can weigh.
    pub most: i64,
    pub is_negated: bool,
}

impl GroupRule {
    /// `None` for a formula, whose values are not listed.
    pub fn new(rule: &Rule, model: &Model, groups: &Groups) -> Option<Self> {
        Some(match rule {
            Rule::Formula(_) => return None,
            Rule::Rows(rows) => Self::Rows {
                columns: rows.variables.iter().map(|&id| groups.home(id)).collect(),
                rows: rows.iter().map(<[_]>::to_vec).collect(),
            },
            Rule::Alternatives(alternatives) => {
                let sums = |sums: &Vec<_>| {
                    sums.iter().map(|it| GroupSum::new(it, model, groups)).collect()
                };
                Self::Alternatives(alternatives.iter().map(sums).collect())
            }
        })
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

impl GroupSum {
    pub fn new(sum: &BoundedSum, model: &Model, groups: &Groups) -> Self {
        let (mut terms, mut lightest_total) = (vec![], 0);
        let placed = sum.terms.iter().map(|term| (groups.home(term.variable), term));
        let placed = placed.sorted_by_key(|(home, _)| *home).collect_vec();
        for own in placed.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let ((group, _), _) = own[0];
            let weigh = |option: &[Value]| -> i64 {
                own.iter().map(|((_, place), term)| term.weigh(model, option[*place])).sum()
            };
            let mut weights = groups[group].options().map(weigh).collect_vec();
            let lightest = *weights.iter().min().expect("a group has an option");
            lightest_total += lightest;
            weights.iter_mut().for_each(|weight| *weight -= lightest);
            if heaviest(&weights) > 0 {
                terms.push((group, weights));
            }
        }
        let unit = terms.iter().flat_map(|(_, of)| of).fold(0, |unit, n| n.gcd(&unit)).max(1);
        terms.iter_mut().flat_map(|(_, of)| of).for_each(|weight| *weight /= unit);
        let span = terms.iter().map(|(_, of)| heaviest(of)).sum();
        Self {
            terms,
            least: Integer::div_ceil(&(sum.least - lightest_total), &unit).max(0),
            most: Integer::div_floor(&(sum.most - lightest_total), &unit).min(span),
            is_negated: sum.is_negated,
        }
    }

    /// The weights of a group's options, unless they are all 0.
    pub fn weights(&self, group: GroupId) -> Option<&[i64]> {
        let place = self.terms.binary_search_by_key(&group, |(id, _)| *id).ok()?;
        Some(&self.terms[place].1)
    }

    /// The most that the groups for which `counts` holds can weigh.
    pub fn span(&self, counts: impl Fn(GroupId) -> bool) -> i64 {
        self.terms.iter().filter(|(id, _)| counts(*id)).map(|(_, of)| heaviest(of)).sum()
    }

    pub fn admits(&self, total: i64) -> bool {
        (self.least..=self.most).contains(&total) != self.is_negated
    }

    /// Whether it holds, if its bounds alone say so.
    pub fn as_constant(&self) -> Option<bool> {
        let is_wide_open = self.least == 0 && self.most == self.span(|_| true);
        (is_wide_open || self.least > self.most).then_some(is_wide_open != self.is_negated)
    }
}

pub fn heaviest(weights: &[i64]) -> i64 {
    weights.iter().copied().max().unwrap_or(0)
}
