//! Turns gate definitions into blocks: one for each set of values that a gate is called with.
//!
//! A block is made once and then called, so definitions that double sixty times stay small.

use std::cell::Cell;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::allowance::Allowance;
use super::expression::Arguments;
use super::fault::{Cause, quote};
use super::number::{Number, UnstableAngle};
use crate::Watch;
use crate::circuit::{Block, BlockId, Gate, Qubit, Unitary};
use crate::index::index_type;
use crate::qasm::standard::Build;

index_type! {
    /// A place in [`Instantiator::definitions`].
    GateId
}

pub struct Definition {
    pub name: String,
    pub parameters: usize,
    pub qubits: usize,
    /// The length of the longest chain of definitions that starts here.
    pub depth: usize,
    /// Its own qubits that are reset before its gates.
    pub resets: Vec<Qubit>,
    pub meaning: Meaning,
}

pub enum Meaning {
    Primitive(Build),
    /// Gates that await the values of the parameters.
    Template(Vec<BodyCall>),
    /// A gate that is expanded already, since it has no parameters.
    Fixed(Unitary),
    /// The opaque gate that this one is, or calls. One from a private file goes unnamed.
    Opaque(Option<String>),
}

/// One statement of a definition.
pub struct BodyCall {
    pub gate: GateId,
    pub arguments: Arguments,
    pub qubits: Vec<Qubit>,
}

/// A gate and the values of its parameters.
pub type Instance = (GateId, Vec<Number>);

pub struct Instantiator<'w> {
    pub definitions: Vec<Definition>,
    pub blocks: Vec<Block>,
    pub allowance: Allowance<'w>,
    /// The first that a gate was given.
    pub unstable_angle: Cell<Option<UnstableAngle>>,
    /// What each template has become, on its own qubits.
    expanded: FxHashMap<Instance, Unitary>,
}

/// A template that is partly expanded.
struct Expansion {
    instance: Instance,
    steps_done: usize,
    body: Vec<Unitary>,
}

impl<'w> Instantiator<'w> {
    /// Roughly what a block or a definition takes besides its gates, with its table entries.
    const OVERHEAD: usize = 512;

    pub fn new(watch: &'w dyn Watch) -> Self {
        Self {
            definitions: Vec::new(),
            blocks: Vec::new(),
            allowance: Allowance::new(watch),
            unstable_angle: Cell::new(None),
            expanded: FxHashMap::default(),
        }
    }

    pub fn definition(&self, gate: GateId) -> &Definition {
        &self.definitions[gate.index()]
    }

    pub fn define(&mut self, definition: Definition) -> Result<GateId, Cause> {
        self.allowance.spend(Self::OVERHEAD + size_of_val(&*definition.resets))?;
        self.definitions.push(definition);
        Ok(GateId::new(self.definitions.len() - 1))
    }

    /// Adds a step to a template.
    pub fn keep(&mut self, steps: &mut Vec<BodyCall>, step: BodyCall) -> Result<(), Cause> {
        let boxed = step.arguments.size_in_bytes() + step.qubits.capacity() * size_of::<Qubit>();
        self.allowance.spend(size_of::<BodyCall>() + boxed)?;
        steps.push(step);
        Ok(())
    }

    /// Adds a step to the body of a gate that has no parameters.
    pub fn expand_into(&mut self, body: &mut Vec<Unitary>, step: &BodyCall) -> Result<(), Cause> {
        let unitary = self.apply(&(step.gate, step.arguments.evaluate(&[])?), &step.qubits)?;
        self.allowance.append(body, unitary)
    }

    /// The gate on these qubits.
    pub fn apply(&mut self, instance: &Instance, qubits: &[Qubit]) -> Result<Unitary, Cause> {
        loop {
            match self.try_apply(instance, qubits)? {
                Some(unitary) => return Ok(unitary),
                None => self.expand(instance.clone())?,
            }
        }
    }

