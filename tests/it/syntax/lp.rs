//! LP files say what solvers take them to say, or are refused by name.

use itertools::Itertools;
use qcage::model::MAX_VARIABLES;
use qcage::puzzle::Puzzle;
use qcage::syntax::write;
use qcage::{Backend, Error, SolveOptions, Unwatched};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::documents::GRAMMAR;
use super::hostile::SPLINTERS;
use super::{read, refusal, try_read};

const PLAIN: &str = "Maximize
 obj: 3 x + 2.5 y
Subject To
 c1: x + 2 y <= 7
 c2: x - y >= -1
Bounds
 x <= 4
 y <= 3
Generals
 x y
End
";

/// Every kind of statement.
const RICH: &str = "\\ All of it
Minimize
 cost: 1e1 x - y + z + [ 4 x * y - y ^2 ] / 2 + 3 one
Subject To
 r: x + y - Rgr = 4
 1 <= x + z <= 9
 i: b = 0 -> x + y <= 2
 e: b = 1 <-> z >= 2
Lazy Constraints 2
 q: [ x * z ] <= 12
Bounds
 -inf <= x <= 4
 -2 <= y <= 2
 2 <= z <= 5
 -3 <= Rgr <= 0
 one = 1
 m free
Binaries
 b
Generals
 x y z
Semi-continuous
 z
SOS
 s: S2 :: x:1 y:2 z:3
General Constraints
 g: m = MAX ( x , y , 3 )
End
";

#[track_caller]
fn assert_says(lp: &str, lines: &str) {
    assert_eq!(write(&read(lp)), write(&read(&format!("problem\n{lines}"))), "{lp}");
}

#[test]
fn each_tool_and_each_typist_gives_the_same_problem() {
    assert_says(
        PLAIN,
        "var x in 0..4\nvar y in 0..3\nx + 2*y <= 7\nx - y >= -1\nmaximize 3*x + 2.5*y",
    );
    let spellings = [
        "\\* PuLP *\\\nMaximize\nOBJ: 3 x + 2.5 y\nSubject To\nmax: x + 2 y <= 7\nbounds: x - y\n >= -1\nBounds\n 0 <= x <= 4\n 0 <= y <= 3\nGenerals\nx\ny\nEnd",
        "max \nmax:\n+3 x\n+2.5 y\n\ns.t.\n\nc_u_:\n+1 x\n+2 y\n<= 7\n\nc_l_:\n+1 x\n-1 y\n>= -1\n\nbounds\n   0 <= x <= 4\n   0 <= y <= 3\ngeneral\n  x\n  y\nend",
        "max\n obj: +3 x +2.5 y\nst\n r0: +1 x +2 y <= +7\n r1: +1 x -1 y >= -1\nbounds\n x <= 4\n y <= 3\nbin\ngen\n x\n y\nsemi\nend",
        "Maximize the profit\n\nMAXIMISE\n3x+25e-1y\nSUCH THAT x+2*y=<7\nx-y>-1 \\ as >=\nBOUND 4>=x>=0 y<3\nINTEGERS x, y\nEND\n",
        "Maximize: 3x + y + 1.50y\nSubject To:\n # two rows\n1: x + 2y + 1 ≤ 8\n2: x ≥ y − 1\nc: x <= 1e30\nBounds:\nx <= +inf\nx <= 4.5\ny <= 3\nGeneral: x y\nEnd",
    ];
    let saved = [
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', ",,\r"),
        PLAIN.replace(' ', "\u{a0}\t"),
        format!("\u{feff}Problem\n```lp\n{PLAIN}```\n"),
    ];
    for text in spellings.into_iter().chain(saved.iter().map(String::as_str)) {
        assert_eq!(read(text), read(PLAIN), "{text}");
    }
    for text in spellings.into_iter().chain([PLAIN, RICH]) {
        assert!(GRAMMAR.matches("file", &format!("{text}\n")), "{text}");
    }
}

#[test]
fn every_statement_has_its_exact_meaning() {
    let lines = "var x in -1..4\nvar y in -2..2\nvar z in 0..5\nvar b in 0..1
        let one = 1\nlet Rgr = x + y - 4\nlet m = max(x, y, 3)
        x + z >= 1\nx + z <= 9\nb != 0 or x + y <= 2\n(b == 1) == (z >= 2)\nx*z <= 12
        z == 0 or z >= 2\nz == 0 or z <= 5\nRgr >= -3\nRgr <= 0
        (x != 0) + (y != 0) + (z != 0) <= 1 + (x != 0 and y != 0 or y != 0 and z != 0)
        minimize 10*x - y + z + 2*x*y - 0.5*y*y + 3*one";
    assert_says(RICH, lines);
}

