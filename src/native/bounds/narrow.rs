//! Narrows each node's interval by those of its operands, and theirs by its own.

use itertools::{Itertools, iproduct};
use num_integer::Integer;
use smallvec::SmallVec;

use super::graph::{Global, Graph, Position};
use crate::model::{Interval, NodeId, Operation, Relation, Rows, Value, VariableId};
use crate::native::queue::Queue;
use crate::native::search::Dead;

/// Two wide nodes can narrow each other by one number at a time, almost for ever. So propagation
/// stops after this many revisions for each node, and branching does the rest.
const MAX_REVISIONS: usize = 256;

/// The steps for revising a node, and for each operand that it looks at.
const REVISION_STEPS: u64 = 25;
const OPERAND_STEPS: u64 = 3;

#[derive(Clone)]
pub(super) struct Narrower {
    /// Nodes and globals, numbered as in [`Graph::users`].
    queue: Queue,
    pub steps: u64,
}

/// A position while it is being narrowed.
pub(super) struct Narrowing<'a> {
    graph: &'a Graph<'a>,
    pub position: &'a mut Position,
    narrower: &'a mut Narrower,
}

impl Narrower {
    pub fn new(graph: &Graph) -> Self {
        Self { queue: Queue::new(graph.nodes.len() + graph.globals.len()), steps: 0 }
    }

    pub fn begin<'a>(&'a mut self, graph: &'a Graph, position: &'a mut Position) -> Narrowing<'a> {
        self.queue.clear();
        Narrowing { graph, position, narrower: self }
    }

    /// What the constraints leave before any choice is made.
    pub fn root(&mut self, graph: &Graph) -> Result<Position, Dead> {
        let mut position = graph.widest_position();
        let mut narrowing = self.begin(graph, &mut position);
        (0..graph.globals.len())
            .for_each(|at| narrowing.narrower.queue.push(graph.nodes.len() + at));
        graph.required.iter().try_for_each(|&id| narrowing.restrict(id, 1, 1))?;
        narrowing.propagate()?;
        Ok(position)
    }
}

