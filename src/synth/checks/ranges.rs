//! That each register names an option.

use itertools::Itertools;

use crate::synth::lookup::{Table, TruthTable};
use crate::synth::network::Network;
use crate::synth::schedule::Check;
use crate::synth::script::{Stage, Subject, Wire};
use crate::synth::space::Space;
use crate::synth::{Encoding, Options};

pub fn checks(
    space: &Space,
    network: &mut Network,
    options: &Options,
    is_bare: bool,
) -> Vec<Check> {
    let mut checks = vec![];
    if is_bare && space.used_width() == 0 {
        let subject = Subject::other("the idle qubit is 0");
        checks.push(Check::new(!network.read(Wire(0)), Stage::Ranges, subject));
    }
    // The textbook has its own, and the preparation of `choices` reaches no code out of range.
    if options.is_textbook_cells() || !is_bare && space.encoding != Encoding::Cells {
        return checks;
    }
    for id in space.group_ids() {
        // A bit below the count's lowest 1 makes no difference.
        let free = space.option_count(id).trailing_zeros();
        let count = space.option_count(id) >> free;
        if count > 1 {
            let bits = space.wires(id).skip(free as usize).map(|it| network.read(it)).collect_vec();
            let codes = 1 << bits.len();
            let table =
                Table::Function(space.trie(codes), TruthTable::from_fn(codes, |it| it < count));
            let subject = Subject::other(space.say_in_range(id));
            checks.push(Check::new(network.lookup(table, bits), Stage::Ranges, subject));
        }
    }
    checks
}
