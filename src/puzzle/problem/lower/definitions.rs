//! Which names are computed, from what, and in which order.
//!
//! A `let` is. So is a `var` that one equation, as it is written, determines from other names. Each
//! equation computes one variable at most, and never in a circle. They are handed out in three
//! rounds: to variables that are too wide to search, to those that stand alone on a side, and to
//! the widest of the rest that comes out whole. No linear system is solved that way.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use petgraph::Direction;
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed, Walker};
use rustc_hash::FxHashSet;

use super::equation::{Equation, Solved, sides};
use crate::puzzle::problem::draft::{Cause, Draft, Fault, Line};
use crate::puzzle::problem::expression::{Expression, Kind, NameId};
use crate::puzzle::problem::statement::Statement;

/// How many names the searches for circles may visit in all. After that, a variable that another is
/// computed from stays searched.
const CIRCLE_STEPS: usize = 1 << 22;

/// Which variables equations compute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Computing {
    AllPossible,
    OnlyUnsearchable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: NameId,
    /// A `let` has none.
    pub equation: Option<Solved>,
}

impl Definition {
    pub fn value<'a>(&'a self, draft: &'a Draft) -> &'a Expression {
        let solved = self.equation.as_ref().map(|it| &it.value);
        solved.or(draft.declaration(self.name).value()).expect("a computed name has a value")
    }
}

/// Each comes after those that it uses.
pub fn find(draft: &Draft, kinds: &[Kind], computing: Computing) -> Result<Vec<Definition>, Fault> {
    let statements = draft.statements.iter().enumerate();
    let sides = statements.filter_map(|(at, it)| Some((at, sides(it)?))).collect_vec();
    let equations = sides.iter().filter_map(|(at, [a, b])| Equation::new(*at, [a, b], kinds));
    let mut equations = equations.map(Some).collect_vec();
    let mut chooser = Chooser::new(draft);
    chooser.compute_unsearchable(&mut equations)?;
    if computing == Computing::AllPossible {
        let mut linear = FxHashSet::default();
        for candidates in [Chooser::alone, Chooser::inside] {
            for slot in &mut equations {
                let Some(equation) = slot else { continue };
                if let Some(id) = chooser.widest(equation, candidates(&chooser, equation)) {
                    chooser.compute(id, equation);
                    linear.extend(is_linear(equation).then_some(id));
                    *slot = None;
                }
            }
        }
        chooser.keep_unsolved(equations.iter().flatten(), &linear);
    }
    Ok(chooser.into_definitions())
}

struct Chooser<'a> {
    draft: &'a Draft,
    /// An edge runs from each computed name to each name that it uses.
    uses: DiGraph<(), ()>,
    solved: Vec<Option<Solved>>,
    /// The names in a `distinct` or a `table`.
    listed: FxHashSet<NameId>,
    steps: usize,
}

impl<'a> Chooser<'a> {
    fn new(draft: &'a Draft) -> Self {
        let mut uses = DiGraph::new();
        draft.declarations.iter().for_each(|_| _ = uses.add_node(()));
        for (id, declaration) in draft.declared() {
            let mut used = BTreeSet::new();
            declaration.value().inspect(|it| it.for_each_mention(&mut |id| _ = used.insert(id)));
            uses.extend_with_edges(used.into_iter().map(|other| (node(id), node(other))));
        }
        let listed = draft.statements.iter().flat_map(|statement| match statement {
            Statement::Distinct(variables) | Statement::Table { variables, .. } => &variables[..],
            Statement::Holds(_) | Statement::Literals(_) => &[],
        });
        let solved = vec![None; draft.declarations.len()];
        Self { draft, uses, solved, listed: listed.copied().collect(), steps: 0 }
    }

    fn compute(&mut self, id: NameId, equation: &Equation) {
        let others = equation.names.iter().filter(|&&other| other != id);
        self.uses.extend_with_edges(others.map(|&other| (node(id), node(other))));
        self.solved[id.index()] = Some(equation.solve_for(id));
    }

    /// Starts from the searchable variables. A `let` is known once all its names are, and an equation
    /// with one unknown name left computes it: first of all where that stands alone.
    fn compute_unsearchable(&mut self, equations: &mut [Option<Equation>]) -> Result<(), Fault> {
        let draft = self.draft;
        let mut is_known = vec![false; draft.declarations.len()];
        let mut named_in = vec![vec![]; is_known.len()];
        for (at, equation) in equations.iter().flatten().enumerate() {
            equation.names.iter().for_each(|id| named_in[id.index()].push(at));
        }
        let mut unknown_in_equation =
            equations.iter().flatten().map(|it| it.names.len()).collect_vec();
        let unknown_in_let = self.uses.node_indices().map(|it| self.uses.neighbors(it).count());
        let (mut unknown_in_let, lets) = (unknown_in_let.collect_vec(), self.uses.clone());
        let sources = draft.declared().filter(|(id, it)| {
            it.is_searchable() || it.value().is_some() && unknown_in_let[id.index()] == 0
        });
        let mut fresh = sources.map(|(id, _)| id).collect_vec();
        let mut last_unknowns =
            (0..equations.len()).filter(|&at| unknown_in_equation[at] == 1).collect_vec();
        let mut ready = BTreeSet::new();
        loop {
            while let Some(id) = fresh.pop() {
                is_known[id.index()] = true;
                for user in lets.neighbors_directed(node(id), Direction::Incoming) {
                    unknown_in_let[user.index()] -= 1;
                    fresh.extend((unknown_in_let[user.index()] == 0).then(|| name(user)));
                }
                for &at in &named_in[id.index()] {
                    unknown_in_equation[at] -= 1;
                    last_unknowns.extend((unknown_in_equation[at] == 1).then_some(at));
                }
            }
            ready.extend(last_unknowns.drain(..).filter_map(|at| {
                let equation = equations[at].as_ref()?;
                let &id = equation.names.iter().find(|id| !is_known[id.index()])?;
                let rank = (!equation.alone.contains(&id), !equation.is_exact_for(id));
                (equation.can_solve_for(id) && draft.declaration(id).range().is_some())
                    .then_some((rank, at, id))
            }));
            let Some((_, at, id)) = ready.pop_first() else { break };
            if let Some(equation) = equations[at].take_if(|_| !is_known[id.index()]) {
                self.compute(id, &equation);
                fresh.push(id);
            }
        }
        match draft.declared().find(|(id, it)| it.range().is_some() && !is_known[id.index()]) {
            Some((id, it)) => Err(Cause::Unsearchable(it.name.clone()).at(Line::Declaration(id))),
            None => Ok(()),
        }
    }

