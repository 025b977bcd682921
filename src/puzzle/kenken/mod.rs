//! Latin squares with clues: KenKen, and Sudoku and Futoshiki, which are its grid under other rules.

mod cage;
mod cell;
mod rules;

pub use cage::{Cage, Operation};
pub use cell::{Cell, Grid};
pub use rules::{BoxShape, Inequality, Rules};

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::model::{Arithmetic, Comparison, Constraint, Model, Relation, Value, VariableId};

pub const MAX_SIZE: usize = 32;

/// Digits that are printed in the grid, each from 1 to its size.
pub type GivenDigits = BTreeMap<Cell, u32>;

/// Its clues are in a standard order, so that a puzzle gives the same circuit however it was written
/// down. They must be inside the grid, and its cages disjoint and not empty. A cell may have none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KenKen {
    size: usize,
    rules: Rules,
    cages: Vec<Cage>,
    digits: GivenDigits,
    inequalities: Vec<Inequality>,
}

impl KenKen {
    pub fn new(size: usize, mut cages: Vec<Cage>) -> Self {
        for cage in cages.iter_mut().filter(|cage| cage.cells.len() == 1) {
            cage.operation = Operation::Given;
        }
        Self::under(Rules::KenKen, size, cages, GivenDigits::new(), vec![])
    }

    /// Each cage must be a sum.
    pub fn sudoku(boxes: BoxShape, digits: GivenDigits, cages: Vec<Cage>) -> Self {
        Self::under(Rules::Sudoku(boxes), boxes.size(), cages, digits, vec![])
    }

    pub fn futoshiki(size: usize, digits: GivenDigits, inequalities: Vec<Inequality>) -> Self {
        Self::under(Rules::Futoshiki, size, vec![], digits, inequalities)
    }

    pub(super) fn under(
        rules: Rules,
        size: usize,
        mut cages: Vec<Cage>,
        digits: GivenDigits,
        mut inequalities: Vec<Inequality>,
    ) -> Self {
        cages.iter_mut().for_each(|cage| cage.cells.sort());
        cages.sort_by_key(|cage| cage.cells[0]);
        inequalities.sort();
        inequalities.dedup();
        Self { size, rules, cages, digits, inequalities }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// In reading order of their first cells.
    pub fn cages(&self) -> &[Cage] {
        &self.cages
    }

    /// A KenKen has none: its givens are cages of one cell.
    pub fn digits(&self) -> &GivenDigits {
        &self.digits
    }

    pub fn inequalities(&self) -> &[Inequality] {
        &self.inequalities
    }

    pub fn boxes(&self) -> Option<BoxShape> {
        if let Rules::Sudoku(boxes) = self.rules { Some(boxes) } else { None }
    }

    /// In reading order, which is also the order of the model's variables.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..size * size).map(move |index| Cell { row: index / size, column: index % size })
    }

    pub fn model(&self) -> Model {
        let size = self.size;
        let id = |cell: Cell| VariableId::new(cell.row * size + cell.column);
        let ids = |cage: &Cage| cage.cells.iter().copied().map(id).collect();
        let mut constraints = self.cages.iter().map(|cage| cage.rule(ids(cage))).collect_vec();
        constraints.extend(
            self.digits.iter().map(|(&cell, digit)| Constraint::Fixed(id(cell), Value(digit - 1))),
        );
        constraints.extend(self.inequalities.iter().map(|sign| {
            let terms = vec![(id(sign.less), 1), (id(sign.greater), -1)];
            Constraint::Clause(vec![Comparison { terms, relation: Relation::Less, bound: 0 }])
        }));
        let rows = (0..size).map(|row| (0..size).map(|column| id(Cell { row, column })).collect());
        let columns =
            (0..size).map(|column| (0..size).map(|row| id(Cell { row, column })).collect());
        constraints.extend(rows.chain(columns).map(Constraint::AllDifferent));
        if let Some(shape) = self.boxes() {
            let boxes = (0..size).map(|number| shape.cells(number).map(id).collect());
            let cages = self.cages_across_lines().map(ids);
            constraints.extend(boxes.chain(cages).map(Constraint::AllDifferent));
        }
        let variables = self.cells().map(|cell| cell.variable(size)).collect();
        Model::new(variables, constraints).expect("the clues are inside the grid")
    }

    /// What each constraint of the model is called.
    pub fn constraint_names(&self) -> Vec<String> {
        let cage_name = |cage: &Cage| format!("cage {} at {}", cage.printed_clue(), cage.cells[0]);
        let numbered =
            |kind: &'static str| (1..=self.size).map(move |number| format!("{kind} {number}"));
        let mut names = self.cages.iter().map(cage_name).collect_vec();
        names.extend(self.digits.iter().map(|(cell, digit)| format!("given {digit} at {cell}")));
        names.extend(self.inequalities.iter().map(Inequality::to_string));
        names.extend(numbered("row").chain(numbered("column")));
        if self.boxes().is_some() {
            names.extend(numbered("box"));
            names.extend(
                self.cages_across_lines().map(|cage| format!("no repeats in {}", cage_name(cage))),
            );
        }
        names
    }

    /// The Killer cages in which no row, column or box already keeps the digits apart.
    fn cages_across_lines(&self) -> impl Iterator<Item = &Cage> {
        let share_a_line = |[a, b]: [&Cell; 2]| {
            a.row == b.row
                || a.column == b.column
                || self.boxes().is_some_and(|shape| shape.box_of(*a) == shape.box_of(*b))
        };
        self.cages
            .iter()
            .filter(move |cage| !cage.cells.iter().array_combinations().all(share_a_line))
    }

    /// The grid that a value for each of the model's variables stands for.
    pub fn grid(&self, values: &[Value]) -> Grid {
        let row = |values: &[Value]| values.iter().copied().map(Arithmetic::digit).collect();
        Grid { rows: values.chunks(self.size).map(row).collect() }
    }

    /// The rules as a player would check them. This shares nothing with the model, so that each
    /// can be tested against the other.
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        let Grid { rows } = grid;
        let is_complete = |line: Vec<u32>| line.into_iter().sorted().eq(1..=self.size as u32);
        let has_no_repeats = |shape: BoxShape| {
            self.cells().map(|cell| (shape.box_of(cell), grid[cell])).all_unique()
                && self
                    .cages
                    .iter()
                    .all(|cage| cage.cells.iter().map(|&cell| grid[cell]).all_unique())
        };
        rows.len() == self.size
            && rows.iter().cloned().all(is_complete)
            && (0..self.size)
                .all(|column| is_complete(rows.iter().map(|row| row[column]).collect()))
            && self.boxes().is_none_or(has_no_repeats)
            && self.cages.iter().all(|cage| cage.is_met_by(grid))
            && self.digits.iter().all(|(&cell, &digit)| grid[cell] == digit)
            && self.inequalities.iter().all(|sign| sign.is_met_by(grid))
    }
}
