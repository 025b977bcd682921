//! Cages and their clues.

use itertools::Itertools;

use super::cell::{Cell, Grid};
use crate::model::{Arithmetic, Constraint, Model, Operator, VariableId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cage {
    pub target: u64,
    pub operation: Operation,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// One cell, whose digit is the target.
    Given,
    Shown(Operator),
    /// A sum or a product; on two cells, also a difference or a quotient.
    Hidden,
}

impl Cage {
    /// The operators of which one must give the target.
    pub fn operators(&self) -> Vec<Operator> {
        use Operator::{Add, Divide, Multiply, Subtract};
        match self.operation {
            Operation::Given => vec![Add],
            Operation::Shown(operator) => vec![operator],
            Operation::Hidden if self.cells.len() == 2 => vec![Add, Subtract, Multiply, Divide],
            Operation::Hidden => vec![Add, Multiply],
        }
    }

    /// The cage by itself in a grid of `size`: a variable for each of its cells, and no digit twice
    /// in a line.
    pub fn model(&self, size: usize) -> Model {
        let ids = (0..self.cells.len()).map(VariableId::new);
        let rows = ids.clone().into_group_map_by(|id| self.cells[id.index()].row);
        let columns = ids.clone().into_group_map_by(|id| self.cells[id.index()].column);
        let lines = rows.into_values().chain(columns.into_values()).sorted();
        let constraints =
            [self.rule(ids.collect())].into_iter().chain(lines.map(Constraint::AllDifferent));
        let variables = self.cells.iter().map(|cell| cell.variable(size)).collect();
        Model::new(variables, constraints.collect()).expect("a cage has cells")
    }

    pub(super) fn rule(&self, variables: Vec<VariableId>) -> Constraint {
        Constraint::Arithmetic(Arithmetic {
            operators: self.operators(),
            target: self.target,
            variables,
        })
    }

    /// The clue as it is printed, such as `12×`.
    pub fn printed_clue(&self) -> String {
        self.clue().replace('-', "−").replace('*', "×").replace('/', "÷")
    }

    /// The clue as the language writes it, such as `12*`.
    pub fn clue(&self) -> String {
        match self.operation {
            Operation::Given => self.target.to_string(),
            Operation::Shown(operator) => format!("{}{}", self.target, operator.symbol()),
            Operation::Hidden => format!("{}?", self.target),
        }
    }

    pub fn is_met_by(&self, grid: &Grid) -> bool {
        let digits = self.cells.iter().map(|&cell| u64::from(grid[cell]));
        let descending = digits.sorted().rev().collect_vec();
        self.operators().into_iter().any(|operator| {
            let step = |so_far: u64, &digit: &u64| match operator {
                Operator::Add => so_far.checked_add(digit),
                Operator::Subtract => so_far.checked_sub(digit),
                Operator::Multiply => so_far.checked_mul(digit),
                Operator::Divide => so_far.is_multiple_of(digit).then(|| so_far / digit),
            };
            descending[1..].iter().try_fold(descending[0], step) == Some(self.target)
        })
    }
}
