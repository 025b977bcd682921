//! A routed search, assembled for a schedule.

use super::calibration::PhysicalQubit;
use super::native::{GateSink, NativeGate, Rotation, Tally};
use super::region::Region;
use super::route::{Half, Routing};
use super::site::{PerSite, Site, Sites};
use crate::circuit::{Angle, Bit, Circuit, Gate, Instruction, Qubit, Register, Unitary};

/// The iterations of the shot by which routings are compared.
const TYPICAL_ITERATIONS: usize = 2;

/// The share of a shot in which a qubit has something to lose by decay. The reflection leaves the
/// search qubits mostly in |0⟩, and an ancilla is clean for much of the time.
const SEARCH_EXPOSURE: f32 = 0.8;
const ANCILLA_EXPOSURE: f32 = 0.5;

/// A search on the qubits of a device.
#[derive(Clone, Debug)]
pub struct Fitted {
    routing: Routing,
    qubits: Vec<PhysicalQubit>,
    /// The mean number of faults in a typical shot, in gates, readout and decay.
    pub faults: f32,
}

/// Gates, and the sites that are measured after them.
struct Shot {
    gates: Vec<NativeGate>,
    measured: Vec<Site>,
}

/// What the rest of a shot needs of a site.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Need {
    #[default]
    Nothing,
    /// Whether it holds 0 or 1.
    Value,
    Amplitudes,
}

impl Fitted {
    pub(super) fn new(routing: Routing, region: &Region) -> Self {
        let faults = Shot::of(&routing, TYPICAL_ITERATIONS, Angle::PI).faults(region);
        Self { routing, qubits: region.qubits.clone(), faults }
    }

    /// The whole search in one-qubit gates and CZ between neighbours, with the qubit of the device
    /// that each of its own stands for.
    pub fn circuit(&self, iterations: usize, phase: Angle) -> (Circuit, Vec<PhysicalQubit>) {
        let Shot { gates, measured } = Shot::of(&self.routing, iterations, phase);
        let qubit = |site: Site| Qubit::new(site.index());
        let apply = |body: &mut Vec<_>, gate| body.push(Instruction::Apply(Unitary::Gate(gate)));
        let mut body = vec![];
        for gate in gates {
            let rotate = |body: &mut _, site, by: Rotation| apply(body, by.on(qubit(site)));
            gate.spell(&mut body, rotate, |body, a, b| apply(body, Gate::Cz(qubit(a), qubit(b))));
        }
        let measure = |(bit, &site)| Instruction::Measure(qubit(site), Bit::new(bit));
        body.extend(measured.iter().enumerate().map(measure));
        let circuit = Circuit {
            quantum_registers: vec![Register { name: "site".into(), size: self.qubits.len() }],
            classical_registers: vec![Register { name: "result".into(), size: measured.len() }],
            body,
            ..Circuit::default()
        };
        (circuit, self.qubits.clone())
    }
}

impl Shot {
    fn of(routing: &Routing, iterations: usize, phase: Angle) -> Self {
        let mirror =
            |half: &[NativeGate]| half.iter().rev().map(|it| it.inverse()).collect::<Vec<_>>();
        let mark = |gates: &mut Vec<NativeGate>, half: &Half| {
            gates.extend(&half.gates);
            half.roots.spell(phase, gates);
            gates.extend(mirror(&half.gates));
        };
        let mut gates = routing.preparation.clone();
        for _ in 0..iterations {
            mark(&mut gates, &routing.oracle);
            gates.extend(mirror(&routing.preparation));
            mark(&mut gates, &routing.reflection);
            gates.extend(&routing.preparation);
        }
        Self { gates, measured: routing.measured.clone() }.trimmed()
    }

    /// Without the gates that cannot change what is measured, such as a last preparation's flags.
    /// A SWAP that only rotations follow is left out too, and those are done where the qubits are.
    fn trimmed(mut self) -> Self {
        let mut needs = PerSite::<Need>::default();
        self.measured.iter().for_each(|&site| needs[site] = Need::Value);
        let (mut kept, mut coupled) = (vec![], Sites::NONE);
        for mut gate in self.gates.into_iter().rev() {
            if let NativeGate::Swap(a, b) | NativeGate::CzSwap(a, b) = gate {
                needs.swap(a, b);
                if !coupled.meets(Sites::of(a) | b) {
                    let rotated = kept.iter_mut().filter_map(|gate| match gate {
                        NativeGate::Rotate(site, _) => Some(site),
                        _ => None,
                    });
                    for site in rotated.chain(&mut self.measured).filter(|it| [a, b].contains(it)) {
                        *site = if *site == a { b } else { a };
                    }
                    if gate == NativeGate::Swap(a, b) {
                        continue;
                    }
                    gate = NativeGate::Cz(a, b);
                }
            }
            match gate {
                NativeGate::Rotate(site, rotation) => match needs[site] {
                    Need::Nothing => continue,
                    Need::Value if rotation.is_diagonal() => continue,
                    _ if rotation.mixes() => needs[site] = Need::Amplitudes,
                    _ => {}
                },
                NativeGate::Cz(a, b) | NativeGate::CzSwap(a, b) | NativeGate::Swap(a, b) => {
                    let interferes = [needs[a], needs[b]].contains(&Need::Amplitudes);
                    let is_unneeded = [needs[a], needs[b]] == [Need::Nothing; 2];
                    if is_unneeded || !interferes && gate == NativeGate::Cz(a, b) {
                        continue;
                    }
                    for site in [a, b] {
                        if interferes && needs[site] == Need::Nothing {
                            needs[site] = Need::Value;
                        }
                    }
                    coupled = coupled | a | b;
                }
            }
            kept.push(gate);
        }
        kept.reverse();
        Self { gates: kept, measured: self.measured }
    }

    fn faults(&self, region: &Region) -> f32 {
        let mut tally = Tally::default();
        self.gates.iter().for_each(|&gate| tally.on(region).push(gate));
        let exposure = |site| match tally.clocks[site] > 0.0 {
            _ if self.measured.contains(&site) => SEARCH_EXPOSURE,
            true => ANCILLA_EXPOSURE,
            false => 0.0,
        };
        let decay: f32 = region.sites.iter().map(|it| exposure(it) * region.decay[it]).sum();
        let readout: f32 = self.measured.iter().map(|&site| region.readout_error[site]).sum();
        tally.faults + readout + decay * tally.duration()
    }
}
