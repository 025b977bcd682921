//! Random puzzles with one solution.
