//! A beam search over moves. A *level* holds the placements that have done the same number of flips
//! and joins. Within one, the most promising are taken first, and their swaps rejoin the queue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::heuristic::Heuristic;
use super::legal_moves;
use super::moves::{Move, Roots};
use super::placement::{MoveSink, Placement};
use crate::circuit::Angle;
use crate::device::logic::Logic;
use crate::device::native::{GateSink, NativeGate, Tally};
use crate::device::region::Region;
use crate::device::site::{Site, Sites};
use crate::synth::Wire;
use crate::{Result, Watch};

/// A level that has led nowhere yet may take this many more placements.
const EXTRA_BREADTH: usize = 400;

/// A measurement happens once in a shot, and a routed half about this often.
const HALVES: f32 = 4.0;

/// The moves that compute a marker's roots.
#[derive(Clone, Debug)]
pub struct Path {
    pub moves: Vec<Move>,
    pub roots: Roots,
}

struct Visit {
    placement: Placement,
    tally: Tally,
    /// The visit before, and the move from there.
    origin: Option<(usize, Move)>,
}

/// Moves that wait for their turn, lowest estimate first.
#[derive(Default)]
struct Queue {
    order: BinaryHeap<Reverse<(u32, u32)>>,
    origins: Vec<(usize, Move)>,
}

struct Beam<'a> {
    logic: &'a Logic,
    region: &'a Region,
    heuristic: Heuristic<'a>,
    visits: Vec<Visit>,
    moves: Vec<Move>,
    /// Each with half of its marker's faults, and its last visit.
    endings: Vec<(f32, usize, Roots)>,
}

/// The best `count` paths found by visiting `breadth` placements in each level.
pub fn paths(
    (logic, region): (&Logic, &Region),
    operands: Sites,
    breadth: usize,
    count: usize,
    watch: &dyn Watch,
) -> Result<Vec<Path>> {
    let heuristic = Heuristic::new(logic, region);
    let mut beam =
        Beam { logic, region, heuristic, visits: vec![], moves: vec![], endings: vec![] };
    let mut tally = Tally::default();
    let placement = Placement::start(logic, region.sites, operands, &mut beam.sink(&mut tally));
    let (mut level, mut next) = (Queue::default(), Queue::default());
    beam.visit(Visit { placement, tally, origin: None }, &mut level, &mut next);

    while !(level.order.is_empty() && next.order.is_empty()) {
        watch.checkpoint()?;
        let mut seen = FxHashSet::default();
        while let Some(origin) = level.pop() {
            let is_stuck = next.order.is_empty() && beam.endings.is_empty();
            if seen.len() >= breadth + if is_stuck { EXTRA_BREADTH } else { 0 } {
                break;
            }
            let visit = beam.after(origin);
            if seen.insert(visit.placement.fingerprint()) {
                beam.visit(visit, &mut level, &mut next);
            }
        }
        level = std::mem::take(&mut next);
    }

    beam.endings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let path = |(_, last, roots): &(f32, usize, Roots)| {
        let back = std::iter::successors(beam.visits[*last].origin, |it| beam.visits[it.0].origin);
        let mut moves: Vec<_> = back.map(|(_, step)| step).collect();
        moves.reverse();
        Path { moves, roots: roots.clone() }
    };
    Ok(beam.endings.iter().take(count).map(path).collect())
}

impl<'a> Beam<'a> {
    fn sink<'b>(&self, tally: &'b mut Tally) -> CostSink<'b>
    where
        'a: 'b,
    {
        CostSink { tally, logic: self.logic, region: self.region }
    }

    #[inline]
    fn after(&self, origin: (usize, Move)) -> Visit {
        let before = &self.visits[origin.0];
        let (mut placement, mut tally) = (before.placement.clone(), before.tally);
        placement.play(origin.1, self.logic, &mut self.sink(&mut tally));
        Visit { placement, tally, origin: Some(origin) }
    }

    fn visit(&mut self, visit: Visit, level: &mut Queue, next: &mut Queue) {
        let at = self.visits.len();
        if let Some(roots) = legal_moves::roots(&visit.placement, self.logic, self.region) {
            let mut marked = visit.tally;
            roots.spell(Angle::PI, &mut marked.on(self.region));
            let [before, after] = [&visit.tally, &marked].map(|tally| self.heuristic.faults(tally));
            self.endings.push((f32::midpoint(before, after), at, roots));
        }
        self.moves.clear();
        legal_moves::moves(&visit.placement, self.logic, self.region, &mut self.moves);
        self.visits.push(visit);
        for &step in &self.moves {
            let Visit { placement, tally, .. } = self.after((at, step));
            if let Some(estimate) = self.heuristic.estimate(&placement, &tally) {
                let advances = matches!(step, Move::Flip(..) | Move::Join(_));
                if advances { &mut *next } else { &mut *level }.push(estimate, (at, step));
            }
        }
    }
}

impl Queue {
    fn push(&mut self, estimate: f32, origin: (usize, Move)) {
        // Numbers that are not negative have their bits in the same order.
        self.order.push(Reverse((estimate.to_bits(), self.origins.len() as u32)));
        self.origins.push(origin);
    }

    fn pop(&mut self) -> Option<(usize, Move)> {
        self.order.pop().map(|Reverse((_, at))| self.origins[at as usize])
    }
}

/// Adds up the cost of moves.
struct CostSink<'a> {
    tally: &'a mut Tally,
    logic: &'a Logic,
    region: &'a Region,
}

impl GateSink for CostSink<'_> {
    #[inline(always)]
    fn push(&mut self, gate: NativeGate) {
        self.tally.on(self.region).push(gate);
    }
}

impl MoveSink for CostSink<'_> {
    fn place(&mut self, wire: Wire, site: Site) {
        if wire.index() < self.logic.search_wires {
            self.tally.faults += self.region.readout_error[site] / HALVES;
        }
    }
}
