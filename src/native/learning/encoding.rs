//! A model's normal form, as clauses.
//!
//! Everything is written under a *condition*: a literal that implies it. That is how an alternative
//! is chosen, and how a constraint is switched on to look for a core.

use batsat::Lit;
use itertools::Itertools;

use super::domain::Domain;
use super::formulas::Formulas;
use super::sat::Sat;
use super::sum;
use super::term::Term;
use crate::Watch;
use crate::model::{
    BoundedSum, Claimants, Demand, Model, NormalForm, Packing, Rows, Rule, Value, VariableId,
};

/// The edges that the decision diagrams of one model share, and the most that one sum gets.
const SPARE_EDGES: usize = 1 << 21;
pub(super) const MAX_SPARE_EDGES: usize = 1 << 17;

pub(super) struct Encoding<'a> {
    pub sat: Sat<'a>,
    /// One for each variable.
    pub domains: Vec<Domain>,
    /// One for each constraint.
    pub conditions: Vec<Lit>,
    pub formulas: Formulas<'a>,
}

impl<'a> Encoding<'a> {
    /// `condition` makes each constraint's. `None` if the clauses take more than `steps` to write or
    /// too much memory, or if the watch interrupts.
    pub fn new(
        model: &'a Model,
        steps: u64,
        watch: &'a dyn Watch,
        condition: impl Fn(&mut Sat<'a>) -> Lit,
    ) -> Option<Self> {
        let mut sat = Sat::new(watch);
        sat.meter.allow(steps);
        let mut domains = vec![];
        for variable in model.variables() {
            domains.push(Domain::new(&mut sat, variable.size));
            sat.check_room()?;
        }
        let spare_edges = MAX_SPARE_EDGES.min(SPARE_EDGES / model.constraints().len().max(1));
        let formulas = Formulas::new(model, spare_edges);
        let mut encoder =
            Encoder { model, sat: &mut sat, domains: &domains, formulas, spare_edges };
        let mut conditions = vec![];
        for id in model.constraint_ids() {
            conditions.push(condition(encoder.sat));
            encoder.constraint(conditions[id.index()], &model.normal_form(id))?;
        }
        let Encoder { formulas, .. } = encoder;
        Some(Self { sat, domains, conditions, formulas })
    }

    /// The solver's last solution.
    pub fn values(&self) -> Vec<Value> {
        self.domains.iter().map(|domain| domain.value(&self.sat)).collect()
    }
}

struct Encoder<'e, 'a> {
    model: &'e Model,
    sat: &'e mut Sat<'a>,
    domains: &'e [Domain],
    formulas: Formulas<'a>,
    spare_edges: usize,
}

impl<'e> Encoder<'e, '_> {
    /// `None` if there is no room for it.
    fn constraint(&mut self, condition: Lit, constraint: &NormalForm) -> Option<()> {
        match constraint {
            NormalForm::Resources(Claimants::Numbers(ids)) => self.distinct(condition, ids),
            NormalForm::Resources(Claimants::Listed(packing)) => self.packing(condition, packing),
            NormalForm::Rule(Rule::Formula(formula)) => {
                self.formulas.require(self.sat, self.domains, condition, formula)?;
            }
            NormalForm::Rule(Rule::Rows(rows)) => self.rows(condition, rows),
            NormalForm::Rule(Rule::Alternatives(list)) => self.alternatives(condition, list)?,
        }
        self.sat.check_room()
    }

    fn distinct(&mut self, condition: Lit, variables: &[VariableId]) {
        let claims = variables.iter().flat_map(|&id| {
            (self.model.variable(id).lowest..).zip(self.domains[id.index()].is.iter().copied())
        });
        let claims = claims.sorted().collect_vec();
        let by_number = claims.chunk_by(|a, b| a.0 == b.0).collect_vec();
        // Clauses cannot count: they take exponentially long to find that numbers are too few.
        if by_number.len() < variables.len() {
            return self.sat.add([!condition]);
        }
        let has_spare = by_number.len() > variables.len();
        let demand = if has_spare { Demand::AtMostOnce } else { Demand::ExactlyOnce };
        for claims in by_number {
            self.resource(condition, demand, &claims.iter().map(|&(_, is)| is).collect_vec());
        }
    }

