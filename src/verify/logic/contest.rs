//! Lines and packings, seen alike: codes claim resources, and no resource may be claimed twice.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::algebra::{Algebra, Function};
use super::bdd::Bdd;
use crate::model::{Constraint, Demand, ResourceId, Value, VariableId};
use crate::verify::space::{RegisterId, Space};

pub struct Contest {
    /// Its place among the model's constraints.
    pub constraint: usize,
    pub demands: Vec<Demand>,
    /// For each register that takes part, what each of its codes claims.
    pub claims: BTreeMap<RegisterId, Vec<Vec<ResourceId>>>,
    /// For each resource, whether it is claimed an odd number of times.
    pub parities: Vec<Function>,
    /// How many resources a solution leaves unclaimed, if all valid candidates make the same number
    /// of claims. Two claims on one resource cancel, so there is no clash exactly if that few
    /// parities are even.
    pub slack: Option<usize>,
}

impl Contest {
    pub fn all(algebra: &mut Algebra) -> Vec<Self> {
        let space = algebra.space;
        let contest = |(index, constraint): (usize, &Constraint)| {
            let mut claims = BTreeMap::new();
            let demands = match constraint {
                Constraint::AllDifferent(line) => {
                    line.iter().for_each(|&of| {
                        enter(&mut claims, space, of, |value| vec![ResourceId(value.0)])
                    });
                    vec![Demand::ExactlyOnce; line.len()]
                }
                Constraint::Packing(packing) => {
                    for (of, table) in &packing.claims {
                        enter(&mut claims, space, *of, |value| table[value.index()].clone());
                    }
                    packing.demands.clone()
                }
                _ => return None,
            };
            Some(Self::new(algebra, index, demands, claims))
        };
        space.model.constraints().iter().enumerate().filter_map(contest).collect()
    }

    fn new(
        algebra: &mut Algebra,
        constraint: usize,
        demands: Vec<Demand>,
        claims: BTreeMap<RegisterId, Vec<Vec<ResourceId>>>,
    ) -> Self {
        let mut parities = vec![Function::default(); demands.len()];
        for (&id, claims) in &claims {
            for resource in claims.iter().flatten().unique() {
                let count =
                    |code: usize| claims[code].iter().filter(|&own| own == resource).count();
                let is_odd = algebra.table(id, |code| (count(code) % 2 == 1).into());
                algebra.add(&mut parities[resource.index()], id, is_odd);
            }
        }
        let made = claims.iter().map(|(&id, claims)| {
            let valid = claims
                .iter()
                .zip(&algebra.space.register(id).rows)
                .filter(|(_, row)| row.is_some());
            valid.map(|(claims, _)| claims.len()).all_equal_value().ok()
        });
        let slack = made.sum::<Option<usize>>().and_then(|made| demands.len().checked_sub(made));
        Self { constraint, demands, claims, parities, slack }
    }

    /// For each resource that a solution must claim, the function that is 1 where its parity is even.
    pub fn faults(&self) -> impl Iterator<Item = Function> {
        let is_needed = |demand| demand == Demand::ExactlyOnce || self.slack == Some(0);
        let needed = self.parities.iter().zip(&self.demands).filter(move |&(_, &of)| is_needed(of));
        needed.map(|(parity, _)| parity.clone() ^ true)
    }

    /// Where one register does not clash with itself, or two with each other.
    pub fn apart(&self, algebra: &mut Algebra, registers: &[RegisterId]) -> Bdd {
        let (first, last) = (registers[0], registers[registers.len() - 1]);
        let (own, other) = (&self.claims[&first], &self.claims[&last]);
        if first == last {
            return algebra.table(first, |code| own[code].iter().all_unique().into());
        }
        own.iter().flatten().unique().fold(Bdd::TRUE, |apart, resource| {
            let claimed = algebra.table(first, |code| own[code].contains(resource).into());
            let clash = algebra.table(last, |code| {
                if other[code].contains(resource) { claimed } else { Bdd::FALSE }
            });
            algebra.bdds.and(apart, !clash)
        })
    }
}

/// Adds what a variable's values claim to the codes of its register.
fn enter(
    claims: &mut BTreeMap<RegisterId, Vec<Vec<ResourceId>>>,
    space: &Space,
    variable: VariableId,
    claimed: impl Fn(Value) -> Vec<ResourceId>,
) {
    let (id, place) = space.home(variable);
    let rows = &space.register(id).rows;
    for (claims, row) in
        claims.entry(id).or_insert_with(|| vec![vec![]; rows.len()]).iter_mut().zip(rows)
    {
        claims.extend(row.iter().flat_map(|row| claimed(row[place])));
    }
}
