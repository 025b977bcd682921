//! Places and routes a search on one region, and builds its ANDs to suit.
//!
//! Only the preparation and the computing halves of the two markers are routed. The rest of a search
//! is their mirror images, which bring every qubit back. That is what makes routing cheap here: a
//! half may leave phases and garbage behind, so a SWAP takes two CZ, or one onto a clean site.

mod beam;
mod heuristic;
mod legal_moves;
mod moves;
mod placement;

use rustc_hash::FxHashMap;

use self::beam::Path;
pub use self::moves::Roots;
use self::placement::{MoveSink, Placement};
use super::logic::Logic;
use super::native::{GateSink, NativeGate, Rotation};
use super::region::Region;
use super::site::{PerSite, Site, Sites};
use crate::synth::Wire;
use crate::{Result, Watch};

/// A search on the sites of a region, before a schedule says how often and by which phase it turns.
#[derive(Clone, Debug)]
pub struct Routing {
    pub preparation: Vec<NativeGate>,
    pub oracle: Half,
    pub reflection: Half,
    /// Where the preparation leaves each search bit.
    pub measured: Vec<Site>,
}

/// Gates that leave 0 on all roots exactly for the states that are to be marked.
#[derive(Clone, Debug)]
pub struct Half {
    pub gates: Vec<NativeGate>,
    pub roots: Roots,
}

/// Some good routings, from a search whose work is in proportion to `breadth`.
pub fn route(
    logic: &Logic,
    region: &Region,
    breadth: usize,
    watch: &dyn Watch,
) -> Result<Vec<Routing>> {
    let zero_test = Logic::default();
    let mut reflections = FxHashMap::default();
    let mut routings = vec![];
    let count = 4 + breadth / 8;
    for path in beam::paths((logic, region), Sites::NONE, breadth, count, watch)? {
        let record = Record::of(&path, logic, region, Sites::NONE);
        let coins = record.coins;
        if !reflections.contains_key(&coins) && reflections.len() < 2 + breadth / 64 {
            let best = beam::paths((&zero_test, region), coins, breadth, 1, watch)?.pop();
            let half = |path: Path| Half {
                gates: Record::of(&path, &zero_test, region, coins).oracle,
                roots: path.roots,
            };
            reflections.insert(coins, best.map(half));
        }
        if let Some(Some(reflection)) = reflections.get(&coins) {
            routings.push(Routing {
                measured: (0..logic.search_wires).map(|bit| record.ends[&Wire::new(bit)]).collect(),
                preparation: record.preparation,
                oracle: Half { gates: record.oracle, roots: path.roots },
                reflection: reflection.clone(),
            });
        }
    }
    Ok(routings)
}

/// The gates of a path, and where they take the search wires.
#[derive(Default)]
struct Record {
    search_wires: usize,
    is_prepared: bool,
    preparation: Vec<NativeGate>,
    oracle: Vec<NativeGate>,
    deferred: Vec<(Wire, Rotation)>,
    /// For each site, where the preparation has brought its contents from.
    origins: PerSite<Site>,
    /// The sites that can hold 1 once the preparation is undone, which the reflection must test.
    coins: Sites,
    /// Where each wire is after the preparation.
    ends: FxHashMap<Wire, Site>,
}

impl Record {
    fn of(path: &Path, logic: &Logic, region: &Region, operands: Sites) -> Self {
        let origins = PerSite(std::array::from_fn(Site::new));
        let mut record = Self { search_wires: logic.search_wires, origins, ..Self::default() };
        let mut placement = Placement::start(logic, region.sites, operands, &mut record);
        path.moves.iter().for_each(|&step| placement.play(step, logic, &mut record));
        record
    }
}

impl GateSink for Record {
    fn push(&mut self, gate: NativeGate) {
        if self.is_prepared {
            return self.oracle.push(gate);
        }
        if let NativeGate::Swap(a, b) | NativeGate::CzSwap(a, b) = gate {
            self.origins.swap(a, b);
        }
        self.preparation.push(gate);
    }
}

impl MoveSink for Record {
    fn place(&mut self, wire: Wire, site: Site) {
        for (_, rotation) in self.deferred.extract_if(.., |(deferred, _)| *deferred == wire) {
            self.preparation.push(NativeGate::Rotate(site, rotation));
            if rotation.mixes() {
                self.coins = self.coins | self.origins[site];
            }
        }
        self.ends.insert(wire, site);
    }

    fn superpose(&mut self, site: Site) {
        self.coins = self.coins | self.origins[site];
    }

    fn defer(&mut self, wire: Wire, rotation: Rotation) {
        self.deferred.push((wire, rotation));
    }

    fn prepared(&mut self, placement: &Placement) {
        self.is_prepared = true;
        let wires = (0..self.search_wires).map(Wire::new);
        self.ends.extend(wires.filter_map(|wire| Some((wire, placement.site(wire)?))));
    }
}
