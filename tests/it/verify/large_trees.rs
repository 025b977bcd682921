//! Trees that are proved without a visit to their leaves.

use std::cell::RefCell;

use itertools::{Itertools, iproduct};
use qcage::analysis::Window;
use qcage::analysis::ops::Op;
use qcage::circuit::{Circuit, Gate, Qubit, Unitary, mirror};
use qcage::grover::Share;
use qcage::model::{Model, VariableId};
use qcage::puzzle::Puzzle;
use qcage::synth::{Encoding, Level, Options};
use qcage::verify::ProofMethod;
use qcage::verify::failure::Attempt;
use qcage::verify::kernel::logic::Marking;
use qcage::verify::kernel::logic::function::Function;
use qcage::verify::kernel::logic::knowledge::{Ground, Reason, Statement};
use qcage::verify::kernel::logic::listing::Listing;
use qcage::verify::kernel::space::CandidateSpace;
use qcage::verify::kernel::{self, Claim, Hints, Proof};
use qcage::verify::search::{Guesses, cuts};
use qcage::{CompileOptions, Finding, Source, Style, Toffoli, Unwatched};
use rand::seq::{IndexedRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Subject;
use super::mutation::{edited, mutate};
use crate::syntax::read;
use crate::synth::run::block;
use crate::synth::{example, one_iteration, options};

/// Clauses of three literals, which all hold where just the odd variables are 1.
fn formula(variables: usize, clauses: usize, seed: u64) -> Vec<String> {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let clause = || {
        let ids = index::sample(random, variables, 3).into_iter();
        ids.map(|id| (id, random.random_range(0..2))).collect_vec()
    };
    let kept = std::iter::repeat_with(clause).filter(|it| it.iter().any(|(id, to)| id % 2 == *to));
    let lines = kept.map(|it| it.iter().map(|(id, to)| format!("v{id} == {to}")).join(" or "));
    [declaration(variables, 2)].into_iter().chain(lines.take(clauses)).collect()
}

/// Edges that join no two vertices whose numbers are equal modulo the colours.
fn graph(vertices: usize, edges: usize, colours: usize, seed: u64) -> Vec<String> {
    let pairs = (0..vertices).array_combinations().filter(|[a, b]| a % colours != b % colours);
    let (pairs, random) = (pairs.collect_vec(), &mut ChaCha8Rng::seed_from_u64(seed));
    let lines = pairs.sample(random, edges).map(|[a, b]| format!("v{a} != v{b}"));
    [declaration(vertices, colours)].into_iter().chain(lines).collect()
}

fn declaration(variables: usize, values: usize) -> String {
    format!("var {} in 0..{}", (0..variables).map(|id| format!("v{id}")).join(" "), values - 1)
}

fn problem(lines: &[String]) -> Puzzle {
    read(&format!("problem\n{}\n", lines.join("\n")))
}

fn tree(puzzle: &Puzzle, lookahead: usize) -> Subject {
    let options = options(Encoding::Tree, Level::Optimised);
    Subject::new(puzzle, &Options { lookahead: Some(lookahead), ..options }, &one_iteration())
}

/// A formula and a graph, each with and without look-ahead.
fn medium_trees() -> Vec<Subject> {
    let puzzles = [formula(22, 90, 1), graph(14, 30, 3, 2)].map(|lines| problem(&lines));
    iproduct!(&puzzles, [0, 2]).map(|(puzzle, rounds)| tree(puzzle, rounds)).collect()
}

/// The honest guesses, but for one method alone, and with lies among them if it has a `liar`.
struct Guide {
    method: ProofMethod,
    liar: Option<RefCell<ChaCha8Rng>>,
}

const VISIT: ProofMethod = ProofMethod::Exhaustive;
const REASON: ProofMethod = ProofMethod::Symbolic;

/// It claims that what it would like to be true is a premise, a lemma, or a consequence.
fn lie(marking: &mut Marking, random: &mut ChaCha8Rng) {
    let wire = |random: &mut ChaCha8Rng| *marking.wires().choose(random).unwrap() ^ random.random();
    let clause = (0..random.random_range(0..3)).map(|_| wire(random)).collect_vec();
    let rule = *marking.knowledge().parts_of_model().choose(random).unwrap();
    let wishes = [rule, Statement::Holds(wire(random)), Statement::Holds(Function::FALSE)];
    for (ground, wish) in iproduct!([Ground::Solutions, Ground::Known], wishes) {
        _ = marking.assume(ground, wish);
        _ = marking.add_lemma(ground, &clause);
        _ = marking.deduce(wish, &Reason::Propagation);
    }
}

impl Hints for Guide {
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
        Guesses.argue(marking)
    }

    fn tree_methods(&self, _: &[Op], _: usize, _: &Model) -> Vec<ProofMethod> {
        vec![self.method]
    }

    fn argue_by_clauses(&self, marking: &mut Marking) -> Attempt<()> {
        let Some(random) = &self.liar else { return Guesses.argue_by_clauses(marking) };
        let random = &mut *random.borrow_mut();
        (0..4).for_each(|_| lie(marking, random));
        _ = Guesses.argue_by_clauses(marking);
        while marking.place() < marking.flips().len() {
            marking.advance(random.random())?;
        }
        (0..16).for_each(|_| lie(marking, random));
        for need in marking.roots() {
            let wire = need.control().qubit();
            let check = marking.wires()[wire.index()] ^ !need.control().value();
            _ = marking.add_lemma(Ground::Solutions, &[check]);
            _ = marking.require(need, check, &Reason::Propagation);
            marking.substitute(wire);
        }
        for rule in marking.knowledge().parts_of_model() {
            _ = marking.assume(Ground::Known, rule);
            _ = marking.deduce(rule, &Reason::Propagation);
        }
        Ok(())
    }

    /// The liar lists what are no solutions, and may then say that it is done.
    fn list(&self, listing: &mut Listing, claim: &Claim) -> Attempt<()> {
        let Some(random) = &self.liar else { return Guesses.list(listing, claim) };
        let random = &mut *random.borrow_mut();
        for length in [0, 1, usize::MAX, usize::MAX] {
            let codes = listing.indicators().iter().map(|own| random.random_range(..own.len()));
            _ = listing.add(codes.take(length).collect());
            let code = *listing.indicators().concat().choose(random).unwrap();
            _ = (listing.add_lemma(&[!code]), listing.add_lemma(&[]));
        }
        if random.random() { Ok(()) } else { Guesses.list(listing, claim) }
    }
}

