//! The wires of one lookup, each with the function that it holds.
//!
//! Knowing the functions, the workspace finds the cheapest gates that add one more to a wire. That
//! is how a step to the next trie node costs one CX or one Toffoli where it can, and how
//! don't-cares pay off.

use itertools::Itertools;
use smallvec::SmallVec;

use super::trie::{Trie, TrieNodeId, WalkPart};
use crate::synth::script::{Step, Wire};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Zero,
    Input(usize),
    Node(TrieNodeId),
}

/// A wire or its negation, with its values on the sampled points.
#[derive(Clone, Copy)]
struct Operand {
    wire: Wire,
    negated: bool,
    sample: u64,
}

/// The XOR of a constant, up to two wires, and up to one product.
#[derive(Clone, Copy, Default)]
struct Recipe {
    constant: bool,
    wires: [Option<Wire>; 2],
    product: Option<[Operand; 2]>,
}

/// Wires are numbered from 0: the inputs, a scratch wire for each input, then the output.
struct Workspace<'a> {
    trie: &'a Trie,
    /// Each input and scratch wire's content, and its values on the sampled points.
    held: SmallVec<[(Content, u64); 24]>,
    /// Recipes are sought on one word of points, and then checked on all. A trie that fits a word
    /// needs no list of them.
    sampled: Vec<usize>,
    steps: Vec<Step>,
}

/// The steps of one part of a walk.
pub fn plan(trie: &Trie, part: WalkPart) -> Vec<Step> {
    match part {
        WalkPart::Move { from, to } => Workspace::at(trie, from, to).move_to(to),
        WalkPart::Feed { at, node } => Workspace::at(trie, at, node).feed(node),
        WalkPart::Clear { at, kept } => Workspace::at(trie, at, at).clear(kept),
    }
}

/// What each scratch wire holds while the walk is at `stop`.
fn scratch_at(trie: &Trie, stop: TrieNodeId) -> SmallVec<[Content; 12]> {
    let mut scratch = SmallVec::from_elem(Content::Zero, trie.width());
    for id in trie.ancestors(stop).filter(|&id| trie.node(id).alias.is_none()) {
        scratch[trie.node(id).bit] = Content::Node(id);
    }
    scratch
}

impl<'a> Workspace<'a> {
    /// The wires as they are at `stop`, ready for work on the path to `focus`.
    fn at(trie: &'a Trie, stop: TrieNodeId, focus: TrieNodeId) -> Self {
        let mut sampled = vec![];
        if trie.point_count() > 64 {
            let paths = trie.ancestors(stop).interleave(trie.ancestors(focus));
            let ranges = paths.chain([Trie::ROOT]).map(|id| &trie.node(id).points);
            sampled.extend(ranges.flat_map(|points| [points.start, points.end - 1]));
            sampled = sampled.into_iter().sorted_unstable().dedup().take(64).collect();
        }
        let mut workspace = Self { trie, held: SmallVec::new(), sampled, steps: vec![] };
        let contents = (0..trie.width()).map(Content::Input).chain(scratch_at(trie, stop));
        workspace.held = contents.map(|content| (content, workspace.sample(content))).collect();
        workspace
    }

    fn move_to(mut self, stop: TrieNodeId) -> Vec<Step> {
        let wanted = scratch_at(self.trie, stop);
        // Children go first, while their parents can still clear them.
        for (bit, &content) in wanted.iter().enumerate() {
            let is_in_use = self.held[self.trie.width() + bit].0 != Content::Zero;
            if is_in_use && !self.try_set(bit, content) {
                self.set(bit, Content::Zero);
            }
        }
        wanted.iter().enumerate().rev().for_each(|(bit, &content)| self.set(bit, content));
        self.steps
    }

    fn feed(mut self, node: TrieNodeId) -> Vec<Step> {
        let output = Wire::new(self.held.len());
        let recipe = self.recipe([Content::Zero, Content::Node(node)], output);
        self.apply(&recipe.expect("the node or its parent is on a wire"), output);
        self.steps
    }

    fn clear(mut self, kept: u64) -> Vec<Step> {
        for bit in (0..self.trie.width()).filter(|bit| kept >> bit & 1 == 0) {
            self.set(bit, Content::Zero);
        }
        self.steps
    }

    fn set(&mut self, bit: usize, content: Content) {
        let is_set = self.try_set(bit, content);
        assert!(is_set, "a node is the product of its parent and one input bit");
    }

    /// Makes a bit's scratch wire hold `content`, if a single recipe can.
    fn try_set(&mut self, bit: usize, content: Content) -> bool {
        let wire = Wire::new(self.trie.width() + bit);
        let (old, _) = self.held[wire.index()];
        if old != content {
            let Some(recipe) = self.recipe([old, content], wire) else { return false };
            self.apply(&recipe, wire);
            self.held[wire.index()] = (content, self.sample(content));
        }
        true
    }