    fn packing(&mut self, condition: Lit, Packing { demands, claims }: &Packing) {
        let mut claimants = vec![vec![]; demands.len()];
        for (id, claims) in claims {
            for (resources, &is) in claims.iter().zip(&self.domains[id.index()].is) {
                resources.iter().for_each(|resource| claimants[resource.index()].push(is));
            }
        }
        for (&demand, claimants) in demands.iter().zip(claimants) {
            self.resource(condition, demand, &claimants);
        }
    }

    fn resource(&mut self, condition: Lit, demand: Demand, claimants: &[Lit]) {
        self.sat.at_most_one(condition, claimants);
        if demand == Demand::ExactlyOnce {
            self.sat.add(claimants.iter().copied().chain([!condition]));
        }
    }

    /// A row implies its values, and a value needs one of its rows.
    fn rows(&mut self, condition: Lit, rows: &Rows) {
        let chosen = rows.iter().map(|_| self.sat.new_literal()).collect_vec();
        for (column, id) in rows.variables.iter().enumerate() {
            let is = &self.domains[id.index()].is;
            let mut supports = vec![vec![]; is.len()];
            for (row, &chosen) in rows.iter().zip(&chosen) {
                self.sat.add([!chosen, is[row[column].index()]]);
                supports[row[column].index()].push(chosen);
            }
            for (supports, &is) in supports.into_iter().zip(is) {
                self.sat.add(supports.into_iter().chain([!condition, !is]));
            }
        }
    }

    fn alternatives(&mut self, condition: Lit, alternatives: &[Vec<BoundedSum>]) -> Option<()> {
        if let [only] = alternatives {
            return self.all_sums(condition, only);
        }
        let mut clause = vec![!condition];
        for sums in alternatives {
            let known = sums.iter().exactly_one().ok().and_then(|sum| self.known_literal(sum));
            let literal = known.unwrap_or_else(|| self.sat.new_literal());
            if known.is_none() {
                self.all_sums(literal, sums)?;
            }
            clause.push(literal);
        }
        self.sat.add(clause);
        Some(())
    }

    /// The literal of a sum that only says that a variable takes one value, or does not.
    fn known_literal(&self, sum: &BoundedSum) -> Option<Lit> {
        let [term] = sum.terms[..] else { return None };
        let is = &self.domains[term.variable.index()].is;
        let only = |is_admitted: bool| {
            let values = self.model.variable(term.variable).values();
            let values = values.filter(|&it| sum.admits(term.weigh(self.model, it)) == is_admitted);
            values.exactly_one().ok().map(|value| is[value.index()])
        };
        only(true).or_else(|| only(false).map(|is| !is))
    }

    fn all_sums(&mut self, condition: Lit, sums: &[BoundedSum]) -> Option<()> {
        sums.iter().try_for_each(|sum| {
            self.sum(condition, sum);
            self.sat.check_room()
        })
    }

    fn sum(&mut self, condition: Lit, sum: &BoundedSum) {
        let (terms, offset) = self.terms(sum);
        let require = if sum.is_negated { sum::exclude } else { sum::bound };
        let range = (sum.least - offset, sum.most - offset);
        require(self.sat, condition, &terms, range, self.spare_edges);
    }

    /// The terms, each lowered until its least weight is 0, and by how much in all.
    fn terms(&self, sum: &BoundedSum) -> (Vec<Term<'e>>, i64) {
        let mut offset = 0;
        let terms = sum.terms.iter().map(|term| {
            let values = self.model.variable(term.variable).values();
            let weights = values.map(|value| term.weigh(self.model, value)).collect();
            let (term, least) =
                Term::lowered(self.sat, &self.domains[term.variable.index()], weights);
            offset += least;
            term
        });
        (terms.collect(), offset)
    }
}
