//! The tree of a KenKen, grown branch by branch from the words of `docs/internals/synthesis.md`.

use std::collections::BTreeSet;

use itertools::Itertools;
use qcage::layout::Field;
use qcage::synth::tree::{RegisterVisit, TreeSearch};

/// A line, counted over the rows and then the columns, and a digit.
type Claims = BTreeSet<(usize, u32)>;

/// A solution or a dead end: the search bits decided on the way there, and the coins among them.
pub struct Leaf {
    pub bits: Vec<(usize, bool)>,
    pub coins: i32,
}

struct Cage {
    first_bit: usize,
    options: Vec<Claims>,
}

impl Cage {
    /// The options whose codes agree with `code` from bit `height` up.
    fn branch(&self, code: usize, height: usize) -> impl Iterator<Item = &Claims> {
        self.options.iter().skip(code >> height << height).take(1 << height)
    }

    /// What is sure to be claimed once the bits from `height` up are decided. `None` is before any.
    fn known(&self, code: usize, height: Option<usize>) -> Claims {
        let branch = height.into_iter().flat_map(|height| self.branch(code, height));
        branch.cloned().reduce(|a, b| &a & &b).unwrap_or_default()
    }

    /// What its undecided bits could claim, on any branch.
    fn pending(&self, height: Option<usize>) -> Claims {
        let unknown = |(code, claims): (usize, &Claims)| claims - &self.known(code, height);
        self.options.iter().enumerate().flat_map(unknown).collect()
    }
}

pub fn leaves(tree: &TreeSearch, size: usize) -> Vec<Leaf> {
    let cage = |(field, bits): (&Field, std::ops::Range<usize>)| {
        let claims = |code| {
            let cells = field.variables().iter().zip(field.values(code).unwrap());
            let lines = |cell: usize| [cell / size, size + cell % size];
            cells.flat_map(|(id, value)| lines(id.index()).map(|line| (line, value.0))).collect()
        };
        Cage { first_bit: bits.start, options: (0..field.candidates()).map(claims).collect() }
    };
    let cages = tree.search.layout.placed_fields().map(cage).collect_vec();
    let mut leaves = vec![];
    grow(
        &cages,
        &tree.order,
        vec![(0, None); cages.len()],
        Leaf { bits: vec![], coins: 0 },
        &mut leaves,
    );
    leaves
}

/// `state` has each cage's code so far, and the height down to which that is decided.
fn grow(
    cages: &[Cage],
    order: &[RegisterVisit],
    state: Vec<(usize, Option<usize>)>,
    path: Leaf,
    leaves: &mut Vec<Leaf>,
) {
    let Some((RegisterVisit { group, bits }, later)) = order.split_first() else {
        return leaves.push(path);
    };
    let (cage, (code, height)) = (&cages[group.index()], state[group.index()]);
    let others = || cages.iter().zip(&state).enumerate().filter(|(id, _)| *id != group.index());
    let taken: Claims = others().flat_map(|(_, (of, &(code, at)))| of.known(code, at)).collect();
    let available: Claims = others().flat_map(|(_, (of, &(_, at)))| of.pending(at)).collect();
    let due = &(&cage.pending(height) - &available) - &taken;
    let is_open = |claims: &Claims| claims.is_disjoint(&taken) && due.is_subset(claims);
    if !cage.branch(code, bits.end).any(is_open) {
        return leaves.push(path);
    }

    let mut branches = vec![(code, path)];
    for bit in bits.clone().rev() {
        let split = |(code, path): (usize, Leaf)| {
            let halves = [code, code | 1 << bit].into_iter();
            let open = halves.filter(|&half| cage.branch(half, bit).any(is_open)).collect_vec();
            let coins = path.coins + i32::from(open.len() == 2);
            open.into_iter().map(move |half| {
                let bits = [&path.bits[..], &[(cage.first_bit + bit, half != code)]].concat();
                (half, Leaf { bits, coins })
            })
        };
        branches = branches.into_iter().flat_map(split).collect();
    }
    for (code, path) in branches {
        let mut state = state.clone();
        state[group.index()] = (code, Some(bits.start));
        grow(cages, later, state, path, leaves);
    }
}
