//! The wires of one lookup, each with the function that it holds.
//!
//! Knowing the functions, the workspace finds the cheapest gates that add one more to a wire. That is
//! how a step to the next trie node costs one CX or one Toffoli where it can, and how
//! don't-cares pay off.

use itertools::Itertools;

use crate::synth::script::{Step, Wire};
use crate::synth::truth_table::TruthTable;

#[derive(Clone, Copy)]
struct Literal {
    wire: Wire,
    negated: bool,
}

/// The XOR of a constant, up to two wires, and up to one product.
#[derive(Default)]
pub struct Recipe {
    constant: bool,
    wires: [Option<Wire>; 2],
    product: Option<[Literal; 2]>,
}

/// Wires are numbered from 0: the inputs, a scratch wire for each input, then the outputs.
pub struct Workspace {
    /// For each input and scratch wire, its function and that function's negation.
    held: Vec<[TruthTable; 2]>,
    pub steps: Vec<Step>,
}

impl Workspace {
    pub fn new(inputs: &[TruthTable], points: usize) -> Self {
        let zero = TruthTable::zeros(points);
        let functions = inputs.iter().chain(inputs.iter().map(|_| &zero));
        Self { held: functions.map(|held| [held.clone(), !held]).collect(), steps: vec![] }
    }

    pub fn held(&self, wire: Wire) -> &TruthTable {
        &self.held[wire.index()][0]
    }

    /// Makes a scratch wire hold `function`, if a single recipe can.
    pub fn try_set(&mut self, wire: Wire, function: &TruthTable) -> bool {
        let Some(recipe) = self.recipe(&(self.held(wire) ^ function), wire) else { return false };
        self.apply(&recipe, wire);
        self.held[wire.index()] = [function.clone(), !function];
        true
    }

    /// The cheapest way to `function` from the wires other than `target`.
    pub fn recipe(&self, function: &TruthTable, target: Wire) -> Option<Recipe> {
        if let Some(constant) = function.constant() {
            return Some(Recipe { constant, ..Recipe::default() });
        }
        let sources = (0..self.held.len()).map(Wire::new);
        let sources =
            sources.filter(|&wire| wire != target && self.held(wire).constant().is_none());
        let sources = sources.collect_vec();
        let as_wire = |function: &TruthTable| {
            let Literal { wire, negated } =
                literals(&sources).find(|&l| self.value(l) == function)?;
            Some(Recipe { constant: negated, wires: [Some(wire), None], product: None })
        };
        let as_product = |function: &TruthTable| {
            [(function, false), (&!function, true)].into_iter().find_map(|(function, constant)| {
                let product = Some(self.factors(function, &sources)?);
                Some(Recipe { constant, product, ..Recipe::default() })
            })
        };
        let with_a_wire = |rest: &dyn Fn(&TruthTable) -> Option<Recipe>| {
            sources.iter().find_map(|&wire| {
                let mut recipe = rest(&(function ^ self.held(wire)))?;
                recipe.wires[1] = Some(wire);
                Some(recipe)
            })
        };
        as_wire(function)
            .or_else(|| with_a_wire(&as_wire))
            .or_else(|| as_product(function))
            .or_else(|| with_a_wire(&as_product))
    }

    pub fn apply(&mut self, recipe: &Recipe, target: Wire) {
        self.steps.extend(recipe.wires.iter().flatten().map(|&wire| Step::Cx(wire, target)));
        if let Some([a, b]) = recipe.product {
            let inversions = [a, b].into_iter().filter(|l| l.negated).map(|l| Step::Not(l.wire));
            self.steps.extend(inversions.clone());
            self.steps.push(Step::Toffoli(a.wire, b.wire, target));
            self.steps.extend(inversions);
        }
        self.steps.extend(recipe.constant.then_some(Step::Not(target)));
    }

    fn value(&self, literal: Literal) -> &TruthTable {
        &self.held[literal.wire.index()][usize::from(literal.negated)]
    }

    fn factors(&self, function: &TruthTable, sources: &[Wire]) -> Option<[Literal; 2]> {
        let divisors = literals(sources).filter(|&literal| function.implies(self.value(literal)));
        divisors
            .array_combinations()
            .find(|&[a, b]| a.wire != b.wire && function.is_and_of(self.value(a), self.value(b)))
    }
}

fn literals(wires: &[Wire]) -> impl Iterator<Item = Literal> + Clone {
    wires.iter().flat_map(|&wire| [false, true].map(|negated| Literal { wire, negated }))
}
