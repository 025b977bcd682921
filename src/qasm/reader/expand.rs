//! Turns gate definitions into blocks: one for each set of values that a gate is called with.
//!
//! A block is made once and then called, so definitions that double sixty times stay small.

use std::cell::Cell;
use std::rc::Rc;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::allowance::Allowance;
use super::expression::Arguments;
use super::fault::{Cause, quote};
use super::grammar::Modifiers;
use super::modify::{ChangedBlocks, Modification, Modifier, first_qubits};
use super::number::{Number, UnstableAngle};
use super::operator::{Operator, Product};
use crate::Watch;
use crate::circuit::{Block, Gate, Qubit, Unitary};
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
    /// A gate of the IR, and the global phase that it lacks.
    Primitive(Build, Option<Number>),
    /// `gphase`.
    GlobalPhase,
    /// Gates that await the values of the parameters.
    Template(Rc<[BodyCall]>),
    /// A gate that is expanded already, since it has no parameters.
    Fixed(Operator),
    /// The opaque gate that this one is, or calls. One from a private file goes unnamed.
    Opaque(Option<String>),
}

/// One statement of a definition.
pub struct BodyCall {
    pub modifiers: Option<Box<Modifiers>>,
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
    expanded: FxHashMap<Instance, Operator>,
    /// Likewise each gate with modifiers.
    modified: FxHashMap<(Instance, Modification), Operator>,
    changed: ChangedBlocks,
}

/// A template that is partly expanded.
struct Expansion {
    instance: Instance,
    steps_done: usize,
    body: Product,
}

impl<'w> Instantiator<'w> {
    pub fn new(watch: &'w dyn Watch) -> Self {
        Self {
            definitions: Vec::new(),
            blocks: Vec::new(),
            allowance: Allowance::new(watch),
            unstable_angle: Cell::new(None),
            expanded: FxHashMap::default(),
            modified: FxHashMap::default(),
            changed: ChangedBlocks::default(),
        }
    }

    pub fn definition(&self, gate: GateId) -> &Definition {
        &self.definitions[gate.index()]
    }

    pub fn define(&mut self, definition: Definition) -> Result<GateId, Cause> {
        self.allowance.spend(Allowance::OVERHEAD + size_of_val(&*definition.resets))?;
        self.definitions.push(definition);
        Ok(GateId::new(self.definitions.len() - 1))
    }

    /// Adds a step to a template.
    pub fn keep(&mut self, steps: &mut Vec<BodyCall>, step: BodyCall) -> Result<(), Cause> {
        let boxed = step.arguments.size_in_bytes() + step.qubits.capacity() * size_of::<Qubit>();
        let modifiers = step.modifiers.as_deref().map_or(0, Modifiers::size_in_bytes);
        self.allowance.spend(size_of::<BodyCall>() + boxed + modifiers)?;
        steps.push(step);
        Ok(())
    }

    /// Adds a step to the body of a gate that has no parameters.
    pub fn expand_into(&mut self, body: &mut Product, step: &BodyCall) -> Result<(), Cause> {
        let (instance, modification) = step.evaluate(&[])?;
        let Operator { unitary, phase } =
            self.apply(&instance, modification.as_ref(), &step.qubits)?;
        body.append(unitary, phase.as_ref(), &mut self.allowance)
    }

    /// The gate on these qubits.
    pub fn apply(
        &mut self,
        instance: &Instance,
        modification: Option<&Modification>,
        qubits: &[Qubit],
    ) -> Result<Operator, Cause> {
        loop {
            match self.try_apply(instance, modification, qubits)? {
                Some(operator) => return Ok(operator),
                None => self.expand(instance.clone())?,
            }
        }
    }

    /// The gate on these qubits, unless it is a template that has yet to be expanded.
    fn try_apply(
        &mut self,
        instance: &Instance,
        modification: Option<&Modification>,
        qubits: &[Qubit],
    ) -> Result<Option<Operator>, Cause> {
        let Some(modification) = modification else { return self.unmodified(instance, qubits) };
        let key = (instance.clone(), modification.clone());
        if let Some(own) = self.modified.get(&key) {
            return Ok(Some(own.on(qubits)));
        }
        let Definition { ref name, qubits: width, .. } = self.definitions[instance.0.index()];
        let Some(own) = self.unmodified(instance, &first_qubits(width))? else { return Ok(None) };
        self.note_instability(own.phase.iter().chain(&modification.exponents));
        let numbers = size_of_val(&*instance.1) + size_of_val(&*modification.exponents);
        self.allowance.spend(Allowance::OVERHEAD + numbers + size_of_val(qubits))?;
        let Self { blocks, changed, allowance, .. } = self;
        let own = Modifier { name, blocks, changed, allowance }.modify(own, width, modification)?;
        Ok(Some(self.modified.entry(key).or_insert(own).on(qubits)))
    }

