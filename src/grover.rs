//! The arithmetic of amplitude amplification.
