use std::fs;

use super::{BOXES, UNSOLVABLE, qcage, report, run, run_command};

#[test]
fn many_puzzles_make_a_row_each_with_their_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["a,\"b\".puzzle", "=1+1", "007", "@x.puzzle", "2x2.puzzle"];
    names.iter().for_each(|name| fs::write(folder.path().join(name), BOXES).unwrap());
    fs::write(folder.path().join("bad"), UNSOLVABLE).unwrap();
    let mut command = qcage("estimate --csv --encoding cells -O0 bad");
    let run = run_command(command.args(names).current_dir(&folder), "").exits(1);
    assert!(run.stderr.contains("bad is left out"), "{run:?}");

    let mut reader = csv::Reader::from_reader(run.stdout.as_bytes());
    let heading = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let shown: Vec<_> = rows.iter().map(|row| &row[0]).collect();
    assert_eq!(shown, [names[0], "./=1+1", "./007", "./@x.puzzle", names[4]]);

    let cell = |name| &rows[0][heading.iter().position(|it| it == name).unwrap()];
    assert_eq!(["encoding", "level", "toffoli"].map(cell), ["cells", "0", "exact"]);
    let total = report("estimate - --encoding cells -O0", BOXES)["total"].take();
    assert_eq!(total["cx"], cell("total_cx"));
    assert_eq!(total["t_depth"], cell("total_t_depth"));
}

#[test]
fn rotations_are_priced_so_that_their_errors_add_up_to_the_precision() {
    let estimate = report("estimate examples/3x3.puzzle --encoding choices --precision 1e-6", "");
    let number = |figure: &serde_json::Value| figure.as_str().unwrap().parse::<f64>().unwrap();
    let (count, price) = (number(&estimate["total"]["rotations"]), &estimate["rotation_t"]);
    let each = price["each"].as_f64().unwrap();
    let error = |t_gates: f64| count * (-t_gates / 3.0).exp2();
    assert!(error(each) <= 1e-6 && 1e-6 < error(each - 1.0), "{estimate}");
    assert_eq!(number(&price["total"]), count * each);
}

#[test]
fn logical_counts_have_no_t_gate_of_a_toffoli() {
    let estimate = report("estimate examples/3x3.puzzle --encoding cells -O0 --iterations 2", "");
    let count = |name: &str| estimate["logical_counts"][name].as_u64().unwrap();
    assert!(count("cczCount") > 0);
    assert_eq!(estimate["total"]["t"], (count("tCount") + 7 * count("cczCount")).to_string());
}

/// The counts are QDK 1.35's, from the compiled files with a `ccx` for each relative Toffoli.
#[test]
fn the_rotation_depth_is_that_of_microsofts_estimator() {
    let depth = |flags: &str| {
        let flags = format!("estimate examples/4x4.puzzle --encoding choices {flags}");
        report(&flags, "")["logical_counts"]["rotationDepth"].take()
    };
    assert_eq!(["--iterations 7", ""].map(depth), [29, 601]);
    assert_eq!(depth("--iterations 1000000000000"), 4_000_000_000_001_u64);
}

#[test]
fn every_form_has_the_same_t_total_with_the_rotations_in_it() {
    let one = "estimate examples/2x2.puzzle --encoding cells -O0";
    let estimate = report(one, "");
    let number = |figure: &serde_json::Value| figure.as_str().unwrap().parse::<u64>().unwrap();
    let [gates, rotations] =
        [&estimate["total"]["t"], &estimate["rotation_t"]["total"]].map(number);
    assert!(gates > 0 && rotations > 0);
    let total = (gates + rotations).to_string();
    assert_eq!(estimate["t_total"], total);

    let text = |more: &str| run(&format!("{one} {more}"), "").text();
    assert!(text("").replace(',', "").contains(&format!(" {total} T in all")));
    let table = text("examples/3x3.puzzle").replace(',', "");
    assert!(table.lines().nth(2).unwrap().ends_with(&format!(" {total}")), "{table}");
    let csv = text("--csv");
    let [heading, row] = [0, 1].map(|line| csv.lines().nth(line).unwrap().split(','));
    assert!(heading.zip(row).any(|cell| cell == ("t_total", &total)), "{csv}");
}

/// The 5×5 has few gates, but on 53 qubits, and routing them leaves next to nothing.
#[test]
fn hardware_is_ruled_out_and_never_in() {
    let remark = |name: &str| {
        let text = run(&format!("estimate examples/{name}.puzzle"), "").text();
        text.rsplit("\n\n").next().unwrap().to_owned()
    };
    for name in ["2x2", "5x5"] {
        let remark = remark(name);
        assert!(!remark.contains("hardware") && remark.contains("qcage.plan"), "{remark}");
    }
    for name in ["4x4", "9x9"] {
        assert!(remark(name).starts_with("Far beyond today's hardware"), "{name}");
    }
}
