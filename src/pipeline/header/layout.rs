//! The header's `layout:` section, a field to a line:
//!
//! ```text
//! bit 0: r1c1 r1c2 = 1,2 2,1
//! no bits: r2c1 = 3
//! bits 1-2: r2c2 = binary
//! ```
//!
//! Tables are spelt out, so that no reader depends on the order in which a compiler lists options.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Excerpt, Section};
use crate::Diagnostic;
use crate::layout::{Field, Layout, bits_for};
use crate::model::{Model, Value, VariableId};

const BINARY: &str = "binary";

pub(super) fn write(layout: &Layout, model: &Model) -> Vec<String> {
    let line = |(field, bits): (&Field, _)| {
        let names = field.variables().iter().map(|&id| name(model, id)).join(" ");
        let meaning = match field {
            Field::Binary { .. } => BINARY.into(),
            Field::Table { rows, .. } => {
                let number = |(&id, &value)| model.variable(id).number(value);
                let row = |row| field.variables().iter().zip(row).map(number).format(",");
                rows.iter().map(row).join(" ")
            }
        };
        format!("{}: {names} = {meaning}", describe(bits))
    };
    layout.placed_fields().map(line).collect()
}

pub(super) fn read(section: Section, model: &Model) -> Result<Layout, Diagnostic> {
    let mut unplaced: FxHashMap<_, _> =
        model.variable_ids().map(|id| (name(model, id), id)).collect();
    let (mut fields, mut next_bit) = (vec![], 0);
    for line in section.lines {
        let malformed = || line.needed("a field, such as `bit 0: r1c1 r1c2 = 1,2 2,1`");
        let (bits, rest) = line.split_once(':').ok_or_else(malformed)?;
        let (names, meaning) = rest.rsplit_once('=').ok_or_else(malformed)?;
        let mut place = |name: Excerpt| {
            name.convert("a cell or piece that is in no earlier field", |n| unplaced.remove(n))
        };
        let variables: Vec<_> = names.words().map(&mut place).try_collect()?;
        let field = match variables[..] {
            [] => return Err(malformed()),
            [variable] if meaning.text == BINARY => {
                Field::Binary { variable, width: bits_for(model.variable(variable).size) }
            }
            _ => Field::Table { rows: read_rows(meaning, &variables, model)?, variables },
        };
        let expected = describe(next_bit..next_bit + field.width());
        if !bits.words().map(|word| word.text).eq(expected.split(' ')) {
            return Err(bits.needed(&format!("`{expected}`")));
        }
        next_bit += field.width();
        fields.push(field);
    }
    match unplaced.into_iter().min_by_key(|&(_, id)| id) {
        Some((name, _)) => Err(section.title.needed(&format!("a field for {name}"))),
        None => Ok(Layout { fields }),
    }
}

fn read_rows(
    table: Excerpt,
    variables: &[VariableId],
    model: &Model,
) -> Result<Vec<Vec<Value>>, Diagnostic> {
    let value =
        |(number, &variable): (&str, _)| model.variable(variable).value(number.parse().ok()?);
    let mut seen = FxHashSet::default();
    let row = |row: Excerpt| {
        let values: Vec<_> = row.convert("a value in range for each name on the left", |row| {
            let is_complete = row.split(',').count() == variables.len();
            row.split(',').zip(variables).map(value).collect::<Option<_>>().filter(|_| is_complete)
        })?;
        let is_new = seen.insert(values.clone());
        if is_new { Ok(values) } else { Err(row.needed("an option that is not listed already")) }
    };
    let rows: Vec<_> = table.words().map(row).try_collect()?;
    if rows.is_empty() { Err(table.needed("at least one option")) } else { Ok(rows) }
}

/// A variable's name as one word, and in ASCII as every comment is.
fn name(model: &Model, id: VariableId) -> String {
    let spelt = |c: char| if c.is_ascii() { c.to_string() } else { c.escape_unicode().to_string() };
    model.variable(id).name.replace(' ', "").chars().map(spelt).collect()
}

fn describe(bits: Range<usize>) -> String {
    match bits.len() {
        0 => "no bits".into(),
        1 => format!("bit {}", bits.start),
        _ => format!("bits {}-{}", bits.start, bits.end - 1),
    }
}
