//! Defining gates, and checking that a call fits its gate.

use super::expand::{BodyCall, Definition, GateId, Instantiator, Meaning};
use super::expression::{Names, Vocabulary};
use super::fault::{Cause, Fault, count, quote};
use super::grammar::{self, Application, BodyStatement, Operand, Signature, Statement};
use super::number::Number;
use super::operator::Product;
use super::plain::Heads;
use super::scope::Scope;
use super::token::skip_trivia;
use crate::Watch;
use crate::circuit::Qubit;
use crate::qasm::standard::{self, Primitive};
use crate::qasm::{MAX_NESTING, Version};

pub struct Gates<'w> {
    pub expander: Instantiator<'w>,
    pub scope: Scope,
    /// Whether the file that is being read must not be quoted, even by a later message.
    pub is_private: bool,
    /// Which qubits the statement under check has used. All false between checks.
    in_use: Vec<bool>,
}

/// When the body of a definition is expanded.
#[derive(Clone, Copy, PartialEq)]
pub enum Expansion {
    /// As it is read, if it has no parameters. A long body is then held only once.
    Early,
    /// At its first call, so that a gate that is never called leaves no block.
    OnDemand,
}

impl<'w> Gates<'w> {
    pub fn new(version: Version, watch: &'w dyn Watch) -> Self {
        let (expander, scope) = (Instantiator::new(watch), Scope { version, ..Scope::default() });
        let mut gates = Self { expander, scope, is_private: false, in_use: Vec::new() };
        gates.add_primitives(&[standard::U]);
        match version {
            Version::Two => gates.add_primitives(&[standard::CX]),
            Version::Three => gates.add_built_in("gphase", 1, 0, Meaning::GlobalPhase),
        }
        gates
    }

    /// Brings `qelib1.inc` into scope, and in OpenQASM 3 what `stdgates.inc` has besides.
    pub fn include_standard(&mut self) -> Result<(), Cause> {
        if self.scope.included.is_empty() {
            self.include(&standard::PRIMITIVES, standard::COMPOSITES)?;
            if self.scope.version == Version::Three {
                self.include(&standard::VERSION_3_PRIMITIVES, "")?;
            }
        }
        match self.scope.own.keys().filter(|name| self.scope.is_reserved(name)).min() {
            Some(name) => Err(Cause::mistake(format!("this defines `{name}` a second time"))),
            None => Ok(()),
        }
    }

    /// Brings `hqslib1.inc` into scope, which has the standard gates too.
    pub fn include_quantinuum(&mut self) -> Result<(), Cause> {
        self.include_standard()?;
        self.include(&[], standard::QUANTINUUM)
    }

    /// A library is read out of sight of the program's own gates.
    fn include(&mut self, primitives: &[Primitive], definitions: &str) -> Result<(), Cause> {
        let own = std::mem::take(&mut self.scope.own);
        self.add_primitives(primitives);
        self.add_definitions(definitions).map_err(|fault| fault.cause)?;
        let library = std::mem::replace(&mut self.scope.own, own);
        self.scope.included.extend(library.into_iter().filter(|(name, _)| !name.starts_with('_')));
        Ok(())
    }

    fn add_primitives(&mut self, primitives: &[Primitive]) {
        for &(name, parameters, qubits, build) in primitives {
            // OpenQASM 2 has no way to observe it.
            let phase =
                standard::global_phase(name).filter(|_| self.scope.version == Version::Three);
            let meaning = Meaning::Primitive(build, phase.map(Number::of_angle));
            self.add_built_in(name, parameters, qubits, meaning);
        }
    }

    fn add_built_in(&mut self, name: &str, parameters: usize, qubits: usize, meaning: Meaning) {
        let definitions = &mut self.expander.definitions;
        self.scope.own.insert(name.into(), GateId::new(definitions.len()));
        let (name, resets) = (name.into(), Vec::new());
        definitions.push(Definition { name, parameters, qubits, depth: 0, resets, meaning });
    }

