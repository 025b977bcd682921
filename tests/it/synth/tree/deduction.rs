//! What the compiler has to leave to the gates, and problems that once broke it.

use itertools::Itertools;
use qcage::model::Model;
use qcage::synth::{Search, Step};

use super::walk::{check_paths, follow};
use super::{STYLES, TREE, build, solutions};
use crate::syntax::read;

/// v0 is given, and each `link` between a variable `A` and the next, `B`, forces that one.
fn chain(length: usize, range: &str, link: &str) -> Model {
    let names = (0..length).map(|at| format!("v{at}")).collect_vec();
    let links = names.iter().tuple_windows().map(|(a, b)| link.replace('A', a).replace('B', b));
    let links = links.format("\n");
    read(&format!("problem\nvar {} in {range}\nv0 == 1\n{links}", names.join(" "))).model()
}

/// How many of the search's fields are written by more than NOTs.
fn computed_fields(search: &Search) -> usize {
    let is_written = |bit: usize| {
        let writes = |step: &&Step| step.target().unwrap().index() == bit;
        search.steps.preparation.iter().filter(writes).any(|step| !matches!(step, Step::Not(_)))
    };
    search.layout.placed_fields().filter(|(_, bits)| bits.clone().any(is_written)).count()
}

#[test]
fn gates_work_out_all_but_the_first_step_from_a_given() {
    let links = [("1..8", "B - A == 1"), ("0..1", "A != B"), ("0..1", "A == 0 or B == 1")];
    for ((range, link), length) in links.into_iter().cartesian_product([3, 5]) {
        let model = chain(length, range, link);
        for style in STYLES {
            let search = build(&model, &style).search;
            check_paths(&model, &search, &solutions(&model));
            // A shallow circuit may form an operand on the first step's qubit, and restore it.
            let expected = length - 2..=length - 2 + usize::from(style.is_shallow);
            assert!(expected.contains(&computed_fields(&search)), "{link}, {length} long");
        }
    }
}

#[test]
fn a_chain_of_forced_variables_tosses_no_coin() {
    let search = build(&chain(5, "1..8", "B - A == 1"), &TREE).search;
    let path = follow(&search, |_| true);
    assert_eq!((path.coins, path.is_marked), (0, true));
}

#[test]
fn a_distinct_may_be_listed_in_one_grouping_and_not_in_another() {
    let text = "problem\nvar a b c d e f g h i j in 1..9\ndistinct a b c\ndistinct d e\n\
                f + g + d + h + c == 30\ndistinct f g d h c\ndistinct i e j";
    let model = read(text).model();
    check_paths(
        &model,
        &build(&model, &TREE).search,
        &crate::synth::medium::some_solutions(&model),
    );
}
