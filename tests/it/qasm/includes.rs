//! Files that include other files.

use std::fs;

use super::*;

/// Reads the first of the files, from a folder that holds them all.
fn read_files(files: &[(&str, &str)]) -> Result<Circuit> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    qasm::read(&Source::new(files[0].0, files[0].1), Some(folder.path()), &qcage::Unwatched)
}

#[track_caller]
fn assert_refused(files: &[(&str, &str)], place: &str, words: &str) {
    let message = read_files(files).unwrap_err().to_string();
    assert!(message.contains(place) && message.contains(words), "{message}");
}

#[test]
fn an_include_is_relative_to_the_file_that_has_it() {
    let circuit = read_files(&[
        ("main.qasm", &format!("{START}include \"lib/outer.inc\"; g q[1];")),
        ("lib/outer.inc", "include \"inner.inc\"; gate g a { f a; h a; }"),
        ("lib/inner.inc", "\u{feff}include \"qelib1.inc\";\r\ngate f a { x a; } // end"),
    ]);
    assert_eq!(circuit.unwrap(), read("gate f a { x a; } gate g a { f a; h a; } g q[1];"));
}

#[test]
fn a_cycle_is_reported_where_it_closes() {
    let main = ("main.qasm", "qreg q[1];\ninclude \"a.inc\";");
    assert_refused(&[main, ("a.inc", "\n\ninclude \"main.qasm\";")], "a.inc:3:10", "cycle");
    assert_refused(&[main, ("a.inc", "include \"lib/../a.inc\";")], "a.inc:1:10", "cycle");
}

#[test]
fn a_mistake_in_an_included_file_names_that_file() {
    assert_refused(
        &[("main.qasm", "include \"a.inc\";"), ("a.inc", "\n qreg;")],
        "a.inc:2:6",
        "needed",
    );
}

#[test]
fn a_missing_file_or_a_folder_cannot_be_included() {
    assert_refused(&[("main.qasm", "include \"a.inc\";")], "main.qasm:1:10", "cannot include");
    assert_refused(&[("main.qasm", "include \"lib\";")], "main.qasm:1:10", "not a regular file");
}

#[test]
fn includes_that_multiply_are_refused() {
    let [main, a] = ["a", "b"].map(|name| format!("include \"{name}\";").repeat(100));
    assert_refused(&[("main.qasm", &main), ("a", &a), ("b", "")], "line 1", "more than 4096 files");
}

/// Reads `own/main.qasm`, beside which `own/link` leads to the folder above it.
#[cfg(unix)]
fn read_with_neighbours(program: &str, neighbours: &[(&str, &str)]) -> Result<Circuit> {
    let root = tempfile::tempdir().unwrap();
    let own = root.path().join("own");
    fs::create_dir(&own).unwrap();
    std::os::unix::fs::symlink(root.path(), own.join("link")).unwrap();
    let program = program.replace("ROOT", root.path().to_str().unwrap());
    fs::write(own.join("main.qasm"), &program).unwrap();
    neighbours.iter().for_each(|(name, text)| fs::write(root.path().join(name), text).unwrap());
    qasm::read(&Source::new("main.qasm", program), Some(&own), &qcage::Unwatched)
}

#[test]
#[cfg(unix)]
fn a_file_outside_the_programs_folder_is_never_quoted() {
    let texts = [
        "\nhunter2 = 1",
        "\nqreg q[1]; hunter2 q;",
        "\ninclude \"hunter2\";",
        "include \"own/hunter2.inc\";",
        "opaque hunter2 a; gate g a { hunter2 a; }",
    ];
    for name in ["../key", "link/key", "ROOT/key", "../own/../key", "../own-too"] {
        for text in texts {
            let files = [("key", text), ("own-too", text), ("own/hunter2.inc", "\n@")];
            let program = format!("include \"{name}\"; qreg r[1]; g r;");
            let error = read_with_neighbours(&program, &files).unwrap_err();
            let message = error.to_string();
            assert!(!format!("{message} {error:?}").contains("hunter2"), "{message}");
            assert!(message.contains("main.qasm:1:"), "{message}");
            assert!(message.contains("mistake on line 2") || text.contains("opaque"), "{message}");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_right_file_outside_the_programs_folder_is_read() {
    let program = format!("{START}include \"../common.inc\"; g q[0];");
    let circuit = read_with_neighbours(&program, &[("common.inc", "gate g a { x a; }")]);
    assert_eq!(circuit.unwrap(), read("gate g a { x a; } g q[0];"));
}
