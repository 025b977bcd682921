//! Single paths through a tree, which need no list of its leaves.

use qcage::model::{Model, Value};
use qcage::synth::{CoinControl, Search, Step, Wire};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Path {
    pub bits: Vec<bool>,
    pub coins: usize,
    pub is_marked: bool,
}

/// Follows the path on which each coin gives its search bit the value that `toss` says.
pub fn follow(search: &Search, mut toss: impl FnMut(usize) -> bool) -> Path {
    let (mut wires, mut coins) = (vec![false; search.width], 0);
    let mut run = |steps: &[Step], wires: &mut [bool]| {
        for &step in steps {
            let (at, target) = (|wire: Wire| wires[wire.index()], step.target().unwrap());
            let flips = step.controls().all(at);
            let tosses = match step {
                Step::Coin(CoinControl::IfOrFlip(a, b), ..) => at(a) && !at(b),
                Step::Coin(..) => flips,
                _ => false,
            };
            assert!(!(tosses && at(target)), "a coin found its qubit set");
            coins += usize::from(tosses);
            wires[target.index()] ^= if tosses { toss(target.index()) } else { flips };
        }
    };
    run(&search.steps.preparation, &mut wires);
    let bits = wires[..search.layout.width()].to_vec();
    run(&search.steps.oracle, &mut wires);
    Path { bits, coins, is_marked: search.oracle.roots.iter().all(|root| wires[root.index()]) }
}

/// Each solution is a marked leaf, and a leaf near one is marked only if it is a solution too.
pub fn check_paths(model: &Model, search: &Search, solutions: &[Vec<Value>]) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for solution in solutions {
        let wanted = search.layout.encode(solution).expect("a solution is a candidate");
        let path = follow(search, |bit| wanted[bit]);
        assert!(path.is_marked && path.bits == wanted, "{solution:?} is lost in\n{model}");
        for strays in [0.05, 0.2, 0.5].repeat(8) {
            let path = follow(search, |bit| wanted[bit] ^ random.random_bool(strays));
            let board = search.layout.decode(model, &path.bits);
            assert_eq!(path.is_marked, board.is_some_and(|it| model.accepts(&it)), "in\n{model}");
        }
    }
}