    /// The gate on these qubits, unless it is a template that has yet to be expanded.
    fn try_apply(&self, instance: &Instance, qubits: &[Qubit]) -> Result<Option<Unitary>, Cause> {
        let (gate, values) = instance;
        match &self.definition(*gate).meaning {
            Meaning::Primitive(build) => {
                let unstable = values.iter().find_map(|value| value.instability());
                self.unstable_angle.update(|first| first.or(unstable));
                let angles: ArrayVec<_, 3> = values.iter().map(|value| value.angle()).collect();
                Ok(Some(Unitary::Gate(build(&angles, qubits))))
            }
            Meaning::Template(_) => Ok(self.expanded.get(instance).map(|own| place(own, qubits))),
            Meaning::Fixed(own) => Ok(Some(place(own, qubits))),
            Meaning::Opaque(name) => {
                let name = name.as_deref().map_or("an included gate".into(), quote);
                let message = format!("{name} is opaque, so what it does is unknown");
                Err(Cause::Mistake(message, Some("define it with `gate`")))
            }
        }
    }

    /// Expands a template and all that it calls, on a stack of its own.
    fn expand(&mut self, instance: Instance) -> Result<(), Cause> {
        let start = |instance| Expansion { instance, steps_done: 0, body: Vec::new() };
        let mut stack = vec![start(instance)];
        while let Some(mut frame) = stack.pop() {
            if let Some(missing) = self.advance(&mut frame)? {
                stack.extend([frame, start(missing)]);
                continue;
            }
            let Definition { name, qubits, .. } = self.definition(frame.instance.0);
            let own = self.close(Block { name: name.clone(), width: *qubits, body: frame.body })?;
            self.expanded.insert(frame.instance, own);
        }
        Ok(())
    }

    /// Takes the frame's steps up to one that needs another template expanded first.
    fn advance(&mut self, frame: &mut Expansion) -> Result<Option<Instance>, Cause> {
        let (gate, parameters) = &frame.instance;
        let Meaning::Template(steps) = &self.definitions[gate.index()].meaning else {
            unreachable!("only templates await expansion")
        };
        for step in &steps[frame.steps_done..] {
            // Paying for the step itself bounds the time too, even if its calls all merge.
            self.allowance.spend(step.arguments.size_in_bytes() / 8 + step.qubits.len())?;
            let callee = (step.gate, step.arguments.evaluate(parameters)?);
            let Some(unitary) = self.try_apply(&callee, &step.qubits)? else {
                self.allowance.spend(size_of_val(&*callee.1))?;
                return Ok(Some(callee));
            };
            self.allowance.append(&mut frame.body, unitary)?;
            frame.steps_done += 1;
        }
        Ok(None)
    }

    /// What a finished definition stands for, on its own qubits. One that only repeats a call
    /// needs no block, so nested repeats read back as the single count that they spell.
    pub fn close(&mut self, mut block: Block) -> Result<Unitary, Cause> {
        self.allowance
            .spend(Self::OVERHEAD + block.name.len() + block.width * size_of::<Qubit>())?;
        if let [Unitary::Call(call)] = &block.body[..]
            && call.times.bits() > 1
        {
            return Ok(block.body.remove(0));
        }
        let (a, b, target) = (Qubit(0), Qubit(1), Qubit(2));
        if block.body == Gate::relative_toffoli_spelling(a, b, target).map(Unitary::Gate) {
            return Ok(Unitary::Gate(Gate::Rccx(a, b, target)));
        } else if block.body == Gate::and_spelling(a, b, target).map(Unitary::Gate) {
            return Ok(Unitary::Gate(Gate::And(a, b, target)));
        }
        let own_qubits = (0..block.width).map(Qubit::new).collect();
        block.body.shrink_to_fit();
        self.blocks.push(block);
        Ok(Unitary::call(BlockId::new(self.blocks.len() - 1), own_qubits, 1_u8))
    }
}

/// Moves a unitary from a definition's own qubits to those of a call.
#[inline]
pub fn place(own: &Unitary, qubits: &[Qubit]) -> Unitary {
    let rename = |qubit: Qubit| qubits[qubit.index()];
    match own {
        Unitary::Gate(gate) => Unitary::Gate(gate.map_qubits(rename)),
        Unitary::Call(call) => {
            let qubits = call.qubits.iter().copied().map(rename).collect();
            Unitary::call(call.block, qubits, call.times.clone())
        }
    }
}
