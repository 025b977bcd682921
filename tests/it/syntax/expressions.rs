//! Expressions, `let` and objectives: what they mean, how they are written, and their mistakes.

use std::collections::BTreeMap;

use insta::assert_snapshot;
use itertools::Itertools;
use qcage::model::{Constraint, Value};
use qcage::puzzle::Puzzle;
use qcage::puzzle::problem::{Decimal, MAX_DEPTH};
use qcage::syntax::{parse_board, to_json, write};
use qcage::{Error, Unwatched, advice};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::documents::GRAMMAR;
use super::{read, refusal, try_read};
use crate::formulas::Tree;

pub fn candidates(puzzle: &Puzzle) -> Vec<Vec<Value>> {
    let model = puzzle.model();
    model.variables().iter().map(|it| it.values()).multi_cartesian_product().collect()
}

/// Each solution's numbers, with its objective. The model and the problem as written must agree.
pub fn solutions(puzzle: &Puzzle) -> BTreeMap<Vec<String>, Option<Decimal>> {
    let model = puzzle.model();
    assert_eq!(model.constraints().len(), puzzle.constraint_names().len());
    let solution = |values: Vec<Value>| {
        let board = puzzle.board(&values);
        assert_eq!(
            model.accepts(&values),
            puzzle.is_solved_by(&board),
            "{}{board:?}",
            write(puzzle)
        );
        model.accepts(&values).then(|| {
            let units = model.objective().map(|it| it.formula.evaluate(model.variables(), &values));
            assert_eq!(puzzle.objective_units_of(&board), units);
            let objective = puzzle.objective_of(&board);
            assert_eq!(units.and_then(|it| puzzle.objective_from_units(it)), objective);
            let numbers = board.as_assignment().unwrap().numbers();
            (numbers.iter().map(ToString::to_string).collect(), objective)
        })
    };
    candidates(puzzle).into_iter().filter_map(solution).collect()
}

#[track_caller]
pub fn assert_reads_back(puzzle: &Puzzle) {
    assert_eq!(read(&write(puzzle)), *puzzle, "{}", write(puzzle));
    assert_eq!(read(&to_json(puzzle).to_string()), *puzzle, "{}", write(puzzle));
}

pub fn searched(puzzle: &Puzzle) -> String {
    puzzle.model().variables().iter().map(|it| &it.name).join(" ")
}

fn problem(lines: &str) -> Puzzle {
    let puzzle = read(&format!("problem\n{}", lines.replace("; ", "\n")));
    assert_reads_back(&puzzle);
    puzzle
}

fn text(tree: &Tree, names: &[&str]) -> String {
    let text = |tree| text(tree, names);
    match tree {
        Tree::Constant(number) => number.to_string(),
        Tree::Variable(at) => names[*at].into(),
        Tree::Abs(operand) => format!("abs({})", text(operand)),
        Tree::Lookup(index, entries) => {
            format!("[{}][{}]", entries.iter().map(text).join(", "), text(index))
        }
        Tree::Compare(relation, sides) => {
            format!("({} {} {})", text(&sides[0]), relation.symbol(), text(&sides[1]))
        }
        Tree::Binary(operator, sides) => match (operator, sides.each_ref().map(text)) {
            ('<', [a, b]) => format!("min({a}, {b})"),
            ('>', [a, b]) => format!("max({a}, {b})"),
            ('&', [a, b]) => format!("({a} != 0 and not ({b}) == 0)"),
            ('|', [a, b]) => format!("({a} != 0 or {b} != 0)"),
            (_, [a, b]) => format!("({a} {operator} {b})"),
        },
    }
}

/// `None` if any part divides by zero, or has an index outside its list.
fn value(tree: &Tree, numbers: &[i64]) -> Option<i64> {
    let value = |tree| value(tree, numbers);
    let is_defined = match tree {
        Tree::Constant(_) | Tree::Variable(_) => true,
        Tree::Abs(operand) => value(operand).is_some(),
        Tree::Lookup(index, entries) => {
            (0..3).contains(&value(index)?) && entries.iter().all(|it| value(it).is_some())
        }
        Tree::Binary('/' | '%', sides) => value(&sides[0]).is_some() && value(&sides[1])? != 0,
        Tree::Binary(_, sides) | Tree::Compare(_, sides) => {
            sides.iter().all(|it| value(it).is_some())
        }
    };
    is_defined.then(|| tree.evaluate(numbers))
}

