//! The wide AND: turns a script's requirements into at most three wires that must all hold 1.
//!
//! Either way it takes one Toffoli for each requirement. The [`narrow`] tree also gives the two
//! operands of each AND back as scratch, since they are known to hold 1 wherever the result
//! matters (Khattar and Gidney's conditionally clean ancillas, arXiv 2407.17966).
//!
//! That is sound if the result of each AND is reserved before its first operand is required. Take
//! the first requirement that fails: every wire was right until then, so the ANDs above it start
//! from 0 and stay there, whatever goes wrong later.

use std::collections::VecDeque;

use super::Stage;
use super::script::{Script, Step, Wire};

/// The last three wires take a doubly controlled phase, which is cheaper than two more ANDs.
const ROOTS: usize = 3;

/// A script without requirements.
pub struct Conjunction {
    pub script: Script,
    pub roots: Vec<Wire>,
}

/// A balanced tree on fresh wires, with one root.
pub fn textbook(script: &Script) -> Conjunction {
    let mut joined = script.sequel();
    joined.label = Stage::Conjunction.into();
    // Taken first, since a code out of range can leave garbage on a released wire.
    let results: Vec<_> = (1..Profile::of(script).len()).map(|_| joined.take()).collect();
    let mut operands = VecDeque::new();
    for &(step, label) in &script.steps {
        match step {
            Step::Require(wire) => operands.push_back(wire),
            _ => joined.steps.push((step, label)),
        }
    }
    for result in results {
        joined.push(Step::Toffoli(operands[0], operands[1], result));
        operands.drain(..2);
        operands.push_back(result);
    }
    Conjunction { script: joined, roots: operands.into() }
}

/// The least width for which [`narrow`] finds a tree.
pub fn least_width(script: &Script) -> usize {
    let profile = Profile::of(script);
    (script.width()..).find(|&width| profile.forest(width).is_some()).expect("a wide tree fits")
}

/// A tree that keeps the script within `width` wires, which is at least its [`least_width`].
pub fn narrow(script: &Script, width: usize) -> Conjunction {
    let profile = Profile::of(script);
    let (mut opening, mut closing) = (vec![0; profile.len()], vec![0; profile.len()]);
    for (first, last) in profile.forest(width).expect("the width was checked") {
        opening[first] += 1;
        closing[last] += 1;
    }

    let mut joined = script.sequel();
    joined.label = Stage::Conjunction.into();
    let (mut reserved, mut operands) = (vec![], vec![]);
    let mut nodes = opening.into_iter().zip(closing);
    for &(step, label) in &script.steps {
        let Step::Require(wire) = step else {
            joined.steps.push((step, label));
            continue;
        };
        let (opening, closing) = nodes.next().expect("the profile has every requirement");
        reserved.extend((0..opening).map(|_| joined.take()));
        operands.push(wire);
        for result in reserved.split_off(reserved.len() - closing).into_iter().rev() {
            let pair = operands.split_off(operands.len() - 2);
            joined.push(Step::Toffoli(pair[0], pair[1], result));
            for operand in pair {
                joined.not(operand);
                joined.push(Step::Release(operand));
            }
            operands.push(result);
        }
    }
    Conjunction { script: joined, roots: operands }
}

/// How many wires a script has in use around each of its requirements.
struct Profile {
    /// As the requirement is made.
    at: Vec<usize>,
    /// The most since the one before.
    before: Vec<usize>,
}

/// An AND, as the first and the last requirement under it.
type And = (usize, usize);

#[derive(Clone, Copy)]
enum Shape {
    /// For the least depth.
    Balanced,
    /// Each left branch takes all that it can, for the least width.
    Greedy,
}

impl Shape {
    /// The last requirement that the first of `parts` branches over `first..=last` may take.
    fn limit(self, first: usize, last: usize, parts: usize) -> usize {
        match self {
            Self::Balanced => first + (last - first) / parts,
            Self::Greedy => last + 1 - parts,
        }
    }
}

impl Profile {
    fn of(script: &Script) -> Self {
        let (mut at, mut before, mut peak) = (vec![], vec![], 0);
        for (step, in_use) in script.wires_in_use() {
            peak = peak.max(in_use);
            if let Step::Require(_) = step {
                at.push(in_use);
                before.push(std::mem::take(&mut peak));
            }
        }
        Self { at, before }
    }

    fn len(&self) -> usize {
        self.at.len()
    }

    fn forest(&self, width: usize) -> Option<Vec<And>> {
        [Shape::Balanced, Shape::Greedy].into_iter().find_map(|shape| {
            let (mut nodes, mut next, roots) = (vec![], 0, ROOTS.min(self.len()));
            for held in 0..roots {
                let room = width.checked_sub(held).filter(|&room| self.before[next] <= room)?;
                let limit = shape.limit(next, self.len() - 1, roots - held);
                next = 1 + self.tree(shape, (next, limit), room, &mut nodes);
            }
            (next == self.len()).then_some(nodes)
        })
    }

    /// Joins requirements from `first` on, as far towards `last` as `room` wires allow, and
    /// returns the last one joined. An AND holds one wire during its left branch, and two during
    /// its right.
    fn tree(&self, shape: Shape, (first, last): And, room: usize, nodes: &mut Vec<And>) -> usize {
        if first == last || self.at[first] >= room {
            return first;
        }
        let middle = self.tree(shape, (first, shape.limit(first, last, 2)), room - 1, nodes);
        if self.before[middle + 1] + 2 > room {
            return middle;
        }
        let end = self.tree(shape, (middle + 1, last), room - 2, nodes);
        nodes.push((first, end));
        end
    }
}
