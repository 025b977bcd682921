//! Finds the parts of a processor that are worth routing on: connected, compact and quiet.

use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::UnGraph;
use petgraph::visit::EdgeRef;

use super::calibration::{Device, GateCalibration, PhysicalQubit, QubitCalibration};
use super::region::Region;

/// How many sets of each size are grown further.
const BREADTH: usize = 600;

/// The share of two-qubit gates that routing adds, for each step of mean distance between qubits.
const DETOUR: f64 = 0.2;

/// The share of a search's two-qubit gates that lie on its longest path.
const SERIAL: f64 = 0.45;

/// How much a search asks of its qubits.
#[derive(Clone, Copy)]
pub struct Load {
    pub two_qubit_gates: usize,
    pub measurements: usize,
}

/// A processor as a graph.
pub struct CouplingGraph<'a> {
    device: &'a Device,
    graph: UnGraph<(), GateCalibration>,
    distances: Vec<Vec<u32>>,
}

/// A connected set that is being grown, with the sums that rate it.
#[derive(Clone, Default)]
struct Subgraph {
    /// In order.
    qubits: Vec<PhysicalQubit>,
    couplers: usize,
    coupler_faults: f64,
    coupler_time: f64,
    pulse_faults: f64,
    pulse_time: f64,
    decay: f64,
    readout_error: f64,
    /// Over all pairs.
    distance: u32,
}

impl<'a> CouplingGraph<'a> {
    pub fn of(device: &'a Device) -> Self {
        let mut graph = UnGraph::default();
        device.qubits.iter().for_each(|_| _ = graph.add_node(()));
        // Of two directions, the better one is entered last.
        let couplers = device.couplers.iter();
        for coupler in couplers.sorted_by(|a, b| b.gate.error.total_cmp(&a.gate.error)) {
            let [a, b] = coupler.qubits().map(|qubit| qubit.0.into());
            graph.update_edge(a, b, coupler.gate);
        }
        let from = |start| {
            let reached = dijkstra(&graph, start, None, |_| 1);
            graph.node_indices().map(|end| reached.get(&end).copied().unwrap_or(0)).collect()
        };
        let distances = graph.node_indices().map(from).collect();
        Self { device, graph, distances }
    }

    /// Up to `count` regions of `size` qubits, best first, of which no two are nearly the same.
    pub fn regions(&self, size: usize, load: Load, count: usize) -> Vec<Region> {
        let qubits = (0..self.device.qubits.len()).map(PhysicalQubit::new);
        let mut subgraphs =
            qubits.map(|qubit| self.grown(&Subgraph::default(), qubit)).collect_vec();
        for _ in 1..size {
            let larger = subgraphs.iter().flat_map(|subgraph| {
                let around = subgraph.qubits.iter().flat_map(|&qubit| self.couplers(qubit));
                let outside = around.filter(|(other, _)| !subgraph.qubits.contains(other));
                outside.map(|(other, _)| self.grown(subgraph, other))
            });
            let rated = larger.map(|subgraph| (subgraph.faults(load), subgraph));
            let best = rated.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, subgraph)| subgraph);
            subgraphs = best.unique_by(|subgraph| subgraph.qubits.clone()).take(BREADTH).collect();
        }

        let mut chosen: Vec<Subgraph> = vec![];
        for subgraph in subgraphs {
            let new_qubits =
                |old: &Subgraph| subgraph.qubits.iter().filter(|q| !old.qubits.contains(q)).count();
            if chosen.len() < count && chosen.iter().all(|old| new_qubits(old) > size / 6) {
                chosen.push(subgraph);
            }
        }
        let region =
            |it: Subgraph| Region::new(it.qubits, self.device, |qubit| self.couplers(qubit));
        chosen.into_iter().map(region).collect()
    }

    fn couplers(
        &self,
        of: PhysicalQubit,
    ) -> impl Iterator<Item = (PhysicalQubit, GateCalibration)> {
        let edges = self.graph.edges(of.0.into());
        edges.map(|edge| (PhysicalQubit::new(edge.target().index()), *edge.weight()))
    }

    fn grown(&self, subgraph: &Subgraph, qubit: PhysicalQubit) -> Subgraph {
        let mut grown = subgraph.clone();
        for (_, gate) in self.couplers(qubit).filter(|(other, _)| subgraph.qubits.contains(other)) {
            grown.couplers += 1;
            grown.coupler_faults += gate.fault_probability(2);
            grown.coupler_time += gate.duration;
        }
        let QubitCalibration { pulse, decay, readout } = self.device.qubits[qubit.index()];
        grown.pulse_faults += pulse.fault_probability(1);
        grown.pulse_time += pulse.duration;
        grown.decay += decay.fault_rate();
        grown.readout_error += readout.error();
        let distances = &self.distances[qubit.index()];
        grown.distance += subgraph.qubits.iter().map(|other| distances[other.index()]).sum::<u32>();
        grown.qubits.insert(subgraph.qubits.partition_point(|&other| other < qubit), qubit);
        grown
    }
}

impl Subgraph {
    /// A rough count of the faults in a shot, if the load is spread evenly.
    fn faults(&self, load: Load) -> f64 {
        let (size, couplers) = (self.qubits.len() as f64, self.couplers as f64);
        // Each two-qubit gate comes with about three pulses, of which two take time.
        let time = self.coupler_time / couplers + 2.0 * self.pulse_time / size;
        let gate = self.coupler_faults / couplers + 3.0 * self.pulse_faults / size;
        let mean_distance = f64::from(self.distance) / (size * (size - 1.0) / 2.0);
        let gates = load.two_qubit_gates as f64 * (1.0 + DETOUR * (mean_distance - 1.0));
        gates * (gate + SERIAL * time * self.decay)
            + load.measurements as f64 * self.readout_error / size
    }
}
