//! From a model to a Grover circuit.
//!
//! ```text
//! model ─ space ─ checks ─ script ─ conjunction ─ gates
//! ```
//!
//! The [`space`] puts each group on a register. The [`plan`] picks the checks, which are tests on
//! XORs of table lookups. A [`sweep`] computes them as a script of reversible logic, the
//! [`conjunction`] joins their results within the [`budget`], and [`emit`] adds the phase and the
//! mirror image. No step looks for a solution.

mod arithmetic;
mod budget;
mod checks;
mod conjunction;
mod emit;
mod lookup;
mod options;
mod oracle;
mod order;
mod plan;
mod prepare;
mod rule;
mod script;
mod signal;
mod space;
mod sweep;
mod textbook;
mod truth_table;

use itertools::Itertools;
use num_traits::Zero;

pub use options::{Encoding, Goal, Level, Options, Stage, Toffoli};

use self::oracle::Thrift;
use self::script::{Script, Wire};
use self::space::Space;
use crate::circuit::{
    Angle, Bit, Block, Circuit, Gate, Instruction, Qubit, Register, Unitary, mirror,
};
use crate::grover::Schedule;
use crate::layout::Layout;
use crate::model::{Constraint, Model};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Synthesis {
    pub circuit: Circuit,
    pub layout: Layout,
    /// `None` for a bare oracle.
    pub schedule: Option<Schedule>,
    /// The gates of the preparation and of one iteration, by stage. Empty stages are left out.
    pub stages: Vec<(Stage, Vec<Gate>)>,
}

pub fn synthesize(model: &Model, options: &Options, goal: &Goal) -> Result<Synthesis> {
    let is_grid = |constraint: &Constraint| {
        matches!(constraint, Constraint::Arithmetic(_) | Constraint::Permutation(_))
    };
    if options.encoding == Encoding::Cells && !model.constraints.iter().all(is_grid) {
        let message = "the `cells` encoding is for grids of digits; use `--encoding choices`";
        return Err(Error::Usage(message.into()));
    }
    let mut space = Space::new(model, options.encoding);
    let fitted = fit(model, &mut space, options, goal)?;
    let layout = space.layout();
    let schedule = match goal {
        Goal::Oracle => None,
        Goal::Iterations(count) => Some(Schedule::plain(count.clone())),
        Goal::Solutions(count) => Some(Schedule::best(&layout.search_space(), count)),
    };

    let phase = schedule.as_ref().map_or(Angle::PI, |schedule| schedule.phase);
    let mark = |part| emit::marker(part, fitted.width, phase, options.level, options.toffoli());
    let staged = mark(&fitted.oracle);
    let oracle = staged.iter().map(|(gate, _)| gate.clone()).collect();
    let mut stages = staged.into_iter().map(|(gate, stage)| (stage, gate)).into_group_map();
    let mut builder = Builder::new(layout.width(), fitted.width);
    match &schedule {
        None => builder.bare_oracle(oracle),
        Some(schedule) => {
            let preparation = prepare::preparation(&space);
            let on_zero = mark(&fitted.diffuser).into_iter().map(|(gate, _)| gate);
            let diffuser = mirror(&preparation).chain(on_zero).chain(preparation.clone());
            let diffuser = diffuser.collect_vec();
            stages.insert(Stage::Preparation, preparation.clone());
            stages.insert(Stage::Diffuser, diffuser.clone());
            builder.search(preparation, oracle, diffuser, schedule);
        }
    }
    let stages = stages.into_iter().filter(|(_, gates)| !gates.is_empty());
    let stages = stages.sorted_by_key(|(stage, _)| *stage).collect();
    Ok(Synthesis { circuit: builder.circuit, layout, schedule, stages })
}

fn fit(model: &Model, space: &mut Space, options: &Options, goal: &Goal) -> Result<budget::Fitted> {
    let require_zero = |script: &mut Script, wires: std::ops::Range<usize>| {
        for wire in wires.map(Wire::new) {
            script.not(wire);
            script.require(wire);
        }
    };
    let (used, width) = (space.used_width(), space.width());
    let mut diffuser = Script::new(width, Stage::Diffuser);
    if *goal != Goal::Oracle {
        require_zero(&mut diffuser, 0..width);
    }
    let with_idle_wire = |mut script: Script| {
        if *goal == Goal::Oracle {
            script.stage = Stage::Ranges;
            require_zero(&mut script, used..width);
        }
        script
    };
    let fit = |oracles: &mut dyn Iterator<Item = Script>| {
        budget::fit(oracles.map(with_idle_wire), &diffuser, options.level, options.max_qubits)
    };

    if (options.encoding, options.level) == (Encoding::Cells, Level::Textbook) {
        return fit(&mut std::iter::once(textbook::script(model, space)));
    }
    let checks = plan::checks(space, options.level);
    // The preparation of `choices` reaches no code that is out of range.
    let start = match (options.encoding, goal) {
        (Encoding::Cells, _) | (_, Goal::Oracle) => oracle::range_checks(space),
        (Encoding::Choices, _) => Script::new(width, Stage::Ranges),
    };
    let script = |thrift| oracle::require_all(start.clone(), space, &checks, thrift);
    fit(&mut Thrift::ladder(checks.len()).map(script))
}

/// Lays out the registers and the named blocks of a file.
struct Builder {
    circuit: Circuit,
    search: usize,
    width: usize,
}

impl Builder {
    fn new(search: usize, width: usize) -> Self {
        let registers = [("search", search), ("ancilla", width - search)].into_iter();
        let registers = registers.filter(|&(_, size)| size > 0);
        let quantum_registers =
            registers.map(|(name, size)| Register { name: name.into(), size }).collect();
        Self { circuit: Circuit { quantum_registers, ..Circuit::default() }, search, width }
    }

    /// Defines a block on the first `width` qubits, and returns one call of it.
    fn define(
        &mut self,
        name: &str,
        width: usize,
        body: Vec<Unitary>,
        times: impl Into<num_bigint::BigUint>,
    ) -> Unitary {
        let block = self.circuit.define(Block { name: name.into(), width, body });
        Unitary::call(block, (0..width).map(Qubit::new).collect(), times)
    }

    fn define_gates(&mut self, name: &str, width: usize, gates: Vec<Gate>) -> Unitary {
        self.define(name, width, gates.into_iter().map(Unitary::Gate).collect(), 1u32)
    }

    fn bare_oracle(&mut self, oracle: Vec<Gate>) {
        let oracle = self.define_gates("g_oracle", self.width, oracle);
        self.circuit.body.push(Instruction::Apply(oracle));
    }

    fn search(
        &mut self,
        preparation: Vec<Gate>,
        oracle: Vec<Gate>,
        diffuser: Vec<Gate>,
        schedule: &Schedule,
    ) {
        let preparation = self.define_gates("g_prepare", self.search, preparation);
        let oracle = self.define_gates("g_oracle", self.width, oracle);
        let diffuser = self.define_gates("g_diffuser", self.width, diffuser);
        let iterations = self.define(
            "g_iteration",
            self.width,
            vec![oracle, diffuser],
            schedule.iterations.clone(),
        );

        let body = &mut self.circuit.body;
        body.push(Instruction::Apply(preparation));
        if !schedule.iterations.is_zero() {
            body.push(Instruction::Apply(iterations));
        }
        body.extend(
            (0..self.search).map(|bit| Instruction::Measure(Qubit::new(bit), Bit::new(bit))),
        );
        self.circuit
            .classical_registers
            .push(Register { name: "result".into(), size: self.search });
    }
}
