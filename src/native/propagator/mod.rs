//! The general path: any model, through its groups.
//!
//! A *group* is a cage or a variable, and takes one of its *options*. An option claims *resources*,
//! such as a digit in a row. At each port a position knows the resources that the group *may* claim, and those that it *must*.
//! Blocks, groups and rules tighten these for each other until nothing changes, and then the search
//! branches.

mod branch;
mod position;
mod revise;
mod rule;
mod tables;

pub(super) use revise::Propagator;
pub(super) use tables::Tables;
