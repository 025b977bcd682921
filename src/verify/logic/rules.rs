//! The model as rules on a few registers each, and the diagram of each rule.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::algebra::Algebra;
use super::bdd::Bdd;
use super::contest::Contest;
use crate::index::index_type;
use crate::model::{Constraint, Value, VariableId};
use crate::verify::space::RegisterId;
use crate::verify::tally::Tally;

index_type! {
    /// A place in [`Rules`].
    RuleId
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The register's code stands for values in range.
    Valid,
    /// The model's constraint with this index, which is no contest.
    Clue(usize),
    /// One or two registers do not clash in the contest with this index.
    Apart(usize),
}

pub struct Rule {
    pub kind: Kind,
    /// In order.
    pub registers: Vec<RegisterId>,
    /// Formed when it is first needed, since most pairs never are.
    diagram: Option<Bdd>,
}

/// With the resources that contests need claimed, these say all that the model does.
pub struct Rules {
    pub contests: Vec<Contest>,
    rules: Vec<Rule>,
    by_register: Vec<Vec<RuleId>>,
}

impl Rules {
    pub fn new(algebra: &mut Algebra) -> Self {
        let (space, contests) = (algebra.space, Contest::all(algebra));
        let valid = space.register_ids().map(|id| (Kind::Valid, vec![id]));
        let clues =
            space.model.constraints().iter().enumerate().filter_map(|(index, constraint)| {
                let homes = clue_variables(constraint)?.into_iter().map(|of| space.home(of).0);
                Some((Kind::Clue(index), homes.sorted().dedup().collect()))
            });
        let apart = contests.iter().enumerate().flat_map(|(index, contest)| {
            let groups =
                (1..=2).flat_map(|count| contest.claims.keys().copied().combinations(count));
            groups.map(move |registers| (Kind::Apart(index), registers))
        });
        let rules = valid.chain(clues).chain(apart);
        let rules =
            rules.map(|(kind, registers)| Rule { kind, registers, diagram: None }).collect_vec();

        let mut by_register = vec![vec![]; space.registers.len()];
        for (id, rule) in (0..).map(RuleId).zip(&rules) {
            rule.registers.iter().for_each(|register| by_register[register.index()].push(id));
        }
        Self { contests, rules, by_register }
    }

    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<RuleId> {
        self.rules.iter().positions(|rule| rule.kind == kind).map(RuleId::new).collect()
    }

    /// Each clue, after its place among the model's constraints.
    pub fn clues(&self) -> Vec<(usize, RuleId)> {
        let clue = |(id, rule): (RuleId, &Rule)| match rule.kind {
            Kind::Clue(index) => Some((index, id)),
            _ => None,
        };
        (0..).map(RuleId).zip(&self.rules).filter_map(clue).collect()
    }

    /// The clues over several registers that cover all of `support`.
    pub fn covering(&self, support: &[RegisterId]) -> Vec<RuleId> {
        let covers = |id: &RuleId| {
            let Rule { kind, registers, .. } = self.rule(*id);
            matches!(kind, Kind::Clue(_))
                && registers.len() > 1
                && support.iter().all(|of| registers.contains(of))
        };
        support
            .iter()
            .take(1)
            .flat_map(|first| &self.by_register[first.index()])
            .copied()
            .filter(covers)
            .collect()
    }

    /// The rules on one register of `scope`.
    pub fn singles(&self, scope: &[RegisterId]) -> Vec<RuleId> {
        self.touching(scope).filter(|&id| self.rule(id).registers.len() == 1).collect()
    }

    /// The rules that keep two registers apart, and depend on none outside `scope`.
    pub fn pairs(&self, algebra: &Algebra, scope: &[RegisterId]) -> Vec<RuleId> {
        let is_inside = |id: &RegisterId| scope.contains(id) || !algebra.is_open(*id);
        let is_pair = |id: &RuleId| {
            let Rule { kind, registers, .. } = self.rule(*id);
            matches!(kind, Kind::Apart(_))
                && registers.len() == 2
                && registers.iter().all(is_inside)
        };
        self.touching(scope).filter(is_pair).unique().collect()
    }

    /// The pairs that a check of this clue may take for granted. For a sum that would be the whole
    /// puzzle, so it gets none.
    pub fn pairs_within(&self, algebra: &Algebra, clue: RuleId) -> Vec<RuleId> {
        let (rule, constraints) = (self.rule(clue), algebra.space.model.constraints());
        match rule.kind {
            Kind::Clue(index) if matches!(constraints[index], Constraint::Arithmetic(_)) => {
                self.pairs(algebra, &rule.registers)
            }
            _ => vec![],
        }
    }

    fn touching(&self, scope: &[RegisterId]) -> impl Iterator<Item = RuleId> {
        scope.iter().flat_map(|id| &self.by_register[id.index()]).copied()
    }

