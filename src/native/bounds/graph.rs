//! All of a model's constraints as one graph, in which equal parts are shared.

use std::ops::Index;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::model::{
    BoundedSum, Claimants, FormulaBuilder, Interval, Model, Node, NodeId, NormalForm, Objective,
    Operation, Relation, Rows, Rule, Term, TooWide, VariableId, Weight,
};
use crate::native::cost;

/// Packings, and sums too wide for a formula, are left out. They are checked on whole candidates.
pub(super) struct Graph<'a> {
    pub model: &'a Model,
    pub nodes: Vec<Node>,
    /// The node of each variable.
    pub variables: Vec<NodeId>,
    /// Truth values that must be 1.
    pub required: Vec<NodeId>,
    pub globals: Vec<Global<'a>>,
    pub objective: Option<Cost>,
    /// For each node, the nodes that have it as an operand, and the globals that name it. The
    /// globals are numbered after the nodes.
    pub users: Vec<SmallVec<[u32; 4]>>,
}

/// A constraint on variables that narrows them better whole.
pub(super) enum Global<'a> {
    Distinct(&'a [VariableId]),
    Table(Rows<'a>),
}

/// A node that should be small or, if `sign` is -1, large.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub node: NodeId,
    pub sign: i64,
}

/// Multiples of nodes that are no sums, and a constant.
pub(super) struct LinearForm {
    pub terms: Vec<(NodeId, i64)>,
    pub constant: i64,
}

/// An interval for each node of a graph.
#[derive(Clone)]
pub(super) struct Position(pub Vec<Interval>);

impl<'a> Graph<'a> {
    pub fn new(model: &'a Model, objective: Option<&Objective>) -> Self {
        let mut builder = FormulaBuilder::new(model.variables());
        let variables = model.variable_ids().map(|id| builder.add(Operation::Variable(id)));
        let variables: Vec<_> = variables.try_collect().expect("a variable is narrow");
        let (mut required, mut globals) = (vec![], vec![]);
        for id in model.constraint_ids() {
            match model.normal_form(id) {
                NormalForm::Resources(Claimants::Numbers(ids)) => {
                    globals.push(Global::Distinct(ids));
                }
                NormalForm::Resources(Claimants::Listed(_)) => {}
                NormalForm::Rule(Rule::Rows(rows)) => globals.push(Global::Table(rows)),
                NormalForm::Rule(Rule::Formula(it)) => required.extend(builder.include(it)),
                NormalForm::Rule(Rule::Alternatives(list)) => {
                    required.extend(alternatives(&mut builder, model, &list));
                }
            }
        }
        let objective = objective.map(|objective| Cost {
            node: builder.include(&objective.formula).expect("it was built once already"),
            sign: cost::sign(objective),
        });

        let roots = variables.iter().chain(&required).chain(objective.iter().map(|it| &it.node));
        let count = roots.max().map_or(0, |last| last.index() + 1);
        let nodes = (0..count).map(|at| builder[NodeId::new(at)].clone()).collect();
        let mut graph =
            Self { model, nodes, variables, required, globals, objective, users: vec![] };
        graph.users = graph.find_users();
        graph
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    /// The intervals that the variables' ranges alone give.
    pub fn widest_position(&self) -> Position {
        Position(self.nodes.iter().map(|node| node.interval).collect())
    }

    /// A node, `sign` times.
    pub fn linear_form(&self, id: NodeId, sign: i64) -> LinearForm {
        match &self[id].operation {
            Operation::Sum { terms, constant } => LinearForm {
                terms: terms.iter().map(|&(id, times)| (id, sign * times)).collect(),
                constant: sign * constant,
            },
            _ => LinearForm { terms: vec![(id, sign)], constant: 0 },
        }
    }

    /// The builder leaves nodes behind that nothing needs, and they use nothing.
    fn find_users(&self) -> Vec<SmallVec<[u32; 4]>> {
        let mut users = vec![SmallVec::new(); self.nodes.len()];
        let mut is_needed = vec![false; self.nodes.len()];
        for root in self.required.iter().chain(self.objective.iter().map(|it| &it.node)) {
            is_needed[root.index()] = true;
        }
        for id in self.ids().rev() {
            let operands = is_needed[id.index()].then(|| self[id].operation.operands());
            for operand in operands.into_iter().flatten().unique() {
                is_needed[operand.index()] = true;
                users[operand.index()].push(id.0);
            }
        }
        users.iter_mut().for_each(|users| users.reverse());
        for (global, at) in self.globals.iter().zip(self.nodes.len() as u32..) {
            let (Global::Distinct(ids) | Global::Table(Rows { variables: ids, .. })) = global;
            ids.iter().for_each(|id| users[self.variables[id.index()].index()].push(at));
        }
        users
    }
}

impl Cost {
    pub fn interval(self, position: &Position) -> Interval {
        let Interval { lowest, highest } = position[self.node];
        if self.sign > 0 {
            Interval { lowest, highest }
        } else {
            Interval { lowest: -highest, highest: -lowest }
        }
    }
}

impl Index<NodeId> for Graph<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Index<NodeId> for Position {
    type Output = Interval;

    fn index(&self, id: NodeId) -> &Interval {
        &self.0[id.index()]
    }
}

fn alternatives(
    builder: &mut FormulaBuilder,
    model: &Model,
    list: &[Vec<BoundedSum>],
) -> Result<NodeId, TooWide> {
    let alternative = |sums: &Vec<BoundedSum>| {
        let sums = sums.iter().map(|sum| bounded_sum(builder, model, sum)).try_collect()?;
        builder.add(Operation::All(sums))
    };
    let list = list.iter().map(alternative).try_collect()?;
    builder.add(Operation::Any(list))
}

fn bounded_sum(
    builder: &mut FormulaBuilder,
    model: &Model,
    sum: &BoundedSum,
) -> Result<NodeId, TooWide> {
    let terms = sum.terms.iter().map(|it| term(builder, model, it)).try_collect()?;
    let operand = builder.add(Operation::Sum { terms, constant: 0 })?;
    let mut compare =
        |relation, bound| builder.add(Operation::Compare { operand, relation, bound });
    let within = if sum.least == sum.most {
        compare(Relation::Equal, sum.least)?
    } else {
        let above = compare(Relation::GreaterOrEqual, sum.least)?;
        let below = compare(Relation::LessOrEqual, sum.most)?;
        builder.add(Operation::All(vec![above, below]))?
    };
    if sum.is_negated { builder.not(within) } else { Ok(within) }
}

fn term(
    builder: &mut FormulaBuilder,
    model: &Model,
    term: &Term,
) -> Result<(NodeId, i64), TooWide> {
    let (variable, node) =
        (model.variable(term.variable), builder.add(Operation::Variable(term.variable))?);
    if let Weight::Multiple(times) = term.weight {
        return Ok((node, times));
    }
    let index =
        builder.add(Operation::Sum { terms: vec![(node, 1)], constant: -variable.lowest })?;
    let entries = variable.values().map(|value| builder.constant(term.weigh(model, value)));
    let entries = entries.try_collect()?;
    Ok((builder.add(Operation::Lookup { index, entries })?, 1))
}
