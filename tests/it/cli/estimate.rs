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

#[test]
fn a_measured_search_takes_more_iterations_where_that_spares_rotations() {
    let [default, measured] = ["", " --toffoli measured"]
        .map(|flags| report(&format!("estimate examples/3x3-small.puzzle{flags}"), ""));
    assert_eq!((&default["iterations"], &measured["iterations"]), (&"3".into(), &"4".into()));
    assert_eq!(measured["t_total"], measured["total"]["t"]);
    assert!(measured["success_probability"].as_f64() >= Some(0.999), "{measured}");
}

/// The counts are QDK 1.35's, from the compiled files.
#[test]
fn the_rotation_depth_is_that_of_microsofts_estimator() {
    let depth = |flags: &str| {
        let flags =
            format!("estimate examples/4x4.puzzle --encoding choices --toffoli exact {flags}");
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

fn figure(text: &serde_json::Value) -> f64 {
    text.as_str().unwrap().parse().unwrap()
}

#[test]
fn a_comparison_has_each_encodings_own_estimate_and_the_mean_of_its_random_tries() {
    let comparison = report("estimate examples/4x4.puzzle --compare --precision 1e-5", "");
    let rows = comparison["rows"].as_array().unwrap();
    let methods: Vec<_> = rows.iter().map(|row| row["method"].as_str().unwrap()).collect();
    assert_eq!(methods, ["grover", "grover", "grover", "guesses", "guesses", "restarts", "native"]);
    for (at, encoding) in ["cells", "choices", "tree"].into_iter().enumerate() {
        let flags = format!("--encoding {encoding} --precision 1e-5");
        let own = report(&format!("estimate examples/4x4.puzzle {flags}"), "");
        let (grover, tries) = (&rows[at], &rows[at + 3]);
        assert_eq!(
            ["work", "cx", "toffoli", "t_total"].map(|key| &grover[key]),
            [&own["iterations"], &own["total"]["cx"], &own["total"]["toffoli"], &own["t_total"]]
        );
        let mean = 1.0 / own["start_probability"].as_f64().unwrap();
        assert_eq!(figure(&tries["work"]), mean.round());
        // An oracle call also undoes its ANDs, and its phase may hide one more.
        let [preparation, oracle] =
            ["preparation", "oracle"].map(|part| own[part]["toffoli"].as_f64().unwrap());
        let each = figure(&tries["toffoli"]) / mean;
        assert!((each - preparation - oracle / 2.0).abs() <= 2.0, "{encoding}: {each}");
    }
    assert!(figure(&rows[6]["work"]) > 0.0 && rows[6]["toffoli"].is_null());

    let csv = run("estimate examples/4x4.puzzle examples/2x2.puzzle --compare --csv", "").text();
    assert_eq!(csv.lines().count(), 1 + 2 * rows.len());
    assert!(csv.contains("\nexamples/4x4.puzzle,restarts,tree,counted,0.5,2,tries,"), "{csv}");
}

#[test]
fn a_comparison_says_what_it_assumes_and_what_it_leaves_out() {
    let text = run("estimate examples/3x3.puzzle --compare --solutions 2", "").text();
    assert!(text.contains("Assumed rows") && text.contains("No row for tree: "), "{text}");
    run("estimate examples/3x3.puzzle --compare --iterations 1", "").refuses(2, "--iterations");
    run("estimate examples/3x3.puzzle --compare --max-qubits 1", "").refuses(3, "narrowest");
    run("estimate - --compare", UNSOLVABLE).refuses(1, "no solution");
}

#[test]
fn a_much_cheaper_encoding_is_remarked_on() {
    let text = |flags: &str| run(&format!("estimate examples/4x4.puzzle {flags}"), "").text();
    let tree = report("estimate examples/4x4.puzzle --encoding tree", "");
    let remark = format!("`--encoding tree` takes only {} CX", figure(&tree["total"]["cx"]));
    assert!(text("").contains(&remark) && text("--encoding cells").contains(&remark));
    assert!(!text("--encoding tree").contains("takes only"));
}

#[test]
fn the_preparations_share_of_a_trees_iteration_is_named() {
    let command = "estimate examples/4x4.puzzle --encoding tree";
    let cx = |part: &str| report(command, "")[part]["cx"].as_u64().unwrap();
    let bare = report(&format!("{command} --iterations 0"), "");
    assert_eq!(figure(&bare["total"]["cx"]), cx("preparation") as f64);
    let share = format!("{} of the {} CX", 2 * cx("preparation"), cx("iteration"));
    assert!(run(command, "").text().contains(&share));
}
