//! A circuit diagram, wrapped into rows.

use std::ops::Range;

use itertools::Itertools;
use svg::Node;
use svg::node::element::Group;

use super::canvas::{
    self, ACCENT, FAINT, INK, MARGIN, MUTED, PAPER, Point, TINT, circle, rectangle, strokes, text,
    text_width,
};
use super::glyph::{Glyph, Symbol, extent};
use super::schematic::{Annotations, Bracket, Detail, Schematic};
use crate::circuit::{Circuit, Register};
use crate::render::numerals::counted;

const MAX_ROW_WIDTH: usize = 1100;
/// How far a fold may move to meet the start of a span.
const MAX_FOLD_SHIFT: usize = 220;
const ROW_GAP: usize = 20;
const SPAN_HEIGHT: usize = 24;
const LABEL_SIZE: usize = 13;
const PADDING: usize = 4;
const FLIP_RADIUS: usize = 9;

/// The sizes that differ between the two levels of detail.
struct Scale {
    /// From one wire to the next.
    pitch: usize,
    /// Half the side of the smallest box.
    reach: usize,
    /// Between boxes.
    gap: usize,
    name_size: usize,
    note_size: usize,
}

const GATES: Scale = Scale { pitch: 34, reach: 14, gap: 6, name_size: 13, note_size: 9 };
const BLOCKS: Scale = Scale { pitch: 84, reach: 32, gap: 32, name_size: 16, note_size: 12 };

/// Gate by gate if the circuit is small, and otherwise as its named blocks with their costs. A
/// repeated block is drawn once.
pub fn circuit(circuit: &Circuit) -> String {
    annotated_circuit(circuit, &Annotations::default())
}

/// The same, with names for its wires and bands over its gates.
pub fn annotated_circuit(circuit: &Circuit, annotations: &Annotations) -> String {
    let diagram = Diagram::new(Schematic::of(circuit, annotations));
    let rows = diagram.rows();
    let height = rows.len() * (diagram.row_height() + ROW_GAP) - ROW_GAP;
    let right = rows.iter().map(|row| diagram.x(row, row.end)).fold(0, usize::max) + MARGIN;
    let legend = diagram.legend(MARGIN + height + ROW_GAP);
    let bottom = MARGIN + height + legend.as_ref().map_or(0, |_| ROW_GAP + FLIP_RADIUS);

    let title = format!("A circuit on {}", counted(&circuit.qubit_count().into(), "qubit"));
    let mut page = canvas::page(&title, (right + MARGIN, bottom + MARGIN));
    for (index, row) in rows.iter().enumerate() {
        let top = MARGIN + index * (diagram.row_height() + ROW_GAP);
        page.append(diagram.row(row).set("transform", format!("translate(0 {top})")));
    }
    legend.into_iter().for_each(|legend| page.append(legend));
    canvas::finish(&page)
}

struct Diagram<'c> {
    schematic: Schematic<'c>,
    scale: Scale,
    /// Where each column starts, and the last one ends, before folding.
    offsets: Vec<usize>,
    /// Where the wires start, after their names.
    left: usize,
    /// Where the wires start, below the spans.
    top: usize,
}

impl<'c> Diagram<'c> {
    fn new(schematic: Schematic<'c>) -> Self {
        let scale = if schematic.detail == Detail::Gates { GATES } else { BLOCKS };
        let column_width = |symbols: &Vec<Symbol>| {
            let glyphs = symbols.iter().flatten().map(|(_, glyph)| scale.width(glyph));
            glyphs.fold(0, usize::max) + scale.gap
        };
        let mut widths = schematic.columns.iter().map(column_width).collect_vec();
        for span in &schematic.spans {
            let spanned = &mut widths[span.columns.clone()];
            let lack = title_width(&span.title).saturating_sub(spanned.iter().sum());
            let share = lack.div_ceil(spanned.len());
            spanned.iter_mut().for_each(|width| *width += share);
        }
        let mut offsets = vec![0];
        widths.iter().for_each(|width| offsets.push(offsets[offsets.len() - 1] + width));
        let names =
            schematic.wires.iter().flat_map(wire_label).map(|it| text_width(&it, LABEL_SIZE));
        let left = MARGIN + names.fold(0, usize::max) + 2 * PADDING;
        let top =
            schematic.spans.iter().map(|span| span.depth + 1).fold(0, usize::max) * SPAN_HEIGHT;
        Self { schematic, scale, offsets, left, top }
    }

