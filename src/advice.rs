//! Help for a player: a hint, or the clues that conflict.
