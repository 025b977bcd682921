//! Chooses a search and a region. Many pairings are routed with a narrow beam, and in each further
//! round the best few with a wider one.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::calibration::Device;
use super::coupling_graph::{CouplingGraph, Load};
use super::fitted::Fitted;
use super::logic::Logic;
use super::region::Region;
use super::route::route;
use super::site::MAX_SITES;
use crate::synth::Search;
use crate::{Result, Watch};

/// A longer half is left to a general router: today's processors cannot run it anyway.
const MAX_CX: usize = 1500;

/// The pairings in each round, and the breadth of their beams. Four times the breadth saves only
/// 2% more of the faults.
const ROUNDS: [(usize, usize); 3] = [(112, 16), (16, 96), (3, 500)];

/// A half with more CX gets fewer pairings, so that it takes about as long.
const FULL_EFFORT_CX: usize = 50;

/// Of each of the two largest sizes.
const REGIONS: usize = 16;

struct Pairing<'a> {
    search: usize,
    logic: &'a Logic,
    region: &'a Region,
    best: Option<Fitted>,
}

/// Whether [`fit`] takes a search of this size and with these gates.
pub fn is_routable(search: &Search) -> bool {
    search.width <= MAX_SITES && Logic::of(search).iter().any(|logic| logic.cx_count() <= MAX_CX)
}

/// Of some searches for the same thing, the one that does best on at most `max_qubits` of the
/// device, with its place in the list. `None` if none could be routed.
pub fn fit(
    searches: &[Search],
    device: &Device,
    max_qubits: usize,
    watch: &dyn Watch,
) -> Result<Option<(usize, Fitted)>> {
    let logics = searches.iter().map(Logic::of).collect_vec();
    let cx = logics.iter().flatten().map(Logic::cx_count).min();
    let width = searches.iter().map(|search| search.width).min();
    let Some((cx, width)) = cx.zip(width) else { return Ok(None) };

    let measurements = searches[0].layout.width();
    let load = Load { two_qubit_gates: 4 * (cx + 3 * measurements), measurements };
    let regions = regions(&CouplingGraph::of(device), width, max_qubits, load);

    // The compiler's own conjunction is used only if the router's runs out of clean sites.
    for way in 0..logics.iter().map(Vec::len).max().unwrap_or(0) {
        let logics = logics.iter().enumerate().filter_map(|(at, ways)| Some((at, ways.get(way)?)));
        let logics = logics.unique_by(|(_, logic)| logic.to_string()).collect_vec();
        let ranks = iproduct!(0..regions.len(), 0..logics.len()).sorted_by_key(|(a, b)| a + b);
        let pairings = ranks.map(|(region, logic)| {
            let (search, logic) = logics[logic];
            Pairing { search, logic, region: &regions[region], best: None }
        });
        if let Some(best) = best_of(pairings.collect(), cx, watch)? {
            return Ok(Some(best));
        }
    }
    Ok(None)
}

/// Best first.
fn regions(graph: &CouplingGraph, width: usize, max_qubits: usize, load: Load) -> Vec<Region> {
    // Spare qubits shorten the routes, but each doubles the work of simulating the result.
    let spare = match width {
        ..10 => 2,
        10..18 => 1,
        _ => 3,
    };
    let sizes = (width..=(width + spare).min(max_qubits).min(MAX_SITES)).rev();
    let by_size = sizes.map(|size| graph.regions(size, load, REGIONS));
    let by_size = by_size.filter(|regions| !regions.is_empty()).take(spare.min(2));
    let ranked = by_size.flat_map(|regions| regions.into_iter().enumerate());
    ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, region)| region).collect()
}

fn best_of(
    mut pairings: Vec<Pairing>,
    cx: usize,
    watch: &dyn Watch,
) -> Result<Option<(usize, Fitted)>> {
    let scaled = |count: usize| (count * FULL_EFFORT_CX).div_ceil(cx.max(FULL_EFFORT_CX));
    for (kept, breadth) in ROUNDS {
        pairings.truncate(scaled(kept));
        let breadth = scaled(kept * breadth) / scaled(kept);
        pairings.par_iter_mut().try_for_each(|pairing| pairing.route(breadth, watch))?;
        let faults = |it: &Pairing| it.best.as_ref().map_or(f32::INFINITY, |best| best.faults);
        pairings.sort_by(|a, b| faults(a).total_cmp(&faults(b)));
    }
    Ok(pairings.into_iter().next().and_then(|pairing| Some((pairing.search, pairing.best?))))
}

impl Pairing<'_> {
    fn route(&mut self, breadth: usize, watch: &dyn Watch) -> Result<()> {
        let routings = route(self.logic, self.region, breadth, watch)?.into_iter();
        let fitted = routings.map(|routing| Fitted::new(routing, self.region));
        let known = self.best.take().into_iter();
        self.best = known.chain(fitted).min_by(|a, b| a.faults.total_cmp(&b.faults));
        Ok(())
    }
}
