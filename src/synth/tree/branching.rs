//! What one group's options claim, with the options as the leaves of a binary trie over the bits of its register.

use std::ops::Range;

use itertools::Itertools;

use crate::layout::bits_for;
use crate::model::{GroupId, ResourceId};
use crate::synth::lookup::TruthTable;

/// The options whose codes agree above the lowest `height` bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subtrie {
    pub height: usize,
    /// What those upper bits spell.
    pub prefix: usize,
}

impl Subtrie {
    /// The branch of this height that holds `option`.
    pub fn around(option: usize, height: usize) -> Self {
        Self { height, prefix: option >> height }
    }

    pub fn half(self, bit: bool) -> Self {
        Self { height: self.height - 1, prefix: 2 * self.prefix + usize::from(bit) }
    }

    pub fn sibling(self) -> Self {
        Self { prefix: self.prefix ^ 1, ..self }
    }

    pub fn first(self) -> usize {
        self.prefix << self.height
    }
}

/// Some neighbouring bits of one register, which are decided together, from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterVisit {
    pub group: GroupId,
    pub bits: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Branching {
    /// By height and prefix, what every option of a branch claims, in order.
    shared: Vec<Vec<Vec<ResourceId>>>,
}

impl Branching {
    /// `claims` has those of each option, of which there is one at least.
    pub fn new(mut claims: Vec<Vec<ResourceId>>) -> Self {
        claims.iter_mut().for_each(|claims| claims.sort_unstable());
        let join = |level: &Vec<Vec<ResourceId>>| {
            let both = |pair: &[Vec<_>]| common(&pair[0], &pair[pair.len() - 1]);
            (level.len() > 1).then(|| level.chunks(2).map(both).collect())
        };
        Self { shared: std::iter::successors(Some(claims), join).collect() }
    }

    pub fn option_count(&self) -> usize {
        self.shared[0].len()
    }

    pub fn width(&self) -> usize {
        bits_for(self.option_count())
    }

    pub fn claims(&self, option: usize) -> &[ResourceId] {
        &self.shared[0][option]
    }

    /// The options that claim a resource.
    pub fn claiming(&self, resource: ResourceId) -> TruthTable {
        TruthTable::from_fn(self.option_count(), |it| {
            self.claims(it).binary_search(&resource).is_ok()
        })
    }

    /// All that some option claims, in order.
    pub fn resources(&self) -> Vec<ResourceId> {
        self.shared[0].iter().flatten().copied().sorted_unstable().dedup().collect()
    }

    pub fn branches(&self, height: usize) -> impl ExactSizeIterator<Item = Subtrie> + use<> {
        (0..self.shared[height].len()).map(move |prefix| Subtrie { height, prefix })
    }

    /// Empty for a branch past the last option.
    pub fn options(&self, branch: Subtrie) -> Range<usize> {
        branch.first()..(branch.first() + (1 << branch.height)).min(self.option_count())
    }

    /// What the whole of `branch` claims, less what was known once the bits from `top` up were
    /// decided. At the full width nothing was.
    pub fn new_claims(&self, branch: Subtrie, top: usize) -> impl Iterator<Item = ResourceId> {
        let known = match top < self.width() {
            true => &self.shared[top][branch.first() >> top][..],
            false => &[],
        };
        let shared = self.shared[branch.height][branch.prefix].iter().copied();
        shared.filter(move |resource| known.binary_search(resource).is_err())
    }

    /// The resources of which deciding `bits` may reveal a claim, in order.
    pub fn revealed_by(&self, bits: &Range<usize>) -> Vec<ResourceId> {
        let claims = self.branches(bits.start).flat_map(|at| self.new_claims(at, bits.end));
        claims.sorted_unstable().dedup().collect()
    }
}

/// The items that two sorted lists have in common.
pub fn common<T: Ord + Copy>(a: &[T], b: &[T]) -> Vec<T> {
    a.iter().copied().filter(|item| b.binary_search(item).is_ok()).collect()
}
