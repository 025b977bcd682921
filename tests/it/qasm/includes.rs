//! Files that include other files.

use std::fs;

use super::*;

/// Reads the first of the files, from a folder that holds them all.
fn read_files(files: &[(&str, &str)]) -> Result<Circuit> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    qasm::read(&Source::new(files[0].0, files[0].1), Some(folder.path()))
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
