//! Finds the entries that differ in one qubit alone, which a branch on that qubit mixes.
//!
//! Such *partners* are matched by a hash, and every match is then checked in full.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::condition::{GROUP, VECTOR};
use super::table::{Sparse, Target};
use crate::Result;
use crate::sim::gates::context::Context;

/// In place of a partner.
const NONE: u32 = u32::MAX;

/// A table of about this many entries stays in the cache.
const BUCKET: usize = 1 << 11;

/// Some entries, as a bit for each.
pub struct Side {
    pub words: Vec<u64>,
    pub count: usize,
}

impl Side {
    /// Takes out some of its entries.
    pub fn remove(&mut self, entries: impl ExactSizeIterator<Item = u32>) {
        self.count -= entries.len();
        if self.count == 0 {
            return self.words.clear();
        }
        entries.for_each(|entry| self.words[entry as usize / 64] ^= 1 << (entry % 64));
    }
}

/// An entry, and the hash of all its qubits but the target.
#[derive(Clone, Copy)]
struct Key {
    hash: u64,
    entry: u32,
}

const VACANT: Key = Key { hash: 0, entry: NONE };

impl Sparse {
    /// The pairs of partners, each as its entry on the first side and its entry on the second.
    /// The columns are padded.
    pub(super) fn pairs(
        &self,
        sides: &[Side; 2],
        target: Target,
        context: Context,
    ) -> Result<Vec<[u32; 2]>> {
        // The entries on the larger side look for their partners among those on the smaller.
        let few = usize::from(sides[1].count < sides[0].count);
        if sides[few].count == 0 {
            return Ok(Vec::new());
        }
        for attempt in 0.. {
            let multipliers = multipliers(self.columns.len(), attempt);
            let keys = |side: &Side| self.keys(side, target, &multipliers, context);
            let (indexed, queries) = (keys(&sides[few])?, keys(&sides[1 - few])?);
            let mut pairs = match matches_in_order(&indexed, &queries) {
                Some(pairs) => pairs,
                None if indexed.len() < 4 * BUCKET => matches(&indexed, &queries, 0),
                None => matches_by_bucket(indexed, queries, context)?,
            };
            if few == 0 {
                pairs.iter_mut().for_each(|pair| pair.reverse());
            }
            if self.columns.len() <= 2 || self.are_partners(&pairs, target) {
                return Ok(pairs);
            }
            context.watch.checkpoint()?;
        }
        unreachable!("some multipliers tell the entries apart")
    }

    fn keys(
        &self,
        side: &Side,
        target: Target,
        multipliers: &[u64],
        context: Context,
    ) -> Result<Vec<Key>> {
        let mut keys = context.memory.vec(side.count)?;
        dispatch!(context.simd, _ => self.fill_keys(side, target, multipliers, &mut keys));
        Ok(keys)
    }

    #[inline(always)]
    fn fill_keys(&self, side: &Side, target: Target, multipliers: &[u64], keys: &mut Vec<Key>) {
        for (group, &word) in side.words.iter().enumerate().filter(|(_, word)| **word != 0) {
            for offset in (0..GROUP).step_by(VECTOR) {
                let (start, chosen) = (group * GROUP + offset, (word >> offset) as u16);
                if chosen == 0 {
                    continue;
                }
                let mut hashes = [0_u64; VECTOR];
                for (place, (column, &multiplier)) in
                    self.columns.iter().zip(multipliers).enumerate()
                {
                    let (values, kept) =
                        (&column.values[start..start + VECTOR], !target.within(place));
                    for (hash, &value) in hashes.iter_mut().zip(values) {
                        *hash = hash.wrapping_add(u64::from(value & kept).wrapping_mul(multiplier));
                    }
                }
                let mut left = chosen;
                keys.extend((0..chosen.count_ones()).map(|_| {
                    let lane = left.trailing_zeros() as usize % VECTOR;
                    left &= left - 1;
                    Key { hash: hashes[lane], entry: (start + lane) as u32 }
                }));
            }
        }
    }

    pub(super) fn are_partners(&self, pairs: &[[u32; 2]], target: Target) -> bool {
        self.columns.iter().enumerate().all(|(place, column)| {
            let (values, expected) = (&column.values[..], target.within(place));
            let difference =
                |&[a, b]: &[u32; 2]| values[a as usize] ^ values[b as usize] ^ expected;
            pairs.iter().map(difference).fold(0, |any, bits| any | bits) == 0
        })
    }
}