    /// The columns of each row. The rows are about equally long.
    fn rows(&self) -> Vec<Range<usize>> {
        let length = self.offsets[self.schematic.columns.len()];
        let count = length.div_ceil(MAX_ROW_WIDTH).max(1);
        let fold = |row| {
            let even = length * row / count;
            let shift = |start: &usize| self.offsets[*start].abs_diff(even);
            let starts = self.schematic.spans.iter().map(|span| span.columns.start);
            let near = starts.filter(|start| shift(start) <= MAX_FOLD_SHIFT).min_by_key(shift);
            near.unwrap_or_else(|| self.offsets.partition_point(|&offset| offset < even))
        };
        let folds =
            [0].into_iter().chain((1..count).map(fold)).chain([self.schematic.columns.len()]);
        folds.tuple_windows().map(|(start, end)| start..end).collect()
    }

    fn row_height(&self) -> usize {
        self.top + self.schematic.wires.len() * self.scale.pitch
    }

    /// The left side of a column, in its row.
    fn x(&self, row: &Range<usize>, column: usize) -> usize {
        self.left + MARGIN + self.offsets[column] - self.offsets[row.start]
    }

    fn y(&self, wire: usize) -> usize {
        self.top + wire * self.scale.pitch + self.scale.pitch / 2
    }

    fn row(&self, row: &Range<usize>) -> Group {
        let mut group = Group::new();
        self.schematic.spans.iter().for_each(|span| self.span(&mut group, row, span));
        for (wire, register) in self.schematic.wires.iter().enumerate() {
            self.wire(&mut group, self.y(wire), self.x(row, row.end) + MARGIN, register);
        }
        for column in row.clone() {
            let x = self.x(row, column).midpoint(self.x(row, column + 1));
            for symbol in &self.schematic.columns[column] {
                if let (2.., Range { start, end }) = (symbol.len(), extent(symbol)) {
                    group.append(strokes([[(x, self.y(start)), (x, self.y(end - 1))]], ACCENT, 2));
                }
                for (wire, glyph) in symbol {
                    self.scale.draw(&mut group, (x, self.y(*wire)), glyph);
                }
            }
        }
        group
    }

    /// The part of a span that lies in a row: a titled bar, and a line down from each true end.
    fn span(&self, group: &mut Group, row: &Range<usize>, span: &Bracket) {
        let Range { start, end } = span.columns;
        if end <= row.start || row.end <= start {
            return;
        }
        let (left, right) = (self.x(row, start.max(row.start)), self.x(row, end.min(row.end)));
        let (top, height) = (span.depth * SPAN_HEIGHT, SPAN_HEIGHT - PADDING);
        group.append(rectangle((left + 1, top), (right - left - 2, height), TINT).set("rx", 3));
        let title =
            format!("{}{}", span.title, if start < row.start { " (continued)" } else { "" });
        if title_width(&title) <= right - left {
            group.append(text((left.midpoint(right), top + height / 2), LABEL_SIZE, &title));
        }
        let ends = [(start >= row.start).then_some(left), (end <= row.end).then_some(right)];
        let lines = ends.into_iter().flatten().map(|x| [(x, top + height), (x, self.row_height())]);
        group.append(strokes(lines, FAINT, 1));
    }

