//! A forced bit as an XOR of flags.
//!
//! Each option of a line's last claimant needs each of the line's flags either set or clear. So the
//! flags spell its digits out, and a few CX copy them into the register.

use itertools::Itertools;

use crate::synth::lookup::TruthTable;
use crate::synth::network::{Network, Signal};

/// An XOR of signals that gives this bit of whichever of the `options` is open. Each comes with
/// its number and what it needs. `upper` are the register's bits above, with the lowest first.
pub fn read_off(
    network: &mut Network,
    options: &[(usize, &[Signal])],
    bit: usize,
    upper: &[Signal],
    may_read: impl Fn(Signal) -> bool,
) -> Option<Signal> {
    let table = |value: &dyn Fn(usize, &[Signal]) -> bool| {
        TruthTable::from_fn(options.len(), |at| value(options[at].0, options[at].1))
    };
    let Some(&(_, first)) = options.first() else { return Some(Signal::FALSE) };
    let has = |cube: &[Signal], need: Signal| cube.binary_search(&need).is_ok();
    let is_spelt = |need| options.iter().all(|(_, cube)| has(cube, need) || has(cube, !need));
    let spelt = first.iter().copied().filter(|&need| may_read(need) && is_spelt(need));
    let mut columns = vec![(Signal::TRUE, table(&|_, _| true))];
    columns.extend(spelt.map(|need| (need, table(&|_, cube| has(cube, need)))));
    columns.extend(upper.iter().enumerate().map(|(above, &signal)| {
        (signal, table(&|option, _| option >> (bit + 1 + above) & 1 == 1))
    }));
    let terms = short_sum(&columns, &table(&|option, _| option >> bit & 1 == 1))?;
    Some(network.odd(terms))
}

/// Few columns whose XOR is `target`, if any is. The first column is the constant 1.
fn short_sum(columns: &[(Signal, TruthTable)], target: &TruthTable) -> Option<Vec<Signal>> {
    let mut open = vec![];
    let mut rest = (target.clone(), TruthTable::zeros(columns.len()));
    for (place, (_, column)) in columns.iter().enumerate() {
        open.push((column.clone(), TruthTable::indicator(columns.len(), &(place..place + 1))));
    }
    // Each pivot is the column that leaves the least to do, which keeps the sum short.
    let distance = |table: &TruthTable| table.ones().count().min((!table).ones().count());
    let mut next = 0;
    while rest.0.ones().next().is_some() {
        let (pivot, parts) = open.swap_remove(next);
        let point = pivot.ones().next().expect("empty columns were dropped");
        for (table, used) in open.iter_mut().chain([&mut rest]).filter(|(of, _)| of.get(point)) {
            *table ^= &pivot;
            *used ^= &parts;
        }
        open.retain(|(table, _)| table.ones().next().is_some());
        if rest.0.ones().next().is_some() {
            next = open.iter().position_min_by_key(|(table, _)| distance(&(table ^ &rest.0)))?;
        }
    }
    Some(rest.1.ones().map(|place| columns[place].0).collect())
}
