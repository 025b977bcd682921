//! The encodings `choices` and `cells`: an even start, and an oracle that is a list of checks.
//!
//! Each check is a constraint of the model, a few that are never broken together, or an XOR of one
//! all-different's parities. One is left out only if it is an XOR of checks that are kept. Most
//! constraints can be checked in several ways, and the [`plan`] takes the cheapest.

mod alternatives;
mod claims;
mod cliques;
mod cofactors;
mod cubes;
mod formulas;
mod lines;
mod packings;
mod plan;
mod preparation;
mod ranges;
mod sums;
mod tables;
mod textbook;

use super::emit::{self, CheckList, Search};
use super::network::Network;
use super::schedule::{self, OracleScripts};
use super::space::Space;
use super::{Encoding, Options};
use crate::message::{message, option};
use crate::model::{Constraint, Groups, MAX_OPTIONS, Model};
use crate::{Error, Result, Watch};

/// A bare oracle also rejects every state that is no candidate, and has no reflection.
pub fn build(model: &Model, options: &Options, is_bare: bool, watch: &dyn Watch) -> Result<Search> {
    let options = &Options { encoding: options.encoding.unconditioned(), ..*options };
    // A packing in which each value claims one resource is an all-different, and no set of pieces.
    let is_packed = |rule: &_| match rule {
        Constraint::Packing(it) => {
            it.claims.iter().any(|(_, of)| of.iter().any(|it| it.len() != 1))
        }
        _ => matches!(rule, Constraint::Sum(_)),
    };
    let groups = match options.encoding {
        Encoding::Cells if model.constraints().iter().any(is_packed) => {
            let choices = option("encoding").is("choices");
            return Err(Error::usage(message!(
                "the `cells` encoding is for grids of digits; use ",
                choices
            )));
        }
        Encoding::Cells => Groups::unrestricted(model),
        _ => Groups::listing(model, |_| MAX_OPTIONS, |group| group.option_count() > 0),
    };
    let (mut space, mut network) =
        (Space::new(model, options.encoding, options.level, groups), Network::new());
    space.is_priced_in_ands = options.keeps_ands();
    let mut checks = plan::plan(&mut space, &mut network, options, watch)?;
    checks.ranges = ranges::checks(&space, &mut network, options, is_bare);

    let mut list = CheckList::default();
    for check in checks.ranges.iter_mut().chain(&mut checks.local).chain(&mut checks.swept) {
        let subject = std::mem::take(&mut check.subject);
        check.label = list.add(check.label.stage, subject, check.presumes_lines);
    }
    let scripts = OracleScripts::new(&space, &network, &checks, options.level, is_bare, watch);
    let fitted = schedule::fit(&scripts, options)?;
    watch.checkpoint()?;
    Ok(emit::even_search(space.layout(), &preparation::preparation(&space), fitted, list, options))
}
