//! From a problem as it is written to its model, which has only the searched variables.
//!
//! A computed name becomes a node of each formula that uses it. Formulas are defined everywhere, so
//! a division, a lookup and the range of a computed `var` each add a guard: one more constraint,
//! unless the ranges settle it.

mod definitions;
mod equation;
mod lists;
mod nodes;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use definitions::{Computing, Definition};
pub use nodes::{Guard, unscaled};

use self::nodes::Nodes;
use super::draft::{Cause, Draft, Fault, Line, Objective};
use super::expression::{Expression, Function, NameId};
use super::statement::Statement;
use crate::model::{
    self, Comparison, Constraint, Invalid, MAX_CONSTRAINTS, Model, NodeId, Relation, Variable,
    VariableId,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    pub model: Model,
    /// The name of each of the model's variables.
    pub searched: Vec<NameId>,
    /// Each comes after those that it uses.
    pub definitions: Vec<Definition>,
    /// Where each of the model's constraints comes from.
    pub origins: Vec<(Line, Option<Guard>)>,
    /// How many of the units of the model's objective make 1.
    pub denominator: i64,
    pub is_extended: bool,
}

pub fn lower(draft: &Draft, computing: Computing) -> Result<Lowered, Fault> {
    let (kinds, is_extended) = (draft.check()?, draft.is_extended());
    let definitions =
        if is_extended { definitions::find(draft, &kinds, computing)? } else { vec![] };
    let (searched, variables) = searched(draft, &definitions);
    if variables.is_empty() {
        return Err(Cause::NothingToSearch.into());
    }
    let mut lowering = Lowering::new(draft, &searched, &variables)?;
    for definition in &definitions {
        lowering.define(definition)?;
    }
    for (at, statement) in draft.statements.iter().enumerate() {
        let line = Line::Statement(at);
        lowering.statement(line, statement).map_err(|cause| cause.at(line))?;
    }
    for (id, _) in draft.declared().filter(|(_, it)| it.value().is_some()) {
        let line = Line::Declaration(id);
        lowering.require_guards(line).map_err(|cause| cause.at(line))?;
    }
    let objective = draft.objective.as_ref().map(|it| lowering.objective(it)).transpose();
    let (objective, denominator) = objective.map_err(|cause| cause.at(Line::Objective))?.unzip();
    let Lowering { constraints, origins, .. } = lowering;
    let model = Model::new(variables, constraints).map_err(|invalid| match invalid {
        Invalid::Magnitude(id) => Cause::from(invalid).at(origins[id.index()].0),
        _ => invalid.into(),
    })?;
    let model = objective.into_iter().fold(model, Model::with_objective);
    let denominator = denominator.unwrap_or(1);
    Ok(Lowered { model, searched, definitions, origins, denominator, is_extended })
}

fn searched(draft: &Draft, definitions: &[Definition]) -> (Vec<NameId>, Vec<Variable>) {
    let mut ranges = draft.declarations.iter().map(|it| it.range()).collect_vec();
    definitions.iter().for_each(|it| ranges[it.name.index()] = None);
    let variables = draft.declared().zip(ranges).filter_map(|((id, declaration), range)| {
        let (lowest, size) = range.map(|it| (it.lowest, (it.highest - it.lowest) as usize + 1))?;
        Some((id, Variable { name: declaration.name.clone(), lowest, size }))
    });
    variables.unzip()
}

struct Lowering<'a> {
    draft: &'a Draft,
    variables: &'a [Variable],
    /// The variable of each name that is searched.
    ids: Vec<Option<VariableId>>,
    nodes: Nodes<'a>,
    /// The lines that compute a name.
    defining: FxHashMap<Line, Defining>,
    constraints: Vec<Constraint>,
    origins: Vec<(Line, Option<Guard>)>,
}

struct Defining {
    guards: Vec<(NodeId, Guard)>,
    /// Whether the line holds wherever the guards do.
    is_exact: bool,
}

impl<'a> Lowering<'a> {
    fn new(
        draft: &'a Draft,
        searched: &[NameId],
        variables: &'a [Variable],
    ) -> Result<Self, Cause> {
        let mut ids = vec![None; draft.declarations.len()];
        let mut nodes = Nodes::new(variables, ids.len());
        for (at, name) in searched.iter().enumerate() {
            let id = VariableId::new(at);
            ids[name.index()] = Some(id);
            nodes.names[name.index()] = Some(nodes.add(model::Operation::Variable(id))?.into());
        }
        let (constraints, origins) = (vec![], vec![]);
        Ok(Self {
            draft,
            variables,
            ids,
            nodes,
            defining: FxHashMap::default(),
            constraints,
            origins,
        })
    }

    fn define(&mut self, definition: &Definition) -> Result<(), Fault> {
        let Definition { name, equation } = definition;
        let line =
            equation.as_ref().map_or(Line::Declaration(*name), |it| Line::Statement(it.statement));
        self.compute(*name, definition.value(self.draft)).map_err(|cause| cause.at(line))?;
        let guards = std::mem::take(&mut self.nodes.guards);
        let is_exact = equation.as_ref().is_none_or(|it| it.is_exact);
        self.defining.insert(line, Defining { guards, is_exact });
        Ok(())
    }

