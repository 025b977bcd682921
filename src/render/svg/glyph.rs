//! The signs of a circuit diagram.

use std::ops::Range;

use itertools::Itertools;

use crate::circuit::{Angle, Gate};

/// Glyphs on their wires, joined by a line.
pub type Symbol = Vec<(usize, Glyph)>;

#[derive(PartialEq)]
pub enum Glyph {
    Control,
    Flip,
    RelativeFlip,
    Meter,
    /// It also covers the `extra_wires` below its own.
    Box {
        name: String,
        notes: Vec<String>,
        extra_wires: usize,
    },
}

/// The wires that a symbol touches or crosses.
pub fn extent(symbol: &Symbol) -> Range<usize> {
    let ends = symbol.iter().flat_map(|(wire, glyph)| match glyph {
        Glyph::Box { extra_wires, .. } => [*wire, wire + extra_wires],
        _ => [*wire; 2],
    });
    ends.minmax().into_option().map_or(0..0, |(top, bottom)| top..bottom + 1)
}

/// A glyph for each of the gate's qubits.
pub fn glyphs(gate: &Gate) -> Vec<Glyph> {
    let target = match *gate {
        Gate::X(_) => boxed("X", &[]),
        Gate::Y(_) => boxed("Y", &[]),
        Gate::Z(_) => boxed("Z", &[]),
        Gate::H(_) => boxed("H", &[]),
        Gate::Phase(angle, _) | Gate::CPhase(angle, ..) => match angle.eighths() {
            Some(1) => boxed("T", &[]),
            Some(2) => boxed("S", &[]),
            Some(4) => boxed("Z", &[]),
            Some(6) => boxed("S†", &[]),
            Some(7) => boxed("T†", &[]),
            _ => boxed("P", &[angle]),
        },
        Gate::Rx(angle, _) => boxed("Rx", &[angle]),
        Gate::Ry(angle, _) => boxed("Ry", &[angle]),
        Gate::Rz(angle, _) => boxed("Rz", &[angle]),
        Gate::U(ref angles, _) => boxed("U", &**angles),
        Gate::Cz(..) => Glyph::Control,
        Gate::Cx(..) | Gate::Ccx(..) => Glyph::Flip,
        Gate::Rccx(..) => Glyph::RelativeFlip,
        Gate::And(..) => noted("AND", "4 T"),
        Gate::Erase(..) => noted("erase", "measured"),
    };
    (1..gate.qubits().len()).map(|_| Glyph::Control).chain([target]).collect()
}

pub fn boxed(name: &str, angles: &[Angle]) -> Glyph {
    let note = (!angles.is_empty()).then(|| angles.iter().copied().map(typeset).join(", "));
    Glyph::Box { name: name.to_owned(), notes: note.into_iter().collect(), extra_wires: 0 }
}

fn noted(name: &str, note: &str) -> Glyph {
    Glyph::Box { name: name.to_owned(), notes: vec![note.to_owned()], extra_wires: 0 }
}

fn typeset(angle: Angle) -> String {
    let sign = if angle.radians() < 0.0 { "−" } else { "" };
    let magnitude = match angle {
        Angle::Pi(ratio) => match (ratio.numer().abs(), *ratio.denom()) {
            (0, _) => "0".to_owned(),
            (1, 1) => "π".to_owned(),
            (times, 1) => format!("{times}π"),
            (1, parts @ ..100) => format!("π/{parts}"),
            (times, parts @ ..100) => format!("{times}π/{parts}"),
            _ => format!("{:.2}", angle.radians().abs()),
        },
        Angle::Radians(radians) => format!("{:.2}", radians.abs()),
    };
    format!("{sign}{magnitude}")
}
