//! What a circuit costs.
