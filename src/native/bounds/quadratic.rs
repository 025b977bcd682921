//! A bound on a cost whose terms tie pairs of two-valued variables, as in a cut or a QUBO.
//!
//! Such terms are rewritten over *spins* of -1 and 1, as a constant, a *field* on each spin and a
//! *coupling* on each pair. A decided spin turns its couplings into fields, and each open spin can
//! at best oppose its field. The couplings among open spins are bounded by their exact minimum, which
//! is found beforehand for each tail of one order, from the shortest up (Russian doll search:
//! Verfaillie, Lemaître and Schiex, 1996). It bounds any part of the tail too, since the other
//! couplings average to 0.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::graph::{Cost, Graph};
use super::narrow::Narrowing;
use crate::model::{NodeId, Operation};
use crate::native::search::Dead;

/// The costs here are this many times the true ones, which makes them integers.
const SCALE: i64 = 4;

/// The terms of the cost add up to less than this in size, so nothing overflows.
const MAX_REACH: u64 = 1 << 56;

/// No longer tail is searched.
const MAX_TAIL: usize = 128;

pub(super) struct QuadraticRelaxation {
    cost: Cost,
    /// In the order in which to decide them.
    spins: Vec<NodeId>,
    constant: i64,
    fields: Vec<i64>,
    /// For each spin, the later ones that it is coupled to, and how strongly.
    couplings: Vec<Vec<(usize, i64)>>,
    /// For each spin and one past the last, a lower bound on the couplings from there on.
    tails: Vec<i64>,
    /// The terms that are not over two spins.
    other_terms: Vec<(NodeId, i64)>,
    /// The work of building it.
    pub steps: u64,
}

/// A node that depends on two spins at most.
#[derive(Clone)]
struct PairFunction {
    spins: SmallVec<[NodeId; 2]>,
    /// A bit of the index is set where that spin is 1.
    numbers: [i64; 4],
}

impl QuadraticRelaxation {
    /// `None` if the cost couples no spins. Searching the tails takes about `steps` at most.
    pub fn new(graph: &Graph, cost: Cost, steps: u64) -> Option<Self> {
        let (form, functions) = (graph.linear_form(cost.node, cost.sign), pair_functions(graph));
        let size =
            |&(id, times): &(NodeId, i64)| times.unsigned_abs() * graph[id].interval.magnitude();
        if form.terms.iter().map(size).sum::<u64>() >= MAX_REACH {
            return None;
        }
        let (mut constant, mut other_terms) = (SCALE * form.constant, vec![]);
        let (mut fields, mut pairs) = (BTreeMap::new(), BTreeMap::new());
        for (id, times) in form.terms {
            let Some(PairFunction { spins, numbers }) = &functions[id.index()] else {
                other_terms.push((id, SCALE * times));
                continue;
            };
            let [none, first, second, both] = numbers.map(|number| times * number);
            constant += none + first + second + both;
            let own = [both + first - second - none, both + second - first - none];
            spins.iter().zip(own).for_each(|(&spin, own)| *fields.entry(spin).or_insert(0) += own);
            if let [a, b] = spins[..] {
                *pairs.entry([a, b]).or_insert(0) += both + none - first - second;
            }
        }
        pairs.retain(|_, strength| *strength != 0);
        pairs.first_key_value()?;

        let spins = order(fields.keys().copied(), &pairs);
        let places: BTreeMap<_, _> = spins.iter().copied().zip(0..).collect();
        let mut couplings = vec![vec![]; spins.len()];
        for (pair, strength) in pairs {
            let [a, b]: [usize; 2] = pair.map(|spin| places[&spin]);
            couplings[a.min(b)].push((a.max(b), strength));
        }
        let (tails, steps) = TailSearch::run(&couplings, steps);
        let fields = spins.iter().map(|spin| fields[spin]).collect();
        Some(Self { cost, spins, constant, fields, couplings, tails, other_terms, steps })
    }

    /// Gives the first open spin, and whether its higher value looks the better.
    pub fn narrow(
        &self,
        graph: &Graph,
        narrowing: &mut Narrowing,
    ) -> Result<Option<(NodeId, bool)>, Dead> {
        let position = &*narrowing.position;
        let sign = |&id: &NodeId| match position[id].as_point() {
            Some(number) => 2 * (number - graph[id].interval.lowest) - 1,
            None => 0,
        };
        let (signs, mut fields) = (self.spins.iter().map(sign).collect_vec(), self.fields.clone());
        let mut bound = self.constant;
        for &(id, times) in &self.other_terms {
            bound += (times * position[id].lowest).min(times * position[id].highest);
        }
        for (at, couplings) in self.couplings.iter().enumerate() {
            if signs[at] == 0 {
                fields[at] += couplings.iter().map(|&(later, it)| it * signs[later]).sum::<i64>();
                bound -= fields[at].abs();
            } else {
                couplings.iter().for_each(|&(later, it)| fields[later] += it * signs[at]);
                bound += signs[at] * fields[at];
            }
        }
        let open = signs.iter().positions(|&sign| sign == 0);
        bound += self.tails[open.clone().next().unwrap_or(signs.len())];
        let slack = SCALE * self.cost.interval(position).highest - bound;
        narrowing.spend(self.couplings.iter().map(|it| 8 + it.len()).sum());
        if slack < 0 {
            return Err(Dead);
        }

        let mut choice = None;
        for at in open {
            let (spin, is_high) = (self.spins[at], fields[at] < 0);
            if 2 * fields[at].abs() > slack {
                let number = graph[spin].interval.lowest + i64::from(is_high);
                narrowing.restrict(spin, number, number)?;
            } else {
                choice.get_or_insert((spin, is_high));
            }
        }
        Ok(choice)
    }
}