    fn unmodified(&self, instance: &Instance, qubits: &[Qubit]) -> Result<Option<Operator>, Cause> {
        let (gate, values) = instance;
        match &self.definition(*gate).meaning {
            &Meaning::Primitive(build, phase) => {
                self.note_instability(values);
                let angles: ArrayVec<_, 3> = values.iter().map(|value| value.angle()).collect();
                Ok(Some(Operator { unitary: Some(Unitary::Gate(build(&angles, qubits))), phase }))
            }
            Meaning::GlobalPhase => Ok(Some(Operator { unitary: None, phase: Some(values[0]) })),
            Meaning::Template(_) => Ok(self.expanded.get(instance).map(|own| own.on(qubits))),
            Meaning::Fixed(own) => Ok(Some(own.on(qubits))),
            Meaning::Opaque(name) => {
                let name = name.as_deref().map_or("an included gate".into(), quote);
                let message = format!("{name} is opaque, so what it does is unknown");
                Err(Cause::Mistake(message, Some("define it with `gate`")))
            }
        }
    }

    fn note_instability<'n>(&self, values: impl IntoIterator<Item = &'n Number>) {
        let unstable = values.into_iter().find_map(|value| value.instability());
        self.unstable_angle.update(|first| first.or(unstable));
    }

    /// Expands a template and all that it calls, on a stack of its own.
    fn expand(&mut self, instance: Instance) -> Result<(), Cause> {
        let start = |instance| Expansion { instance, steps_done: 0, body: Product::default() };
        let mut stack = vec![start(instance)];
        while let Some(mut frame) = stack.pop() {
            if let Some(missing) = self.advance(&mut frame)? {
                stack.extend([frame, start(missing)]);
                continue;
            }
            let Definition { name, qubits, .. } = self.definition(frame.instance.0);
            let own = self.close(name.clone(), *qubits, frame.body)?;
            self.expanded.insert(frame.instance, own);
        }
        Ok(())
    }

    /// Takes the frame's steps up to one that needs another template expanded first.
    fn advance(&mut self, frame: &mut Expansion) -> Result<Option<Instance>, Cause> {
        let (gate, parameters) = &frame.instance;
        let Meaning::Template(steps) = &self.definition(*gate).meaning else {
            unreachable!("only templates await expansion")
        };
        for step in &Rc::clone(steps)[frame.steps_done..] {
            // Paying for the step itself bounds the time too, even if its calls all merge.
            let modifiers = step.modifiers.as_deref().map_or(0, Modifiers::size_in_bytes);
            let code = step.arguments.size_in_bytes() + modifiers;
            self.allowance.spend(code / 8 + step.qubits.len().max(1))?;
            let (callee, modification) = step.evaluate(parameters)?;
            let Some(it) = self.try_apply(&callee, modification.as_ref(), &step.qubits)? else {
                self.allowance.spend(size_of_val(&*callee.1))?;
                return Ok(Some(callee));
            };
            frame.body.append(it.unitary, it.phase.as_ref(), &mut self.allowance)?;
            frame.steps_done += 1;
        }
        Ok(None)
    }

    /// What a finished definition stands for, on its own qubits. One that only repeats a call
    /// needs no block, so nested repeats read back as the single count that they spell.
    pub fn close(&mut self, name: String, width: usize, body: Product) -> Result<Operator, Cause> {
        let Product { unitaries: mut body, phase } = body;
        let (a, b, target) = (Qubit(0), Qubit(1), Qubit(2));
        let unitary = match &body[..] {
            _ if width == 0 => None,
            [Unitary::Call(call)] if call.times.bits() > 1 => body.pop(),
            _ if body == Gate::relative_toffoli_spelling(a, b, target).map(Unitary::Gate) => {
                Some(Unitary::Gate(Gate::Rccx(a, b, target)))
            }
            _ if body == Gate::and_spelling(a, b, target).map(Unitary::Gate) => {
                Some(Unitary::Gate(Gate::And(a, b, target)))
            }
            _ => {
                let block = self.allowance.define(&mut self.blocks, Block { name, width, body })?;
                let unitary = Some(Unitary::call(block, first_qubits(width), 1_u8));
                return Ok(Operator { unitary, phase });
            }
        };
        self.allowance.spend(Allowance::OVERHEAD + width * size_of::<Qubit>())?;
        Ok(Operator { unitary, phase })
    }
}

impl BodyCall {
    fn evaluate(&self, parameters: &[Number]) -> Result<(Instance, Option<Modification>), Cause> {
        let modification = self.modifiers.as_ref().map(|it| Modification::of(it, parameters));
        Ok(((self.gate, self.arguments.evaluate(parameters)?), modification.transpose()?))
    }
}
