//! The leaves of a preparation are its basis states, with their probabilities.

use std::collections::BTreeMap;

use fearless_simd::Level;
use itertools::Itertools;
use qcage::analysis::leaves::{Batch, Interference, Tree};
use qcage::analysis::ops::{Control, Controls};

use super::*;

const WIDTH: usize = 14;

/// Coins and flips, which make a tree if each coin has a target of its own.
fn preparation(seed: u64, targets: impl IntoIterator<Item = usize>) -> Vec<Op> {
    let (random, mut ops) = (&mut ChaCha8Rng::seed_from_u64(seed), Vec::new());
    for target in targets.into_iter().map(Qubit::new) {
        let mut controls = |target, most| -> Controls {
            let others = three_of(WIDTH, random).into_iter().filter(|&qubit| qubit != target);
            let count = random.random_range(0..=most);
            others.take(count).map(|qubit| Control::new(qubit, random.random_bool(0.2))).collect()
        };
        let garbage = Qubit::new(WIDTH - 1);
        ops.push(Op::Flip { controls: controls(target, 2), target });
        ops.push(Op::Flip { controls: controls(garbage, 3), target: garbage });
        let controls = controls(target, 1);
        let turn = Angle::Radians(random.random_range(0.5..2.5));
        ops.push(Op::branch(&controls, Matrix::euler(turn, angle(random), angle(random)), target));
    }
    ops
}

fn states(batch: &Batch) -> impl Iterator<Item = usize> {
    let state =
        |lane| batch.planes.iter().rev().fold(0, |all, it| all << 1 | usize::from(it.get(lane)));
    (0..batch.weights.len()).map(state)
}

fn leaves(tree: &Tree) -> Result<Vec<(usize, f64)>, Interference> {
    let (mut all, list) =
        (Vec::new(), |it: &mut Batch| states(it).zip(it.weights.clone()).collect_vec());
    tree.stream(Level::new(), list, |some| {
        all.extend(some);
        Ok::<_, Interference>(())
    })?;
    Ok(all)
}

#[test]
fn leaves_are_right_or_refused() {
    let mut refused = 0;
    for seed in 0..40 {
        let is_tree = seed % 2 == 0;
        let ops = preparation(seed, (0..WIDTH - 1).chain((!is_tree).then_some(3)));
        let Ok(found) = leaves(&Tree::new(&ops, WIDTH)) else {
            assert!(!is_tree, "seed {seed}");
            refused += 1;
            continue;
        };
        let expected = column(&ops, WIDTH, 0);
        assert_eq!(found.len(), expected.iter().filter(|entry| entry.norm_sqr() > 0.0).count());
        assert!(found.iter().map(|leaf| leaf.0).all_unique());
        for (state, weight) in found {
            assert!((weight / expected[state].norm_sqr() - 1.0).abs() < 1e-12, "seed {seed}");
        }
    }
    assert!(refused > 10);
}

#[test]
fn no_leaf_is_too_light() {
    let coin = |qubit: usize| {
        let controls = Vec::from_iter(qubit.checked_sub(1).map(Qubit::new).map(Control::on));
        Op::branch(&controls, Matrix::H, Qubit::new(qubit))
    };
    let (tree, mut depths) = (Tree::new(&(0..300).map(coin).collect_vec(), 300), Vec::new());
    let list =
        |batch: &mut Batch| batch.coins.iter().copied().zip(batch.weights.clone()).collect_vec();
    let gather = |some| {
        depths.extend(some);
        Ok::<_, Interference>(())
    };
    tree.stream(Level::new(), list, gather).unwrap();
    let expected = (1..=300).chain([300]).map(|coins| (coins, 0.5_f64.powi(coins as i32)));
    assert_eq!(depths, expected.collect_vec());
}

#[test]
fn undoing_a_leaf_leaves_only_the_unsettled_qubits_set() {
    for seed in 0..10 {
        let ops = preparation(seed, 0..4);
        let tree = Tree::new(&ops, WIDTH);
        let settled = tree.unsettled().iter().rev().fold(0, |all, &it| all << 1 | usize::from(!it));
        let undo = ops.iter().rev().map(Op::inverse).collect_vec();
        for (leaf, _) in leaves(&tree).unwrap() {
            let mut reached =
                column(&undo, WIDTH, leaf).into_iter().positions(|it| it.norm() > 1e-9);
            assert!(reached.all(|state| state & settled == 0), "seed {seed}");
        }
    }
}

#[test]
fn samples_and_estimates_follow_the_leaves() {
    const SHOTS: f64 = 1e9;
    let tree = Tree::new(&preparation(2, 0..WIDTH - 1), WIDTH);
    let (all, mut counts) = (leaves(&tree).unwrap(), BTreeMap::new());
    let estimate = tree.estimate_leaves(f64::MAX, Level::new());
    assert!((estimate / all.len() as f64 - 1.0).abs() < 0.2);
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let count = |batch: &Batch, shots: &[u64]| {
        counts.extend(states(batch).zip(shots.iter().copied()));
        Ok::<_, ()>(())
    };
    tree.sample(SHOTS as u64, Level::new(), random, count).unwrap();
    assert_eq!(counts.values().sum::<u64>(), SHOTS as u64);
    for (state, weight) in all {
        let (found, mean) = (counts.get(&state).copied().unwrap_or(0) as f64, weight * SHOTS);
        assert!((found - mean).abs() < 5.0 * mean.sqrt() + 3.0, "{found}, not {mean}");
    }
}
