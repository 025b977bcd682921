//! The constraint IR and its groups.

use insta::assert_snapshot;
use qcage::model::{Demand, Group, GroupId, Groups, MAX_OPTIONS, Model, Value, VariableId};

use super::*;

fn option_counts(model: &Model) -> Vec<usize> {
    Groups::new(model).iter().map(Group::option_count).collect()
}

/// A grid with one cage, whose other cells are free.
fn one_cage(size: usize, clue: &str, cells: &str) -> Model {
    let all = KenKen::new(size, vec![]).cells().map(|cell| cell.to_string());
    let free = all.filter(|cell| !cells.split(' ').contains(&cell.as_str())).join(" ");
    parse(&format!("kenken {size}\n{clue} {cells}\nfree {free}")).model()
}

#[test]
fn a_kenken_model_reads_as_text() {
    assert_snapshot!(parse("kenken 2\n2? r1c1 r1c2\n2 r2c1\nfree r2c2").model());
}

#[test]
fn a_digits_model_reads_as_text() {
    assert_snapshot!(example("iq-digits-073").model());
}

#[test]
fn grouping_does_not_solve() {
    assert_eq!(option_counts(&example("3x3").model()).iter().product::<usize>(), 96);
    assert_eq!(option_counts(&example("4x4").model()).iter().product::<usize>(), 36_864);
    assert_eq!(option_counts(&Digits::default().model()), [20, 38, 31, 62, 62, 31, 62, 62, 31, 62]);
}

#[test]
fn a_digit_repeats_in_a_cage_only_across_lines() {
    let digits = |model: Model| {
        let groups = Groups::new(&model);
        groups[GroupId(0)]
            .options()
            .map(|option| option.iter().map(|value| value.0 + 1).join(""))
            .join(" ")
    };
    assert_eq!(digits(one_cage(4, "4*", "r1c1 r1c2")), "14 41");
    assert_eq!(digits(one_cage(4, "4*", "r1c1 r2c2")), "14 22 41");
    assert_eq!(digits(one_cage(3, "0-", "r1c1 r2c2")), "11 22 33");
    assert_eq!(digits(one_cage(3, "0-", "r1c1 r1c2")), "");
    assert_eq!(digits(one_cage(4, "1/", "r1c1 r1c2 r2c2")), "212 242 313 414");
}

#[test]
fn a_cage_with_too_many_fillings_stays_arithmetic() {
    let row = "r1c1 r1c2 r1c3 r1c4 r1c5 r1c6";
    let listed = Groups::new(&one_cage(9, "25+", row));
    assert_eq!((listed[GroupId(0)].option_count(), listed.left().len()), (2880, 0));
    // Eight sets of six digits have this sum.
    const { assert!(8 * 720 > MAX_OPTIONS) };
    let unlisted = Groups::new(&one_cage(9, "30+", row));
    assert_eq!((unlisted.ids().len(), unlisted.left().len()), (81, 1));
}

#[test]
fn a_caller_may_decline_a_listing() {
    let choices = Groups::listing(
        &example("3x3").model(),
        |_| MAX_OPTIONS,
        |group| group.variables().len() == 2,
    );
    assert_eq!((choices.ids().len(), choices.left().len()), (6, 1));
}

/// Whether the groups, their resources and what they leave to check take these values.
pub fn groups_accept(model: &Model, groups: &Groups, values: &[Value]) -> bool {
    let own =
        |variables: &[VariableId]| variables.iter().map(|id| values[id.index()]).collect_vec();
    let mut counts = vec![0; groups.demands().len()];
    for (id, group) in groups.ids().zip(groups.iter()) {
        let Some(option) = group.options().position(|option| option == own(group.variables()))
        else {
            return false;
        };
        groups.option_claims(id, option).for_each(|resource| counts[resource.index()] += 1);
    }
    counts.iter().zip(groups.demands()).all(|pair| matches!(pair, (1, _) | (0, Demand::AtMostOnce)))
        && groups.left().iter().all(|&id| model.constraint(id).holds(model.variables(), values))
}

fn values_of(board: &Board) -> Vec<Value> {
    match board {
        Board::KenKen(grid) => grid.rows.iter().flatten().map(|digit| Value(digit - 1)).collect(),
        Board::Problem(_) => unreachable!("`problems` tests these"),
        Board::Digits(board) => {
            let places =
                board.pieces().map(|(piece, edges)| piece.placements().binary_search(&edges));
            places.map(|place| Value::new(place.unwrap())).collect()
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Each candidate is tried as it is, and with one value changed, which breaks a line or a packing.
    #[test]
    fn the_rules_the_model_and_its_groups_agree(puzzle in prop_oneof![any_kenken(), any_digits()]) {
        let model = puzzle.model();
        let choices = Groups::new(&model);
        prop_assert_eq!(puzzle.constraint_names().len(), model.constraints().len());
        for (at, board) in candidates(&puzzle).iter().enumerate() {
            let mut changed = values_of(board);
            let at = at % changed.len();
            changed[at] = Value::new((changed[at].index() + 1) % model.variables()[at].size);
            for values in [values_of(board), changed] {
                let expected = puzzle.is_solved_by(&puzzle.board(&values));
                prop_assert_eq!(model.accepts(&values), expected);
                prop_assert_eq!(groups_accept(&model, &choices, &values), expected);
            }
        }
    }
}