/// The kernel's proof of a circuit for a model, in the subject's layout.
fn prove(subject: &Subject, model: &Model, circuit: &Circuit, guide: &Guide) -> Option<Proof> {
    let layout = &subject.synthesis.layout;
    let claim = Claim {
        space: CandidateSpace::new(model, layout).unwrap(),
        search: (0..layout.width()).map(Qubit::new).collect(),
        registers: &circuit.quantum_registers,
        is_uniform: false,
        has_probability: true,
        tolerance: 1e-13,
        watch: &Unwatched,
    };
    kernel::prove_search(&claim, circuit, &cuts::declared(circuit).unwrap(), guide).ok()
}

/// Whether reasoning proves the circuit. It may, even if lied to, only where a visit to every leaf
/// proves the same.
fn is_rightly_proved(subject: &Subject, model: &Model, circuit: &Circuit, seed: u64) -> bool {
    let liar = Some(ChaCha8Rng::seed_from_u64(seed).into());
    let [honest, lied] =
        [None, liar].map(|liar| prove(subject, model, circuit, &Guide { method: REASON, liar }));
    for proof in honest.iter().chain(&lied) {
        let visit = prove(subject, model, circuit, &Guide { method: VISIT, liar: None });
        let visit = visit.unwrap_or_else(|| panic!("seed {seed}: a wrong tree is proved"));
        let [found, due] = [proof, &visit].map(Proof::facts);
        let [own, real] = [found, due].map(|it| it.share.as_ref().map(Share::probability).unwrap());
        assert!((own - real).abs() <= 1e-12 * real, "seed {seed}: {own}, not {real}");
        assert_eq!((found.solutions, &found.schedule), (due.solutions, &due.schedule));
    }
    honest.is_some()
}

/// Changes a gate of the preparation, and the diffuser to match, so that only the tree can be at fault.
fn with_another_tree(circuit: &Circuit, random: &mut ChaCha8Rng) -> Circuit {
    let (old, diffuser) = (block(circuit, "g_prepare"), block(circuit, "g_diffuser"));
    assert!(diffuser.ends_with(&old));
    let (mut new, width) = (old.clone(), circuit.qubit_count());
    match random.random_range(0..4) {
        // A control is negated for one gate, or a wire is flipped for a while.
        0 => {
            let at = random.random_range(..new.len());
            let end = (at + [1, 20].choose(random).unwrap()).min(new.len());
            let flip = Gate::X(new[at].qubits()[0]);
            new.insert(end, flip.clone());
            new.insert(at, flip);
        }
        _ => mutate(&mut new, width, true, random),
    }
    let reflection = &diffuser[old.len()..diffuser.len() - old.len()];
    let diffuser = [&mirror(&new).collect_vec(), reflection, &new].concat();
    let mut circuit = edited(circuit, "g_diffuser", |gates, _| *gates = diffuser);
    let prepare = circuit.blocks.iter_mut().find(|block| block.name == "g_prepare").unwrap();
    prepare.body = new.into_iter().map(Unitary::Gate).collect();
    circuit
}

