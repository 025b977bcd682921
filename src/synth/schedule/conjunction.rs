//! The wide AND: turns a script's requirements into at most three wires that must all hold 1.
//!
//! Either way it takes one Toffoli for each requirement. The [`narrow`] tree also gives the two
//! operands of each AND back as scratch, since they are known to hold 1 wherever the result
//! matters (Khattar and Gidney's conditionally clean ancillas, arXiv 2407.17966).
//!
//! That is sound if the result of each AND is reserved before its first operand is required. Take
//! the first requirement that fails: every wire was right until then, so the ANDs above it start
//! from 0 and stay there, whatever goes wrong later.
//!
//! A coin's guard is the AND of all requirements before it. So the guards form a chain, in which
//! each *link* joins the one before to the requirements since.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::synth::script::{CheckId, Label, Script, Stage, Step, Wire};

/// The last three wires take a doubly controlled phase, which is cheaper than two more ANDs.
const ROOTS: usize = 3;

/// A script without requirements.
pub struct Conjunction {
    pub script: Script,
    pub roots: Vec<Wire>,
    /// The wires that the checks required, which its ANDs or its phase read.
    pub results: Vec<(CheckId, Wire)>,
    /// So many of the last wires have qubits that nothing else uses. A Toffoli onto one finds it at
    /// 0, whatever the inputs hold.
    pub dedicated: usize,
    /// One of those that stays at 0.
    pub spare: Option<Wire>,
}

impl Conjunction {
    /// No wire is dedicated.
    fn new(source: &Script, script: Script, roots: Vec<Wire>) -> Self {
        let results = source.steps.iter().filter_map(|&(step, label)| match step {
            Step::Require(wire) => Some((label.check?, wire)),
            _ => None,
        });
        Self { script, roots, results: results.collect(), dedicated: 0, spare: None }
    }

    /// The qubits that it takes.
    pub fn width(&self) -> usize {
        let first = self.script.wire_count() - self.dedicated;
        let is_shared =
            |(step, _): &(Step, _)| !matches!(step, Step::Take(it) if it.index() >= first);
        let shared = self.script.wires_in_use().take_while(is_shared).map(|(_, in_use)| in_use);
        shared.fold(self.script.inputs, usize::max) + self.dedicated
    }
}

/// A balanced tree on fresh wires, with one root.
pub fn textbook(script: &Script) -> Conjunction {
    let mut joined = Joined::new(script);
    // Taken first, since a code out of range can leave garbage on a released wire.
    let results = (1..Profile::of(script).len()).map(|_| joined.script.take()).collect_vec();
    let (mut results, mut operands) = (results.into_iter(), VecDeque::new());
    let mut join_all = |joined: &mut Joined, operands: &mut VecDeque<Wire>| {
        for result in results.by_ref().take(operands.len().saturating_sub(1)) {
            joined.script.push(Step::Toffoli(operands[0], operands[1], result));
            operands.drain(..2);
            operands.push_back(result);
        }
    };
    for &(step, label) in &script.steps {
        match step {
            Step::Require(wire) => operands.push_back(wire),
            Step::Guard(name) => {
                join_all(&mut joined, &mut operands);
                joined.guard = Some((name, operands[0]));
            }
            _ => joined.copy(step, label),
        }
    }
    join_all(&mut joined, &mut operands);
    Conjunction::new(script, joined.script, operands.into())
}

/// The least width for which [`narrow`] finds a tree.
pub fn least_width(script: &Script) -> usize {
    let profile = Profile::of(script);
    let (mut too_few, mut enough) = (script.width() - 1, script.width() + 2 * profile.len());
    while too_few + 1 < enough {
        let width = usize::midpoint(too_few, enough);
        *(if profile.forest(width).is_some() { &mut enough } else { &mut too_few }) = width;
    }
    enough
}

