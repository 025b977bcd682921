//! Text to puzzle, with the place of every mistake.