    fn alone(&self, equation: &Equation) -> Vec<NameId> {
        equation.alone.iter().copied().filter(|&id| equation.can_solve_for(id)).collect()
    }

    /// Two kinds of constraint prune a search better than a bit less would: a count of bits, such as
    /// "exactly one", and a `distinct` or a `table`, unless its variable follows from a single other.
    fn inside(&self, equation: &Equation) -> Vec<NameId> {
        let is_bit = |&id| self.draft.declaration(id).range().is_some_and(|it| it.is_truth_value());
        let is_pair = equation.names.len() == 2;
        if !is_pair && equation.is_plain_sum() && equation.names.iter().all(is_bit) {
            return vec![];
        }
        let names = equation.names.iter().rev().copied();
        names
            .filter(|id| equation.is_exact_for(*id) && (is_pair || !self.listed.contains(id)))
            .collect()
    }

    /// The first of the widest candidates that are still searched, and would close no circle. An
    /// equation in one variable stays a constraint, which leaves that variable one value.
    fn widest(&mut self, equation: &Equation, mut candidates: Vec<NameId>) -> Option<NameId> {
        let width = |id: &NameId| {
            self.draft.declaration(*id).range().map_or(0, |it| it.highest.abs_diff(it.lowest))
        };
        candidates.retain(|id| width(id) > 0 && self.solved[id.index()].is_none());
        candidates.sort_by_key(|id| Reverse(width(id)));
        let first = *candidates.first().filter(|_| equation.names.len() > 1)?;
        let is_unused =
            |id| self.uses.neighbors_directed(node(id), Direction::Incoming).next().is_none();
        if is_unused(first) || self.steps > CIRCLE_STEPS {
            return candidates.into_iter().find(|&id| is_unused(id));
        }
        let mut search = Dfs::empty(&self.uses);
        search.stack.extend(equation.names.iter().flat_map(|&id| self.uses.neighbors(node(id))));
        let used: FxHashSet<_> = search.iter(&self.uses).collect();
        self.steps += used.iter().map(|&it| 1 + self.uses.neighbors(it).count()).sum::<usize>();
        candidates.into_iter().find(|&id| !used.contains(&node(id)))
    }

    /// With `y` computed from `x + y == 10`, `x - y == 2` would have one unknown, and so give the
    /// answer outright. Where a linear equation comes to that, its `linear` names are searched again.
    fn keep_unsolved<'e>(
        &mut self,
        equations: impl Iterator<Item = &'e Equation<'e>>,
        linear: &FxHashSet<NameId>,
    ) {
        // Up to two of the searched variables that each name depends on.
        let mut sources = vec![vec![]; self.solved.len()];
        let merged = |names: &mut dyn Iterator<Item = NameId>, sources: &[Vec<NameId>]| {
            names.flat_map(|id| sources[id.index()].clone()).unique().take(2).collect_vec()
        };
        for at in self.order() {
            let used = merged(&mut self.uses.neighbors(at).map(name), &sources);
            let is_searched = used.is_empty() && self.draft.declaration(name(at)).value().is_none();
            sources[at.index()] = if is_searched { vec![name(at)] } else { used };
        }
        let is_solved = |equation: &&Equation| {
            equation.names.len() > 1
                && is_linear(equation)
                && merged(&mut equation.names.iter().copied(), &sources).len() < 2
        };
        let names = equations.filter(is_solved).flat_map(|equation| equation.names.iter().copied());
        let searched: FxHashSet<_> = names.filter(|id| linear.contains(id)).collect();
        searched.iter().for_each(|id| self.solved[id.index()] = None);
        self.uses.retain_edges(|uses, edge| {
            uses.edge_endpoints(edge).is_some_and(|(user, _)| !searched.contains(&name(user)))
        });
    }

    /// Each name comes after those that it uses.
    fn order(&self) -> Vec<NodeIndex> {
        toposort(Reversed(&self.uses), None).expect("no definition closes a circle")
    }

    fn into_definitions(mut self) -> Vec<Definition> {
        let order = self.order();
        let definition = |name: NameId| {
            let equation = self.solved[name.index()].take();
            (equation.is_some() || self.draft.declaration(name).value().is_some())
                .then_some(Definition { name, equation })
        };
        order.into_iter().map(name).filter_map(definition).collect()
    }
}

fn is_linear(equation: &Equation) -> bool {
    equation.names.iter().all(|&id| equation.can_solve_for(id))
}

fn node(id: NameId) -> NodeIndex {
    NodeIndex::new(id.index())
}

fn name(node: NodeIndex) -> NameId {
    NameId::new(node.index())
}
