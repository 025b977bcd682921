use std::fs;
use std::path::Path;
use std::process::Stdio;

use super::{BOXES, Run, UNSOLVABLE, qcage, run, run_command};

fn compile_to(path: &Path, puzzle: &str) -> Run {
    run_command(qcage("compile - -o").arg(path), puzzle)
}

#[test]
fn an_output_file_is_replaced_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.qasm");
    fs::write(&path, "precious").unwrap();
    compile_to(&path, UNSOLVABLE).exits(1);
    compile_to(&path, "nonsense").exits(2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");

    assert_eq!(compile_to(&path, BOXES).text(), "");
    assert_eq!(fs::read_to_string(&path).unwrap(), run("compile -", BOXES).text());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    compile_to(&folder.path().join("absent/out.qasm"), BOXES).refuses(2, "cannot write");
}

#[cfg(unix)]
#[test]
fn no_spelling_of_an_output_replaces_the_puzzle() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("mine"), BOXES).unwrap();
    fs::hard_link(at("mine"), at("hard")).unwrap();
    for (link, target) in [("soft", "mine"), ("slash", "mine/"), ("here", ".")] {
        symlink(target, at(link)).unwrap();
    }
    let same_file = ["mine", "./mine", "here/mine", "hard", "soft"].map(|it| (it, "would replace"));
    let no_file =
        ["mine/", "mine/.", "mine//", "soft/", "slash", "absent/../mine", "new/", "new/."];
    for (output, words) in same_file.into_iter().chain(no_file.map(|it| (it, "cannot write"))) {
        for command in ["compile mine", "draw soft", "convert mine"] {
            let line = format!("{command} -o {output}");
            run_command(qcage(&line).current_dir(&folder), "").refuses(2, words);
        }
    }
    let mut redirected = qcage("compile - -o mine");
    redirected.current_dir(&folder).stdin(fs::File::open(at("mine")).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(2));

    assert_eq!(fs::read_to_string(at("mine")).unwrap(), BOXES);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 5);
}

#[cfg(unix)]
#[test]
fn links_stay_links_and_devices_are_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("real", &link).unwrap();
    compile_to(&link, BOXES).exits(0);
    assert!(link.is_symlink());
    let written = fs::read_to_string(folder.path().join("real")).unwrap();
    assert_eq!(compile_to(Path::new("/dev/stdout"), BOXES).text(), written);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for line in ["compile examples/4x4.puzzle", "solve examples/3x3.puzzle --json", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = qcage(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let is_coloured = |variables: &[&str]| {
        let mut solve = qcage("solve examples/iq-digits-001.puzzle");
        run_command(solve.envs(variables.iter().map(|name| (name, "1"))), "")
            .text()
            .contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn each_subject_is_a_different_svg() {
    let draw = |flag| run(&format!("draw examples/3x3.puzzle {flag}"), "").text();
    let pictures = ["", "--solved", "--circuit", "--success", "--amplitudes"].map(draw);
    assert!(pictures.iter().all(|picture| picture.trim_end().ends_with("</svg>")));
    assert!(itertools::Itertools::all_unique(&mut pictures.iter()));
}

#[test]
fn svg_is_not_saved_under_the_name_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["board.png", "board.PDF"] {
        run_command(qcage(&format!("draw - -o {name}")).current_dir(&folder), BOXES)
            .refuses(2, "name the file board.svg");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