#[test]
fn names_are_kept_whatever_they_hold() {
    let names = ["x#1", "open[-1,a]", "x_(1,'b')", "e1", "end", "bin", "inf", "var", "größe"];
    for name in names {
        let text = format!(
            "Maximize\n 2 {name} + [{name}^2]/2\nBounds\n {name} <= 1\nGenerals\n{name}\nEnd"
        );
        let puzzle = read(&text);
        let Puzzle::Problem(problem) = &puzzle else { panic!("{text}") };
        assert_eq!(problem.declarations().iter().map(|it| &it.name).collect_vec(), [name]);
        assert_eq!(read(&write(&puzzle)), puzzle);
    }
    let model = "Minimize\n a - b\nSubject To\n a-c: a + b + a-b = 1\nBinaries\n a b\nEnd";
    let lines = "var a b in 0..1\nlet 'a-b' = -a - b + 1\n'a-b' >= 0\nminimize a - b";
    assert_says(&format!("\\ LP format - for model browsing. Use MPS\n{model}"), lines);
}

#[test]
fn an_objective_of_zero_is_none() {
    for objective in ["", "Minimize\n obj:\n", "Minimize\n 0 x\n"] {
        assert_says(
            &format!("{objective}Subject To\n x >= 1\n <= 3\nBinary\n x\nEnd"),
            "var x in 0..1\nx >= 1\n0 <= 3",
        );
    }
    assert_says("Minimize\nOBJ: d\nBounds\n d = 0\nBinaries\nx\nEnd", "var x in 0..1\nlet d = 0");
}

#[test]
fn a_missing_bound_comes_from_one_constraint() {
    let model = |rows| format!("Maximize\n x + y + z\nSubject To\n{rows}\nGenerals\n x y z\nEnd");
    let ranges = |rows| {
        let Puzzle::Problem(problem) = read(&model(rows)) else { panic!("{rows}") };
        problem.declarations().iter().map(|it| it.range().unwrap().to_string()).join(" ")
    };
    assert_eq!(ranges("2.5 x + 4 y + z <= 12.4\n3 z <= 10"), "0..4 0..3 0..3");
    assert_eq!(ranges("x <= 5\ny - 2 x <= 0\nz - y - x = 1"), "0..5 0..10 1..16");
    assert_eq!(ranges("x + y + z <= 6\nBounds\nx <= 1e6\ny <= 9"), "0..6 0..9 0..6");
    assert_eq!(ranges("x + y + z <= -1"), "0..0 0..0 0..0");
    let chain = refusal(&model("x <= 5\ny - x <= 0\nz - y <= 0"));
    assert!(chain.contains("`z` has no upper bound"), "{chain}");
}

#[test]
fn a_wide_integer_is_searched_in_digits() {
    let text = "Maximize\n 3 x + 5 y + big\nSubject To\n 7 x + 11 y <= 100003\n sum - x - y = 0
        Bounds\n x <= 9\n big = 5000000000\n -6000 <= z <= 5\nGenerals\n x y z sum big\nEnd";
    let searched = |text: &str| {
        let puzzle = read(text);
        puzzle.model().variables().iter().map(|it| it.name.clone()).join(" ")
    };
    let narrow = text.replace("100003", "103");
    assert_eq!(searched(&narrow), "x y big.digit0 z.digit1 z.digit0");

    let wide = text.replace("sum - x - y = 0", "").replace(" sum", "");
    let best = (0..=9).map(|x| 3 * x + (100_003 - 7 * x) / 11 * 5).max().unwrap_or(0_i64);
    let options = SolveOptions { backend: Some(Backend::Native), ..SolveOptions::default() };
    let solved = qcage::solve(&read(&wide), &options, &Unwatched).unwrap();
    assert_eq!(solved.objective, Some((best + 5_000_000_000).into()));
}

#[test]
fn what_cannot_be_kept_is_refused_at_its_place() {
    let cases = [
        (" x y\n", " x\n", "`y` is continuous, and no equation", "2:17"),
        ("c2: x - y >= -1", "c2: x - 3 t = 0", "decimals that do not end", "5:12"),
        ("y <= 3", "y <= -3", "a lower bound is 0 unless", "8:2"),
        ("y <= 3", "y >= inf", "no number meets", "8:2"),
        ("End\n", "", "no `End`", "10:5"),
        ("End\n", "End\nx\n", "nothing after `End`", "12:1"),
        ("Maximize", "Maximize multi-objectives", "one objective at most", "1:10"),
        ("2.5 y\n", "2.5 y\n second: x\n", "one objective at most", "3:2"),
        ("Bounds", "Minimize\n x\nBounds", "one objective at most", "6:1"),
        ("Maximize", "Maximze", "above the model", "1:1"),
        ("Maximize", "x <= 2\nMaximize", "above the model", "1:1"),
        ("Subject To\n", "", "needed `Subject To`", "3:2"),
        ("End", "Pwl\n p: y = x 0 (0, 0) 1\nEnd", "piecewise-linear", "11:1"),
        ("End", "General Constraints\n g: y = EXP ( x )\nEnd", "found `EXP`", "12:9"),
        ("End", "SOS\n S2:: x:1 y:1\nEnd", "their weights", "12:2"),
        ("<= 7", "<= 1,000", "the end of the line", "4:18"),
        ("<= 7", "<= 1 000", "the end of the line", "4:19"),
        ("<= 7", "<= 7 >= 1", "two relations", "4:19"),
        ("x + 2 y <= 7", "1 <= x\n + y <= 7", "may continue the line above", "5:2"),
        ("2.5 y", "2,5 y", "found `,`", "2:14"),
        ("2.5 y", "[ y^3 ]", "the only power", "2:17"),
        ("2.5 y", "[ y^2 ]/3", "no exact decimals", "2:19"),
        ("2.5 y", "1e-99 y", "too long", "2:13"),
        ("2.5 y", "1000 x - 0.30000000000000004 y", "error: 0.30000000000000004 has too", "1:1"),
        ("2 y <= 7", "0.00012345678901234567 y <= 7", "0.00012345678901234567 has too", "4:2"),
        ("2.5 y", "999999999999999999 y + 0.5 x", "too large", "1:1"),
        ("2.5 y", "y\u{1b}z", "a name has", "2:13"),
    ];
    for (old, new, cause, place) in cases {
        let message = refusal(&PLAIN.replacen(old, new, 1));
        assert!(
            message.contains(cause) && message.contains(&format!("test:{place}\n")),
            "{new}\n{message}"
        );
    }
}

