//! What a circuit's picture can say of its wires and gates, from the puzzle.

use itertools::Itertools;

use crate::layout::Field;
use crate::model::Model;
use crate::render::svg::{Annotations, Band};
use crate::synth::Search;
use crate::{Compiled, Level};

/// A wire's label names this many cells at most.
const MAX_NAMED: usize = 3;

/// At the textbook level each check has a band. An optimised oracle mixes their gates.
pub fn annotations(compiled: &Compiled, level: Level) -> Annotations {
    let (search, puzzle) = (compiled.search(), compiled.puzzle());
    let model = puzzle.model();
    let mut wires = vec![None; search.width];
    for (field, bits) in search.layout.placed_fields() {
        let (cells, is_alone) = (cells(field, &model), bits.len() == 1);
        for (place, bit) in bits.enumerate() {
            wires[bit] =
                Some(if is_alone { cells.clone() } else { format!("{cells}, bit {place}") });
        }
    }
    let ends = [model.variables().first(), model.variables().last()];
    let bundle = Some(ends.into_iter().flatten().map(|it| &it.name).dedup().join(" to "));
    if level != Level::Textbook || search.checks.iter().len() == 0 {
        return Annotations { wires, bundle, bands: vec![] };
    }
    name_results(search, &mut wires);

    let names = puzzle.constraint_names();
    let numbered =
        search.checks.iter().zip(1..).map(|(it, number)| (it.subject.name(&names), number));
    let numbers = numbered.into_group_map();
    let bands = search.comments(compiled.circuit(), &names).into_iter().map(|comment| {
        let title = match numbers.get(&comment.text).map(Vec::as_slice) {
            Some([number]) => format!("{number}. {}", comment.text),
            _ => comment.text,
        };
        Band { block: comment.block, start: comment.place, title }
    });
    Annotations { wires, bundle, bands: bands.collect() }
}

fn cells(field: &Field, model: &Model) -> String {
    let mut names = field.variables().iter().map(|&id| model.variable(id).name.as_str());
    match names.len() {
        ..=MAX_NAMED => names.join(" "),
        count => format!("{} and {} more", names.take(1).join(""), count - 1),
    }
}

/// An ancilla that holds one check's result takes that check's number.
fn name_results(search: &Search, wires: &mut [Option<String>]) {
    let checks = search.checks.iter().zip(1..);
    let read =
        checks.flat_map(|(check, number)| check.readings.iter().map(move |it| (it.qubit, number)));
    for (qubit, numbers) in read.into_group_map() {
        if let Ok(number) = numbers.iter().all_equal_value() {
            wires[qubit.index()].get_or_insert(format!("check {number}"));
        }
    }
}
