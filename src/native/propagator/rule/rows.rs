//! Rows: a value stays while some row that is still possible has it.

use fixedbitset::FixedBitSet;

use super::column::Column;
use crate::model::{Model, Rows, VariableId};
use crate::native::search::Dead;

pub struct RowsRule {
    /// Their keys number the values of all the variables in one list.
    columns: Vec<Column>,
    key_count: usize,
    /// The keys of the rows, end to end.
    rows: Vec<u32>,
}

impl RowsRule {
    pub fn new(model: &Model, rows: &Rows, column: impl Fn(VariableId) -> Column) -> Self {
        let (mut columns, mut firsts, mut key_count) = (vec![], vec![], 0);
        for &variable in rows.variables {
            let mut column = column(variable);
            column.keys.iter_mut().for_each(|key| *key += key_count);
            columns.push(column);
            firsts.push(key_count);
            key_count += model.variable(variable).size as u32;
        }
        let keys = rows
            .iter()
            .flat_map(|row| row.iter().zip(&firsts).map(|(value, first)| first + value.0));
        Self { columns, key_count: key_count as usize, rows: keys.collect() }
    }

    pub fn groups(&self) -> Vec<usize> {
        self.columns.iter().map(|column| column.group).collect()
    }

    pub fn cost(&self) -> u64 {
        (60 + self.rows.len() + 2 * self.key_count) as u64
    }

    pub fn narrow(&self, live: &mut [u64], mut narrowed: impl FnMut(usize)) -> Result<(), Dead> {
        let [mut open, mut supported] =
            [(); 2].map(|()| FixedBitSet::with_capacity(self.key_count));
        self.columns.iter().for_each(|column| open.extend(column.live_keys(live)));
        for row in self.rows.chunks_exact(self.columns.len()) {
            if row.iter().all(|&key| open[key as usize]) {
                row.iter().for_each(|&key| supported.insert(key as usize));
            }
        }
        if supported.is_clear() {
            return Err(Dead);
        }
        self.columns
            .iter()
            .for_each(|column| column.retain(live, |key| supported[key], &mut narrowed));
        Ok(())
    }
}