#[test]
fn its_relatives_are_named() {
    let mps = "* A comment\nNAME  m\nOBJSENSE\n  MAX\nROWS\n N  obj\nCOLUMNS\n  x  obj  1\nENDATA";
    assert!(refusal(mps).contains("this is an MPS file"));
    assert!(
        refusal("/* A model */\nmax: 3x + 2y;\nc1: x + y <= 4;\nint x, y;").contains("lp_solve")
    );
    let problem = read("problem\nvar x st in 0..3\nmaximize x\nst + x <= 2");
    assert!(write(&problem).contains("st + x <= 2"));
}

#[test]
fn too_many_variables_are_a_limit() {
    let names = (0..=MAX_VARIABLES).map(|at| format!("x{at}")).join(" + ");
    assert!(matches!(try_read(format!("Minimize\n{names}\nEnd"), None), Err(Error::Limit(_))));
}

/// The boards are compared with what the numbers say, on a grid that holds every solution.
#[test]
fn random_programs_keep_their_solutions() {
    let (mut random, mut solutions) = (ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..150 {
        let mut row =
            || ([(); 4].map(|()| random.random_range(-4..=4_i64)), random.random_range(-3..12));
        let [(first, most), (second, least), (third, total)] = [row(), row(), row()];
        let sum = |[a, b, c, d]: [i64; 4]| {
            let [a, b, c, d] = [a, b, c, d].map(|it| it as f64 / 2.0);
            format!("{a:+} x {b:+} y {c:+} z + [ {d:+} x * y ]")
        };
        let text = format!(
            "Maximize\n x + y + z\nSubject To\n{} <= {most}\n{} >= {least} - 8\n{} + 0.25 t = {total}\n\
             y + z - x <= 3\nBounds\n-2 <= x <= 2\n-9 <= t <= 40\nGenerals\nx y z\nEnd",
            sum(first),
            sum(second),
            sum(third)
        );
        let holds = |&(x, y, z): &(i64, i64, i64)| {
            let twice = |[a, b, c, d]: [i64; 4]| a * x + b * y + c * z + d * x * y;
            twice(first) <= 2 * most
                && twice(second) >= 2 * (least - 8)
                && (-9..=40).contains(&(4 * total - 2 * twice(third)))
                && y + z - x <= 3
        };
        let due = itertools::iproduct!(-2..=2, 0..9, 0..9).filter(holds).collect_vec();
        let Puzzle::Problem(problem) = read(&text) else { panic!("{text}") };
        let candidates = crate::formulas::candidates(problem.model().variables());
        let boards = candidates.map(|(values, _)| problem.assignment(&values));
        let found = boards.filter(|board| problem.is_solved_by(board)).map(|board| {
            board.numbers()[..3].iter().map(|it| it.whole().unwrap()).collect_tuple().unwrap()
        });
        assert_eq!(found.sorted().collect::<Vec<(_, _, _)>>(), due, "{text}");
        solutions += due.len();
    }
    assert!(solutions > 500);
}

#[test]
fn a_damaged_file_is_refused_or_reads_back() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let own =
        ["1e19", "1e-18", "inf", "->", "<=", "=", "]", "^", "*", "/", "End", "\nSOS\n", "\nfree"];
    let (splinters, mut readable) = ([&SPLINTERS[..], &own].concat(), 0);
    for _ in 0..2000 {
        let mut text = RICH.as_bytes().to_vec();
        for _ in 0..random.random_range(1..4) {
            let start = random.random_range(0..text.len());
            let end = text.len().min(start + random.random_range(0..4));
            text.splice(start..end, splinters.choose(&mut random).unwrap().bytes());
        }
        match try_read(&text, None) {
            Ok(puzzle) => {
                assert_eq!(read(&write(&puzzle)), puzzle);
                readable += 1;
            }
            Err(error) => assert!(!error.to_string().contains('\x1b')),
        }
    }
    assert!(readable > 50);
}