#[test]
fn random_problems_read_back_and_agree_with_an_independent_evaluator() {
    let names = ["a", "'b#1'", "min", "wide", "p"];
    let (mut solvable, mut computed) = (0, 0);
    for seed in 0..200 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let [wide, p, side] = [3, 4, 3].map(|variables| Tree::random(variables, 2, random));
        let (condition, objective) = (Tree::comparison(5, 3, random), Tree::random(5, 2, random));
        let (factor, has_equation) = (random.random_range(1..=2), random.random_bool(0.6));
        let listed: Vec<_> = [0, 1, 2, 3, 4].sample(random, 3).copied().collect();
        let rows = (0..60).map(|_| [(); 2].map(|()| random.random_range(-3..=4))).collect_vec();
        let (has_distinct, has_table) = (random.random_bool(0.4), random.random_bool(0.3));
        let text = |tree| text(tree, &names);
        let list = |count| listed[..count].iter().map(|&at: &usize| names[at]).join(" ");
        let lines = [
            Some("var a in -2..3; var 'b#1' in 1..4; var min in 0..2; var wide in -4..9000".into()),
            Some(format!("let p = {}; {factor}*wide == {}", text(&p), text(&wide))),
            has_equation.then(|| format!("a + {factor}*min == {}", text(&side))),
            has_distinct.then(|| format!("distinct {}", list(3))),
            has_table.then(|| {
                format!(
                    "table {}: {}",
                    list(2),
                    rows.iter().map(|it| it.iter().join(" ")).join(", ")
                )
            }),
            Some(format!("{}; maximize 0.25*{} + 0.1", text(&condition), text(&objective))),
        ];
        let puzzle = problem(&lines.into_iter().flatten().join("; "));
        let solution = |(a, b, min)| {
            let twice = value(&wide, &[a, b, min]).filter(|it| it % factor == 0)?;
            let wide = Some(twice / factor).filter(|it| (-4..=9000).contains(it))?;
            let all = [a, b, min, wide, value(&p, &[a, b, min, wide])?];
            let holds = value(&condition, &all)? == 1
                && (!has_equation || a + factor * min == value(&side, &all)?)
                && (!has_distinct || listed.iter().map(|&at| all[at]).all_unique())
                && (!has_table || rows.contains(&[all[listed[0]], all[listed[1]]]));
            let objective = format!("{}e-2", 25 * value(&objective, &all)? + 10).parse().ok();
            holds.then(|| (all.map(|it| it.to_string()).to_vec(), objective))
        };
        let expected: BTreeMap<_, _> =
            itertools::iproduct!(-2..=3, 1..=4, 0..=2).filter_map(solution).collect();
        assert_eq!(solutions(&puzzle), expected, "{}", write(&puzzle));
        if let Some(&Some(bound)) = expected.values().nth(expected.len() / 2) {
            let mut good = expected.clone();
            good.retain(|_, objective| *objective >= Some(bound));
            for shift in ["0", "-0.001"] {
                let bounded = puzzle.with_bound(bound.plus(shift.parse().unwrap()).unwrap());
                assert_eq!(solutions(&bounded.unwrap()), good);
            }
        }
        assert!(seed > 20 || GRAMMAR.matches("puzzle", &write(&puzzle)), "{}", write(&puzzle));
        solvable += usize::from(!expected.is_empty());
        computed += usize::from(puzzle.model().variables().len() < 3);
    }
    assert!(solvable > 30 && computed > 20, "{solvable} {computed}");
}

#[test]
fn operators_bind_and_round_as_documented() {
    for (expression, expected) in [
        ("2 + 3*a - 1", "22"),
        ("-a / 2", "-3"),
        ("-a % 4", "-3"),
        ("a % -4", "3"),
        ("20 - a / 2 * 3", "11"),
        ("20 - -a / 2", "23"),
        ("100 / 2a", "7"),
        ("100 / a / 2", "7"),
        ("-(a - 9)*-(a + 1)", "-16"),
        ("not a == 7 or a > 1 and a < 5", "0"),
        ("a == 7 or a > 1 and a < 5", "1"),
        ("[5, 6, 7][a - 7] + min(a, 9, 4) + max(a) + abs(3 - a)", "20"),
        ("0.1*a + 0.2*a == 2.1", "1"),
        ("max(0.5a, 3) * 0.25 - [0.1, 2][a - 7]", "0.775"),
    ] {
        let puzzle = problem(&format!("var a in 7..7; let b = {expression}"));
        assert_eq!(solutions(&puzzle).into_keys().collect_vec(), [["7", expected]], "{expression}");
    }
}

