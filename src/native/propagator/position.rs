//! What is still possible at one point of the search.

#[derive(Clone)]
pub(super) struct Position {
    /// A bit for each option that is still possible.
    pub live: Vec<u64>,
    /// For each group, the number of its live options when it was last revised.
    pub sizes: Vec<u32>,
    /// For each port, the resources that its group may claim, and those that it must.
    pub may: Vec<u32>,
    pub must: Vec<u32>,
}