    fn compute(&mut self, name: NameId, value: &Expression) -> Result<(), Cause> {
        let mut value = self.nodes.expression(value)?;
        if let Some(range) = self.draft.declaration(name).range() {
            self.nodes.guard(
                Guard::Lowest(name),
                value.node,
                Relation::GreaterOrEqual,
                range.lowest,
            )?;
            self.nodes.guard(
                Guard::Highest(name),
                value.node,
                Relation::LessOrEqual,
                range.highest,
            )?;
            value.node = self.nodes.confined(value.node, range)?;
        }
        self.nodes.names[name.index()] = Some(value);
        Ok(())
    }

    fn statement(&mut self, line: Line, statement: &Statement) -> Result<(), Cause> {
        if !self.defining.get(&line).is_some_and(|it| it.is_exact) {
            let (whole, truths) = match self.as_written(statement) {
                Some(constraint) => (Some(constraint), vec![]),
                None => self.parts(statement)?,
            };
            whole.into_iter().try_for_each(|constraint| self.push(constraint, (line, None)))?;
            truths.into_iter().try_for_each(|truth| self.require(truth, (line, None)))?;
        }
        self.require_guards(line)
    }

    /// The constraint that says the same, if the statement is linear and its names are searched.
    fn as_written(&self, statement: &Statement) -> Option<Constraint> {
        let variable = |id: NameId| self.ids[id.index()];
        let all = |ids: &[NameId]| ids.iter().copied().map(variable).collect::<Option<Vec<_>>>();
        Some(match statement {
            Statement::Distinct(names) => Constraint::AllDifferent(all(names)?),
            Statement::Holds(truth) => Constraint::Clause(truth.as_clause(variable)?),
            Statement::Literals(literals) => {
                let equation = |&(id, bound)| {
                    let terms = vec![(variable(id)?, 1)];
                    Some(Comparison { terms, relation: Relation::Equal, bound })
                };
                Constraint::Clause(literals.iter().map(equation).collect::<Option<_>>()?)
            }
            Statement::Table { variables, rows } => {
                let variables = all(variables)?;
                let value =
                    |(id, &number): (&VariableId, _)| self.variables[id.index()].value(number);
                let in_range =
                    rows.iter().filter_map(|row| variables.iter().zip(row).map(value).collect());
                Constraint::Table { rows: in_range.collect(), variables }
            }
        })
    }

    fn parts(&mut self, statement: &Statement) -> Result<lists::Parts, Cause> {
        let nodes = &mut self.nodes;
        match statement {
            Statement::Distinct(names) => lists::distinct(nodes, self.variables, names),
            Statement::Table { variables, rows } => {
                lists::table(nodes, self.variables, variables, rows)
            }
            Statement::Holds(truth) => {
                let truths = truth.links(Function::All).iter().map(|it| nodes.expression(it));
                Ok((None, truths.map_ok(|it| it.node).try_collect()?))
            }
            Statement::Literals(literals) => {
                let equations = literals.iter().map(|&(id, number)| {
                    Expression::name(id).compare(Relation::Equal, Expression::number(number))
                });
                Ok((None, vec![nodes.expression(&Expression::any(equations))?.node]))
            }
        }
    }

    /// The model's objective, and its denominator.
    fn objective(&mut self, objective: &Objective) -> Result<(model::Objective, i64), Cause> {
        let value = self.nodes.expression(&objective.value)?;
        self.require_guards(Line::Objective)?;
        let formula = self.nodes.formula(value.node)?;
        Ok((model::Objective { sense: objective.sense, formula }, value.denominator))
    }

    /// Those of the expressions that were lowered last, and of what the line computes.
    fn require_guards(&mut self, line: Line) -> Result<(), Cause> {
        let mut guards = std::mem::take(&mut self.nodes.guards);
        guards.extend(self.defining.remove(&line).into_iter().flat_map(|it| it.guards));
        let mut guards = guards.into_iter().unique_by(|(truth, _)| *truth);
        guards.try_for_each(|(truth, guard)| self.require(truth, (line, Some(guard))))
    }

    fn require(&mut self, truth: NodeId, origin: (Line, Option<Guard>)) -> Result<(), Cause> {
        // Only guards keep a computed `var` within 0..1, so its own interval may be wider.
        let truth = self.nodes.add(model::Operation::All(vec![truth]))?;
        if self.nodes.interval(truth).as_point() == Some(1) {
            return Ok(());
        }
        let constraint = Constraint::requiring(self.nodes.formula(truth)?);
        self.push(constraint, origin)
    }

    fn push(&mut self, constraint: Constraint, origin: (Line, Option<Guard>)) -> Result<(), Cause> {
        if self.constraints.len() == MAX_CONSTRAINTS {
            return Err(Invalid::ConstraintCount.into());
        }
        self.constraints.push(constraint);
        self.origins.push(origin);
        Ok(())
    }
}
