//! The kernel under a search that lies to it.

use std::cell::RefCell;

use itertools::Itertools;
use qcage::Unwatched;
use qcage::analysis::ops::{Matrix, Op};
use qcage::analysis::{Frame, Window};
use qcage::circuit::{Circuit, Gate, Qubit};
use qcage::model::{Model, ResourceId, VariableId};
use qcage::synth::{Encoding, Goal, Level, Options};
use qcage::verify::failure::Attempt;
use qcage::verify::kernel::logic::function::Function;
use qcage::verify::kernel::logic::knowledge::{Reason, Statement};
use qcage::verify::kernel::logic::listing::Listing;
use qcage::verify::kernel::logic::{Marking, Need};
use qcage::verify::kernel::rules::{PackingId, RuleId, Rules};
use qcage::verify::kernel::space::{CandidateSpace, RegisterId};
use qcage::verify::kernel::{self, Claim, Cut, Hints};
use qcage::verify::search::{Guesses, cuts};
use qcage::verify::{ProofMethod, Verdict, verify_with_hints};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Subject;
use super::mutation::{edited, mutate, mutate_both_halves};
use crate::native::problems::complete_graph;
use crate::syntax::read;
use crate::synth::{example, options};

/// It gives the honest guesses, with random ones before, among and after them.
struct Liar(RefCell<ChaCha8Rng>);

impl Liar {
    fn statement(&self, marking: &Marking) -> Statement {
        let (random, knowledge) = (&mut *self.0.borrow_mut(), marking.knowledge());
        let mut register =
            || RegisterId::new(random.random_range(..knowledge.space.registers.len()));
        let (a, b) = (register(), register());
        let packing = PackingId::new(random.random_range(..knowledge.rules.packings.len()));
        let statements = [
            Statement::Holds(*marking.wires().choose(random).unwrap() ^ random.random()),
            Statement::Holds(Function::FALSE),
            Statement::Valid(a),
            Statement::Rule(RuleId::new(random.random_range(..knowledge.rules.rules.len()))),
            Statement::Apart(packing, a, b),
            Statement::Once(ResourceId::new(
                random.random_range(..knowledge.rules.is_needed.len()),
            )),
            Statement::Packing(packing),
        ];
        *statements.choose(random).unwrap()
    }

    /// Most reasons that it gives for a statement beg the question.
    fn reason(&self, marking: &Marking, goal: Statement) -> Reason {
        let (other, random) = (self.statement(marking), &mut *self.0.borrow_mut());
        let packing = if let Statement::Packing(id) = goal { id } else { PackingId(0) };
        let facts = if random.random() { vec![Function::FALSE] } else { vec![] };
        let reasons = [
            Reason::Parity,
            Reason::Product,
            Reason::Diagram(vec![goal, other]),
            Reason::Counting(packing, facts),
            Reason::Cases,
            Reason::Solutions,
            Reason::Propagation,
        ];
        reasons.choose(random).unwrap().clone()
    }

    fn lie(&self, marking: &mut Marking) {
        let goal = self.statement(marking);
        _ = marking.deduce(goal, &self.reason(marking, goal));
        for need in marking
            .roots()
            .into_iter()
            .flat_map(|root| marking.split(root).unwrap_or(vec![root]))
            .collect_vec()
        {
            let check = marking.wires()[need.control().qubit().index()] ^ !need.control().value();
            _ = marking.require(need, check, &self.reason(marking, Statement::Holds(check)));
            _ = marking.tabulate(check, &[Function::FALSE]);
        }
        (0..marking.wires().len()).for_each(|wire| marking.substitute(Qubit::new(wire)));
    }
}

impl Hints for Liar {
    fn windows(&self, ops: &[Op], width: usize) -> Vec<Window> {
        let (mut windows, random) = (Guesses.windows(ops, width), &mut *self.0.borrow_mut());
        // The lie that would pay is to leave out what is wrong.
        for window in &mut windows {
            match random.random_range(0..64) {
                0 => window.ops.retain(|op| !op.is_branch()),
                1 => window.ops.clear(),
                2 => window.frames[0].1 = Frame::plain(Matrix::IDENTITY),
                _ => {}
            }
        }
        windows
    }

    fn mirrored_order(&self, ops: &[Op], width: usize) -> Vec<usize> {
        let (mut order, random) = (Guesses.mirrored_order(ops, width), &mut *self.0.borrow_mut());
        let at = random.random_range(..order.len());
        match random.random_range(0..3) {
            0 => _ = order.remove(at),
            1 => order[at] = order[0],
            _ => order[at..].chunks_mut(8).take(1).for_each(|some| some.shuffle(random)),
        }
        order
    }

    /// The lie that would pay is a clique that has an edge too many.
    fn cliques(&self, model: &Model) -> Vec<Vec<VariableId>> {
        let lies = self.0.borrow_mut().random_ratio(1, 8);
        if lies { vec![model.variable_ids().collect()] } else { Guesses.cliques(model) }
    }

    fn argue(&self, marking: &mut Marking) -> Attempt<()> {
        (0..8).for_each(|_| self.lie(marking));
        _ = Guesses.argue(marking);
        while marking.place() < marking.flips().len() {
            marking.advance(self.0.borrow_mut().random())?;
        }
        (0..64).for_each(|_| self.lie(marking));
        while let Some(goal) = marking.knowledge().unknown() {
            if !(0..16).any(|_| marking.deduce(goal, &self.reason(marking, goal)) == Ok(true)) {
                break;
            }
        }
        Ok(())
    }

    fn tree_methods(&self, ops: &[Op], width: usize, model: &Model) -> Vec<ProofMethod> {
        Guesses.tree_methods(ops, width, model)
    }

