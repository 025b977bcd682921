//! Tables as CSV, and the columns of an estimate.

use std::fmt::Display;
use std::path::Path;

use csv::Writer;
use serde_json::{Value, json};

use crate::diagnostic::printable;
use crate::options::name_of;
use crate::{Comparison, CompileOptions, Cost, Estimate, synth};

const COMPARED: [&str; 11] = [
    "method",
    "encoding",
    "basis",
    "start_probability",
    "work",
    "unit",
    "toffoli",
    "cx",
    "t_total",
    "qubits",
    "success_probability",
];

/// The flags come first, so that the rows of several runs can be told apart.
pub fn csv(estimates: &[(&Path, Estimate)], options: &CompileOptions) -> String {
    let rows: Vec<_> = estimates.iter().map(|(path, it)| columns(path, it, options)).collect();
    let heading = rows.first().map(|row| row.iter().map(|(name, _)| name.clone()).collect());
    let cells = rows.into_iter().map(|row| row.into_iter().map(|(_, cell)| cell).collect());
    write(heading.into_iter().chain(cells))
}

/// A row for each puzzle and method, with the keys of the JSON as its columns.
pub fn comparisons(comparisons: &[(&Path, Comparison)]) -> String {
    let text = |figure: &Value| match figure {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    let rows = comparisons.iter().flat_map(|(path, comparison)| {
        comparison.rows.iter().map(move |row| {
            let row = json!(row);
            [as_text(path)].into_iter().chain(COMPARED.map(|key| text(&row[key]))).collect()
        })
    });
    let heading = ["puzzle"].into_iter().chain(COMPARED).map(String::from).collect();
    write([heading].into_iter().chain(rows))
}

pub fn write(records: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = Writer::from_writer(vec![]);
    for record in records {
        writer.write_record(record).expect("the rows are equally long");
    }
    let bytes = writer.into_inner().expect("memory takes every write");
    String::from_utf8(bytes).expect("every cell is text")
}

fn columns(path: &Path, estimate: &Estimate, options: &CompileOptions) -> Vec<(String, String)> {
    let CompileOptions { level, toffoli, shallow: is_shallow, .. } = *options;
    let toffoli = synth::Options { level, toffoli, is_shallow, ..Default::default() }.toffoli();
    let rotations = estimate.rotation_cost();
    let facts = [
        ("puzzle", as_text(path)),
        ("encoding", name_of(&estimate.encoding)),
        ("level", name_of(&level)),
        ("toffoli", name_of(&toffoli)),
        ("max_qubits", cell(options.max_qubits)),
        ("part", name_of(&options.part)),
        ("precision", estimate.precision.to_string()),
        ("iterations", cell(estimate.iterations.as_ref())),
        ("solutions", cell(estimate.solution_count.as_ref())),
        ("qubits", estimate.qubits.to_string()),
        ("search_qubits", estimate.search_qubits.to_string()),
        ("search_space", estimate.search_space.to_string()),
        ("start_probability", cell(estimate.start_probability)),
        ("success_probability", cell(estimate.success_probability)),
    ];
    let mut columns = Vec::from(facts.map(|(name, cell)| (name.to_owned(), cell)));
    columns.extend(costs("oracle", Some(&estimate.oracle)));
    columns.extend(costs("iteration", estimate.iteration.as_ref()));
    let has_total = estimate.has_total();
    columns.extend(costs("total", has_total.then_some(&estimate.total)));
    let interval = estimate.start_probability_interval;
    // A new column goes last, since scripts may read them by number.
    let rest = [
        ("total_rotation_t", cell(has_total.then_some(rotations.total))),
        ("t_total", cell(has_total.then(|| estimate.t_total()))),
        ("start_probability_basis", cell(estimate.start_probability_basis.as_ref().map(name_of))),
        ("start_probability_low", cell(interval.map(|[low, _]| low))),
        ("start_probability_high", cell(interval.map(|[_, high]| high))),
        ("least_success_probability", cell(estimate.least_success_probability)),
        ("solutions_seen", estimate.solutions_seen.to_string()),
        ("lookahead", estimate.lookahead.to_string()),
    ];
    columns.extend(rest.map(|(name, cell)| (name.to_owned(), cell)));
    columns.extend(costs("preparation", estimate.preparation.as_ref()));
    columns.push(("shallow".into(), is_shallow.to_string()));
    for (part, cost) in [
        ("preparation", estimate.preparation.as_ref()),
        ("oracle", Some(&estimate.oracle)),
        ("iteration", estimate.iteration.as_ref()),
        ("total", has_total.then_some(&estimate.total)),
    ] {
        columns.push((format!("{part}_toffoli_depth"), cell(cost.map(|it| &it.toffoli_depth))));
        columns.push((format!("{part}_measurements"), cell(cost.map(|it| &it.measurements))));
    }
    let bound = [
        ("bound", cell(estimate.bound.map(|it| it.value))),
        ("bound_basis", cell(estimate.bound.map(|it| name_of(&it.basis)))),
    ];
    columns.extend(bound.map(|(name, cell)| (name.to_owned(), cell)));
    columns
}

fn costs(part: &str, cost: Option<&Cost>) -> [(String, String); 6] {
    let figures = [
        ("cx", cost.map(|it| &it.cx)),
        ("toffoli", cost.map(|it| &it.toffoli)),
        ("t", cost.map(|it| &it.t)),
        ("t_depth", cost.map(|it| &it.t_depth)),
        ("rotations", cost.map(|it| &it.rotations)),
        ("depth", cost.map(|it| &it.depth)),
    ];
    figures.map(|(name, figure)| (format!("{part}_{name}"), cell(figure)))
}

fn cell(figure: Option<impl Display>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

/// A spreadsheet takes `=1+1` for a formula, `007` for a number and `mar1` for a date. After `./`
/// each is text, and still names the same file.
pub fn as_text(path: &Path) -> String {
    let name = printable(&path.to_string_lossy());
    let is_word = |text: &str| text.starts_with(char::is_alphabetic);
    let has_extension = path.extension().is_some_and(|it| is_word(&it.to_string_lossy()));
    let is_text = path.has_root()
        || name.starts_with("./")
        || name.starts_with("../")
        || has_extension && name.starts_with(char::is_alphanumeric)
        || is_game_id(&name);
    if is_text { name } else { format!("./{name}") }
}

fn is_game_id(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && !Path::new(name).exists()
}
