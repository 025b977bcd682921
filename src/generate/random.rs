//! What every generator starts from.

use crate::puzzle::kenken::MAX_SIZE;
use crate::{Error, Result};

/// A generator whose output is fixed by its specification.
pub(super) type Random = rand_chacha::ChaCha8Rng;

pub(super) fn checked_size(size: usize) -> Result<usize> {
    match size {
        0 => Err(Error::usage(format!("a grid needs a size from 1 to {MAX_SIZE}"))),
        1..=MAX_SIZE => Ok(size),
        _ => Err(Error::limit(format!(
            "the largest grid is {MAX_SIZE}×{MAX_SIZE}; ask for a smaller one"
        ))),
    }
}
