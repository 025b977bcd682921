//! An integer with too many values for one variable is computed from digits, which are searched.

use crate::model::Interval;
use crate::puzzle::problem::{Declaration, Expression, NameId};

const DIGIT_BITS: u32 = 10;
const MAX_DIGITS: u32 = 4;

/// Declares digits such as `x.digit0`, and gives their value, which takes each number of the range
/// once. `None` if that needs too many.
pub fn in_digits(
    name: &str,
    range: Interval,
    mut declare: impl FnMut(Declaration) -> NameId,
) -> Option<Expression> {
    let width = range.highest.abs_diff(range.lowest);
    let digits = Some(width.max(1).ilog2() / DIGIT_BITS + 1).filter(|&it| it <= MAX_DIGITS)?;
    let digit = |at: u32| {
        let highest = (width >> (at * DIGIT_BITS)).min((1 << DIGIT_BITS) - 1);
        let id = declare(Declaration::variable(format!("{name}.digit{at}"), 0, highest as i64));
        Expression::name(id).times(1_i64 << (at * DIGIT_BITS))
    };
    let offset = (range.lowest != 0).then(|| Expression::number(range.lowest));
    Some(Expression::sum((0..digits).rev().map(digit).chain(offset)))
}