    /// What is left of `cases` where all the rules hold.
    pub fn exclude(&mut self, algebra: &mut Algebra, mut cases: Bdd, rules: &[RuleId]) -> Bdd {
        for &rule in rules {
            if cases != Bdd::FALSE {
                let holds = self.diagram(algebra, rule);
                cases = algebra.bdds.and(cases, holds);
            }
        }
        cases
    }

    /// Where the rule holds, constrained to the present domains.
    pub fn diagram(&mut self, algebra: &mut Algebra, id: RuleId) -> Bdd {
        let Rule { kind, registers, diagram } = &mut self.rules[id.index()];
        let space = algebra.space;
        let known = diagram.unwrap_or_else(|| match *kind {
            Kind::Valid => algebra.table(registers[0], |code| {
                space.register(registers[0]).rows[code].is_some().into()
            }),
            Kind::Clue(index) => clue(algebra, registers, &space.model.constraints()[index]),
            Kind::Apart(index) => self.contests[index].apart(algebra, registers),
        });
        *diagram.insert(algebra.restrict(known))
    }
}

fn clue_variables(constraint: &Constraint) -> Option<Vec<VariableId>> {
    match constraint {
        Constraint::Arithmetic(rule) => Some(rule.variables.clone()),
        Constraint::Fixed(variable, _) | Constraint::OneOf(variable, _) => Some(vec![*variable]),
        Constraint::Sum(sum) => Some(sum.terms.iter().map(|&(variable, _)| variable).collect()),
        Constraint::AllDifferent(_) | Constraint::Packing(_) => None,
        Constraint::Clause(_) | Constraint::Table { .. } => Some(constraint.variables()),
    }
}

fn clue(algebra: &mut Algebra, registers: &[RegisterId], constraint: &Constraint) -> Bdd {
    let (model, variables) = (algebra.space.model, clue_variables(constraint).unwrap_or_default());
    let reader = Reader { registers, variables: &variables };
    match constraint {
        Constraint::Arithmetic(rule) => {
            let size = variables.iter().map(|&of| model.variable(of).size).max().unwrap_or(0);
            rule.operators.iter().fold(Bdd::FALSE, |any, &operator| {
                let tally = Tally { operator, target: rule.target, size };
                let step = |total, _, value| tally.step(total, value);
                let holds =
                    reader.accepted(algebra, tally.start(), step, |total| tally.accepts(total));
                algebra.bdds.or(any, holds)
            })
        }
        Constraint::Sum(sum) => {
            let step = |rest: u32, term: usize, value: Value| {
                rest.checked_sub(sum.terms[term].1[value.index()])
            };
            reader.accepted(algebra, sum.target, step, |rest| rest == 0)
        }
        Constraint::Fixed(_, given) => {
            reader.accepted(algebra, (), |(), _, value| (value == *given).then_some(()), |()| true)
        }
        Constraint::OneOf(_, allowed) => reader.accepted(
            algebra,
            (),
            |(), _, value| allowed.contains(&value).then_some(()),
            |()| true,
        ),
        Constraint::AllDifferent(_) | Constraint::Packing(_) => {
            unreachable!("a contest is no clue")
        }
        Constraint::Clause(_) | Constraint::Table { .. } => unreachable!("these are refused"),
    }
}

/// Feeds the values of some variables to an automaton, a register at a time.
struct Reader<'a> {
    registers: &'a [RegisterId],
    variables: &'a [VariableId],
}

impl Reader<'_> {
    /// Where the automaton accepts. `step` gets a variable's place in the list, and its value.
    fn accepted<State: Copy + Eq + Hash>(
        &self,
        algebra: &mut Algebra,
        start: State,
        step: impl Fn(State, usize, Value) -> Option<State>,
        accepts: impl Fn(State) -> bool,
    ) -> Bdd {
        let space = algebra.space;
        let homes = self
            .variables
            .iter()
            .enumerate()
            .map(|(term, &of)| (space.home(of).0, (term, space.home(of).1)));
        let terms = homes.into_group_map();
        let read = |state, id: RegisterId, code: usize| {
            let row = space.register(id).rows[code].as_ref()?;
            terms[&id].iter().try_fold(state, |state, &(term, place)| step(state, term, row[place]))
        };

        // The last register is at the top of the diagram, so it is read first.
        let (mut layers, mut states) = (vec![], vec![start]);
        for &id in self.registers.iter().rev() {
            let moves = states.iter().cartesian_product(0..space.register(id).rows.len());
            let next = moves.filter_map(|(&state, code)| read(state, id, code)).unique().collect();
            layers.push((id, std::mem::replace(&mut states, next)));
        }
        let mut below: FxHashMap<_, _> =
            states.into_iter().map(|state| (state, accepts(state).into())).collect();
        for (id, states) in layers.into_iter().rev() {
            let onward =
                |state, code| read(state, id, code).map_or(Bdd::FALSE, |next| below[&next]);
            below = states
                .into_iter()
                .map(|state| (state, algebra.table(id, |code| onward(state, code))))
                .collect();
        }
        below[&start]
    }
}
