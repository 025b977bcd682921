//! Functions and rules as binary decision diagrams, with search bit 0 on top.
//!
//! A diagram is right on the codes that were live when it was made. On any other it copies the
//! first live code, which keeps the garbage of a code out of range from taking up room.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::{Codes, Form, Function, Functions, has};
use crate::Watch;
use crate::analysis::bdd::{Bdd, Bdds, Budget};
use crate::bits::ones_in;
use crate::verify::kernel::space::{CandidateSpace, RegisterId};
use crate::verify::kernel::{Attempt, Failure};

const BUDGET: Budget = Budget { nodes: 7 << 20, steps: usize::MAX };

/// The most moves, from a state on a code, in one automaton.
const MAX_MOVES: usize = 1 << 24;

/// The most states that an automaton can be in after one register.
const MAX_STATES: usize = 1 << 20;

pub struct Diagrams<'a> {
    space: &'a CandidateSpace<'a>,
    watch: &'a dyn Watch,
    pub bdds: Bdds<'a>,
    /// For each register, the codes that a solution or a marked candidate can still have.
    live: Vec<Codes>,
    /// The registers that some diagram reads, and those that have lost a code since.
    read: FxHashSet<RegisterId>,
    narrowed: FxHashSet<RegisterId>,
    known: FxHashMap<Function, Bdd>,
}

impl<'a> Diagrams<'a> {
    pub fn new(space: &'a CandidateSpace, live: Vec<Codes>, watch: &'a dyn Watch) -> Self {
        let (read, narrowed, known) = Default::default();
        Self { space, watch, bdds: Bdds::new(BUDGET, watch), live, read, narrowed, known }
    }

    pub fn live(&self, id: RegisterId) -> &[u64] {
        &self.live[id.index()]
    }

    pub fn rule_out(&mut self, id: RegisterId, code: usize) {
        self.live[id.index()][code / 64] &= !(1 << (code % 64));
        self.narrowed.extend(self.read.get(&id));
    }

    /// Whether `cases` has no candidate of live codes. Once the budget is spent, it never says so.
    pub fn is_empty(&mut self, mut cases: Bdd) -> bool {
        let mut support = FxHashSet::default();
        if !self.narrowed.is_empty() {
            self.bdds
                .for_each_variable(cases, |bit| _ = support.insert(self.space.owner(bit as usize)));
        }
        for id in support.intersection(&self.narrowed).copied().sorted().rev() {
            let live = self.live[id.index()].clone();
            let is_live =
                self.branch_on(id, |code| (code < 64 * live.len() && has(&live, code)).into());
            cases = self.bdds.and(cases, is_live);
        }
        cases == Bdd::FALSE && !self.bdds.is_spent()
    }

    fn branch_on(&mut self, id: RegisterId, entry: impl Fn(usize) -> Bdd) -> Bdd {
        let bits = self.space.register(id).bits.clone();
        let mut level = (0..1 << bits.len()).map(entry).collect_vec();
        // A code's highest bit takes its register's first variable.
        for variable in bits.rev().map(|bit| bit as u32) {
            level = level.chunks(2).map(|it| self.bdds.branch(variable, it[0], it[1])).collect();
        }
        level[0]
    }

    /// `entry(code)` where the register has a live `code`. An entry reads only later registers.
    fn select(&mut self, id: RegisterId, entry: impl Fn(usize) -> Bdd) -> Bdd {
        let live = self.live[id.index()].clone();
        let first = ones_in(&live).next().unwrap_or(0);
        self.read.insert(id);
        self.branch_on(id, |code| {
            entry(if code < 64 * live.len() && has(&live, code) { code } else { first })
        })
    }

    pub fn of_function(&mut self, functions: &Functions, f: Function) -> Bdd {
        let is_leaf = |g| functions.is_parity(g) || self.known.contains_key(&g);
        for g in functions.cone(&[f], is_leaf) {
            let diagram = match functions.form(g) {
                _ if self.known.contains_key(&g) => continue,
                _ if functions.is_parity(g) => {
                    functions.registers(g).into_iter().rfold(Bdd::FALSE, |later, id| {
                        let codes = functions.codes(g, id);
                        self.select(id, |code| later ^ has(&codes, code))
                    })
                }
                form => combine(&mut self.bdds, form, &self.known),
            };
            self.known.insert(g, diagram);
        }
        self.known[&f.plain()] ^ f.is_negated()
    }

    /// Where an automaton accepts that reads the registers' codes in order. For a state and a
    /// register, `moves` gives the next state on each code, or `None` to reject.
    pub fn of_automaton<State: Clone + Eq + Hash>(
        &mut self,
        registers: &[RegisterId],
        start: State,
        mut moves: impl FnMut(&State, RegisterId) -> Vec<Option<State>>,
        accepts: impl Fn(&State) -> bool,
    ) -> Attempt<Bdd> {
        let (mut states, mut layers, mut size) = (vec![start], vec![], 0);
        for &id in registers {
            size += states.len() * self.space.register(id).rows.len();
            Failure::unless(size <= MAX_MOVES, "a check has too many states")?;
            let (mut places, mut next, mut layer) = (FxHashMap::default(), vec![], vec![]);
            for state in &states {
                self.watch.checkpoint()?;
                Failure::unless(next.len() <= MAX_STATES, "a check has too many states")?;
                let place = |(code, state): (usize, Option<State>)| {
                    let state = state.filter(|_| has(&self.live[id.index()], code))?;
                    Some(*places.entry(state).or_insert_with_key(|state| {
                        next.push(state.clone());
                        next.len() - 1
                    }))
                };
                layer.push(moves(state, id).into_iter().enumerate().map(place).collect_vec());
            }
            layers.push((id, layer));
            states = next;
        }
        let mut below = states.iter().map(|state| Bdd::from(accepts(state))).collect_vec();
        for (id, layer) in layers.into_iter().rev() {
            let onward = |place: Option<usize>| place.map_or(Bdd::FALSE, |place| below[place]);
            below = layer.iter().map(|moves| self.select(id, |code| onward(moves[code]))).collect();
        }
        Ok(below[0])
    }

