use super::{report, run};

const PARTS: [&str; 5] =
    ["preparation", "diffuser", "iteration", "iteration --controlled", "oracle --controlled"];

#[test]
fn every_command_takes_every_part() {
    for style in ["--encoding choices", "--encoding tree", "--encoding cells -O0"] {
        for part in PARTS {
            let options = format!("examples/2x2.puzzle {style} --part {part}");
            let file = run(&format!("compile {options}"), "").text();
            assert!(file.starts_with("// qcage format 3\n") && !file.contains("measure"), "{file}");
            let due = if part.starts_with("oracle") { "proved" } else { "undecided" };
            assert_eq!(run("verify - --json", &file).json()["verdict"], due, "{options}");
            run("simulate -", &file).exits(0);
            run(&format!("draw {options} --circuit"), "").exits(0);
            run(&format!("explain {options}"), "").exits(0);
        }
    }
}

#[test]
fn the_stages_of_a_part_add_up_to_its_total() {
    for part in PARTS {
        let estimate = report(&format!("estimate examples/4x4.puzzle --part {part}"), "");
        let stages = estimate["stages"].as_array().unwrap().iter();
        let sum: u64 = stages.map(|stage| stage["cx"].as_u64().unwrap()).sum();
        assert_eq!(estimate["total"]["cx"], sum.to_string());
        assert!(estimate["iterations"].is_null());
    }
}

#[test]
fn a_controlled_oracle_is_proved_only_with_its_control() {
    for name in ["3x3", "5x5", "queens"] {
        let file =
            |flags| run(&format!("compile examples/{name}.puzzle --part oracle {flags}"), "");
        let controlled = file("--controlled").text();
        assert_eq!(report("verify -", &controlled)["verdict"], "proved");
        // This differs by a sign that only the control shows.
        run("verify -", format!("{controlled}z control[0];\n")).exits(1);
    }
}

#[test]
fn only_an_oracle_or_an_iteration_takes_a_control() {
    for part in ["search", "preparation", "diffuser"] {
        run(&format!("compile examples/2x2.puzzle --controlled --part {part}"), "")
            .refuses(2, "`--controlled` goes with `--part oracle` or `--part iteration`");
    }
    run("solve examples/2x2.puzzle --part iteration", "").refuses(2, "measures nothing");
}
