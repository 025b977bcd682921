use qcage::Source;
use qcage::syntax::parse_counts;

fn counts(text: &str) -> Result<Vec<(String, u64)>, String> {
    parse_counts(&Source::new("test", text)).map_err(|error| error.to_string())
}

#[test]
fn counts_are_read_as_people_save_them() {
    for text in [
        r#"{"01": 900, "1 0": 7}"#,
        "{'01': 900.0, '1 0': '7',}",
        "counts = {'01': 900, '1 0': 7}",
        "Run 3, on Tuesday\r\n\r\n{“01”:\u{a0}900, # most\r\n\t“1 0”: 7}",
        "```json\n{\"method\": \"gates\", \"COUNTS\": {“01”: 900, “1 0”: 7}}\n```",
    ] {
        assert_eq!(counts(text), Ok(vec![("01".into(), 900), ("1 0".into(), 7)]), "{text}");
    }
}

#[test]
fn a_repeated_key_loses_no_shots() {
    assert_eq!(counts(r#"{"counts": {"0": 1, "0": 2}}"#).unwrap().len(), 2);
}

#[test]
fn what_is_not_counts_is_named() {
    for (text, cause) in [
        ("", "needed a value, found nothing"),
        (r#"{"0": 0.5}"#, "needed a whole number of shots, found `0.5`"),
        (r#"{"0": -1}"#, "needed a whole number of shots, found `-1`"),
        (r#"{"0": 99999999999999999999}"#, "this count is too large"),
        (r#"[{"0": 1}, {"1": 1}]"#, "needed one dictionary of counts"),
        (r#"{"0": 1} {"1": 1}"#, "needed the end of the file"),
        (r#"{"probabilities": {"0": 1.0}}"#, "these are probabilities"),
    ] {
        let message = counts(text).unwrap_err();
        assert!(message.contains(cause) && message.contains("counts look like"), "{message}");
    }
}