    fn argue_by_clauses(&self, marking: &mut Marking) -> Attempt<()> {
        Guesses.argue_by_clauses(marking)
    }

    fn list(&self, listing: &mut Listing, claim: &Claim) -> Attempt<()> {
        Guesses.list(listing, claim)
    }
}

/// Seeded changes to the oracle, but only those that the honest search refutes with a witness.
fn wrong_circuits(subject: &Subject, count: u64) -> impl ParallelIterator<Item = (u64, Circuit)> {
    (0..count).into_par_iter().filter_map(|seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mutant =
            edited(&subject.synthesis.circuit, "g_oracle", |gates, width| match seed % 4 {
                0 => mutate(gates, width, true, random),
                _ => mutate_both_halves(gates, width, random),
            });
        matches!(subject.verdict(&mutant), Verdict::Wrong(_)).then_some((seed, mutant))
    })
}

#[test]
fn no_lie_gets_a_wrong_oracle_proved() {
    for (name, options) in
        [("3x3", options(Encoding::Cells, Level::Optimised)), ("6x6", Options::default())]
    {
        let subject = Subject::new(&example(name), &options, &Goal::Solutions(1_u8.into()));
        let refuted = wrong_circuits(&subject, 40).inspect(|(seed, mutant)| {
            let liar = Liar(ChaCha8Rng::seed_from_u64(*seed).into());
            let verdict =
                verify_with_hints(mutant, &subject.question(), &liar, &Unwatched).unwrap();
            assert!(!matches!(verdict, Verdict::Proved(_)), "{name}, seed {seed}");
        });
        assert!(refuted.count() >= 15, "{name}");
    }
}

/// It keeps the needs of one proof for the next.
struct Hoarder(RefCell<Vec<Need>>);

impl Hints for Hoarder {
    fn windows(&self, ops: &[Op], width: usize) -> Vec<Window> {
        Guesses.windows(ops, width)
    }

    fn mirrored_order(&self, ops: &[Op], width: usize) -> Vec<usize> {
        Guesses.mirrored_order(ops, width)
    }

    fn cliques(&self, model: &Model) -> Vec<Vec<VariableId>> {
        Guesses.cliques(model)
    }

    fn argue(&self, marking: &mut Marking) -> Attempt<()> {
        let own = marking.roots();
        while marking.place() < marking.flips().len() {
            marking.advance(false)?;
        }
        for need in self.0.replace(own.clone()).into_iter().filter(|it| !own.contains(it)) {
            let check = marking.wires()[need.control().qubit().index()] ^ !need.control().value();
            assert_eq!(marking.require(need, check, &Reason::Solutions), Ok(false));
        }
        Ok(())
    }

    fn tree_methods(&self, ops: &[Op], width: usize, model: &Model) -> Vec<ProofMethod> {
        Guesses.tree_methods(ops, width, model)
    }

    fn argue_by_clauses(&self, marking: &mut Marking) -> Attempt<()> {
        Guesses.argue_by_clauses(marking)
    }

    fn list(&self, listing: &mut Listing, claim: &Claim) -> Attempt<()> {
        Guesses.list(listing, claim)
    }
}

#[test]
fn a_need_counts_only_in_its_own_proof() {
    let subject =
        Subject::new(&example("2x2"), &options(Encoding::Cells, Level::Optimised), &Goal::ORACLE);
    let hoarder = Hoarder(RefCell::default());
    // The only solution has these two bits set, so either would be granted if it were needed.
    for bit in [1, 2] {
        let circuit = edited(&subject.synthesis.circuit, "g_oracle", |gates, _| {
            *gates = vec![Gate::X(Qubit(0)), Gate::Cz(Qubit(0), Qubit(bit)), Gate::X(Qubit(0))];
        });
        let verdict = verify_with_hints(&circuit, &subject.question(), &hoarder, &Unwatched);
        assert!(matches!(verdict, Ok(Verdict::Wrong(_))));
    }
}

#[test]
fn a_false_cut_proves_nothing_false() {
    let subject = Subject::new(&example("3x3"), &Options::default(), &Goal::Solutions(1_u8.into()));
    let (circuit, layout) = (&subject.synthesis.circuit, &subject.synthesis.layout);
    let claim = Claim {
        space: CandidateSpace::new(&subject.model, layout).unwrap(),
        search: (0..layout.width()).map(Qubit::new).collect(),
        registers: &circuit.quantum_registers,
        is_uniform: true,
        has_probability: false,
        tolerance: 1e-13,
        watch: &Unwatched,
    };
    let right = cuts::declared(circuit).unwrap();
    let period = right.oracle + right.diffuser;
    let near = |size: usize| [0, size - 1, size, size + 1, size + period];
    let cuts =
        itertools::iproduct!(near(right.preparation), near(right.oracle), near(right.diffuser));
    let proofs = cuts.filter_map(|(preparation, oracle, diffuser)| {
        kernel::prove_search(&claim, circuit, &Cut { preparation, oracle, diffuser }, &Guesses).ok()
    });
    let schedules = proofs.map(|proof| proof.facts().schedule.clone()).dedup().collect_vec();
    assert_eq!(schedules, std::slice::from_ref(&subject.synthesis.schedule));
}

#[test]
fn a_clique_needs_every_edge() {
    let whole = complete_graph(6, 6);
    let short = read(&qcage::syntax::write(&whole).replace("v2 != v4", "v2 != v4 + 1"));
    for (puzzle, is_clique) in [(whole, true), (short, false)] {
        let subject = Subject::new(&puzzle, &Options::default(), &Goal::ORACLE);
        let space = CandidateSpace::new(&subject.model, &subject.synthesis.layout).unwrap();
        let all = subject.model.variable_ids().collect();
        assert_eq!(Rules::with_cliques(&space, vec![all]).is_ok(), is_clique);
    }
}
