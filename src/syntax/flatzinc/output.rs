//! A solution as MiniZinc reads it back from a solver.

use itertools::Itertools;

use crate::model::Interval;
use crate::puzzle::problem::{Assignment, Decimal, NameId};

/// The variables and arrays that the model wants printed.
#[derive(Clone, Debug, Default)]
pub struct Output(pub(super) Vec<Item>);

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub name: String,
    /// A single variable has none.
    pub index_sets: Vec<Interval>,
    /// Each name, and whether it is Boolean.
    pub cells: Vec<(NameId, bool)>,
}

impl Output {
    /// A line for each, such as `open = array1d(1..2, [true, false]);`.
    pub fn text(&self, board: &Assignment) -> String {
        let cell = |&(id, is_boolean): &(NameId, bool)| match board.numbers()[id.index()] {
            number if is_boolean => (number == Decimal::ONE).to_string(),
            number => number.to_string(),
        };
        let line = |Item { name, index_sets, cells }: &Item| {
            let cells = cells.iter().map(cell).join(", ");
            let sets =
                index_sets.iter().map(|it| format!("{}..{}, ", it.lowest, it.highest)).join("");
            match index_sets.len() {
                0 => format!("{name} = {cells};\n"),
                dimensions => format!("{name} = array{dimensions}d({sets}[{cells}]);\n"),
            }
        };
        self.0.iter().map(line).collect()
    }
}
