//! The search: it narrows a position, and then halves the interval of one variable.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;

use super::graph::{Cost, Graph, Position};
use super::linear::LinearRelaxation;
use super::narrow::Narrower;
use super::quadratic::QuadraticRelaxation;
use super::simplex::Simplex;
use crate::model::{Interval, Model, NodeId, Objective, Operation, Value, VariableId};
use crate::native::cost::{self, MAX_COST};
use crate::native::search::{Children, Dead, Explorer};

/// The steps for building the graph, and for checking a solution, for each node and constraint.
const SETUP_STEPS: u64 = 500;
const CHECK_STEPS: u64 = 16;

/// The most steps for preparing a relaxation.
const MAX_PREPARATION: u64 = 1 << 28;

/// A relaxation's value is fractional if it is further than this from an integer.
const FRACTIONAL: f64 = 1e-4;

#[derive(Clone)]
pub(in crate::native) struct BranchAndBound<'a> {
    shared: Arc<Shared<'a>>,
    narrower: Narrower,
    simplex: Option<Simplex>,
    /// With an objective, the highest cost that is still wanted. Each solution lowers it.
    pub ceiling: i64,
    /// It searches only where these variables have these values.
    kept: Vec<(VariableId, Value)>,
}

/// What all workers read.
struct Shared<'a> {
    graph: Graph<'a>,
    objective: Option<&'a Objective>,
    root: Option<Position>,
    /// Those that weigh most in sums come first.
    choices: Vec<Choice>,
    linear: Option<LinearRelaxation>,
    quadratic: Option<QuadraticRelaxation>,
}

/// A variable to branch on.
struct Choice {
    node: NodeId,
    weight: u64,
    prefers_high: bool,
}

/// A variable is at most `last_low`, or above it.
#[derive(Clone, Copy)]
struct Split {
    node: NodeId,
    last_low: i64,
    is_high: bool,
}

/// A position, and a decision whose consequences have yet to be drawn.
pub(in crate::native) struct Branch {
    position: Position,
    decision: Option<Split>,
}

impl<'a> BranchAndBound<'a> {
    /// With an objective it finds better and better solutions, and without one all of them.
    /// `steps` is the limit of the whole search.
    pub fn new(model: &'a Model, objective: Option<&'a Objective>, steps: u64) -> Self {
        let graph = Graph::new(model, objective);
        let mut narrower = Narrower::new(&graph);
        let root = narrower.root(&graph).ok();
        let cost =
            root.as_ref().and_then(|it| graph.objective.or_else(|| longest_inequality(&graph, it)));
        let linear =
            root.as_ref().zip(cost).and_then(|(it, cost)| LinearRelaxation::new(&graph, it, cost));
        let preparation = MAX_PREPARATION.min(steps / 4);
        let quadratic = cost.and_then(|cost| QuadraticRelaxation::new(&graph, cost, preparation));
        narrower.steps += SETUP_STEPS * graph.nodes.len() as u64;
        narrower.steps += quadratic.as_ref().map_or(0, |it| it.steps);
        let (choices, simplex) =
            (choices(&graph, cost), linear.as_ref().map(|it| it.new_simplex()));
        let shared = Arc::new(Shared { graph, objective, root, choices, linear, quadratic });
        Self { shared, narrower, simplex, ceiling: MAX_COST, kept: vec![] }
    }

    /// A search of one neighbourhood.
    pub fn keeping(&self, kept: Vec<(VariableId, Value)>, ceiling: i64) -> Self {
        Self { kept, ceiling, ..self.clone() }
    }

    /// Narrows the position, and gives the split to try first, unless every variable is decided.
    fn examine(&mut self, branch: &mut Branch) -> Result<Option<Split>, Dead> {
        let Shared { graph, linear, quadratic, .. } = &*self.shared;
        let mut narrowing = self.narrower.begin(graph, &mut branch.position);
        match branch.decision {
            Some(Split { node, last_low, is_high: true }) => {
                narrowing.restrict(node, last_low + 1, i64::MAX)?
            }
            Some(Split { node, last_low, .. }) => narrowing.restrict(node, i64::MIN, last_low)?,
            None => {
                for &(id, value) in &self.kept {
                    let number = graph.model.variable(id).number(value);
                    narrowing.restrict(graph.variables[id.index()], number, number)?;
                }
            }
        }
        match graph.objective {
            Some(Cost { node, sign: 1 }) => narrowing.restrict(node, i64::MIN, self.ceiling)?,
            Some(Cost { node, .. }) => narrowing.restrict(node, -self.ceiling, i64::MAX)?,
            None => {}
        }
        // This bound is the cheaper, and seldom needs more than the decisions.
        let spin = quadratic.as_ref().map_or(Ok(None), |it| it.narrow(graph, &mut narrowing))?;
        narrowing.propagate()?;
        if let (Some(linear), Some(simplex)) = (linear, &mut self.simplex) {
            linear.narrow(simplex, &mut narrowing)?;
            narrowing.propagate()?;
        }
        let position = &branch.position;
        let spin = spin.filter(|&(node, _)| position[node].as_point().is_none());
        let spin =
            spin.map(|(node, is_high)| Split { node, last_low: position[node].lowest, is_high });
        Ok(spin.or_else(|| self.fractional(position)).or_else(|| self.narrowest(position)))
    }

