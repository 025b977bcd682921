//! `distinct` and `table` on computed variables.
//!
//! One that follows from a single searched variable has a number for each of that variable's
//! values, so the constraint stays whole. Any other is compared by a formula.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::Nodes;
use crate::model::{
    Constraint, Demand, MAX_VALUES, NodeId, Operation, Packing, Relation, ResourceId, Value,
    Variable, VariableId,
};
use crate::puzzle::problem::draft::Cause;
use crate::puzzle::problem::expression::NameId;

/// A searched variable, and what a node comes to for each of its values.
type Column = (VariableId, Vec<i64>);

/// A constraint that keeps as much as it can whole, and truth values for the rest.
pub type Parts = (Option<Constraint>, Vec<NodeId>);

pub fn distinct(
    nodes: &mut Nodes,
    variables: &[Variable],
    names: &[NameId],
) -> Result<Parts, Cause> {
    let (members, _) = nodes.aligned(&names.iter().map(|&id| nodes.name(id)).collect_vec())?;
    let (mut columns, mut packed, mut loose) = (vec![], vec![], vec![]);
    let mut seen = FxHashSet::default();
    for member in members {
        match column(nodes, variables, member)?.filter(|(id, _)| seen.insert(*id)) {
            Some(column) => {
                columns.push(column);
                packed.push(member);
            }
            None => loose.push(member),
        }
    }
    let mut truths = vec![];
    for (at, &member) in loose.iter().enumerate() {
        for &other in packed.iter().chain(&loose[..at]) {
            truths.push(nodes.compare(other, Relation::NotEqual, member)?);
        }
    }
    Ok(((columns.len() > 1).then(|| differing(variables, columns)), truths))
}

fn differing(variables: &[Variable], columns: Vec<Column>) -> Constraint {
    let is_own = |(id, numbers): &Column| {
        let variable = &variables[id.index()];
        numbers.iter().copied().eq(variable.lowest..=variable.highest())
    };
    if columns.iter().all(is_own) {
        return Constraint::AllDifferent(columns.into_iter().map(|(id, _)| id).collect());
    }
    let numbers = columns.iter().flat_map(|(_, numbers)| numbers).sorted().dedup().collect_vec();
    let resource = |number| vec![ResourceId::new(numbers.partition_point(|&it| it < number))];
    let claims = columns.iter().map(|(id, own)| (*id, own.iter().map(resource).collect()));
    let demand =
        if numbers.len() == columns.len() { Demand::ExactlyOnce } else { Demand::AtMostOnce };
    Constraint::Packing(Packing { demands: vec![demand; numbers.len()], claims: claims.collect() })
}

pub fn table(
    nodes: &mut Nodes,
    variables: &[Variable],
    names: &[NameId],
    rows: &[Vec<i64>],
) -> Result<Parts, Cause> {
    let members = names.iter().map(|&id| nodes.name(id)).collect_vec();
    let scaled = |row: &Vec<i64>| {
        row.iter().zip(&members).map(|(it, of)| it.saturating_mul(of.denominator)).collect_vec()
    };
    let rows = rows.iter().map(scaled).collect_vec();
    let columns = members.iter().map(|member| column(nodes, variables, member.node));
    let columns: Option<Vec<_>> = columns.collect::<Result<_, _>>()?;
    if let Some(whole) = columns.and_then(|columns| listed(&columns, &rows)) {
        return Ok((Some(whole), vec![]));
    }
    let mut taken = vec![];
    for row in rows {
        let cells = members.iter().zip(row).map(|(member, bound)| {
            nodes.add(Operation::Compare { operand: member.node, relation: Relation::Equal, bound })
        });
        let cells = cells.try_collect()?;
        taken.push(nodes.add(Operation::All(cells))?);
    }
    Ok((None, vec![nodes.add(Operation::Any(taken))?]))
}

/// The rows of values that give these rows of numbers, unless they are many more.
fn listed(columns: &[Column], rows: &[Vec<i64>]) -> Option<Constraint> {
    let values_by_number = |(_, numbers): &Column| {
        let mut values = FxHashMap::<_, Vec<_>>::default();
        numbers.iter().zip(0..).for_each(|(&it, at)| values.entry(it).or_default().push(Value(at)));
        values
    };
    let values = columns.iter().map(values_by_number).collect_vec();
    let choices = |row: &Vec<i64>| {
        row.iter().zip(&values).map(|(it, of)| of.get(it)).collect::<Option<Vec<_>>>()
    };
    let rows_of_values = rows.iter().filter_map(choices).flat_map(|choices| {
        choices.into_iter().map(|values| values.iter().copied()).multi_cartesian_product()
    });
    let most = rows.len().max(MAX_VALUES);
    let rows = rows_of_values.take(most + 1).collect_vec();
    let variables = columns.iter().map(|(id, _)| *id).collect();
    (rows.len() <= most).then_some(Constraint::Table { variables, rows })
}

fn column(
    nodes: &mut Nodes,
    variables: &[Variable],
    node: NodeId,
) -> Result<Option<Column>, Cause> {
    let formula = nodes.formula(node)?;
    let [id] = formula.variables()[..] else { return Ok(None) };
    let variable = &variables[id.index()];
    let size: usize = formula.nodes().iter().map(|it| 1 + it.operation.operands().len()).sum();
    nodes.spend(variable.size * size)?;
    let numbers = variable.values().map(|value| formula.evaluate_with(|_| variable.number(value)));
    Ok(Some((id, numbers.collect())))
}
