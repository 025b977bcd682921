//! The part of a processor that one search is routed on.

use std::collections::VecDeque;

use itertools::Itertools;

use super::calibration::{Device, GateCalibration, PhysicalQubit, QubitCalibration};
use super::site::{PerSite, Site, Sites};

/// The chance of a fault in a gate, and the time that it takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Price {
    pub faults: f32,
    pub time: f32,
}

/// A connected set of qubits, with what routing asks about them in tables.
#[derive(Clone, Debug, Default)]
pub struct Region {
    pub qubits: Vec<PhysicalQubit>,
    pub sites: Sites,
    pub neighbours: PerSite<Sites>,
    /// A shortest path between two sites, with both its ends.
    paths: PerSite<PerSite<Sites>>,
    pub cz: PerSite<PerSite<Price>>,
    pub pulse: PerSite<Price>,
    pub readout_error: PerSite<f32>,
    /// Faults a second.
    pub decay: PerSite<f32>,
}

impl Region {
    /// The qubits are in order.
    pub fn new<Couplers: Iterator<Item = (PhysicalQubit, GateCalibration)>>(
        qubits: Vec<PhysicalQubit>,
        device: &Device,
        couplers: impl Fn(PhysicalQubit) -> Couplers,
    ) -> Self {
        let mut region = Self::default();
        for (site, &qubit) in qubits.iter().enumerate().map(|(at, it)| (Site::new(at), it)) {
            let QubitCalibration { pulse, decay, readout } = device.qubits[qubit.index()];
            region.sites = region.sites | site;
            region.pulse[site] = Price::of(pulse, 1);
            region.decay[site] = decay.fault_rate() as f32;
            region.readout_error[site] = readout.error() as f32;
            for (other, gate) in couplers(qubit) {
                if let Ok(other) = qubits.binary_search(&other).map(Site::new) {
                    region.neighbours[site] = region.neighbours[site] | other;
                    region.cz[site][other] = Price::of(gate, 2);
                }
            }
        }
        region.sites.iter().for_each(|site| region.paths[site] = region.paths_from(site));
        Self { qubits, ..region }
    }

    /// How many other sites it takes to connect these.
    #[inline]
    pub fn gaps(&self, sites: Sites) -> usize {
        let Some(first) = sites.iter().next() else { return 0 };
        (sites.iter().fold(Sites::NONE, |all, site| all | self.paths[first][site]) - sites).len()
    }

    /// The mean price of a CZ.
    pub fn typical_cz(&self) -> Price {
        let from = |a| self.neighbours[a].iter().map(move |b| self.cz[a][b]);
        Price::mean(self.sites.iter().flat_map(from))
    }

    pub fn typical_pulse(&self) -> Price {
        Price::mean(self.sites.iter().map(|site| self.pulse[site]))
    }

    fn paths_from(&self, start: Site) -> PerSite<Sites> {
        let mut paths = PerSite::default();
        paths[start] = Sites::of(start);
        let mut queue = VecDeque::from([start]);
        while let Some(site) = queue.pop_front() {
            for next in self.neighbours[site].iter() {
                if paths[next].is_empty() {
                    paths[next] = paths[site] | next;
                    queue.push_back(next);
                }
            }
        }
        paths
    }
}

impl Price {
    fn of(gate: GateCalibration, qubits: usize) -> Self {
        Self { faults: gate.fault_probability(qubits) as f32, time: gate.duration as f32 }
    }

    fn mean(prices: impl Iterator<Item = Self>) -> Self {
        let prices = prices.collect_vec();
        let mean = |part: fn(&Self) -> f32| {
            prices.iter().map(part).sum::<f32>() / prices.len().max(1) as f32
        };
        Self { faults: mean(|price| price.faults), time: mean(|price| price.time) }
    }
}
