//! qcage as a MiniZinc solver: alone, and under the real `minizinc`.

use std::process::Command;

use itertools::Itertools;

use super::{ROOT, qcage, report, run, run_command};

const PAIRS: &str = "var 1..3: x :: output_var; var 1..3: y :: output_var; var bool: unseen;
    constraint int_lt(x, y); solve satisfy;";

const FENCE: &str = "var 0..7: X; var 0..7: Y; var 0..49: area :: output_var;
    array [1..2] of var int: sides :: output_array([1..2]) = [X, Y];
    constraint int_lin_le([2, 3], sides, 14);
    constraint int_times(X, Y, area) :: defines_var(area); solve maximize area;";

fn solve(flags: &str, model: &str) -> String {
    run(&format!("minizinc solve {flags} -"), model).text()
}

fn statistic<'a>(output: &'a str, name: &str) -> Option<&'a str> {
    output.lines().find_map(|line| line.strip_prefix(&format!("%%%mzn-stat: {name}=")))
}

#[test]
fn the_flags_say_how_many_solutions_to_print() {
    for (flags, count, is_complete) in [
        ("-f -p 1 -r -7 -t 600000", 1, false),
        ("-n 2", 2, false),
        ("-a", 3, true),
        ("-n 9", 3, true),
    ] {
        let output = solve(flags, PAIRS);
        let parts = output.split("----------\n").collect_vec();
        assert!(parts.len() == count + 1 && parts.iter().all_unique(), "{output}");
        assert_eq!(parts[count], if is_complete { "==========\n" } else { "" });
    }
    for flags in ["", "-a"] {
        assert_eq!(solve(flags, &PAIRS.replace("y);", "1);")), "=====UNSATISFIABLE=====\n");
    }
}

#[test]
fn the_optimum_comes_last_and_the_statistics_say_from_where() {
    let optimum = "area = 8;\nsides = array1d(1..2, [4, 2]);\n----------\n==========\n";
    assert_eq!(solve("", FENCE), optimum);
    let each = solve("-i", FENCE);
    let values = each.lines().filter_map(|line| line.strip_prefix("area = ")).collect_vec();
    assert!(
        each.ends_with(optimum) && values.len() > 1 && values.is_sorted_by(|a, b| a < b),
        "{each}"
    );

    let measured = solve("-s", FENCE);
    assert_eq!(
        statistic(&measured, "method"),
        Some(&*report("solve -", FENCE)["method"].to_string())
    );
    assert_eq!(statistic(&measured, "objective"), Some("8"));
    assert!(
        ["qubits", "oracleCalls"].iter().all(|it| statistic(&measured, it).is_some()),
        "{measured}"
    );
    let native = solve("-s --native", FENCE);
    assert_eq!(["method", "qubits"].map(|it| statistic(&native, it)), [Some("\"native\""), None]);
    assert!(native.starts_with(optimum) && native.ends_with("%%%mzn-stat-end\n"));
}

#[test]
fn no_better_solution_waits_for_the_circuit() {
    let ties = "var 0..99: x :: output_var; var 0..99: y :: output_var; var 0..1: z :: output_var;
        solve maximize z;";
    let (native, measured) = (solve("-i --native", ties), solve("-i", ties));
    let shot = measured.strip_prefix(native.trim_end_matches("==========\n")).expect(&measured);
    assert!(shot.ends_with("z = 1;\n----------\n==========\n"), "{measured}");
}

#[test]
fn a_search_that_runs_out_of_time_claims_nothing() {
    // Twenty pigeons in nineteen holes, in a form that no method sees through.
    let variables = (0..20).map(|at| format!("var 1..19: x{at};")).join("");
    let apart = |[a, b]: [i32; 2]| format!("var 1..18: d{a}_{b}; var -18..18: e{a}_{b};");
    let pairs = || (0..20).array_combinations();
    let rule = |[a, b]: [i32; 2]| {
        format!(
            "constraint int_plus(e{a}_{b}, x{a}, x{b}); constraint int_abs(e{a}_{b}, d{a}_{b});"
        )
    };
    let model = format!(
        "{variables}{}{} solve satisfy;",
        pairs().map(apart).join(""),
        pairs().map(rule).join("")
    );
    assert_eq!(solve("-t 1", &model), "=====UNKNOWN=====\n");
}

#[test]
#[ignore = "it needs MiniZinc, which scripts/test sets up"]
fn minizinc_runs_the_examples_through_qcage() {
    let home = tempfile::tempdir().unwrap();
    run_command(qcage("minizinc register").env("HOME", home.path()), "").exits(0);
    let minizinc = |line: &str| {
        let mut command = Command::new(format!("{ROOT}/scripts/minizinc"));
        command.args(["--solver", "qcage"]).args(line.split(' ')).env("HOME", home.path());
        run_command(command.current_dir(format!("{ROOT}/examples/minizinc")), "").text()
    };

    let stations = minizinc("-s -r 3 -t 100000 --encoding cells stations.mzn");
    assert!(
        stations.contains("open = [2, 3, 6], cost = 12\n----------\n==========\n"),
        "{stations}"
    );
    let statistics = ["encoding", "searchQubits"].map(|it| statistic(&stations, it));
    assert_eq!(statistics, [Some("\"cells\""), Some("6")], "{stations}");
    let magic = minizinc("-a magic.mzn").split_whitespace().join("");
    assert_eq!(magic, "square=[|2,7,6|9,5,1|4,3,8|];----------==========");
    let shifts = minizinc("--native shifts.mzn");
    assert!(shifts.contains("0: Day, 1: Day, 2: Day, 3: Night"), "{shifts}");

    let flat = minizinc("-c --output-fzn-to-stdout --no-output-ozn shifts.mzn");
    assert!(run("convert -", &flat).text().contains("table 'shift["), "{flat}");
    assert_eq!(report("solve -", &flat)["objective"], 14);
}
