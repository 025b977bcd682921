//! What is known of both the solutions and the marked candidates, and how it grows.
//!
//! The proof of an oracle grows one body of [`Statement`]s that hold on both sets. A check of the
//! circuit holds on the marked candidates, and joins once the model implies it. A constraint holds
//! on the solutions, and joins once what is known implies it. When all have joined, the sets are
//! the same.

mod inference;

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::Clauses;
use super::diagram::Diagrams;
use super::encoding;
use super::function::{Codes, Form, Function, Functions, codes_where, has};
use super::numbers::Threshold;
use super::span::{self, Span};
use crate::Watch;
use crate::analysis::bdd::Bdd;
use crate::bits::ones_in;
use crate::model::ResourceId;
use crate::verify::kernel::rules::{PackingId, RuleId, Rules};
use crate::verify::kernel::space::{CandidateSpace, RegisterId};
use crate::verify::kernel::{Attempt, Failure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    /// The function is 1. All other statements hold on every solution.
    Holds(Function),
    /// The register's code has values in range, which keep the rules within it and do not clash.
    Valid(RegisterId),
    Rule(RuleId),
    /// Two registers, the lower first, claim no resource of the packing in common.
    Apart(PackingId, RegisterId, RegisterId),
    /// The resource is claimed at most once, and just once if it is needed.
    Once(ResourceId),
    Packing(PackingId),
}

/// Why a statement holds.
#[derive(Clone, Debug)]
pub enum Reason {
    /// Rule *Parity*: it is an XOR of parities that hold.
    Parity,
    /// Rule *Product*: it is the AND of two functions that hold.
    Product,
    /// Rule *Diagram*: no candidate keeps these premises and breaks it.
    Diagram(Vec<Statement>),
    /// Rule *Counting*: two claims on one resource cancel. So a packing that always gets T claims
    /// has no clash exactly if T resources get an odd number, and never do more than T. With a
    /// fresh variable for each of those parities, diagrams compare that with these functions.
    Counting(PackingId, Vec<Function>),
    /// Rule *Cases*: each of a packing's resources is `Once`, or its claimants are all `Apart`.
    Cases,
    /// Rule *Solutions*: they are few enough to list, and it holds on each.
    Solutions,
    /// It is a lemma of the ground's [`Clauses`].
    Propagation,
}

/// Where a statement is to be shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    /// On the solutions, from the model and all that is known.
    Solutions,
    /// On both sets, from what is known.
    Known,
}

pub struct Knowledge<'a> {
    pub space: &'a CandidateSpace<'a>,
    pub rules: &'a Rules,
    pub watch: &'a dyn Watch,
    pub functions: Functions,
    diagrams: Diagrams<'a>,
    /// The diagrams of the model's statements.
    automata: FxHashMap<Statement, Bdd>,
    /// The rules that were made functions.
    encoded: FxHashMap<RuleId, (Function, Vec<Threshold>)>,
    known: FxHashSet<Statement>,
    /// The parities that are 0 on each [`Ground`].
    spans: [Span; 2],
    /// The clauses that hold on each [`Ground`].
    clauses: [Clauses; 2],
    /// For each register, the codes that are [`Statement::Valid`], and what each code claims.
    valid: Vec<Codes>,
    claims: Vec<Vec<Vec<ResourceId>>>,
    /// For each resource, the registers that can claim it, and whether an odd number of them do.
    claimants: Vec<Vec<RegisterId>>,
    parities: Vec<Function>,
    /// Once they were asked for: the codes of each solution, unless those are many.
    solutions: Option<Attempt<Vec<Vec<usize>>>>,
}

impl<'a> Knowledge<'a> {
    pub(super) fn new(space: &'a CandidateSpace, rules: &'a Rules, watch: &'a dyn Watch) -> Self {
        let all = space.registers.iter().map(|it| codes_where(it.rows.len(), |_| true));
        let mut knowledge = Self {
            space,
            rules,
            watch,
            functions: Functions::new(space),
            diagrams: Diagrams::new(space, all.collect(), watch),
            automata: FxHashMap::default(),
            encoded: FxHashMap::default(),
            known: FxHashSet::from_iter([Statement::Holds(Function::TRUE)]),
            spans: Default::default(),
            clauses: Default::default(),
            valid: vec![],
            claims: vec![],
            claimants: vec![vec![]; rules.is_needed.len()],
            parities: vec![Function::FALSE; rules.is_needed.len()],
            solutions: None,
        };
        space.register_ids().for_each(|id| knowledge.read_register(id));
        for id in (0..rules.packings.len()).map(PackingId::new) {
            knowledge.add_parities(id, Ground::Solutions);
        }
        knowledge
    }

    /// The packing holds on the ground, so each resource that it must fill has an odd number of claims.
    fn add_parities(&mut self, id: PackingId, ground: Ground) {
        let (resources, slack) = self.slack(id);
        let is_odd = |&resource: &usize| slack == Some(0) || self.rules.is_needed[resource];
        for resource in resources.into_iter().filter(is_odd) {
            let is_even = span::vector(&self.functions, !self.parities[resource]);
            self.spans[ground as usize].insert(is_even);
        }
    }

