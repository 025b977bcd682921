//! The linear relaxation: the sums and clauses that must hold, over real numbers.
//!
//! The simplex method works in floating point, and is not trusted. It only suggests a multiplier for
//! each row. Any multiples of the rows add up to a true constraint, so they are rounded and added in
//! integers, and that sum narrows the position (Neumaier and Shcherbina, "Safe bounds in linear and
//! mixed-integer linear programming", 2004). This both cuts off a branch and fixes by reduced costs.

use itertools::Itertools;

use super::graph::{Cost, Graph, Position};
use super::narrow::Narrowing;
use super::simplex::Simplex;
use crate::model::{Interval, NodeId, Operation};
use crate::native::search::Dead;

/// The most entries of a tableau. A larger one slows each node by more than it prunes.
const MAX_ENTRIES: usize = 1 << 16;

/// The size of the largest multiplier, which keeps every sum within 128 bits.
const MULTIPLIER_SIZE: f64 = (1u64 << 44) as f64;

/// Costs are changed by about this fraction, so that ties do not make the simplex method cycle.
const PERTURBATION: f64 = 1e-7;

pub(super) struct LinearRelaxation {
    /// In order. A node that is no variable is a column like any other, tied only by its interval.
    columns: Vec<NodeId>,
    /// The last is the cost, without its constant.
    rows: Vec<Row>,
    cost: Cost,
    cost_constant: i64,
    matrix: Vec<f64>,
}

struct Row {
    /// Places in the columns, and their coefficients.
    terms: Vec<(usize, i64)>,
    range: Interval,
    /// What the simplex method's copy of it is multiplied by.
    scale: f64,
}

impl LinearRelaxation {
    /// `None` if it would be too large, or if no row bears on the cost.
    pub fn new(graph: &Graph, root: &Position, cost: Cost) -> Option<Self> {
        let others = graph.ids().filter(|&id| id != cost.node);
        let mut rows = others.filter_map(|id| required_sum(graph, root, id)).collect_vec();
        let ids = |rows: &[(Vec<(NodeId, i64)>, Interval)]| {
            rows.iter().flat_map(|row| &row.0).map(|term| term.0).sorted().dedup().collect_vec()
        };
        let (form, constrained) = (graph.linear_form(cost.node, cost.sign), ids(&rows));
        form.terms.iter().find(|(id, _)| constrained.binary_search(id).is_ok())?;
        rows.push((form.terms, Interval::point(0)));
        let columns = ids(&rows);
        if rows.len() * columns.len() > MAX_ENTRIES {
            return None;
        }

        let row = |(terms, range): (Vec<(NodeId, i64)>, Interval)| {
            let largest = terms.iter().fold(1, |largest, (_, times)| times.abs().max(largest));
            let place = |(id, times)| (columns.partition_point(|&other| other < id), times);
            Row {
                terms: terms.into_iter().map(place).collect(),
                range,
                scale: 1.0 / largest as f64,
            }
        };
        let rows = rows.into_iter().map(row).collect_vec();
        let mut matrix = vec![0.0; rows.len() * columns.len()];
        for (row, entries) in rows.iter().zip(matrix.chunks_mut(columns.len())) {
            row.terms.iter().for_each(|&(at, times)| entries[at] += times as f64 * row.scale);
        }
        for (at, cost) in matrix.iter_mut().rev().take(columns.len()).enumerate() {
            *cost += PERTURBATION * (cost.abs() + 0.1) * (1.0 + (at * 37 % 101) as f64 / 101.0);
        }
        Some(Self { columns, rows, cost, cost_constant: form.constant, matrix })
    }

    pub fn new_simplex(&self) -> Simplex {
        Simplex::new(&self.matrix, self.columns.len())
    }

    pub fn narrow(&self, simplex: &mut Simplex, narrowing: &mut Narrowing) -> Result<(), Dead> {
        if simplex.is_worn() {
            *simplex = self.new_simplex();
        }
        let cost_range = shifted(self.cost.interval(narrowing.position), -self.cost_constant);
        let range =
            |at: usize| if at + 1 == self.rows.len() { cost_range } else { self.rows[at].range };
        let columns = self.columns.iter().map(|&id| (narrowing.position[id], 1.0));
        let rows = self.rows.iter().enumerate().map(|(at, row)| (range(at), row.scale));
        for (bounds, (interval, scale)) in simplex.bounds.iter_mut().zip(columns.chain(rows)) {
            *bounds = [interval.lowest, interval.highest].map(|end| end as f64 * scale);
        }

        let multipliers = simplex.solve().map(|(at, times)| (at, times * self.rows[at].scale));
        let largest = multipliers.clone().fold(0.0, |largest, (_, times)| times.abs().max(largest));
        let (mut coefficients, mut least, mut most) = (vec![0; self.columns.len()], 0, 0);
        for (at, times) in multipliers {
            let times = i128::from((times / largest * MULTIPLIER_SIZE) as i64);
            let ends = [range(at).lowest, range(at).highest].map(|end| times * i128::from(end));
            (least, most) = (least + ends[0].min(ends[1]), most + ends[0].max(ends[1]));
            for &(column, own) in &self.rows[at].terms {
                coefficients[column] += times * i128::from(own);
            }
            narrowing.spend(2 * self.rows[at].terms.len());
        }
        narrowing.spend(std::mem::take(&mut simplex.steps));
        let terms = self.columns.iter().copied().zip(coefficients.iter().copied());
        narrowing.restrict_sum(terms, (least, most))
    }

    /// A node's value in the last solution of the relaxation.
    pub fn value(&self, simplex: &Simplex, id: NodeId) -> Option<f64> {
        self.columns.binary_search(&id).ok().map(|at| simplex.values[at])
    }
}

/// The terms of a sum or a clause that the constraints narrow, and its range.
fn required_sum(
    graph: &Graph,
    root: &Position,
    id: NodeId,
) -> Option<(Vec<(NodeId, i64)>, Interval)> {
    let operation = &graph[id].operation;
    if operation.interval(|_| root[id], |operand| root[operand]) == root[id] {
        return None;
    }
    let (parts, range) = match operation {
        Operation::Sum { terms, .. } if terms.len() > 1 => (&[id][..], root[id]),
        Operation::Any(operands) if root[id].lowest == 1 => {
            (&operands[..], Interval { lowest: 1, highest: operands.len() as i64 })
        }
        _ => return None,
    };
    let forms = parts.iter().map(|&part| graph.linear_form(part, 1)).collect_vec();
    let constant = forms.iter().try_fold(0, |total: i64, form| total.checked_add(form.constant))?;
    Some((forms.into_iter().flat_map(|form| form.terms).collect(), shifted(range, -constant)))
}

fn shifted(Interval { lowest, highest }: Interval, by: i64) -> Interval {
    Interval { lowest: lowest + by, highest: highest + by }
}
