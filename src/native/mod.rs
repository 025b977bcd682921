//! Classical search over a model.
