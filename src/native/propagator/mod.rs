//! The general path: any model, through its groups.
//!
//! At each port a position knows the resources that the group *may* claim, and those that it *must*.
//! Blocks, groups and rules tighten these for each other until nothing changes, and then the search
//! branches.

mod branch;
mod formula;
mod position;
mod queue;
mod revise;
mod rule;
mod tables;

pub(super) use revise::Propagator;
pub(super) use tables::Tables;
