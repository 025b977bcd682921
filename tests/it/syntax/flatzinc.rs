//! FlatZinc, against what its specification says of each builtin.

use itertools::{Itertools, iproduct};
use qcage::native::{self, Limits};
use qcage::syntax::{self, FlatZinc};
use qcage::{Puzzle, Source, Unwatched};

fn read(text: &str) -> FlatZinc {
    let source = Source::new("model.fzn", text);
    let model = syntax::parse_flatzinc(&source).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let puzzle = Puzzle::Problem(model.problem.clone());
    assert_eq!(qcage::parse(&source, &Default::default()).unwrap(), puzzle);
    let written = Source::new("written", syntax::write(&puzzle));
    assert_eq!(
        qcage::parse(&written, &Default::default()).unwrap().model(),
        puzzle.model(),
        "{text}"
    );
    model
}

/// What is printed of each solution, in order.
fn solutions(text: &str) -> Vec<String> {
    let FlatZinc { problem, output } = read(text);
    let everything = Limits { keep: usize::MAX, ..Limits::default() };
    let found = native::solve(problem.model(), &everything, &Unwatched).unwrap().found;
    let boards = found.iter().map(|values| problem.assignment(values));
    boards
        .inspect(|it| assert!(problem.is_solved_by(it)))
        .map(|it| output.text(&it))
        .sorted()
        .collect()
}

fn searched(text: &str) -> String {
    read(text).problem.model().variables().iter().map(|it| &it.name).join(" ")
}

fn refusal(text: &str) -> String {
    qcage::parse(&Source::new("model.fzn", text), &Default::default()).unwrap_err().to_string()
}

type Rule = fn([i64; 3], [bool; 3]) -> bool;

/// `constraint` is over the integers a, b and c, and the Booleans p, q and r.
fn assert_means(constraint: &str, rule: impl Fn([i64; 3], [bool; 3]) -> bool) {
    let declarations = "var -2..2: a :: output_var; var -2..3: b :: output_var;
        var {-2,-1,0,1,2,4}: c :: output_var; var bool: p :: output_var;
        var bool: q :: output_var; var bool: r :: output_var;";
    let truths = [false, true];
    let all = iproduct!(-2..=2, -2..=3, [-2, -1, 0, 1, 2, 4], truths, truths, truths);
    let expected =
        all.filter(|&(a, b, c, p, q, r)| rule([a, b, c], [p, q, r])).map(|(a, b, c, p, q, r)| {
            format!("a = {a};\nb = {b};\nc = {c};\np = {p};\nq = {q};\nr = {r};\n")
        });
    let expected = expected.sorted().collect_vec();
    for annotation in ["", "::defines_var(a)", "::defines_var(c)", "::defines_var(r)"] {
        let text = format!("{declarations} constraint {constraint}{annotation}; solve satisfy;");
        assert!(solutions(&text) == expected, "{constraint}{annotation}");
    }
}