#[test]
fn an_equation_computes_a_variable_only_in_an_extended_problem() {
    for (lines, expected) in [
        ("var a b c in 0..9; c == a + b", "a b c"),
        ("var a b c in 0..9; c == a + b; maximize c", "a b"),
        ("var a b c in 0..9; a*b == c; c == a + 1", "a b"),
        ("var a b in 0..3; var s in 0..20; 2*s + 4*a + 6*b == 30; minimize s", "a b"),
        ("var a b c in 0..9; 3*a + 5*b + 7*c == 40; minimize a", "a b c"),
        ("var a b c in 0..9; 2*c == a + b; minimize a", "a b"),
        ("var a b c in 0..1; a + b + c == 1; minimize a", "a b c"),
        ("var a b c in 1..9; a + b + c == 15; distinct a b c; minimize a", "a b c"),
        ("var a b in 0..9; a == b*b; b == a*a", "b"),
        ("var u v in 0..99999; var a in 0..9; u + v == 900; v == 100*a", "a"),
        ("var u in 0..99999; var a z in 0..9; z == u - 5; u == a*a", "a"),
    ] {
        let puzzle = problem(lines);
        assert_eq!(searched(&puzzle), expected, "{lines}");
        assert!(!solutions(&puzzle).is_empty(), "{lines}");
    }
    let squares = (0..12).map(|at| format!("var x{} in 0..99; x{0} == x{at}*x{at}", at + 1));
    let squares = problem(&format!("var x0 in 0..9; {}", squares.format("; ")));
    assert_eq!((searched(&squares).as_str(), solutions(&squares).len()), ("x0", 2));
}

#[test]
fn lists_of_computed_variables_stay_whole_where_they_can() {
    let puzzle = problem(
        "var a b c in 1..3; let p = a + 1; let q = 2*b; distinct p q c; table p q: 2 4, 3 2",
    );
    let model = puzzle.model();
    assert!(matches!(model.constraints(), [Constraint::Packing(_), Constraint::Table { .. }]));
    assert_eq!(solutions(&puzzle).len(), 3);
}

#[test]
fn the_new_words_are_names_wherever_a_name_can_stand() {
    let text = "problem\nvar let min max and not abs minimize maximize in 0..1\nlet + min + max == 2\n\
                and == 1 or not < abs\nminimize + maximize == 1\nminimize - let >= 0\n";
    for title in ["", "Maximize profit\n", "x * y = 143\n", "Let a = 1\n"] {
        let puzzle = read(&format!("{title}{text}"));
        assert_eq!((write(&puzzle).as_str(), puzzle.is_extended()), (text, false));
        assert_eq!(solutions(&puzzle).len(), 20);
    }
    let both = read(&format!("{text}let and not abs\nminimize -max(min, abs(max)) - minimize"));
    assert_reads_back(&both);
    assert_eq!(solutions(&both).into_values().min(), Some(Some((-2).into())));
}

#[test]
fn quoted_names_stay_text() {
    let puzzle = problem(
        "var 'x#1' \"open[3,4]\" ‘größe’ 'it''s' 'a\"b' 'or' '=1:' in 0..1 # it's a comment; \
         let '<b>' = 'x#1' + 0.5*'or'; '=1:' or 'it''s'",
    );
    assert_eq!(searched(&puzzle), "x#1 open[3,4] größe it's a\"b or =1:");
    let escaped = to_json(&puzzle).to_string().replace('ö', "\\u00f6");
    assert_eq!(read(&escaped), puzzle);
    for values in candidates(&puzzle).into_iter().step_by(9) {
        let board = puzzle.board(&values);
        let named = board.as_assignment().unwrap().iter().map(|(name, it)| format!("{name}={it}"));
        let named = named.collect_vec();
        let json = serde_json::to_string(&board).unwrap().replace('ö', "\\u00f6");
        for text in [json, named.join(" "), named[..7].join(", ")] {
            assert_eq!(parse_board(&text, &puzzle).unwrap(), values, "{text}");
        }
    }
    let wrong = parse_board("1 0 0 0 0 1 0 2", &puzzle).unwrap_err().to_string();
    assert!(wrong.contains("<b> is computed, and comes to 1.5, not `2`"), "{wrong}");
}

#[test]
fn each_constraint_is_named_after_its_line() {
    let puzzle =
        problem("var a b c in 0..3; let q = a / b; c == a + b; a < 3 and b > 0; maximize q");
    assert_eq!(
        puzzle.with_bound(2.into()).unwrap().constraint_names(),
        [
            "c == a + b (c is not too high)",
            "a < 3 and b > 0 (part 1)",
            "a < 3 and b > 0 (part 2)",
            "let q = a / b (a divisor is not 0)",
            "the objective >= 2",
        ]
    );
}