fn pair_functions(graph: &Graph) -> Vec<Option<PairFunction>> {
    let mut functions: Vec<Option<PairFunction>> = vec![];
    for id in graph.ids() {
        let (operation, interval) = (&graph[id].operation, graph[id].interval);
        let function = |id: NodeId| functions[id.index()].as_ref();
        let spins: Option<SmallVec<_>> = match operation {
            Operation::Variable(_) => {
                (interval.highest - interval.lowest == 1).then(|| smallvec![id])
            }
            _ => {
                let operands: Option<Vec<_>> =
                    operation.operands().into_iter().map(function).collect();
                operands.map(|all| {
                    all.iter().flat_map(|it| &it.spins).copied().sorted().dedup().collect()
                })
            }
        };
        let own = spins.filter(|spins| spins.len() <= 2).map(|spins| {
            let numbers = std::array::from_fn(|corner| {
                let bit = |spin: &NodeId| corner >> usize::from(*spin != spins[0]) & 1;
                let operand = |id: NodeId| {
                    let PairFunction { spins, numbers } = function(id).expect("it has spins");
                    numbers[spins.iter().rev().fold(0, |index, spin| 2 * index + bit(spin))]
                };
                operation.evaluate(|_| interval.lowest + (corner & 1) as i64, operand)
            });
            PairFunction { spins, numbers }
        });
        functions.push(own);
    }
    functions
}

/// Always the spin that is coupled most strongly to those before it, and of equals to all.
fn order(spins: impl Iterator<Item = NodeId>, pairs: &BTreeMap<[NodeId; 2], i64>) -> Vec<NodeId> {
    let ends = pairs.iter().flat_map(|(&[a, b], it)| [(a, (b, it.abs())), (b, (a, it.abs()))]);
    let neighbours = ends.into_group_map();
    let neighbours = |spin| neighbours.get(&spin).into_iter().flatten();
    let total = |spin| neighbours(spin).map(|(_, strength)| strength).sum::<i64>();
    let mut waiting: BTreeMap<_, _> = spins.map(|spin| (spin, (0, total(spin)))).collect();
    let mut queue: BinaryHeap<_> =
        waiting.iter().map(|(&spin, &key)| (key, Reverse(spin))).collect();
    let mut order = vec![];
    while let Some((_, Reverse(spin))) = queue.pop() {
        if waiting.remove(&spin).is_some() {
            order.push(spin);
            for &(neighbour, strength) in neighbours(spin) {
                if let Some(key) = waiting.get_mut(&neighbour) {
                    key.0 += strength;
                    queue.push((*key, Reverse(neighbour)));
                }
            }
        }
    }
    order
}

struct TailSearch<'a> {
    couplings: &'a [Vec<(usize, i64)>],
    tails: Vec<i64>,
    fields: Vec<i64>,
    least: i64,
    steps_left: u64,
}

impl<'a> TailSearch<'a> {
    /// The bounds, and the steps taken. When they run out, each further coupling counts at its best.
    fn run(couplings: &'a [Vec<(usize, i64)>], steps: u64) -> (Vec<i64>, u64) {
        let (tails, fields) = (vec![0; couplings.len() + 1], vec![0; couplings.len()]);
        let mut search = Self { couplings, tails, fields, least: 0, steps_left: steps };
        for first in (0..couplings.len()).rev() {
            // The new spin can always oppose its field. Negating all spins changes nothing.
            search.least = search.tails[first + 1];
            let is_exact =
                couplings.len() - first <= MAX_TAIL && search.decide(first, 1, 0).is_some();
            let strength: i64 = couplings[first].iter().map(|(_, it)| it.abs()).sum();
            search.tails[first] =
                if is_exact { search.least } else { search.tails[first + 1] - strength };
        }
        (search.tails, steps - search.steps_left)
    }

    /// `total` is that of the couplings among earlier spins. `None` if the steps run out.
    fn decide(&mut self, spin: usize, sign: i64, total: i64) -> Option<()> {
        let (couplings, next) = (&self.couplings[spin], spin + 1);
        self.steps_left =
            self.steps_left.saturating_sub((10 + 2 * (self.fields.len() - spin)) as u64);
        (self.steps_left > 0).then_some(())?;
        let total = total + sign * self.fields[spin];
        couplings.iter().for_each(|&(later, it)| self.fields[later] += sign * it);
        let opposed: i64 = self.fields[next..].iter().map(|field| field.abs()).sum();
        if total - opposed + self.tails[next] < self.least {
            match self.fields.get(next).map(|&field| if field < 0 { 1 } else { -1 }) {
                Some(best) => {
                    [best, -best].into_iter().try_for_each(|it| self.decide(next, it, total))?
                }
                None => self.least = total,
            }
        }
        couplings.iter().for_each(|&(later, it)| self.fields[later] -= sign * it);
        Some(())
    }
}
