//! How single gates, angles and comments are spelt.

use std::fmt;

use crate::circuit::{Angle, Gate};
use crate::qasm::Version;

/// The name of the gate that spells [`Gate::Rccx`] out.
pub const RELATIVE_TOFFOLI: &str = "g_rccx";

/// The name of the gate that spells [`Gate::And`] out.
pub const AND: &str = "g_and";

/// The name and the gates of the definition that a gate needs, if `qelib1.inc` lacks it.
pub fn definition(gate: &Gate) -> Option<(&'static str, Vec<Gate>)> {
    match *gate {
        Gate::Rccx(a, b, target) => {
            Some((RELATIVE_TOFFOLI, Gate::relative_toffoli_spelling(a, b, target).into()))
        }
        Gate::And(a, b, target) => Some((AND, Gate::and_spelling(a, b, target).into())),
        _ => None,
    }
}

/// Displays a gate's name and arguments. Those without a [`definition`] are in the original
/// `qelib1.inc`, or in `stdgates.inc`.
pub struct Head<'a>(pub &'a Gate, pub Version);

impl fmt::Display for Head<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (phase, general) = match self.1 {
            Version::Two => ("u1", "u3"),
            Version::Three => ("p", "U"),
        };
        match *self.0 {
            Gate::X(_) => f.write_str("x"),
            Gate::Y(_) => f.write_str("y"),
            Gate::Z(_) => f.write_str("z"),
            Gate::H(_) => f.write_str("h"),
            Gate::Phase(angle, _) => match angle.eighths() {
                Some(1) => f.write_str("t"),
                Some(2) => f.write_str("s"),
                Some(4) => f.write_str("z"),
                Some(6) => f.write_str("sdg"),
                Some(7) => f.write_str("tdg"),
                _ => write!(f, "{phase}({})", Literal(angle)),
            },
            Gate::Rx(angle, _) => write!(f, "rx({})", Literal(angle)),
            Gate::Ry(angle, _) => write!(f, "ry({})", Literal(angle)),
            Gate::Rz(angle, _) => write!(f, "rz({})", Literal(angle)),
            Gate::U(ref angles, _) => {
                let [theta, phi, lambda] = angles.map(Literal);
                write!(f, "{general}({theta},{phi},{lambda})")
            }
            Gate::Cx(..) => f.write_str("cx"),
            Gate::Cz(..) => f.write_str("cz"),
            Gate::CPhase(angle, ..) => write!(f, "c{phase}({})", Literal(angle)),
            Gate::Ccx(..) => f.write_str("ccx"),
            Gate::Rccx(..) => f.write_str(RELATIVE_TOFFOLI),
            Gate::And(..) => f.write_str(AND),
            Gate::Erase(..) => unreachable!("an erasure is several statements"),
        }
    }
}

/// Displays an angle so that it reads back the same.
struct Literal(Angle);

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Angle::Pi(ratio) => {
                match *ratio.numer() {
                    0 => return f.write_str("0.0"),
                    1 => f.write_str("pi")?,
                    -1 => f.write_str("-pi")?,
                    numerator => write!(f, "{numerator}*pi")?,
                }
                if ratio.is_integer() { Ok(()) } else { write!(f, "/{}", ratio.denom()) }
            }
            // Only a real with digits on both sides of its point suits every reader.
            Angle::Radians(radians) => {
                let shortest = format!("{radians:?}");
                if shortest.contains('.') {
                    f.write_str(&shortest)
                } else {
                    f.write_str(&shortest.replace('e', ".0e"))
                }
            }
        }
    }
}

/// Comment lines of printable ASCII, which no reader can take for code.
pub fn comment(text: &str) -> String {
    let mut comment = String::new();
    for line in text.split('\n') {
        comment.push_str(if line.is_empty() { "//" } else { "// " });
        for c in line.chars() {
            match c {
                ' '..='~' => comment.push(c),
                '×' => comment.push('*'),
                '−' => comment.push('-'),
                '÷' => comment.push('/'),
                _ => comment.extend(c.escape_default()),
            }
        }
        comment.push('\n');
    }
    comment
}