#[test]
fn every_test_means_the_same_plain_reified_and_implied() {
    let tests: [(&str, &str, Rule); _] = [
        ("int_eq", "a, c", |[a, _, c], _| a == c),
        ("int_ne", "a, b", |[a, b, _], _| a != b),
        ("int_le", "1, b", |[_, b, _], _| 1 <= b),
        ("int_lt", "a, b", |[a, b, _], _| a < b),
        ("int_lin_eq", "[2, -3, -1], [a, b, c], 1", |[a, b, c], _| 2 * a - 3 * b - c == 1),
        ("int_lin_ne", "[1, 1, 2], [a, c, 1], 0", |[a, _, c], _| a + c + 2 != 0),
        ("int_lin_le", "[1, -2, 1], [a, b, a], -1", |[a, b, _], _| 2 * a - 2 * b <= -1),
        ("int_lin_le", "[], [], 0", |_, _| true),
        ("set_in", "b, {-2, 0, 1, 3}", |[_, b, _], _| [-2, 0, 1, 3].contains(&b)),
        ("set_in", "b, 1..0", |_, _| false),
        ("bool_eq", "p, q", |_, [p, q, _]| p == q),
        ("bool_le", "p, q", |_, [p, q, _]| p <= q),
        ("bool_lt", "p, q", |_, [p, q, _]| !p & q),
        ("bool_xor", "p, q", |_, [p, q, _]| p != q),
        ("bool_and", "p, true", |_, [p, ..]| p),
        ("bool_or", "p, q", |_, [p, q, _]| p | q),
        ("bool_not", "p, q", |_, [p, q, _]| p != q),
        ("bool_clause", "[p, false], [q]", |_, [p, q, _]| p | !q),
        ("bool_clause", "[], []", |_, _| false),
        ("bool_lin_eq", "[1, 3], [p, q], c", |[.., c], [p, q, _]| {
            i64::from(p) + 3 * i64::from(q) == c
        }),
        ("bool_lin_le", "[2, -1], [p, q], 0", |_, [p, ..]| !p),
        ("array_bool_and", "[p, q]", |_, [p, q, _]| p & q),
        ("array_bool_or", "[p, q]", |_, [p, q, _]| p | q),
        ("array_bool_xor", "[p, q, true]", |_, [p, q, _]| p == q),
    ];
    for (name, arguments, rule) in tests {
        assert_means(&format!("{name}({arguments})"), rule);
        assert_means(&format!("{name}_reif({arguments}, r)"), |it, truths| {
            truths[2] == rule(it, truths)
        });
        assert_means(&format!("{name}_imp({arguments}, r)"), |it, truths| {
            !truths[2] || rule(it, truths)
        });
    }
}

#[test]
fn every_function_and_global_means_what_it_should() {
    let functions: [(&str, Rule); _] = [
        ("int_abs(a, c)", |[a, _, c], _| a.abs() == c),
        ("int_plus(a, b, c)", |[a, b, c], _| a + b == c),
        ("int_times(a, b, c)", |[a, b, c], _| a * b == c),
        ("int_div(c, b, a)", |[a, b, c], _| c.checked_div(b) == Some(a)),
        ("int_mod(a, b, c)", |[a, b, c], _| a.checked_rem(b) == Some(c)),
        ("int_min(a, b, c)", |[a, b, c], _| a.min(b) == c),
        ("int_max(a, 1, c)", |[a, _, c], _| a.max(1) == c),
        ("int_pow_fixed(a, 2, c)", |[a, _, c], _| a * a == c),
        ("int_pow(a, b, c)", |[a, b, c], _| {
            let power = a.pow(b.unsigned_abs() as u32);
            (if b < 0 { 1_i64.checked_div(power) } else { Some(power) }) == Some(c)
        }),
        ("array_int_maximum(c, [a, b, 0])", |[a, b, c], _| a.max(b).max(0) == c),
        ("array_int_minimum(c, [a, b])", |[a, b, c], _| a.min(b) == c),
        ("array_int_element(b, [4, 3, -1], c)", |[_, b, c], _| [(1, 4), (3, -1)].contains(&(b, c))),
        ("array_int_element(b, [4, 0], c)", |[_, b, c], _| [(1, 4), (2, 0)].contains(&(b, c))),
        ("array_var_int_element(b, [a, 2], c)", |[a, b, c], _| [(1, a), (2, 2)].contains(&(b, c))),
        ("array_bool_element(a, [true, false], r)", |[a, ..], [.., r]| a == 2 - i64::from(r)),
        ("array_var_bool_element(a, [p, q], r)", |[a, ..], [p, q, r]| {
            [(1, p), (2, q)].contains(&(a, r))
        }),
        ("bool2int(p, a)", |[a, ..], [p, ..]| i64::from(p) == a),
        ("bool_and(p, q, r)", |_, [p, q, r]| (p & q) == r),
        ("bool_or(p, q, false)", |_, [p, q, _]| !p & !q),
        ("bool_xor(p, q, r)", |_, [p, q, r]| (p ^ q) == r),
        ("array_bool_and([], r)", |_, [.., r]| r),
        ("array_bool_or([p, q], true)", |_, [p, q, _]| p | q),
        ("fzn_all_different_int([a, 1, c])", |[a, _, c], _| [a, 1, c].iter().all_unique()),
        ("fzn_all_different_int([a, b, a])", |_, _| false),
        (
            "qcage_table_int([a, 1, b, a], [0,1,2,0, 1,0,3,1, 2,1,3,1, 2,1,9,2, 2,1,3,2])",
            |[a, b, _], _| [(0, 2), (2, 3)].contains(&(a, b)),
        ),
    ];
    functions.into_iter().for_each(|(constraint, rule)| assert_means(constraint, rule));
}