/// A tree that keeps the script within `width` wires, which is at least its [`least_width`].
pub fn narrow(script: &Script, width: usize) -> Conjunction {
    let profile = Profile::of(script);
    let (mut opening, mut closing) = (vec![0; profile.len()], vec![0; profile.len()]);
    for (first, last) in profile.forest(width).expect("the width was checked") {
        opening[first] += 1;
        closing[last] += 1;
    }

    let (mut joined, mut reserved, mut operands) = (Joined::new(script), vec![], vec![]);
    let mut nodes = opening.into_iter().zip(closing);
    for &(step, label) in &script.steps {
        match step {
            Step::Require(wire) => {
                let (opening, closing) = nodes.next().expect("the profile has every requirement");
                reserved.extend((0..opening).map(|_| joined.script.take()));
                operands.push(wire);
                for result in reserved.split_off(reserved.len() - closing).into_iter().rev() {
                    let pair = operands.split_off(operands.len() - 2);
                    joined.script.push(Step::Toffoli(pair[0], pair[1], result));
                    pair.into_iter().for_each(|operand| joined.script.release_implied(operand));
                    operands.push(result);
                }
            }
            Step::Guard(name) => joined.guard = Some((name, operands[0])),
            _ => joined.copy(step, label),
        }
    }
    Conjunction::new(script, joined.script, operands)
}

/// A script that is being copied with its requirements joined.
struct Joined {
    script: Script,
    /// The name of the last guard, and its wire.
    guard: Option<(Wire, Wire)>,
}

impl Joined {
    fn new(source: &Script) -> Self {
        let mut script = source.sequel();
        script.label = Stage::Conjunction.into();
        Self { script, guard: None }
    }

    fn copy(&mut self, step: Step, label: Label) {
        let resolve = |wire| self.guard.filter(|guard| guard.0 == wire).map_or(wire, |it| it.1);
        self.script.steps.push((step.map_wires(resolve), label));
    }
}

/// How many wires a script has in use around each of its requirements.
struct Profile {
    /// As the requirement is made.
    at: Vec<usize>,
    /// The most since the one before.
    before: Vec<usize>,
    /// The most since the last.
    after: usize,
    /// The distinct numbers of requirements that come before a guard.
    guards: Vec<usize>,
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
    const ALL: [Self; 2] = [Self::Balanced, Self::Greedy];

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
        let (mut at, mut before, mut guards, mut peak) = (vec![], vec![], vec![], 0);
        for (step, in_use) in script.wires_in_use() {
            peak = peak.max(in_use);
            match step {
                Step::Require(_) => {
                    at.push(in_use);
                    before.push(std::mem::take(&mut peak));
                }
                Step::Guard(_) if guards.last() != Some(&at.len()) => guards.push(at.len()),
                _ => {}
            }
        }
        Self { at, before, after: peak, guards }
    }

    fn len(&self) -> usize {
        self.at.len()
    }

    fn forest(&self, width: usize) -> Option<Vec<And>> {
        let (mut nodes, mut next) = (vec![], 0);
        for (index, &end) in self.guards.iter().enumerate() {
            // Every link is reserved at the first requirement, and the last guard stays as well.
            let room = width.checked_sub(self.guards.len() - index.max(1) + index.min(1))?;
            let peak = if index == 0 { self.at[0] } else { self.before[next] };
            nodes.extend(self.roots((next, end), 1, room, peak)?);
            nodes.extend((index > 0).then_some((0, end - 1)));
            next = end;
        }
        let guard = usize::from(next > 0);
        let (roots, room) = ((ROOTS - guard).min(self.len() - next), width.checked_sub(guard)?);
        let peak = self.before.get(next).copied().unwrap_or(0);
        nodes.extend(self.roots((next, self.len()), roots, room, peak)?);
        (self.after + roots <= room).then_some(nodes)
    }

    /// The ANDs that join the requirements from `start` to before `end` into so many roots, within
    /// `room` wires. The first of them comes after a `peak`.
    fn roots(
        &self,
        (start, end): (usize, usize),
        roots: usize,
        room: usize,
        peak: usize,
    ) -> Option<Vec<And>> {
        Shape::ALL.into_iter().find_map(|shape| {
            let (mut nodes, mut next) = (vec![], start);
            for held in 0..roots {
                let peak = if held == 0 { peak } else { self.before[next] };
                let room = room.checked_sub(held).filter(|&room| peak <= room)?;
                let limit = shape.limit(next, end - 1, roots - held);
                next = 1 + self.tree(shape, (next, limit), room, &mut nodes);
            }
            (next == end).then_some(nodes)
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