    fn read_register(&mut self, id: RegisterId) {
        let (register, rules) = (self.space.register(id), self.rules.within(id));
        let claimed = |row: &Option<Vec<_>>| {
            self.rules.claimed(&register.variables, row.as_deref().unwrap_or(&[]))
        };
        let claims = register.rows.iter().map(claimed).collect_vec();
        self.valid.push(codes_where(claims.len(), |code| {
            register.rows[code].as_ref().is_some_and(|row| {
                let keeps = rules
                    .iter()
                    .all(|it| it.holds(&it.read(&it.start(), &register.variables, row)));
                keeps && claims[code].iter().sorted().tuple_windows().all(|(a, b)| a != b)
            })
        }));
        let mut tables: FxHashMap<ResourceId, Codes> = FxHashMap::default();
        for (code, claims) in claims.iter().enumerate() {
            for &resource in claims {
                let table = tables
                    .entry(resource)
                    .or_insert_with(|| vec![0; register.rows.len().div_ceil(64)]);
                table[code / 64] ^= 1 << (code % 64);
            }
        }
        for (resource, table) in tables {
            if table.iter().zip(&self.valid[id.index()]).any(|(own, valid)| own & valid != 0) {
                self.claimants[resource.index()].push(id);
            }
            let own = self.functions.table(id, &table);
            self.parities[resource.index()] =
                self.functions.xor(self.parities[resource.index()], own);
        }
        self.claims.push(claims);
    }

    /// The packing's resources that are needed or can be claimed, and how many a solution leaves
    /// unclaimed, if all valid candidates make the same number of claims.
    pub fn slack(&self, id: PackingId) -> (Vec<usize>, Option<usize>) {
        let packing = &self.rules.packings[id.index()];
        let matters = |&it: &usize| self.rules.is_needed[it] || !self.claimants[it].is_empty();
        let resources = packing.resources.clone().filter(matters).collect_vec();
        let made = packing.registers.iter().map(|id| {
            let own = ones_in(&self.valid[id.index()]).map(|code| &self.claims[id.index()][code]);
            let inside = |it: &&ResourceId| packing.resources.contains(&it.index());
            own.map(|claims| claims.iter().filter(inside).count()).all_equal_value().ok()
        });
        let slack = made.sum::<Option<usize>>().and_then(|made| resources.len().checked_sub(made));
        (resources, slack)
    }

    pub fn claimants(&self, resource: ResourceId) -> &[RegisterId] {
        &self.claimants[resource.index()]
    }

    pub fn valid(&self, id: RegisterId) -> &[u64] {
        &self.valid[id.index()]
    }

    pub fn live(&self, id: RegisterId) -> &[u64] {
        self.diagrams.live(id)
    }

    /// Whether both sets are known to be empty.
    pub fn is_vacuous(&self) -> bool {
        self.spans[Ground::Known as usize].implies(span::vector(&self.functions, Function::TRUE))
    }

    pub fn is_known(&self, statement: Statement) -> bool {
        let is_valid =
            |id| self.live(id).iter().zip(self.valid(id)).all(|(live, valid)| live & !valid == 0);
        self.known.contains(&statement)
            || match statement {
                Statement::Valid(id) => is_valid(id),
                Statement::Rule(id) => {
                    matches!(self.rules.rule(id).registers[..], [only] if is_valid(only))
                }
                Statement::Apart(packing, ..) => self.known.contains(&Statement::Packing(packing)),
                Statement::Holds(_) | Statement::Once(_) | Statement::Packing(_) => false,
            }
    }

    /// The first statement of the model that is not known.
    pub fn unknown(&self) -> Option<Statement> {
        let valid = self.space.register_ids().map(Statement::Valid);
        let rules = (0..self.rules.rules.len()).map(|id| Statement::Rule(RuleId::new(id)));
        let packings =
            (0..self.rules.packings.len()).map(|id| Statement::Packing(PackingId::new(id)));
        valid.chain(rules).chain(packings).find(|&it| !self.is_known(it) && !self.is_vacuous())
    }

    /// The model as statements that clauses can say, with each packing as its resources.
    pub fn parts_of_model(&self) -> Vec<Statement> {
        let valid = self.space.register_ids().map(Statement::Valid);
        let rules = (0..self.rules.rules.len()).map(|id| Statement::Rule(RuleId::new(id)));
        let resources = (0..self.claimants.len()).map(|id| Statement::Once(ResourceId::new(id)));
        valid.chain(rules).chain(resources).collect()
    }

    fn is_given(&self, ground: Ground, statement: Statement) -> bool {
        self.is_known(statement)
            || ground == Ground::Solutions && !matches!(statement, Statement::Holds(_))
    }

    pub fn clauses(&self, ground: Ground) -> &Clauses {
        &self.clauses[ground as usize]
    }

    pub(super) fn clauses_mut(&mut self, ground: Ground) -> &mut Clauses {
        &mut self.clauses[ground as usize]
    }

