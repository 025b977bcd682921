//! A comparison of encodings and classical searches, as a table.

use super::figures::{probability, table, whole, wrapped};
use crate::options::name_of;
use crate::{BigUint, Comparison, ComparisonRow, SearchMethod, StartProbabilityBasis as Basis};

const HEADING: [&str; 8] =
    ["method", "basis", "start probability", "work", "Toffoli", "CX", "T with rotations", "qubits"];

const UNITS: &str = "A classical try measures the same preparation, and checks the result once. Its \
rows have the mean up to a solution, and count each AND of the circuit's logic as a Toffoli. A step \
of the native solver is roughly a nanosecond of one core, and compares with no gate.";

pub fn comparison_table(comparison: &Comparison) -> String {
    let rows = |is_quantum| {
        let rows = comparison.rows.iter();
        rows.filter(|row| (row.method == SearchMethod::Grover) == is_quantum).map(cells).collect()
    };
    let table = table(2, &[vec![HEADING.map(String::from).into()], rows(true), rows(false)]);
    let has = |basis| comparison.rows.iter().any(|row| row.basis == Some(basis));
    let is_unknown = comparison.rows.iter().any(|row| row.work.is_none());
    let notes = [
        (true, UNITS),
        (has(Basis::Sampled), "Figures with ≈ rest on random runs of the preparation."),
        (has(Basis::Bound), "Figures with ≤ or ≥ allow only for the solutions that were found."),
        (has(Basis::Assumed), "Assumed rows hold only if the given number of solutions is right."),
        (is_unknown, "Work is unknown where no solution was found, or it is too much to count."),
    ];
    let notes: Vec<_> = notes.iter().filter(|(applies, _)| *applies).map(|it| it.1).collect();
    format!("{table}\n{}\n", wrapped(&notes.join(" ")))
}

fn cells(row: &ComparisonRow) -> Vec<String> {
    let encoding = row.encoding.as_ref().map(name_of).unwrap_or_default();
    let method = match row.method {
        SearchMethod::Grover => format!("Grover, {encoding}"),
        SearchMethod::Guesses => format!("random guesses, {encoding}"),
        SearchMethod::Restarts => "restarts of the tree".into(),
        SearchMethod::Native => "native solver".into(),
    };
    let (of_probability, of_cost) = match row.basis {
        Some(Basis::Sampled) => ("≈ ", "≈ "),
        Some(Basis::Bound) => ("≥ ", "≤ "),
        _ => ("", ""),
    };
    let cost = |figure: BigUint| format!("{of_cost}{}", whole(figure));
    let work = row.work.clone().map(|work| {
        let (one, many) = row.method.unit();
        let unit = if work == 1u32.into() { one } else { many };
        format!("{} {unit}", cost(work))
    });
    let cells = [
        Some(method),
        row.basis.as_ref().map(name_of),
        row.start_probability.map(|start| format!("{of_probability}{}", probability(start))),
        work.or(Some("unknown".into())),
        row.toffoli.clone().map(cost),
        row.whole_circuit().map(|circuit| cost(circuit.total.cx.clone())),
        row.whole_circuit().map(|circuit| cost(circuit.t_total())),
        row.estimate.as_ref().map(|circuit| whole(circuit.qubits)),
    ];
    cells.map(Option::unwrap_or_default).into()
}
