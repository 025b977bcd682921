//! Imports run one way, and only the outer faces spell options.

mod imports;

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::Graph;
use petgraph::algo::tarjan_scc;

use imports::Crate;

const PUZZLES: &str = "syntax puzzle advice generate";
const MODELS: &str = "syntax puzzle advice generate model layout native synth verify";
const CIRCUITS: &str = "circuit qasm grover analysis sim synth start_probability verify device";
const FACES: &str = "request cli python";
const OUTER: &str = "pipeline render request cli python";

/// Some modules, and what they never import. Every module at the top of the crate has a row.
const NEVER: [(&str, &[&str]); 14] = [
    ("bits diagnostic error index message options watch", &[MODELS, CIRCUITS, OUTER]),
    ("syntax puzzle", &["native advice generate", CIRCUITS, OUTER]),
    ("model layout", &["native", PUZZLES, CIRCUITS, OUTER]),
    ("native advice generate", &[CIRCUITS, OUTER]),
    ("synth", &["native sim start_probability verify", PUZZLES, OUTER]),
    ("start_probability", &["native sim verify", PUZZLES, OUTER]),
    ("circuit qasm grover analysis", &["sim", MODELS, OUTER]),
    ("sim", &[MODELS, OUTER]),
    ("verify", &[PUZZLES, OUTER]),
    ("verify::kernel", &["synth native sim verify::search verify::witnesses verify::outcomes"]),
    ("device", &["native", PUZZLES, OUTER]),
    ("pipeline", &["render", FACES]),
    ("render", &[FACES]),
    ("request cli python", &[]),
];

fn is_within(module: &[String], names: &str) -> bool {
    names
        .split(' ')
        .any(|name| format!("{}::", module.join("::")).starts_with(&format!("{name}::")))
}

fn forbidden(source: &Crate) -> Vec<String> {
    let is_forbidden = |(user, used): &(&Vec<String>, Vec<String>)| {
        let rows = NEVER.iter().filter(|(modules, _)| is_within(user, modules));
        rows.flat_map(|(_, never)| *never).any(|never| is_within(used, never))
    };
    let found = source.imports().filter(is_forbidden);
    found.map(|(user, used)| format!("{} uses {}", user.join("::"), used.join("::"))).collect()
}

/// Circles among the files and folders of one folder. What its `mod.rs` defines is theirs to share.
fn circles(source: &Crate) -> Vec<String> {
    let (mut graph, mut nodes) = (Graph::new(), BTreeMap::new());
    for (user, used) in source.imports() {
        let Some(depth) = user.iter().zip(&used).position(|(a, b)| a != b) else { continue };
        let [from, to] = [user, &used].map(|path| {
            let name = path[..=depth].join("::");
            *nodes.entry(name.clone()).or_insert_with(|| graph.add_node(name))
        });
        graph.add_edge(from, to, ());
    }
    let circles = tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1);
    circles.map(|members| members.iter().map(|&it| &graph[it]).sorted().join(", ")).collect()
}

#[test]
fn no_module_imports_what_it_never_may() {
    let source = Crate::read();
    for module in source.0.keys().filter(|path| path.len() == 1) {
        assert!(NEVER.iter().any(|(row, _)| is_within(module, row)), "{module:?} needs a row");
    }
    assert_eq!(forbidden(&source), [""; 0]);
}

#[test]
fn imports_make_no_circle_in_any_folder() {
    assert_eq!(circles(&Crate::read()), [""; 0]);
}

#[test]
fn a_breach_is_seen_through_braces_and_reexports() {
    let sources = [
        ("", "pub use puzzle::Puzzle;"),
        ("puzzle", ""),
        ("sim", "pub use first::{First, Other};"),
        ("sim first", "fn f() { super::second::run(); }"),
        ("sim second", "use super::First;\nuse crate::{sim::{self}, Puzzle};"),
    ];
    let path = |words: &str| words.split_whitespace().map(String::from).collect();
    let source = Crate::of(sources.map(|(words, code)| (path(words), code.into())).into());
    assert_eq!(forbidden(&source), ["sim::second uses puzzle"]);
    assert_eq!(circles(&source), ["sim::first, sim::second"]);
}

#[test]
fn messages_mention_options_as_data_and_only_real_ones() {
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_qcage"));
    let flags = String::from_utf8(program.args(["completions", "bash"]).output().unwrap().stdout);
    let flags = flags.unwrap();
    for (path, module) in &Crate::read().0 {
        assert!(is_within(path, "cli") || !module.code.contains("`--"), "{path:?} spells a flag");
        for rest in module.code.split("option(\"").skip(1) {
            let flag = format!("--{}", rest.split('"').next().unwrap().replace('_', "-"));
            assert!(flags.split([' ', '"']).contains(&flag.as_str()), "{path:?} mentions {flag}");
        }
    }
}
