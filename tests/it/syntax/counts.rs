use qcage::Source;
use qcage::syntax::{Frequencies, parse_counts};

fn read(text: &str) -> Result<Frequencies, String> {
    parse_counts(&Source::new("test", text), Some(3)).map_err(|error| error.to_string())
}

fn counts(text: &str) -> Result<Vec<(String, u64)>, String> {
    match read(text)? {
        Frequencies::Counts(counts) => Ok(counts),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_number_is_told_from_a_bit_string() {
    for (text, keys) in [
        ("{6: 1, 1: 1}", ["0x6", "0x1"]),
        (r#"{"6": 1, "1": 1}"#, ["0x6", "0x1"]),
        ("{1: 1, 0: 1}", ["0x1", "0x0"]),
        ("{110: 1, 100: 1}", ["110", "100"]),
        (r#"{"11": 1, "10": 1}"#, ["11", "10"]),
        ("{(0, 1, 1): 1, (np.uint8(1), np.uint8(0), np.uint8(0)): 1}", ["110", "001"]),
    ] {
        assert_eq!(counts(text), Ok(keys.map(|key| (key.into(), 1)).into()), "{text}");
    }
}

#[test]
fn fractions_are_probabilities_if_they_add_up_or_say_so() {
    let shares =
        |zero, one| Ok(Frequencies::Probabilities(vec![("0".into(), zero), ("1".into(), one)]));
    assert_eq!(read("[{'0': 1.01, '1': np.float64(-1e-2)}]"), shares(1.01, -0.01));
    assert_eq!(read(r#"{"probabilities": {"0": 0.5, "1": 0.25}}"#), shares(0.5, 0.25));
}

#[test]
fn counts_are_read_as_people_save_them() {
    for text in [
        r#"{"01": 900, "1 0": 7}"#,
        "{'01': 900.0, '1 0': '7',}",
        "Counter({np.str_('01'): np.int64(900), '1 0': tensor(7, requires_grad=True)})",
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
        (
            r#"{"0": 0.5}"#,
            "needed a whole number of shots, or probabilities that add up to 1, found `0.5`",
        ),
        (
            r#"{"0": -1}"#,
            "needed a whole number of shots, or probabilities that add up to 1, found `-1`",
        ),
        (r#"{"0": 99999999999999999999}"#, "this count is too large"),
        (r#"[{"0": 1}, {"1": 1}]"#, "needed one dictionary of counts"),
        (r#"{"0": 1} {"1": 1}"#, "needed the end of the file"),
    ] {
        let message = counts(text).unwrap_err();
        assert!(message.contains(cause) && message.contains("counts look like"), "{message}");
    }
}