    fn wire(&self, group: &mut Group, y: usize, right: usize, register: &Register) {
        let thickness = if register.size > 1 { 3 } else { 1 };
        group.append(strokes([[(self.left, y), (right, y)]], MUTED, thickness));
        for (line, (label, colour)) in wire_label(register).zip([INK, MUTED]).enumerate() {
            let at = (self.left - 2 * PADDING, y + line * (LABEL_SIZE + PADDING));
            group
                .append(text(at, LABEL_SIZE, &label).set("text-anchor", "end").set("fill", colour));
        }
    }

    /// Explains the one glyph that is not standard, if it is used.
    fn legend(&self, y: usize) -> Option<Group> {
        let mut glyphs = self.schematic.columns.iter().flatten().flatten();
        let (_, glyph) = glyphs.find(|(_, glyph)| *glyph == Glyph::RelativeFlip)?;
        let meaning = text((MARGIN + 3 * FLIP_RADIUS, y), LABEL_SIZE, "relative-phase Toffoli");
        let mut group = Group::new().add(meaning.set("text-anchor", "start").set("fill", MUTED));
        self.scale.draw(&mut group, (MARGIN + FLIP_RADIUS, y), glyph);
        Some(group)
    }
}

impl Scale {
    fn width(&self, glyph: &Glyph) -> usize {
        match glyph {
            Glyph::Control | Glyph::Flip | Glyph::RelativeFlip => 2 * FLIP_RADIUS,
            Glyph::Meter => 2 * self.reach,
            Glyph::Box { name, notes, .. } => {
                let notes = notes.iter().map(|note| text_width(note, self.note_size));
                let widest = notes.fold(text_width(name, self.name_size), usize::max);
                (widest + self.gap).max(2 * self.reach)
            }
        }
    }

    fn draw(&self, group: &mut Group, (x, y): Point, glyph: &Glyph) {
        let (width, reach) = (self.width(glyph), self.reach);
        let frame = |height| {
            let frame = rectangle((x - width / 2, y - reach), (width, height), TINT);
            frame.set("stroke", ACCENT).set("rx", 3)
        };
        match glyph {
            Glyph::Control => group.append(circle((x, y), 4, ACCENT)),
            Glyph::Flip | Glyph::RelativeFlip => {
                let r = FLIP_RADIUS;
                let ring = rectangle((x - r, y - r), (width, width), PAPER);
                let ring = ring.set("rx", if *glyph == Glyph::Flip { r } else { 0 });
                group.append(ring.set("stroke", ACCENT).set("stroke-width", 2));
                let cross = [[(x - r, y), (x + r, y)], [(x, y - r), (x, y + r)]];
                group.append(strokes(cross, ACCENT, 2));
            }
            Glyph::Meter => {
                let (r, pivot) = (reach * 2 / 3, y + reach / 3);
                let dial = format!("M{},{pivot}a{r},{r} 0 0 1 {},0", x - r, 2 * r);
                let needle = strokes([[(x, pivot), (x + r, y - r)]], INK, 1 + reach / 20);
                group.append(frame(2 * reach));
                group.append(needle.clone().set("d", dial));
                group.append(needle);
            }
            Glyph::Box { name, notes, extra_wires } => {
                let (stretch, leading) = (extra_wires * self.pitch, self.note_size * 4 / 3);
                let first = y + stretch / 2 - notes.len() * leading / 2;
                group.append(frame(2 * reach + stretch));
                group.append(text((x, first), self.name_size, name));
                for (line, note) in (1..).zip(notes) {
                    let note = text((x, first + line * leading + 1), self.note_size, note);
                    group.append(note.set("fill", MUTED));
                }
            }
        }
    }
}

fn title_width(title: &str) -> usize {
    text_width(title, LABEL_SIZE) + 2 * PADDING
}

/// The name, and under it the size of a bundle.
fn wire_label(register: &Register) -> impl Iterator<Item = String> {
    let size = (register.size > 1).then(|| counted(&register.size.into(), "qubit"));
    [register.name.clone()].into_iter().chain(size)
}
