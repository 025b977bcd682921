//! What the values of one variable claim.

use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;

use crate::index::index_type;

index_type! {
    /// Something that values compete for: a place in a list of demands.
    ResourceId
}

/// For each value, the distinct resources that it claims. Clones share their tables, since making
/// them takes longer than many a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claims {
    lists: Arc<[Vec<ResourceId>]>,
    masks: Option<Arc<[u64]>>,
    resources: usize,
}

impl Claims {
    /// Every resource that it claims is below this.
    pub(super) fn resources(&self) -> usize {
        self.resources
    }

    /// For each value, a bit for each resource that it claims, if they are all below 64.
    pub fn masks(&self) -> Option<&[u64]> {
        self.masks.as_deref()
    }
}

impl Deref for Claims {
    type Target = [Vec<ResourceId>];

    fn deref(&self) -> &Self::Target {
        &self.lists
    }
}

impl FromIterator<Vec<ResourceId>> for Claims {
    fn from_iter<I: IntoIterator<Item = Vec<ResourceId>>>(lists: I) -> Self {
        let lists: Arc<[Vec<ResourceId>]> =
            lists.into_iter().map(|list| list.into_iter().unique().collect()).collect();
        let resources = lists.iter().flatten().map(|id| id.index() + 1).max().unwrap_or(0);
        let mask = |list: &Vec<ResourceId>| list.iter().map(|id| 1_u64.checked_shl(id.0)).sum();
        Self { masks: lists.iter().map(mask).collect(), lists, resources }
    }
}
