//! The dual simplex method on a dense tableau, with bound flipping.
//!
//! Each row of the matrix defines a variable as a sum of the columns, and the last is minimised.
//! Every variable has both bounds, so any basis is dual feasible, and each call starts from the
//! last one's. Its answers are only advice, so it may round, or give up, without harm.

use itertools::Itertools;

const TOLERANCE: f64 = 1e-9;

/// Rounding errors add up, so the tableau is reset after this many pivots for each row.
const PIVOTS_PER_RESET: usize = 512;

/// The variables are numbered with the columns first, and then the rows.
#[derive(Clone)]
pub(super) struct Simplex {
    /// Row by row, each basic variable as a sum of the others.
    tableau: Vec<f64>,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
    is_at_highest: Vec<bool>,
    /// The lowest and highest value of each variable, for the next call.
    pub bounds: Vec<[f64; 2]>,
    /// The value of each variable, after the last call.
    pub values: Vec<f64>,
    pivots: usize,
    pub steps: usize,
}

impl Simplex {
    pub fn new(matrix: &[f64], columns: usize) -> Self {
        let variables = columns + matrix.len() / columns;
        Self {
            tableau: matrix.to_vec(),
            basic: (columns..variables).collect(),
            nonbasic: (0..columns).collect(),
            is_at_highest: vec![false; columns],
            bounds: vec![[0.0; 2]; variables],
            values: vec![0.0; variables],
            pivots: 0,
            steps: 0,
        }
    }

    pub fn is_worn(&self) -> bool {
        self.pivots > PIVOTS_PER_RESET * self.basic.len()
    }

    /// Multipliers for rows of the matrix. Their sum shows that the bounds cannot be met, or else
    /// how small the last row can be.
    pub fn solve(&mut self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let (row, columns) = (self.decisive_row(), self.nonbasic.len());
        let others = self.nonbasic.iter().zip(self.row(row)).map(|(&it, entry)| (it, -entry));
        let all = others.chain([(self.basic[row], 1.0)]);
        all.filter_map(move |(variable, times)| Some((variable.checked_sub(columns)?, times)))
    }

    fn decisive_row(&mut self) -> usize {
        let cost_row = self.basic.len() - 1;
        for _ in 0..4 * self.basic.len() {
            self.find_values();
            let cost = self.basic[cost_row];
            let violations = (0..cost_row).map(|row| (row, self.violation(self.basic[row])));
            let worst = violations.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
            let Some((row, violation)) = worst.filter(|it| it.1.abs() > 100.0 * TOLERANCE) else {
                break;
            };
            if self.violation(cost) > 1e6 * TOLERANCE {
                break;
            }
            let Some(column) = self.entering_column(row, violation) else { return row };
            self.pivot(row, column);
            self.is_at_highest[column] = violation > 0.0;
        }
        cost_row
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.tableau[row * self.nonbasic.len()..][..self.nonbasic.len()]
    }

    /// By how much a variable is above its bounds or, if that is negative, below.
    fn violation(&self, variable: usize) -> f64 {
        let (value, [lowest, highest]) = (self.values[variable], self.bounds[variable]);
        value - value.max(lowest).min(highest)
    }

    /// Puts each nonbasic variable at its cheaper bound.
    fn find_values(&mut self) {
        let costs = &self.tableau[self.tableau.len() - self.nonbasic.len()..];
        let mut nonzero = vec![];
        for (column, (&variable, &cost)) in self.nonbasic.iter().zip(costs).enumerate() {
            if cost.abs() > TOLERANCE {
                self.is_at_highest[column] = cost < 0.0;
            }
            let value = self.bounds[variable][usize::from(self.is_at_highest[column])];
            self.values[variable] = value;
            nonzero.extend((value != 0.0).then_some((column, value)));
        }
        for (row, &variable) in self.tableau.chunks(self.nonbasic.len()).zip(&self.basic) {
            self.values[variable] = nonzero.iter().map(|&(at, value)| row[at] * value).sum();
        }
        self.steps += 6 * self.values.len() + nonzero.len() * self.basic.len();
    }

    /// Flips the cheapest columns that lessen the violation, until one would end it.
    fn entering_column(&mut self, row: usize, violation: f64) -> Option<usize> {
        let entries = self.row(row).iter().zip(self.row(self.basic.len() - 1)).enumerate();
        let helpful = entries.filter_map(|(column, (&entry, cost))| {
            let [lowest, highest] = self.bounds[self.nonbasic[column]];
            let helps = (entry * violation > 0.0) == self.is_at_highest[column];
            (helps && entry.abs() > TOLERANCE && lowest < highest)
                .then(|| ((cost / entry).abs(), column, entry.abs() * (highest - lowest)))
        });
        let helpful = helpful.sorted_by(|a, b| a.0.total_cmp(&b.0));
        self.steps += 4 * self.nonbasic.len() + 20 * helpful.len();
        let mut left = violation.abs();
        for (_, column, relief) in helpful {
            left -= relief;
            if left <= TOLERANCE {
                return Some(column);
            }
            self.is_at_highest[column] ^= true;
        }
        None
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let entry = self.row(row)[column];
        let mut solved = self.row(row).iter().map(|other| -other / entry).collect_vec();
        solved[column] = 1.0 / entry;
        for (at, entries) in self.tableau.chunks_mut(solved.len()).enumerate() {
            let times = std::mem::take(&mut entries[column]);
            if at == row {
                entries.copy_from_slice(&solved);
            } else if times.abs() > TOLERANCE * TOLERANCE {
                entries.iter_mut().zip(&solved).for_each(|(own, added)| *own += times * added);
                self.steps += solved.len() / 2;
            }
        }
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
        self.pivots += 1;
    }
}