impl Narrowing<'_> {
    pub fn spend(&mut self, steps: usize) {
        self.narrower.steps += steps as u64;
    }

    /// Keeps a node from `lowest` to `highest`. The consequences wait for [`Self::propagate`].
    pub fn restrict(&mut self, id: NodeId, lowest: i64, highest: i64) -> Result<(), Dead> {
        if self.intersect(id, lowest, highest)? {
            self.narrower.queue.push(id.index());
        }
        Ok(())
    }

    pub fn propagate(&mut self) -> Result<(), Dead> {
        let graph = self.graph;
        for _ in 0..MAX_REVISIONS * graph.nodes.len() {
            let Some(at) = self.narrower.queue.pop() else { break };
            self.narrower.steps += REVISION_STEPS;
            match at.checked_sub(graph.nodes.len()).map(|at| &graph.globals[at]) {
                None => self.revise(NodeId::new(at))?,
                Some(Global::Distinct(variables)) => self.distinct(variables)?,
                Some(Global::Table(rows)) => self.table(rows)?,
            }
        }
        Ok(())
    }

    /// Keeps a sum of multiples of nodes from `least` to `most`.
    #[inline]
    pub fn restrict_sum(
        &mut self,
        terms: impl Iterator<Item = (NodeId, i128)> + Clone,
        (least, most): (i128, i128),
    ) -> Result<(), Dead> {
        // How far the sum may rise from its lowest, and fall from its highest.
        let (mut rise, mut fall) = (most, -least);
        for (id, times) in terms.clone() {
            let Interval { lowest, highest } = self.position[id];
            let ends = [lowest, highest].map(|end| times * i128::from(end));
            (rise, fall) = (rise - ends[0].min(ends[1]), fall + ends[0].max(ends[1]));
            self.narrower.steps += 2 * OPERAND_STEPS;
        }
        if rise < 0 || fall < 0 {
            return Err(Dead);
        }
        for (id, times) in terms {
            let Interval { lowest, highest } = self.position[id];
            let width = i128::from(highest - lowest);
            if times.abs() * width > rise.min(fall) {
                let [up, down] = if times > 0 { [rise, fall] } else { [fall, rise] }
                    .map(|slack| (slack / times.abs()).min(width) as i64);
                self.restrict(id, highest - down, lowest + up)?;
            }
        }
        Ok(())
    }

    /// Whether that changed it.
    fn intersect(&mut self, id: NodeId, lowest: i64, highest: i64) -> Result<bool, Dead> {
        let old = self.position[id];
        let new = Interval { lowest: lowest.max(old.lowest), highest: highest.min(old.highest) };
        if new.lowest > new.highest {
            return Err(Dead);
        }
        if new != old {
            self.position.0[id.index()] = new;
            let users = &self.graph.users[id.index()];
            users.iter().for_each(|&user| self.narrower.queue.push(user as usize));
        }
        Ok(new != old)
    }

    fn revise(&mut self, id: NodeId) -> Result<(), Dead> {
        let (operation, position) = (&self.graph[id].operation, &*self.position);
        let reach = operation.interval(|_| position[id], |operand| position[operand]);
        self.narrower.steps += OPERAND_STEPS * operand_count(operation) as u64;
        self.intersect(id, reach.lowest, reach.highest)?;
        let result = self.position[id];
        if result == reach { Ok(()) } else { self.narrow_operands(operation, result) }
    }

    /// `result` is narrower than what the operands can give.
    fn narrow_operands(&mut self, operation: &Operation, result: Interval) -> Result<(), Dead> {
        let Interval { lowest, highest } = result;
        match *operation {
            Operation::Variable(_) | Operation::Quotient(..) | Operation::Remainder(..) => Ok(()),
            Operation::Sum { ref terms, constant } => self.restrict_sum(
                terms.iter().map(|&(id, times)| (id, times.into())),
                ((lowest - constant).into(), (highest - constant).into()),
            ),
            Operation::Product(a, b) if a == b => {
                let least = if lowest == 0 { 0 } else { (lowest - 1).isqrt() + 1 };
                self.restrict_size(a, least, highest.isqrt())
            }
            Operation::Product(a, b) => {
                self.factor(a, b, result)?;
                self.factor(b, a, result)
            }
            Operation::Abs(a) => self.restrict_size(a, lowest, highest),
            Operation::Min(a, b) => [(a, b), (b, a)].into_iter().try_for_each(|(one, other)| {
                let is_chosen = self.position[other].lowest > highest;
                self.restrict(one, lowest, if is_chosen { highest } else { i64::MAX })
            }),
            Operation::Max(a, b) => [(a, b), (b, a)].into_iter().try_for_each(|(one, other)| {
                let is_chosen = self.position[other].highest < lowest;
                self.restrict(one, if is_chosen { lowest } else { i64::MIN }, highest)
            }),
            Operation::Compare { operand, relation, bound } => self.compare(
                operand,
                if lowest == 1 { relation } else { relation.negated() },
                bound,
            ),
            Operation::All(ref operands) => self.junction(operands, 1, lowest),
            Operation::Any(ref operands) => self.junction(operands, 0, lowest),
            Operation::Lookup { index, ref entries } => self.lookup(index, entries, result),
        }
    }

    /// Keeps a node's absolute value from `least` to `most`.
    fn restrict_size(&mut self, id: NodeId, least: i64, most: i64) -> Result<(), Dead> {
        let Interval { lowest, highest } = self.position[id];
        let lowest = if lowest > -least { least } else { -most };
        self.restrict(id, lowest, if highest < least { -least } else { most })
    }

    fn factor(&mut self, factor: NodeId, other: NodeId, product: Interval) -> Result<(), Dead> {
        if !product.contains(0) {
            self.restrict_size(factor, 1, product.magnitude() as i64)?;
        }
        let other = self.position[other];
        if other.contains(0) {
            return Ok(());
        }
        let (mut lowest, mut highest) = (i64::MAX, i64::MIN);
        for (product, other) in
            iproduct!([product.lowest, product.highest], [other.lowest, other.highest])
        {
            lowest = lowest.min(Integer::div_ceil(&product, &other));
            highest = highest.max(Integer::div_floor(&product, &other));
        }
        self.restrict(factor, lowest, highest)
    }

    fn compare(&mut self, id: NodeId, relation: Relation, bound: i64) -> Result<(), Dead> {
        let Interval { lowest, highest } = self.position[id];
        match relation {
            Relation::Equal => self.restrict(id, bound, bound),
            Relation::NotEqual => {
                let [first, last] = [lowest, highest].map(|end| i64::from(end == bound));
                self.restrict(id, lowest + first, highest - last)
            }
            Relation::Less => self.restrict(id, lowest, bound - 1),
            Relation::LessOrEqual => self.restrict(id, lowest, bound),
            Relation::Greater => self.restrict(id, bound + 1, highest),
            Relation::GreaterOrEqual => self.restrict(id, bound, highest),
        }
    }

    /// An AND, whose `neutral` operand is 1, or an OR.
    fn junction(&mut self, operands: &[NodeId], neutral: i64, result: i64) -> Result<(), Dead> {
        if result == neutral {
            return operands.iter().try_for_each(|&id| self.restrict(id, neutral, neutral));
        }
        let candidates = operands.iter().filter(|&&id| self.position[id].contains(result));
        candidates.exactly_one().ok().map_or(Ok(()), |&id| self.restrict(id, result, result))
    }

    fn lookup(&mut self, index: NodeId, entries: &[NodeId], result: Interval) -> Result<(), Dead> {
        let entry = |at: i64| usize::try_from(at).ok().and_then(|at| entries.get(at).copied());
        let fits = |at: &i64| {
            let own = entry(*at).map_or(Interval::point(0), |id| self.position[id]);
            own.lowest <= result.highest && result.lowest <= own.highest
        };
        // The two ends stand for all the indices outside the list.
        let Interval { lowest, highest } = self.position[index];
        let listed = lowest.max(0)..=highest.min(entries.len() as i64 - 1);
        let mut indices = [lowest].into_iter().chain(listed).chain([highest]).filter(fits);
        let first = indices.next().ok_or(Dead)?;
        let last = indices.next_back().unwrap_or(first);
        let only = entry(first).filter(|_| first == last);
        self.restrict(
            index,
            first.min(entries.len() as i64).max(lowest),
            last.max(-1).min(highest),
        )?;
        only.map_or(Ok(()), |id| self.restrict(id, result.lowest, result.highest))
    }

    /// Moves the ends of open variables past the numbers that others have taken.
    fn distinct(&mut self, variables: &[VariableId]) -> Result<(), Dead> {
        let graph = self.graph;
        let nodes = variables.iter().map(|id| graph.variables[id.index()]);
        let taken = nodes.clone().filter_map(|id| self.position[id].as_point());
        let mut taken: SmallVec<[i64; 32]> = taken.collect();
        taken.sort_unstable();
        self.narrower.steps += REVISION_STEPS * variables.len() as u64;
        if taken.iter().tuple_windows().any(|(a, b)| a == b) {
            return Err(Dead);
        }
        let is_free = |number: &i64| taken.binary_search(number).is_err();
        for id in nodes {
            let Interval { lowest, highest } = self.position[id];
            if lowest < highest {
                let mut free = (lowest..=highest).filter(is_free);
                let first = free.next().ok_or(Dead)?;
                self.restrict(id, first, free.next_back().unwrap_or(first))?;
            }
        }
        Ok(())
    }

    /// Narrows the variables to the rows that are still possible.
    fn table(&mut self, rows: &Rows) -> Result<(), Dead> {
        let graph = self.graph;
        let node = |id: VariableId| graph.variables[id.index()];
        let number = |id: VariableId, value: Value| graph.model.variable(id).number(value);
        let mut ends = vec![(i64::MAX, i64::MIN); rows.variables.len()];
        self.narrower.steps += OPERAND_STEPS * (rows.iter().len() * ends.len()) as u64;
        for row in rows.iter() {
            let cells = rows.variables.iter().zip(row).map(|(&id, &value)| (id, number(id, value)));
            if cells.clone().all(|(id, number)| self.position[node(id)].contains(number)) {
                for ((_, number), ends) in cells.zip(&mut ends) {
                    *ends = (ends.0.min(number), ends.1.max(number));
                }
            }
        }
        let mut columns = rows.variables.iter().zip(ends);
        columns.try_for_each(|(&id, (lowest, highest))| self.restrict(node(id), lowest, highest))
    }
}

fn operand_count(operation: &Operation) -> usize {
    match operation {
        Operation::Sum { terms, .. } => terms.len(),
        Operation::All(ids) | Operation::Any(ids) | Operation::Lookup { entries: ids, .. } => {
            ids.len()
        }
        _ => 2,
    }
}