/// A hash is the sum of each column times its multiplier. The first two columns are taken as one
/// number, times an odd one, so a state that has no more can have no false match.
pub fn multipliers(count: usize, attempt: u64) -> Vec<u64> {
    const FIRST: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut seed = FIRST.wrapping_mul(2 * attempt + 1);
    let mut next = || {
        seed = (seed ^ seed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).wrapping_add(FIRST);
        seed | 1
    };
    let first = next();
    [first, first << 32].into_iter().chain(std::iter::repeat_with(next)).take(count).collect()
}

/// The matches, if every indexed key has one and they come in order, as a branch leaves them.
fn matches_in_order(indexed: &[Key], queries: &[Key]) -> Option<Vec<[u32; 2]>> {
    let (mut pairs, mut queries) = (Vec::with_capacity(indexed.len()), queries.iter());
    for key in indexed {
        pairs.push([queries.find(|query| query.hash == key.hash)?.entry, key.entry]);
    }
    Some(pairs)
}

/// Each query whose hash is among the indexed keys, with that entry. All have the same `known` top bits.
fn matches(indexed: &[Key], queries: &[Key], known: u32) -> Vec<[u32; 2]> {
    let slots = (4 * indexed.len()).next_power_of_two().max(2);
    let slot_of = |hash: u64| ((hash << known) >> (64 - slots.ilog2())) as usize;
    let mut table = vec![NONE; slots];
    for (place, key) in (0..).zip(indexed) {
        let mut slot = slot_of(key.hash);
        while table[slot] != NONE {
            slot = (slot + 1) & (slots - 1);
        }
        table[slot] = place;
    }
    let (mut pairs, mut guess) = (Vec::with_capacity(indexed.len()), 0);
    for query in queries {
        // Matches often come in runs, so the next key is tried before the table.
        if indexed.get(guess).is_none_or(|key| key.hash != query.hash) {
            let mut slot = slot_of(query.hash);
            while indexed.get(table[slot] as usize).is_some_and(|key| key.hash != query.hash) {
                slot = (slot + 1) & (slots - 1);
            }
            if table[slot] == NONE {
                continue;
            }
            guess = table[slot] as usize;
        }
        pairs.push([query.entry, indexed[guess].entry]);
        guess += 1;
    }
    pairs
}

/// Like [`matches`], for more entries than a cache holds a table of.
fn matches_by_bucket(
    indexed: Vec<Key>,
    queries: Vec<Key>,
    context: Context,
) -> Result<Vec<[u32; 2]>> {
    let Context { memory, watch, .. } = context;
    let (bits, end) = ((indexed.len() / BUCKET).ilog2().min(10), queries[queries.len() - 1].entry);
    let sort = |keys: Vec<Key>| {
        let bucket_of = |key: &Key| (key.hash >> (64 - bits)) as usize;
        let mut ends = vec![0; (1 << bits) + 1];
        keys.iter().for_each(|key| ends[bucket_of(key) + 1] += 1);
        (1..ends.len()).for_each(|bucket| ends[bucket] += ends[bucket - 1]);
        let (starts, mut sorted) = (ends.clone(), memory.filled(VACANT, keys.len())?);
        for key in keys {
            sorted[ends[bucket_of(&key)]] = key;
            ends[bucket_of(&key)] += 1;
        }
        watch.checkpoint().map(|()| (sorted, starts))
    };
    let (indexed, queries) = rayon::join(|| sort(indexed), || sort(queries));
    let sides = [indexed?, queries?];
    let found = (0..1 << bits).into_par_iter().map(|bucket: usize| {
        let [indexed, queries] =
            sides.each_ref().map(|(keys, at)| &keys[at[bucket]..at[bucket + 1]]);
        matches(indexed, queries, bits)
    });
    let found: Vec<_> = found.collect();
    drop(sides);
    // Back in the order of the queries, the pairs touch memory in runs.
    let mut partners = memory.filled(NONE, end as usize + 1)?;
    let mut pairs = memory.vec(found.iter().map(Vec::len).sum())?;
    found.into_iter().flatten().for_each(|[query, partner]| partners[query as usize] = partner);
    pairs.extend((0..).zip(partners).filter(|pair| pair.1 != NONE).map(<[u32; 2]>::from));
    Ok(pairs)
}