    /// The cheapest way to the XOR of `change` from the wires other than `target`.
    fn recipe(&self, change: [Content; 2], target: Wire) -> Option<Recipe> {
        let all = self.sample(Content::Node(Trie::ROOT));
        let mut operands = SmallVec::<[Operand; 64]>::new();
        for (wire, &(content, sample)) in (0..).map(Wire).zip(&self.held) {
            if wire != target && !self.is_constant(content) {
                operands.push(Operand { wire, negated: false, sample });
                operands.push(Operand { wire, negated: true, sample: sample ^ all });
            }
        }
        let operands = &operands[..];
        let exact = |recipe: Recipe| self.is_exact(&recipe, change).then_some(recipe);
        let with_wire = |goal: u64, extra: Option<Wire>| {
            operands.iter().filter(|operand| operand.sample == goal).find_map(|operand| {
                let wires = [Some(operand.wire), extra];
                exact(Recipe { constant: operand.negated, wires, product: None })
            })
        };
        let with_product = |goal: u64, extra: Option<Wire>| {
            [(goal, false), (goal ^ all, true)].into_iter().find_map(|(goal, constant)| {
                let recipe = |pair| Recipe { constant, wires: [None, extra], product: Some(pair) };
                find_factors(goal, operands, |pair| exact(recipe(pair)))
            })
        };
        let goal = self.sample(change[0]) ^ self.sample(change[1]);
        let wires = || operands.iter().step_by(2);
        let constant = (goal == 0 || goal == all).then_some(goal == all);
        (constant.and_then(|constant| exact(Recipe { constant, ..Recipe::default() })))
            .or_else(|| with_wire(goal, None))
            .or_else(|| wires().find_map(|one| with_wire(goal ^ one.sample, Some(one.wire))))
            .or_else(|| with_product(goal, None))
            .or_else(|| wires().find_map(|one| with_product(goal ^ one.sample, Some(one.wire))))
    }

    /// Whether a recipe that is right on the sampled points is right on all.
    fn is_exact(&self, recipe: &Recipe, change: [Content; 2]) -> bool {
        let is_right_on = |word: usize| {
            let all = self.word(Content::Node(Trie::ROOT), word);
            let value = |wire: Wire, negated: bool| {
                self.word(self.held[wire.index()].0, word) ^ if negated { all } else { 0 }
            };
            let constant = if recipe.constant { all } else { 0 };
            let sum = recipe.wires.iter().flatten().fold(constant, |sum, &w| sum ^ value(w, false));
            let factors = recipe.product.map_or([0; 2], |of| of.map(|f| value(f.wire, f.negated)));
            sum ^ factors[0] & factors[1] == self.word(change[0], word) ^ self.word(change[1], word)
        };
        self.sampled.is_empty() || (0..self.trie.point_count().div_ceil(64)).all(is_right_on)
    }

    fn apply(&mut self, recipe: &Recipe, target: Wire) {
        self.steps.extend(recipe.wires.iter().flatten().map(|&wire| Step::Cx(wire, target)));
        if let Some([a, b]) = recipe.product {
            let inversions = [a, b].into_iter().filter(|l| l.negated).map(|l| Step::Not(l.wire));
            self.steps.extend(inversions.clone());
            self.steps.push(Step::Toffoli(a.wire, b.wire, target));
            self.steps.extend(inversions);
        }
        self.steps.extend(recipe.constant.then_some(Step::Not(target)));
    }

    fn is_constant(&self, content: Content) -> bool {
        match content {
            Content::Zero => true,
            Content::Input(bit) => !self.trie.varies(bit),
            Content::Node(_) => false,
        }
    }

    /// The content's values on the points from 64 · `word` on.
    fn word(&self, content: Content, word: usize) -> u64 {
        let below = |point: usize| crate::bits::lowest(point.saturating_sub(64 * word).min(64));
        match content {
            Content::Zero => 0,
            Content::Input(bit) => self.trie.inputs[bit].words()[word],
            Content::Node(id) => {
                let points = &self.trie.node(id).points;
                below(points.end) ^ below(points.start)
            }
        }
    }

    fn sample(&self, content: Content) -> u64 {
        let gather = |value: &dyn Fn(usize) -> bool| {
            self.sampled.iter().fold(0, |sample, &point| sample << 1 | u64::from(value(point)))
        };
        match content {
            _ if self.sampled.is_empty() => self.word(content, 0),
            Content::Zero => 0,
            Content::Input(bit) => gather(&|point| self.trie.inputs[bit].get(point)),
            Content::Node(id) => gather(&|point| self.trie.node(id).points.contains(&point)),
        }
    }
}

/// The first pair of operands whose product is `goal` on the sampled points, and that `accept`s.
fn find_factors(
    goal: u64,
    operands: &[Operand],
    accept: impl Fn([Operand; 2]) -> Option<Recipe>,
) -> Option<Recipe> {
    let mut divisors = operands.iter().enumerate().filter(|(_, a)| goal & !a.sample == 0);
    divisors.find_map(|(place, &a)| {
        let partners = operands[place + 1..].iter();
        let mut partners = partners.filter(|b| a.sample & b.sample == goal && a.wire != b.wire);
        partners.find_map(|&b| accept([a, b]))
    })
}
