//! KenKen: a Latin square whose cages have arithmetic clues.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::model::{Arithmetic, Constraint, Model, Operator, Value, Variable, VariableId};

pub const MAX_SIZE: usize = 32;

/// Cages do not overlap. A cell in no cage is free.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KenKen {
    size: usize,
    cages: Vec<Cage>,
}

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

/// Counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

/// A digit for each cell, row by row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Grid {
    pub rows: Vec<Vec<u32>>,
}

impl KenKen {
    /// Puts the cages in a standard form, so that a puzzle gives the same circuit however it was
    /// written down. The cages must be inside the grid, disjoint and not empty.
    pub fn new(size: usize, mut cages: Vec<Cage>) -> Self {
        for cage in &mut cages {
            cage.cells.sort();
            if cage.cells.len() == 1 {
                cage.operation = Operation::Given;
            }
        }
        cages.sort_by_key(|cage| cage.cells[0]);
        Self { size, cages }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// In reading order of their first cells.
    pub fn cages(&self) -> &[Cage] {
        &self.cages
    }

    /// In reading order, which is also the order of the model's variables.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..size * size).map(move |index| Cell { row: index / size, column: index % size })
    }

    pub fn model(&self) -> Model {
        let size = self.size;
        let variable = |row, column| VariableId::new(row * size + column);
        let cages = self.cages.iter().map(|cage| {
            cage.rule(cage.cells.iter().map(|cell| variable(cell.row, cell.column)).collect())
        });
        let rows = (0..size).map(|row| (0..size).map(|column| variable(row, column)).collect());
        let columns = (0..size).map(|column| (0..size).map(|row| variable(row, column)).collect());
        let lines = rows.chain(columns).map(Constraint::AllDifferent);
        let variables = self.cells().map(|cell| cell.variable(size)).collect();
        Model::new(variables, cages.chain(lines).collect()).expect("the cages are in the grid")
    }

    /// What each constraint of the model is called.
    pub fn constraint_names(&self) -> Vec<String> {
        let cages =
            self.cages.iter().map(|cage| format!("cage {} at {}", cage.clue(), cage.cells[0]));
        let lines = ["row", "column"].into_iter().cartesian_product(1..=self.size);
        cages.chain(lines.map(|(line, number)| format!("{line} {number}"))).collect()
    }

    /// The grid that a value for each of the model's variables stands for.
    pub fn grid(&self, values: &[Value]) -> Grid {
        let row = |values: &[Value]| values.iter().map(|&value| Arithmetic::digit(value)).collect();
        Grid { rows: values.chunks(self.size).map(row).collect() }
    }

    /// The rules as a player would check them. This shares nothing with the model, so that each
    /// can be tested against the other.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        let Grid { rows } = grid;
        let is_complete = |line: Vec<u32>| line.into_iter().sorted().eq(1..=self.size as u32);
        rows.len() == self.size
            && rows.iter().cloned().all(is_complete)
            && (0..self.size)
                .all(|column| is_complete(rows.iter().map(|row| row[column]).collect()))
            && self.cages.iter().all(|cage| cage.is_met_by(grid))
    }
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

    fn rule(&self, variables: Vec<VariableId>) -> Constraint {
        Constraint::Arithmetic(Arithmetic {
            operators: self.operators(),
            target: self.target,
            variables,
        })
    }

    /// The clue as the language writes it, such as `12*`.
    pub fn clue(&self) -> String {
        match self.operation {
            Operation::Given => self.target.to_string(),
            Operation::Shown(operator) => format!("{}{}", self.target, operator.symbol()),
            Operation::Hidden => format!("{}?", self.target),
        }
    }

    pub(super) fn is_met_by(&self, grid: &Grid) -> bool {
        let digits = self.cells.iter().map(|cell| u64::from(grid.rows[cell.row][cell.column]));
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

impl Cell {
    fn variable(self, size: usize) -> Variable {
        Variable { name: self.to_string(), lowest: 1, size }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.column + 1)
    }
}
