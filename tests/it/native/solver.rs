use super::{example, parse, solutions};

#[test]
fn each_example_has_one_solution() {
    let kenken = (2..=9).map(|size| format!("{size}x{size}"));
    let digits = ["001", "073", "120"].map(|number| format!("iq-digits-{number}"));
    for name in kenken.chain(digits) {
        assert_eq!(solutions(&example(&name)).len(), 1, "{name}");
    }
}

#[test]
fn the_empty_board_has_1260_solutions() {
    assert_eq!(solutions(&parse("iq-digits")).len(), 1260);
}
