//! The constructs of OpenQASM 3 that are not read, by name.

use crate::qasm::reader::fault::{Cause, quote};

const HELP: &str = "of OpenQASM 3, qcage reads gates and their modifiers, `measure`, `reset`, `if` \
                    on measured bits, and `for` over integers";

/// The words that start each.
const CONSTRUCTS: [(&str, &str); 11] = [
    ("while", "a loop with no fixed number of rounds"),
    ("break continue end return", "a jump"),
    ("switch case default", "a choice among cases"),
    ("def extern", "a subroutine"),
    ("const", "a named constant"),
    ("input output", "a parameter of the program"),
    ("let", "an alias"),
    ("int", "a classical variable, such as Qiskit declares for `switch`"),
    ("uint float angle bool complex array duration stretch", "a classical variable"),
    ("cal defcal defcalgrammar", "a calibration"),
    ("pragma", "a directive"),
];

/// The refusal of a statement that starts with `word`, if that is due.
pub fn of_keyword(word: &str) -> Option<Cause> {
    let (_, what) = CONSTRUCTS.iter().find(|(words, _)| words.split(' ').any(|it| it == word))?;
    Some(refusal(&format!("{} ({what})", quote(word))))
}

pub fn refusal(construct: &str) -> Cause {
    Cause::Mistake(format!("{construct} is not supported"), Some(HELP))
}