    fn add_definitions<'a>(&mut self, mut input: &'a str) -> Result<(), Fault<'a>> {
        let names = Names::default();
        let vocabulary = Vocabulary::of_gate(self.scope.version, &names);
        while !skip_trivia(input).is_empty() {
            let (body, Statement::Gate(signature)) = grammar::statement(input, vocabulary)? else {
                unreachable!("a library holds only definitions")
            };
            input = self.define(&signature, body, Expansion::OnDemand)?;
        }
        Ok(())
    }

    pub fn declare_opaque<'a>(&mut self, signature: &Signature<'a>) -> Result<(), Fault<'a>> {
        let shape = (signature.name, signature.parameters.len(), signature.qubits.len());
        let (name, parameters, qubits, idle) = standard::DELAY;
        let meaning = match shape == (name, parameters, qubits) {
            true => Meaning::Primitive(idle, None),
            false => Meaning::Opaque((!self.is_private).then(|| signature.name.into())),
        };
        self.add(signature, 0, Vec::new(), meaning)
    }

    /// Reads the body of a definition from `input`, and returns the text after it.
    pub fn define<'a>(
        &mut self,
        signature: &Signature<'a>,
        mut input: &'a str,
        expansion: Expansion,
    ) -> Result<&'a str, Fault<'a>> {
        let is_early = expansion == Expansion::Early && signature.parameters.is_empty();
        let (mut steps, mut body, mut opaque, mut depth) =
            (Vec::new(), Product::default(), None, 1);
        let mut heads = Heads::default();
        let resets;
        (input, resets) = grammar::leading_resets(input, self.scope.version)?;
        let resets = own_qubits(&resets, &signature.qubits)?;
        let qubit_of = |name| signature.qubits.get(name).copied().map(Qubit::new);
        loop {
            let start = skip_trivia(input);
            if is_early
                && let Some((unitary, phase, rest)) =
                    heads.statement(start, &self.scope, &mut self.expander, qubit_of)
            {
                let added =
                    body.append(Some(unitary), phase.as_ref(), &mut self.expander.allowance);
                added.map_err(|cause| cause.at(&start[..0]))?;
                input = rest;
                continue;
            }
            let Some((name, step)) = self.next_step(signature, &mut input)? else { break };
            let callee = self.expander.definition(step.gate);
            // A power multiplies a count, as a level of definitions can.
            let powers = step.modifiers.as_ref().map_or(0, |it| it.exponents.len());
            depth = depth.max(callee.depth + powers + 1);
            let added = if let Meaning::Opaque(name) = &callee.meaning {
                opaque.get_or_insert_with(|| name.clone());
                Ok(())
            } else if is_early {
                self.expander.expand_into(&mut body, &step)
            } else {
                self.expander.keep(&mut steps, step)
            };
            added.map_err(|cause| cause.at(name))?;
        }
        let meaning = match opaque {
            Some(name) => Meaning::Opaque(name),
            None if is_early => {
                let own = self.expander.close(signature.name.into(), signature.qubits.len(), body);
                Meaning::Fixed(own.map_err(|cause| cause.at(signature.name))?)
            }
            None => Meaning::Template(steps.into()),
        };
        self.add(signature, depth.max(heads.depth + 1), resets, meaning)?;
        Ok(input)
    }

    /// The next gate in a body, with its name in the source.
    fn next_step<'a>(
        &mut self,
        signature: &Signature,
        input: &mut &'a str,
    ) -> Result<Option<(&'a str, BodyCall)>, Fault<'a>> {
        loop {
            let statement;
            let vocabulary = Vocabulary::of_gate(self.scope.version, &signature.parameters);
            (*input, statement) = grammar::body_statement(input, vocabulary)?;
            match statement {
                BodyStatement::End => return Ok(None),
                BodyStatement::Barrier(operands) => drop(own_qubits(&operands, &signature.qubits)?),
                BodyStatement::Apply(application) => {
                    let gate = self.resolve(&application)?;
                    if !self.expander.definition(gate).resets.is_empty() {
                        let message = "a gate with a `reset` cannot be a part of another".into();
                        let help = Some("call it outside the definition");
                        return Err(Cause::Mistake(message, help).at(application.gate));
                    }
                    let qubits = own_qubits(&application.operands, &signature.qubits)?;
                    self.check_distinct(&qubits, &application.operands)?;
                    let Application { modifiers, gate: name, arguments, .. } = application;
                    return Ok(Some((name, BodyCall { modifiers, gate, arguments, qubits })));
                }
            }
        }
    }

    fn add<'a>(
        &mut self,
        signature: &Signature<'a>,
        depth: usize,
        resets: Vec<Qubit>,
        meaning: Meaning,
    ) -> Result<(), Fault<'a>> {
        let name = signature.name;
        if self.scope.own.contains_key(name) || self.scope.is_reserved(name) {
            return Err(Cause::mistake(format!("{} is already defined", quote(name))).at(name));
        }
        if depth > MAX_NESTING {
            let message =
                format!("gate definitions nest more than {MAX_NESTING} deep; inline some");
            return Err(Cause::Limit(message).at(name));
        }
        let (parameters, qubits) = (signature.parameters.len(), signature.qubits.len());
        let definition =
            Definition { name: name.into(), parameters, qubits, depth, resets, meaning };
        let gate = self.expander.define(definition).map_err(|cause| cause.at(name))?;
        self.scope.own.insert(name.into(), gate);
        Ok(())
    }

    /// The gate that is called, if it takes as many arguments and qubits as it is given.
    pub fn resolve<'a>(&self, application: &Application<'a>) -> Result<GateId, Fault<'a>> {
        let name = application.gate;
        let gate = self.scope.find(name).ok_or_else(|| self.scope.undefined(name).at(name))?;
        let definition = self.expander.definition(gate);
        if application.modifiers.is_some() && !definition.resets.is_empty() {
            return Err(Cause::mistake("a gate with a `reset` takes no modifier").at(name));
        }
        let controls = application.modifiers.as_ref().map_or(0, |it| it.controls.len());
        for (noun, needed, given) in [
            ("parameter", definition.parameters, application.arguments.count()),
            ("qubit", controls + definition.qubits, application.operands.len()),
        ] {
            if needed != given {
                let message = format!("{} takes {}, not {given}", quote(name), count(needed, noun));
                return Err(Cause::mistake(message).at(name));
            }
        }
        Ok(gate)
    }

    pub fn check_distinct<'a>(
        &mut self,
        qubits: &[Qubit],
        operands: &[Operand<'a>],
    ) -> Result<(), Fault<'a>> {
        let needed =
            qubits.iter().map(|qubit| qubit.index() + 1).fold(self.in_use.len(), usize::max);
        self.in_use.resize(needed, false);
        let repeat = qubits
            .iter()
            .position(|qubit| std::mem::replace(&mut self.in_use[qubit.index()], true));
        qubits.iter().for_each(|qubit| self.in_use[qubit.index()] = false);
        match repeat {
            Some(place) => {
                Err(Cause::mistake("the gate is given this qubit twice").at(operands[place].name))
            }
            None => Ok(()),
        }
    }
}

/// The places of a statement's operands among the qubits of the definition that it is in.
fn own_qubits<'a>(operands: &[Operand<'a>], qubits: &Names) -> Result<Vec<Qubit>, Fault<'a>> {
    let resolve = |&Operand { name, index }: &Operand<'a>| match (qubits.get(name), index) {
        (Some(&place), None) => Ok(Qubit::new(place)),
        (Some(_), Some(index)) => {
            Err(Cause::mistake(format!("{} is one qubit, and takes no index", quote(name)))
                .at(index))
        }
        (None, _) => {
            Err(Cause::mistake(format!("{} is not a qubit of this gate", quote(name))).at(name))
        }
    };
    operands.iter().map(resolve).collect()
}