const SCHEDULE: &str = "
predicate fzn_all_different_int(array [int] of var int: x);
array [1..2] of int: X_1 = [1,-1];
var 0..6: X_2;
var 0..6: X_3;
var bool: X_4 ::var_is_introduced :: is_defined_var;
var bool: X_5 ::var_is_introduced :: is_defined_var;
var int: end:: output_var:: is_defined_var;
array [1..4] of var int: start:: output_array([0..1,1..2]) = [X_2,7,X_3,X_2];
constraint array_bool_or([X_4,X_5],true);
constraint int_lin_le_reif(X_1,[X_2,X_3],-6,X_4):: defines_var(X_4);
constraint int_lin_le_reif(X_1,[X_3,X_2],-7,X_5):: defines_var(X_5);
constraint int_lin_eq([1,-1],[X_3,end],-2):: ctx_neg:: defines_var(end);
solve :: int_search(start,input_order,indomain_min,complete) minimize end;
";

#[test]
fn a_model_keeps_its_names_and_searches_only_what_is_free() {
    assert_eq!(searched(SCHEDULE), "start[0,1] start[1,1]");
    assert_eq!(solutions(SCHEDULE), ["end = 8;\nstart = array2d(0..1, 1..2, [0, 7, 6, 0]);\n"]);
    let written = syntax::write(&Puzzle::Problem(read(SCHEDULE).problem));
    assert!(!written.contains("X_"), "{written}");
}

#[test]
fn json_reads_as_the_text_does() {
    let json = r#"{ "variables": {
        "X": { "type": "int", "domain": [[1, 1], [3, 5]] }, "Y": { "type": "bool" },
        "cost": { "type": "int", "domain": [[0, 9]], "defined": true } },
      "arrays": { "xs": { "a": ["X", 2] }, "ys": { "a": ["Y"] } },
      "constraints": [{ "id": "int_times", "args": ["X", "X", "cost"], "defines": "cost" },
        { "id": "set_in_reif", "args": ["X", { "set": [[1, 2]] }, "Y"] }],
      "output": ["xs", "ys"], "solve": { "method": "maximize", "objective": "cost" }, "version": "1.0" }"#;
    let text = "var {1,3,4,5}: X; var bool: Y; var 0..9: cost;
        array [1..2] of var int: xs :: output_array([1..2]) = [X, 2];
        array [1..1] of var bool: ys :: output_array([1..1]) = [Y];
        constraint int_times(X, X, cost) :: defines_var(cost); constraint set_in_reif(X, 1..2, Y);
        solve maximize cost;";
    assert_eq!(read(json).problem, read(text).problem);
    assert!(refusal(&json.replace("2] }", "2,] }")).contains("FlatZinc's JSON: trailing comma"));
    assert_eq!(solutions(json)[1], "xs = array1d(1..2, [3, 2]);\nys = array1d(1..1, [false]);\n");
}

