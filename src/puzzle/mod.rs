//! The puzzles: their rules, their boards, and the model that each builds.

pub mod kenken;