    /// Makes the diagram of a function in another way: its gates run a register at a time, as an
    /// automaton whose state is the values that later gates read. Unlike [`Self::of_function`], this
    /// suits a chain of multipliers, whose many inner wires each have a large diagram. It drops a
    /// state once a factor of the function is 0, or one of the functions that are `known` to be 1.
    pub fn tabulate(
        &mut self,
        functions: &Functions,
        f: Function,
        known: &[Function],
    ) -> Attempt<()> {
        let factors = [functions.prime_factors(f.plain()), known.to_vec()].concat();
        let cone = functions.cone(&factors, |_| false).into_iter().collect_vec();
        let place = |g: Function| cone.partition_point(|&other| other < g.plain());
        // For each function, the register after which it is known, and the last at which it is read.
        let (mut known_at, mut read_at) = (vec![None; cone.len()], vec![None; cone.len()]);
        let mut steps: FxHashMap<RegisterId, Vec<_>> = FxHashMap::default();
        for (at, &g) in cone.iter().enumerate() {
            let (id, operands, codes) = match functions.form(g) {
                Form::Zero => return Err(Failure::undecided("a constant needs no table")),
                Form::Table(id) => (Some(id), vec![], functions.codes(g, id)),
                Form::Sum(a, b) | Form::Product(a, b) => {
                    let operands =
                        [a, b].map(|it| (place(it), u64::from(it.is_negated()).wrapping_neg()));
                    (known_at[place(a)].max(known_at[place(b)]), operands.to_vec(), vec![])
                }
            };
            operands.iter().for_each(|&(of, _)| read_at[of] = read_at[of].max(id));
            known_at[at] = id;
            steps.entry(id.unwrap_or(RegisterId(0))).or_default().push((at, operands, codes));
        }
        let registers = steps.keys().copied().sorted().collect_vec();
        let crosses = |at: &usize, id| known_at[*at] <= Some(id) && Some(id) < read_at[*at];
        let cuts =
            registers.iter().map(|&id| (0..cone.len()).filter(|at| crosses(at, id)).collect());
        let cuts: Vec<Vec<usize>> = [vec![]].into_iter().chain(cuts).collect();
        Failure::unless(cuts.iter().all(|cut| cut.len() <= 128), "a check has too many states")?;

        // Each word has a lane for each of 64 codes.
        let (mut words, space) = (vec![0; cone.len()], self.space);
        let moves = |state: &u128, id: RegisterId| {
            let (layer, mut moves) = (registers.partition_point(|&other| other < id), vec![]);
            for (bit, &at) in cuts[layer].iter().enumerate() {
                words[at] = ((state >> bit & 1) as u64).wrapping_neg();
            }
            for chunk in 0..space.register(id).rows.len().div_ceil(64) {
                for (at, operands, codes) in &steps[&id] {
                    words[*at] = match (functions.form(cone[*at]), &operands[..]) {
                        (Form::Product(..), &[a, b]) => (words[a.0] ^ a.1) & (words[b.0] ^ b.1),
                        (_, &[a, b]) => words[a.0] ^ words[b.0],
                        _ => codes[chunk],
                    };
                }
                let due = factors.iter().filter(|&&it| known_at[place(it)] == Some(id));
                let pass = due.fold(!0, |all, &it| {
                    all & (words[place(it)] ^ u64::from(it.is_negated()).wrapping_neg())
                });
                let state = |lane: usize| {
                    cuts[layer + 1]
                        .iter()
                        .rfold(0, |state, &at| state << 1 | u128::from(words[at] >> lane & 1))
                };
                let lanes = 0..(space.register(id).rows.len() - 64 * chunk).min(64);
                moves.extend(lanes.map(|lane| (pass >> lane & 1 == 1).then(|| state(lane))));
            }
            moves
        };
        let diagram = self.of_automaton(&registers, 0, moves, |_| true)?;
        self.known.insert(f.plain(), diagram);
        Ok(())
    }
}

/// The diagram of a sum or a product, from those of its plain operands.
pub fn combine(bdds: &mut Bdds, form: Form, known: &FxHashMap<Function, Bdd>) -> Bdd {
    let of = |f: Function| known[&f.plain()] ^ f.is_negated();
    match form {
        Form::Sum(a, b) => bdds.xor(of(a), of(b)),
        Form::Product(a, b) => bdds.and(of(a), of(b)),
        Form::Zero | Form::Table(_) => unreachable!("a parity is a leaf"),
    }
}
