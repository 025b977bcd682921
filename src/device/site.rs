//! The few qubits that one search runs on, and sets and tables of them.

use std::ops::{BitAnd, BitOr, Index, IndexMut, Sub};

use crate::bits::ones;

/// The most qubits that a search is routed on.
pub const MAX_SITES: usize = 32;

/// A qubit of a [`Region`](super::region::Region).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site(u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sites(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PerSite<T>(pub [T; MAX_SITES]);

impl Site {
    #[inline]
    pub fn new(index: usize) -> Self {
        debug_assert!(index < MAX_SITES);
        Self(index as u8)
    }

    /// The remainder changes nothing, but spares every table its bounds check.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_SITES
    }
}

impl Sites {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn of(site: Site) -> Self {
        Self(1 << site.index())
    }

    #[inline]
    pub fn contains(self, site: Site) -> bool {
        self.meets(Self::of(site))
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Site> {
        ones(self.0).map(Site::new)
    }

    /// The set after what is on `a` and what is on `b` have changed places.
    #[inline]
    pub fn exchanged(self, a: Site, b: Site) -> Self {
        let differ = (self.0 >> a.index() ^ self.0 >> b.index()) & 1;
        Self(self.0 ^ differ << a.index() ^ differ << b.index())
    }
}

impl FromIterator<Site> for Sites {
    fn from_iter<I: IntoIterator<Item = Site>>(sites: I) -> Self {
        sites.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

impl From<Site> for Sites {
    #[inline]
    fn from(site: Site) -> Self {
        Self::of(site)
    }
}

impl<Other: Into<Self>> BitOr<Other> for Sites {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Other) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<Other: Into<Self>> Sub<Other> for Sites {
    type Output = Self;

    #[inline]
    fn sub(self, other: Other) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl BitAnd for Sites {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T> PerSite<T> {
    #[inline]
    pub fn swap(&mut self, a: Site, b: Site) {
        self.0.swap(a.index(), b.index());
    }
}

impl<T> Index<Site> for PerSite<T> {
    type Output = T;

    #[inline]
    fn index(&self, site: Site) -> &T {
        &self.0[site.index()]
    }
}

impl<T> IndexMut<Site> for PerSite<T> {
    #[inline]
    fn index_mut(&mut self, site: Site) -> &mut T {
        &mut self.0[site.index()]
    }
}
