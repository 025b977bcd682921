//! The exact weight of some given solutions in a tree.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Paths;
use crate::analysis::sliced::{LANES, Plane};
use crate::grover::Share;
use crate::layout::{Field, Layout};
use crate::model::{Value, VariableId};
use crate::synth::Odds;
use crate::{Result, Watch};

/// Solutions of one [component](crate::model::Component) of a model, or of the whole.
#[derive(Clone, Debug)]
pub struct Listing {
    /// They are in order.
    pub variables: Vec<VariableId>,
    /// Each has a value for each of the variables.
    pub solutions: Vec<Vec<Value>>,
}

/// The coins on one path.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Tally {
    tossed: u32,
    /// Those that fell on their less likely side.
    unlikely: u32,
}

/// A field of the layout, ready to turn a listing's solutions into search bits.
struct Register<'a> {
    bits: Range<usize>,
    /// The place of its listing.
    listing: usize,
    /// The place of each of its variables in that listing.
    columns: Vec<usize>,
    /// The code of each row, if it is a table.
    codes: Option<FxHashMap<&'a [Value], usize>>,
}

impl Paths<'_> {
    /// The weight of all the boards that take one solution from each listing.
    ///
    /// A board's weight is the product of the chances of the coins on its path. Whether a living
    /// branch tosses a coin depends only on that coin's component, so the components' weights
    /// multiply, and one path serves to weigh a solution of each.
    pub fn weigh(&self, listings: &[Listing], watch: &dyn Watch) -> Result<Share> {
        let lengths = || listings.iter().map(|listing| listing.solutions.len());
        if lengths().contains(&0) {
            return Ok(Share { part: 0u32.into(), whole: 1u32.into() });
        }
        let registers = registers(&self.search.layout, listings);
        let listing_of_bit =
            registers.iter().flat_map(|it| it.bits.clone().map(|_| it.listing)).collect_vec();
        // For each listing, how many of its solutions have each tally.
        let mut histograms = vec![FxHashMap::<Tally, u64>::default(); listings.len()];
        for first in (0..lengths().fold(0, usize::max)).step_by(LANES) {
            watch.checkpoint()?;
            let wanted = registers.iter().flat_map(|it| it.planes(&listings[it.listing], first));
            let wanted = wanted.collect_vec();
            let used_lanes = lengths().map(|length| length.saturating_sub(first).min(LANES));
            let mut coins = used_lanes.map(|lanes| vec![Tally::default(); lanes]).collect_vec();
            let end = self.follow(|toss, planes| {
                let bit = toss.target.index();
                let coins = &mut coins[listing_of_bit[bit]];
                let flips = planes[bit] ^ wanted[bit];
                toss.lanes.lanes_below(coins.len()).for_each(|lane| coins[lane].tossed += 1);
                if self.lean != Odds::EVEN {
                    let unlikely = toss.lanes & if toss.odds < 0.5 { flips } else { !flips };
                    unlikely.lanes_below(coins.len()).for_each(|lane| coins[lane].unlikely += 1);
                }
                flips
            });
            assert!(end.starts_with(&wanted), "every solution is a leaf of the tree");
            for (histogram, coins) in histograms.iter_mut().zip(coins) {
                coins.into_iter().for_each(|coins| *histogram.entry(coins).or_default() += 1);
            }
        }
        let weights = histograms.iter().map(|it| total_weight(it, self.lean));
        let (parts, wholes): (Vec<_>, Vec<_>) = weights.map(|it| (it.part, it.whole)).unzip();
        Ok(Share { part: parts.into_iter().product(), whole: wholes.into_iter().product() })
    }
}

fn total_weight(histogram: &FxHashMap<Tally, u64>, Odds(likely, unlikely): Odds) -> Share {
    let power = |base: u32, exponent| BigUint::from(base).pow(exponent);
    let most = histogram.keys().map(|tally| tally.tossed).fold(0, u32::max);
    let part = |(tally, &count): (&Tally, &u64)| {
        power(likely, tally.tossed - tally.unlikely)
            * power(unlikely, tally.unlikely)
            * power(likely + unlikely, most - tally.tossed)
            * count
    };
    Share { part: histogram.iter().map(part).sum(), whole: power(likely + unlikely, most) }
}

fn registers<'a>(layout: &'a Layout, listings: &[Listing]) -> Vec<Register<'a>> {
    let mut places = FxHashMap::default();
    for (listing, Listing { variables, .. }) in listings.iter().enumerate() {
        places.extend(variables.iter().enumerate().map(|(column, id)| (id, (listing, column))));
    }
    let register = |(field, bits): (&'a Field, _)| Register {
        bits,
        listing: places[&field.variables()[0]].0,
        columns: field.variables().iter().map(|id| places[id].1).collect(),
        codes: match field {
            Field::Binary { .. } => None,
            Field::Table { rows, .. } => Some(rows.iter().map(Vec::as_slice).zip(0..).collect()),
        },
    };
    layout.placed_fields().filter(|(_, bits)| !bits.is_empty()).map(register).collect()
}

impl Register<'_> {
    /// Its bits in the solutions from `first` on. The lanes past the last one get the listing's first
    /// solution, so that their branches stay alive for the other listings.
    fn planes(&self, listing: &Listing, first: usize) -> Vec<Plane> {
        let mut row = vec![];
        let mut code = |solution: &Vec<Value>| {
            row.splice(.., self.columns.iter().map(|&column| solution[column]));
            self.codes.as_ref().map_or(row[0].index(), |codes| codes[&row[..]])
        };
        let filler = code(&listing.solutions[0]);
        let codes = listing.solutions.iter().skip(first).take(LANES).map(code).collect_vec();
        let plane = |bit: usize| {
            let mut plane = *Plane::splat(filler >> bit & 1 == 1) & !Plane::lowest(codes.len());
            codes.iter().positions(|code| code >> bit & 1 == 1).for_each(|lane| plane.set(lane));
            plane
        };
        (0..self.bits.len()).map(plane).collect()
    }
}