#[test]
fn all_of_the_text_form_is_read() {
    let text = "% solve satisfy;\r\nint: n = 0x2; set of int: S = {1, 2, 9}; bool: yes = true;
        var 0..9: trueCount :: mzn_path(\"a;b%c\\\";\") :: output_var; /* ; */
        var 1..5: same :: output_var = trueCount; var bool: b :: output_var = yes;
        array [1..1] of var 2..9: list = [same];
        constraint set_in(same, S) :: note([f(g(1.5e-3)), \"(\"]); constraint int_le(n, trueCount);
        solve minimize 3;";
    assert_eq!(solutions(text), ["trueCount = 2;\nsame = 2;\nb = true;\n"]);
    assert_eq!(
        solutions("array [1..0] of var int: x :: output_array([1..0]) = []; solve satisfy;"),
        ["x = array1d(1..0, []);\n"]
    );
    assert_eq!(solutions("var 1..0: x; solve satisfy;"), [""; 0]);
}

#[test]
fn definitions_in_a_circle_or_a_long_chain_still_constrain() {
    let circle = "var bool: x :: output_var; var bool: p; var bool: q;
        constraint bool_xor(x, p, q) :: defines_var(q);
        constraint bool_eq_reif(q, true, p) :: defines_var(p); solve satisfy;";
    assert_eq!(solutions(circle), ["x = false;\n"; 2]);
    let variables = (1..=301).map(|at| format!("var bool: b{at};")).join("");
    let link = |at| format!("constraint bool_xor(b{}, true, b{at}) :: defines_var(b{at});", at - 1);
    let chain = format!(
        "var bool: b0 :: output_var; {variables}{} constraint bool_clause([b301], []); solve satisfy;",
        (1..=301).map(link).join("")
    );
    assert_eq!(solutions(&chain), ["b0 = false;\n"]);
}

#[test]
fn a_wide_variable_is_searched_in_parts() {
    let text = "var 5..100000: x :: output_var; var {7, 9000, 1000000}: y :: output_var;
        constraint int_times(x, y, 699993); solve satisfy;";
    assert_eq!(searched(text), "x.digit1 x.digit0 y.index");
    assert_eq!(solutions(text), ["x = 99999;\ny = 7;\n"]);
}

#[test]
fn what_cannot_be_represented_is_refused_by_name() {
    let cases = [
        (
            "var 0.0..1.0: X; array [1..1] of var float: rate :: output_array([3..3]) = [X];",
            "`rate[3]` is a float variable",
        ),
        ("var set of 1..3: chosen;", "`chosen` is a set variable"),
        ("var int: free;", "no equation computes `free`"),
        ("var 1..3: x;\nconstraint gecode_circuit(1, [x]);", "no constraint `gecode_circuit`"),
        ("var 1..3: x;\nconstraint int_le(x, 1.5);", "model.fzn:2:12"),
        (
            "var 1..3: x;\nconstraint int_lin_le([1, 2], [x], 0);",
            "no constraint `int_lin_le` with these",
        ),
        ("var 1..3: x;\nconstraint int_le(x, y);", "`y` is not declared"),
        ("var 1..3: x;\nconstraint int_le(x, 2);\nconstraint x < 2;", "model.fzn:3:12"),
        ("var 1..3: x; solve satisfy;", "a second solve item"),
        (
            "var 1..3: x; array [1..1] of var int: y :: output_array([1..2]) = [x];",
            "`y` does not have as many",
        ),
    ];
    for (items, expected) in cases {
        let message = refusal(&format!("{items} solve satisfy;"));
        assert!(message.contains(expected), "{message}");
    }
    assert!(
        refusal("include \"globals.mzn\"; var 1..3: x; solve satisfy;").contains("minizinc -c")
    );
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_a_damaged_one_never_panics() {
    let parse = |text: &str| syntax::parse_flatzinc(&Source::new("model.fzn", text));
    for at in 0..SCHEDULE.trim_end().len() {
        assert!(parse(&SCHEDULE[..at]).is_err(), "{at}");
        for insert in ["", "é", "::", "-9223372036854775807"] {
            let _ = parse(&[&SCHEDULE[..at], insert, &SCHEDULE[at + 1..]].concat());
        }
    }
}