    fn relaxed_value(&self, node: NodeId) -> Option<f64> {
        self.shared.linear.as_ref()?.value(self.simplex.as_ref()?, node)
    }

    /// A split that cuts off the solution of the linear relaxation.
    fn fractional(&self, position: &Position) -> Option<Split> {
        self.simplex.as_ref()?;
        let splits = self.shared.choices.iter().filter_map(|&Choice { node, weight, .. }| {
            let Interval { lowest, highest } = position[node];
            let value = (lowest < highest).then(|| self.relaxed_value(node))??;
            let (last_low, distance) = (value.floor() as i64, (value - value.round()).abs());
            let split = Split { node, last_low, is_high: value.round() > value };
            (distance > FRACTIONAL && (lowest..highest).contains(&last_low))
                .then_some((distance * weight as f64, split))
        });
        splits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, split)| split)
    }

    fn narrowest(&self, position: &Position) -> Option<Split> {
        let width = |choice: &&Choice| position[choice.node].highest - position[choice.node].lowest;
        let choice = self.shared.choices.iter().filter(|it| width(it) > 0).min_by_key(width)?;
        let (node, last_low) = (choice.node, position[choice.node].lowest + width(&choice) / 2);
        let relaxed = self.relaxed_value(node).map(|value| value > last_low as f64 + 0.5);
        Some(Split { node, last_low, is_high: relaxed.unwrap_or(choice.prefers_high) })
    }

    /// Narrowing need not be complete, so the model has the last word.
    fn accept(&mut self, branch: &Branch) -> bool {
        let (Shared { graph, objective, .. }, values) = (&*self.shared, self.values(branch));
        let size = graph.nodes.len() + graph.model.constraints().len();
        self.narrower.steps += CHECK_STEPS * size as u64;
        let cost = objective.map(|it| cost::of(graph.model, it, &values));
        let is_wanted = cost.is_none_or(|it| it <= self.ceiling) && graph.model.accepts(&values);
        if let (true, Some(cost)) = (is_wanted, cost) {
            self.ceiling = cost - 1;
        }
        is_wanted
    }
}

impl Explorer for BranchAndBound<'_> {
    type State = Branch;

    fn root(&mut self, children: &mut Children<Branch>) {
        if let Some(position) = self.shared.root.clone() {
            children.push(Branch { position, decision: None });
        }
    }

    fn expand(&mut self, mut branch: Branch, children: &mut Children<Branch>) -> Option<Branch> {
        self.narrower.steps +=
            (100 + branch.position.0.len() + 4 * self.shared.choices.len()) as u64;
        let Some(first) = self.examine(&mut branch).ok()? else {
            return self.accept(&branch).then_some(branch);
        };
        let second = Split { is_high: !first.is_high, ..first };
        children.push(Branch { position: branch.position.clone(), decision: Some(second) });
        children.push(Branch { position: branch.position, decision: Some(first) });
        None
    }

    fn values(&self, branch: &Branch) -> Vec<Value> {
        let graph = &self.shared.graph;
        let value = |&id: &NodeId| (branch.position[id].lowest - graph[id].interval.lowest) as u32;
        graph.variables.iter().map(value).map(Value).collect()
    }

    fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.narrower.steps)
    }

    fn node_bytes(&self) -> usize {
        self.shared.graph.nodes.len() * size_of::<Interval>()
    }

    fn stack_height(&self) -> usize {
        let variables = self.shared.graph.model.variables().iter();
        variables.map(|it| it.size.next_power_of_two().ilog2() as usize).sum()
    }
}

/// Of equals it takes the last, which in a bounded model is the objective.
fn longest_inequality(graph: &Graph, root: &Position) -> Option<Cost> {
    let inequalities = graph.ids().filter_map(|node| {
        let operation @ Operation::Sum { terms, .. } = &graph[node].operation else { return None };
        let reach = operation.interval(|_| root[node], |operand| root[operand]);
        // How much of its reach the constraints cut off at each end.
        let (below, above) = (root[node].lowest - reach.lowest, reach.highest - root[node].highest);
        (below != above).then_some((terms.len(), Cost { node, sign: (above - below).signum() }))
    });
    inequalities.max_by_key(|&(length, _)| length).map(|(_, cost)| cost)
}

/// A variable's weight is its share of the width of each sum that it is in.
fn choices(graph: &Graph, cost: Option<Cost>) -> Vec<Choice> {
    let mut weights = vec![1; graph.nodes.len()];
    let width = |id: NodeId| graph[id].interval.highest.abs_diff(graph[id].interval.lowest);
    for id in graph.ids() {
        let Operation::Sum { terms, .. } = &graph[id].operation else { continue };
        for &(term, times) in terms {
            let own = u128::from(times.unsigned_abs() * width(term));
            weights[term.index()] += ((own << 20) / u128::from(width(id).max(1))) as u64;
        }
    }
    let costs = cost.map_or(vec![], |it| graph.linear_form(it.node, it.sign).terms);
    let choice = |&node: &NodeId| {
        let place = costs.binary_search_by_key(&node, |term| term.0);
        let prefers_high = place.is_ok_and(|at| costs[at].1 < 0);
        Choice { node, weight: weights[node.index()], prefers_high }
    };
    graph.variables.iter().map(choice).sorted_by_key(|it| Reverse(it.weight)).collect()
}