#[test]
fn quoted_names_and_computed_lists_are_compiled_and_proved_in_every_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_qcage"));
        let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
    };
    let names = "var 'x#1' 'größe' '=1:' in 0..2; let p = 'x#1' + 1";
    for lists in [
        "let q = 2*'größe'; distinct p q '=1:'",
        "let q = 3 - 'größe'; let r = '=1:' % 2 + 1; distinct p q r",
    ] {
        let puzzle = problem(&format!("{names}; {lists}; maximize 0.5*p + q"));
        std::fs::write(folder.path().join("in.puzzle"), write(&puzzle)).unwrap();
        for flags in ["cells", "cells -O0", "choices", "tree"] {
            run(&format!("compile in.puzzle -o out.qasm --encoding {flags}"));
            run("verify out.qasm");
        }
    }
}

#[test]
fn a_conflict_names_the_lines_that_make_it() {
    for (lines, expected) in [
        ("var a b in 0..3; let q = a / b; a < 3; b == 0", &["b == 0", "let q = a / b"][..]),
        ("var a b in 0..3; b == a*a; a > 0; b > 3", &["b > 3"]),
        ("var a b in 0..3; a < 3; b == a*a; a > 1 and b < 9", &["b == a*a", "a > 1 and b < 9"]),
        ("var a in 0..3; var w in 0..9999; w == 9*a; a > 0; w == 5", &["w == 9*a", "w == 5"]),
    ] {
        let conflict = advice::conflict(&problem(lines), &Unwatched).unwrap();
        let texts = conflict.givens.iter().map(|it| it.to_string().replace('`', "")).collect_vec();
        assert_eq!(texts, expected, "{lines}");
    }
}

#[test]
fn mistakes_in_expressions_are_named_at_their_places() {
    let texts = [
        "a + (b * 2 == 1\na ^ 2 == 4\nopen[3] == 1\nsqrt(a) == 2\n[1, 2] == a\nmin() == 1\nabs(a, b) == 1",
        "a == 1 or 2\nnot a\n0.5*a / 2 == 1\n[1, 2][0.5*a] == 1\n0.1234567890123456789 < a\n'a == 1\n'a b' == 1",
        "let p = q + 1\nlet q = q\nlet a = 1\nminimize a\nmaximize b\nminimize",
        "let p = 1000000000*a\nmaximize p*p",
    ];
    let mut messages = texts.map(|it| refusal(&format!("problem\nvar a b in 0..9\n{it}"))).to_vec();
    messages.push(refusal(
        r#"{"variables": [{"name": "a", "value": "\"b\" + 1"}], "constraints": []}"#,
    ));
    assert_snapshot!("expressions", messages.join("\n\n===\n"), "messages");
}

#[test]
fn depth_has_a_limit_and_length_has_none() {
    let with = |line: String| try_read(format!("problem\nvar a in 0..1\nminimize {line}"), None);
    for (open, close) in [("abs(", ")"), ("not ", ""), ("", "/a"), ("[", "][a]"), ("a / (", ")")] {
        let nested = |depth| with(format!("{}a{}", open.repeat(depth), close.repeat(depth)));
        assert_reads_back(&nested(MAX_DEPTH).unwrap());
        for depth in [MAX_DEPTH + 1, 5_000] {
            assert!(
                matches!(nested(depth), Err(Error::Limit(it)) if it.contains("nest")),
                "{open}"
            );
        }
    }
    for (open, close) in [("(", ")"), ("-", ""), ("(", "*a + a < a and a or a)")] {
        let nested = with(format!("{}a{}", open.repeat(5_000), close.repeat(5_000)));
        assert!(matches!(nested, Err(Error::Limit(_))), "{open}");
    }
    for link in [" + a", "*a", " and a", " or a"] {
        assert_eq!(solutions(&with(format!("a{}", link.repeat(10_000))).unwrap()).len(), 2);
    }
    let lets = (0..5_000).map(|at| format!("let p{} = max(p{at}, a) + 1", at + 1)).join("; ");
    let chain = problem(&format!("var a p0 in 0..1; {lets}; maximize p5000"));
    assert_eq!(solutions(&chain).into_values().max(), Some(Some(5001.into())));
}

#[test]
fn decimals_are_read_and_written_exactly() {
    for (text, written) in
        [("-0.250", "-0.25"), ("+.5e1", "5"), ("12E-5", "0.00012"), ("-0", "0"), ("3.", "3")]
    {
        let number: Decimal = text.parse().unwrap();
        assert_eq!(number.to_string(), written);
        assert_eq!(serde_json::to_string(&number).unwrap().parse(), Ok(number));
    }
    for text in ["", ".", "1e", "1.2.3", "--1", "1.-2", "nan", "1e99", "1e-99", "1e99999999999"] {
        assert!(text.parse::<Decimal>().is_err(), "{text}");
    }
}