#[test]
fn reasoning_proves_what_a_visit_does_in_every_style() {
    let puzzles = [problem(&formula(16, 64, 3)), problem(&graph(8, 16, 5, 4)), example("4x4")];
    let styles = [
        (Level::Optimised, None),
        (Level::Optimised, Some(Toffoli::Exact)),
        (Level::Textbook, None),
    ];
    for (puzzle, (level, toffoli), rounds) in iproduct!(&puzzles, styles, [0, 2]) {
        let options =
            Options { toffoli, lookahead: Some(rounds), ..options(Encoding::Tree, level) };
        let subject = Subject::new(puzzle, &options, &one_iteration());
        let is_proved = is_rightly_proved(&subject, &subject.model, &subject.synthesis.circuit, 0);
        assert!(is_proved, "{options:?}");
    }
}

#[test]
fn a_mutant_of_a_tree_is_proved_only_if_it_is_right() {
    const MUTANTS: u64 = 48;
    for subject in medium_trees() {
        let is_proved = |&seed: &u64| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let mutant = match seed % 8 {
                0 => edited(&subject.synthesis.circuit, "g_oracle", |gates, width| {
                    mutate(gates, width, false, random);
                }),
                _ => with_another_tree(&subject.synthesis.circuit, random),
            };
            is_rightly_proved(&subject, &subject.model, &mutant, seed)
        };
        let proved = (0..MUTANTS).into_par_iter().filter(is_proved).count() as u64;
        assert!(0 < proved && proved < MUTANTS * 2 / 3, "{proved}");
    }
}

#[test]
fn a_tree_is_proved_for_another_problem_only_if_that_has_the_same_solutions() {
    for (lines, rounds) in iproduct!([formula(22, 90, 1), graph(14, 30, 3, 2)], [0, 2]) {
        let (last, subject) = (lines.len() - 1, tree(&problem(&lines[..lines.len() - 8]), rounds));
        // It lacks a constraint that the tree checks, or has one that the tree does not.
        let fewer = (1..9).map(|at| [&lines[..at], &lines[at + 1..last - 7]].concat());
        let more = (last - 7..=last).map(|at| [&lines[..last - 7], &lines[at..=at]].concat());
        for others in [fewer.collect_vec(), more.collect_vec()] {
            let is_proved = |other: &&Vec<String>| {
                let circuit = &subject.synthesis.circuit;
                is_rightly_proved(&subject, &problem(other).model(), circuit, 0)
            };
            assert!(others.par_iter().filter(is_proved).count() < others.len());
        }
    }
}

#[test]
fn the_header_of_a_large_tree_is_held_against_its_solutions() {
    let options = CompileOptions { lookahead: Some(0), ..CompileOptions::default() };
    let compiled = qcage::compile(&problem(&formula(70, 420, 5)), &options, &Unwatched).unwrap();
    let file = compiled.qasm(Style::Blocks).unwrap();
    let finding = |text: &str| {
        qcage::verify(&Source::new("tree", text), None, None, &Unwatched).unwrap().finding
    };
    let proved = finding(&file.text);
    assert!(
        matches!(&proved, Finding::Proved { method, success_probability: Some(0.999..), .. } if method == "symbolic"),
        "{proved:?}"
    );
    let claim = file.text.lines().find(|line| line.contains("success probability:")).unwrap();
    let wrong = finding(&file.text.replace(claim, "// success probability: 0.500000000"));
    assert!(matches!(&wrong, Finding::Wrong { condition, .. } if condition == "header"));
}

#[test]
fn a_tree_with_too_many_solutions_to_list_is_proved_without_a_probability() {
    let (encoding, iterations) = (Encoding::Tree, Some(1_u8.into()));
    let options = CompileOptions { encoding, iterations, ..CompileOptions::default() };
    let compiled = qcage::compile(&problem(&graph(24, 40, 4, 6)), &options, &Unwatched).unwrap();
    let file = compiled.qasm(Style::Blocks).unwrap();
    let finding = qcage::verify(&file, None, None, &Unwatched).unwrap().finding;
    assert!(matches!(finding, Finding::Proved { success_probability: None, .. }), "{finding:?}");
}
