//! Solving and counting, through the public entry point.

use std::sync::Mutex;

use qcage::{Error, Watch};

use super::*;

fn solve(puzzle: &Puzzle, limits: Limits) -> native::Solutions {
    native::solve(&puzzle.model(), &limits, &Unwatched).unwrap()
}

fn empty_grid(size: usize) -> Puzzle {
    Puzzle::KenKen(KenKen::new(size, vec![]))
}

fn by_the_rules(puzzle: &Puzzle) -> Vec<Board> {
    candidates(puzzle).into_iter().filter(|board| puzzle.is_solved_by(board)).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn kenken_solutions_are_those_of_brute_force(puzzle in any_kenken()) {
        prop_assert_eq!(solutions(&puzzle), by_the_rules(&puzzle));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn digits_solutions_are_the_full_boards_that_fit(puzzle in any_digits()) {
        prop_assert_eq!(solutions(&puzzle), by_the_rules(&puzzle));
    }
}

#[test]
fn each_example_has_one_solution() {
    let kenken = (2..=9).map(|size| format!("{size}x{size}"));
    let digits = ["001", "073", "120"].map(|number| format!("iq-digits-{number}"));
    for name in kenken.chain(digits) {
        assert_eq!(solutions(&example(&name)).len(), 1, "{name}");
    }
}

#[test]
fn challenge_120_has_the_printed_solution() {
    let printed = serde_json::json!([{
        "h": ["0.566", "09568", "995.8", "43328", "77112"],
        "v": ["005666", "999588", "433388", "447222"],
    }]);
    assert_eq!(serde_json::json!(solutions(&example("iq-digits-120"))), printed);
}

#[test]
fn the_empty_board_has_1260_solutions() {
    assert_eq!(FULL_BOARDS.len(), 1260);
}

#[test]
fn four_more_boards_would_be_solutions_if_pieces_could_cross() {
    let model = Digits::default().model();
    let model = model.with_constraints(model.constraints()[..1].to_vec()).unwrap();
    let all = native::solve(&model, &Limits { keep: usize::MAX, ..Limits::default() }, &Unwatched)
        .unwrap();
    let faults = all
        .found
        .iter()
        .flat_map(|values| digits::Board::from_values(values).faults())
        .collect_vec();
    assert_eq!((all.count, faults.len()), (1264, 4));
    assert!(faults.iter().all(|fault| fault.to_string() == "pieces 1 and 7 cross"));
}

#[test]
fn a_marked_side_must_be_covered() {
    let with = |clue: &str| solutions(&parse(&(example_text("iq-digits-001") + clue))).len();
    assert_eq!(with("sum 12 r3c1"), 1);
    assert_eq!(with("sum 12 r3c1 W E N"), 1);
    assert_eq!(with("sum 12 r3c1 S W E N"), 0);
}

#[test]
fn a_sum_out_of_reach_has_no_solution() {
    for sum in [31, 46, 64, 1000] {
        let clue = Clue { square: Square { row: 1, column: 1 }, sum, markings: vec![] };
        assert_eq!(solutions(&Puzzle::Digits(Digits::new(Default::default(), vec![clue]))), []);
    }
}

#[test]
fn a_cage_too_large_to_list_still_counts() {
    // Three whole rows always sum to 45, so the clue is one on the last cell.
    let rows = (1..=3).cartesian_product(1..=5).map(|(r, c)| format!("r{r}c{c}")).join(" ");
    let rest = "1 r4c1\n2 r5c1\nfree r4c3 r4c4 r4c5 r5c2 r5c3 r5c4 r5c5";
    let count = |cages: &str| {
        let puzzle = parse(&format!("kenken 5\n{rest}\n{cages}"));
        let unlisted = qcage::model::Groups::new(&puzzle.model()).left().len();
        assert_eq!(unlisted, usize::from(!cages.starts_with("free")));
        solve(&puzzle, Limits::default()).count
    };
    let expected = count(&format!("free {rows}\n2 r4c2"));
    assert_eq!(expected, 161_280 / (5 * 4 * 4));
    for clue in ["47+", "3456000*", "47?"] {
        assert_eq!(count(&format!("{clue} {rows} r4c2")), expected);
    }
}

#[test]
fn a_long_count_is_exact_and_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solve(&empty_grid(5), Limits { keep: 50_000, ..Limits::default() }))
    };
    let alone = on(1);
    assert_eq!((alone.count, alone.complete, alone.found.len()), (161_280, true, 50_000));
    assert!(alone == on(3));
}

#[test]
fn stops_after_as_many_solutions_as_asked() {
    let two = Limits { keep: 5, stop_after: Some(2), ..Limits::default() };
    let outcome = |puzzle| {
        let solutions = solve(&puzzle, two);
        (solutions.count, solutions.found.len(), solutions.complete)
    };
    assert_eq!(outcome(empty_grid(4)), (2, 2, false));
    assert_eq!(outcome(example("4x4")), (1, 1, true));
    let many = solve(&empty_grid(6), Limits { stop_after: Some(30_000), ..Limits::default() });
    assert_eq!((many.count, many.complete), (30_000, false));
}

#[test]
fn a_count_that_cannot_finish_stops_at_its_limit() {
    let by_steps = Limits { steps: Some(1 << 22), ..Limits::default() };
    assert!(!solve(&empty_grid(32), by_steps).complete);
    assert_eq!(solve(&empty_grid(9), by_steps), solve(&empty_grid(9), by_steps));
}

#[test]
fn a_watch_hears_of_progress_and_can_interrupt() {
    struct Impatient(Mutex<Vec<f64>>);
    impl Watch for Impatient {
        fn progress(&self, fraction: f64) {
            self.0.lock().unwrap().push(fraction);
        }
        fn interrupted(&self) -> bool {
            self.0.lock().unwrap().len() == 4
        }
    }
    let watch = Impatient(Mutex::default());
    let result = native::solve(&empty_grid(5).model(), &Limits::default(), &watch);
    assert!(matches!(result, Err(Error::Interrupted)));
    let heard = watch.0.into_inner().unwrap();
    assert!(heard.is_sorted() && 0.0 < heard[3] && heard[3] < 1.0, "{heard:?}");
}

#[test]
fn a_large_random_formula_is_satisfied() {
    let puzzle = super::parse(&crate::start_probability::planted_sat(1, 1000, 4260, 1));
    let limits = Limits { keep: 2, stop_after: Some(2), steps: Some(200_000_000) };
    let found = native::solve(&puzzle.model(), &limits, &Unwatched).unwrap().found;
    assert_eq!(found.iter().unique().count(), 2);
    assert!(found.iter().all(|values| puzzle.is_solved_by(&puzzle.board(values))));
}