    /// The statement as a literal of the ground's clauses, which changes nothing that is known.
    pub fn encode(&mut self, ground: Ground, statement: Statement) -> Attempt<Function> {
        let f = self.function(statement)?;
        self.clauses[ground as usize].define(&mut self.functions, f).map(|()| f)
    }

    /// The comparisons in the rule's function that are made on adders.
    pub fn thresholds(&mut self, id: RuleId) -> Attempt<&[Threshold]> {
        self.function(Statement::Rule(id))?;
        Ok(&self.encoded[&id].1)
    }

    /// Where a candidate is a solution.
    pub(super) fn model(&mut self) -> Attempt<Function> {
        let parts = self.parts_of_model().into_iter().map(|part| self.function(part));
        let parts: Vec<_> = parts.try_collect()?;
        Ok(self.functions.all(parts))
    }

    fn function(&mut self, statement: Statement) -> Attempt<Function> {
        self.watch.checkpoint()?;
        let Self { space, rules, functions, claims, .. } = self;
        let f = match statement {
            Statement::Holds(f) => f,
            Statement::Valid(id) => functions.table(id, &self.valid[id.index()]),
            Statement::Rule(id) => match self.encoded.entry(id) {
                Entry::Occupied(entry) => entry.get().0,
                Entry::Vacant(entry) => {
                    entry.insert(encoding::rule(functions, space, rules.rule(id))?).0
                }
            },
            Statement::Once(resource) => {
                let claim = |&id: &RegisterId| {
                    let own = &claims[id.index()];
                    functions
                        .table(id, &codes_where(own.len(), |code| own[code].contains(&resource)))
                };
                let claims = self.claimants[resource.index()].iter().map(claim).collect_vec();
                encoding::once(functions, &claims, rules.is_needed[resource.index()])
            }
            Statement::Apart(..) | Statement::Packing(_) => {
                return Err(Failure::undecided("a statement has no clauses"));
            }
        };
        self.functions.check_size().map(|()| f)
    }

    /// The caller has shown that the clause holds on the ground.
    pub(super) fn assume_clause(&mut self, ground: Ground, clause: &[Function]) -> Attempt<()> {
        let clauses = &mut self.clauses[ground as usize];
        clause.iter().try_for_each(|&literal| clauses.define(&mut self.functions, literal))?;
        clauses.assume(clause)
    }

    /// Makes a statement that is given on the ground a premise of its clauses.
    pub fn assume(&mut self, ground: Ground, statement: Statement) -> Attempt<()> {
        Failure::unless(self.is_given(ground, statement), "a premise is not known")?;
        let f = self.encode(ground, statement)?;
        self.clauses_mut(ground).assume(&[f])
    }

    /// Makes the model a premise of the solutions' clauses.
    pub fn assume_model(&mut self) -> Attempt<()> {
        self.parts_of_model().into_iter().try_for_each(|it| self.assume(Ground::Solutions, it))
    }

    /// See [`Clauses::add_lemma`].
    pub fn add_lemma(&mut self, ground: Ground, clause: &[Function]) -> Attempt<bool> {
        self.watch.checkpoint()?;
        self.clauses_mut(ground).add_lemma(clause)
    }

    /// Adds a statement that follows from what is known, and says whether it does.
    pub fn deduce(&mut self, statement: Statement, reason: &Reason) -> Attempt<bool> {
        self.learn(statement, reason, Ground::Known)
    }

    /// See [`Diagrams::tabulate`].
    pub fn tabulate(&mut self, f: Function, known: &[Function]) -> Attempt<()> {
        Failure::unless(
            known.iter().all(|&it| self.is_known(Statement::Holds(it))),
            "a premise is not known",
        )?;
        self.diagrams.tabulate(&self.functions, f, known)
    }

    /// On [`Ground::Solutions`], the caller has shown the statement for the marked candidates.
    pub(super) fn learn(
        &mut self,
        statement: Statement,
        reason: &Reason,
        ground: Ground,
    ) -> Attempt<bool> {
        let follows = self.is_known(statement) || self.follows(statement, reason, ground)?;
        self.watch.checkpoint()?;
        Failure::unless(
            !self.diagrams.bdds.is_spent(),
            "a check is too large to compare with the rules",
        )?;
        let is_new = follows && self.known.insert(statement);
        if is_new && let Statement::Packing(id) = statement {
            self.add_parities(id, Ground::Known);
        }
        if is_new && let Statement::Holds(f) = statement {
            let mut zeros = vec![!f];
            if let Form::Table(id) = self.functions.form(f) {
                let (kept, live) = (self.functions.codes(f, id), self.live(id).to_vec());
                for code in ones_in(&live).filter(|&code| !has(&kept, code)) {
                    self.diagrams.rule_out(id, code);
                    let mut only = vec![0; live.len()];
                    only[code / 64] = 1 << (code % 64);
                    zeros.push(self.functions.table(id, &only));
                }
            }
            for zero in zeros.into_iter().filter(|&zero| self.functions.is_parity(zero)) {
                self.spans
                    .iter_mut()
                    .for_each(|span| span.insert(span::vector(&self.functions, zero)));
            }
        }
        Ok(follows)
    }
}
