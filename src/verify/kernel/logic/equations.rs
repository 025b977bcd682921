//! Linear equations between functions, by which adders are followed in time that grows with their number.
//!
//! An equation is a [`Linear`] sum that is 0 on the solutions and on the marked candidates. A search
//! outside says which identities to add up, and which clauses then follow.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Marking;
use super::enumeration::Enumeration;
use super::function::{Codes, Form, Function, codes_where};
use super::knowledge::Ground;
use super::linear::Linear;
use crate::bits::ones_in;
use crate::index::index_type;
use crate::verify::kernel::formula::Range;
use crate::verify::kernel::rules::RuleId;
use crate::verify::kernel::space::RegisterId;
use crate::verify::kernel::{Attempt, Failure};

/// So many multiples, of this size, of equations with weights of that size cannot overflow.
const MAX_PARTS: usize = 1 << 20;
pub const MAX_MULTIPLE: i128 = 1 << 40;
const MAX_WEIGHT: i128 = 1 << 64;

/// The most terms of all equations together.
const MAX_TERMS: usize = 1 << 22;

/// The most combinations of codes that a function can be expanded over.
pub const MAX_EXPANDED: usize = 1 << 12;

const TOO_LARGE: &str = "its sums are too large to follow";

index_type! {
    /// A place among a marking's equations.
    EquationId
}

/// A sum that is 0.
#[derive(Clone, Copy)]
pub enum Identity {
    /// The three functions, less their XOR and twice their majority.
    Adder([Function; 3]),
    /// A function of a few registers, less its one polynomial in tests of those for codes other than 0.
    Expansion(Function),
    /// The sum of one of a rule's thresholds, less the number that its digits spell.
    Threshold(RuleId, usize),
    Derived(EquationId),
}

#[derive(Default)]
pub struct Equations {
    derived: Vec<Linear>,
    size: usize,
}

impl Marking<'_> {
    pub fn equation(&self, id: EquationId) -> &Linear {
        &self.equations.derived[id.index()]
    }

    /// Rule *Sum*: multiples of identities add up to an equation.
    pub fn add_up(&mut self, parts: &[(Identity, i128)]) -> Attempt<EquationId> {
        let are_small = parts.iter().all(|part| part.1.unsigned_abs() <= MAX_MULTIPLE as u128);
        Failure::unless(parts.len() <= MAX_PARTS && are_small, TOO_LARGE)?;
        let mut sum = Linear::default();
        for &(identity, times) in parts {
            self.knowledge.watch.checkpoint()?;
            sum.add_multiple(&bounded(self.identity(identity)?)?, times);
        }
        self.keep(sum)
    }

    /// Rule *Modulus*: without the terms whose weights the modulus divides, an equation's sum is a
    /// multiple of it. If its bounds leave one multiple, it is that one.
    pub fn drop_multiples(&mut self, id: EquationId, modulus: i128) -> Attempt<Option<EquationId>> {
        Failure::unless((1..=MAX_WEIGHT).contains(&modulus), TOO_LARGE)?;
        let equation = self.equation(id);
        let mut rest: Linear = equation.terms().filter(|term| term.1 % modulus != 0).collect();
        rest.constant = equation.constant;
        let [least, most] = self.bounds(&rest, &[]);
        let highest = most - most.rem_euclid(modulus);
        rest.constant -= highest;
        (highest - modulus < least).then(|| self.keep(rest)).transpose()
    }

    /// Rule *Bounds*: a clause holds if, where its literals are false, an equation's sum cannot be 0.
    /// Returns whether it does, and then adds it on both grounds.
    pub fn add_clause_by_bounds(&mut self, id: EquationId, clause: &[Function]) -> Attempt<bool> {
        let assumed = clause.iter().map(|&literal| !literal).collect_vec();
        let [least, most] = self.bounds(self.equation(id), &assumed);
        if least <= 0 && 0 <= most {
            return Ok(false);
        }
        for ground in [Ground::Solutions, Ground::Known] {
            self.knowledge.assume_clause(ground, clause)?;
        }
        Ok(true)
    }

    /// The sum is within these wherever the `assumed` functions hold and all codes are live.
    pub fn bounds(&self, sum: &Linear, assumed: &[Function]) -> Range {
        let functions = &self.knowledge.functions;
        let mut narrowed: FxHashMap<RegisterId, Codes> = FxHashMap::default();
        for &f in assumed {
            if let Form::Table(id) = functions.form(f) {
                let open = narrowed.entry(id).or_insert_with(|| self.knowledge.live(id).to_vec());
                open.iter_mut().zip(functions.codes(f, id)).for_each(|(open, own)| *open &= own);
            }
        }
        let open = |id| narrowed.get(&id).map_or(self.knowledge.live(id), Vec::as_slice);
        let is_closed = |f: Function| match functions.form(f) {
            Form::Table(id) => functions.codes(f, id).iter().zip(open(id)).all(|(a, b)| a & b == 0),
            _ => false,
        };

        // The tables of one register are bounded together, code by code.
        let (mut ranges, mut by_code) = (vec![], FxHashMap::<RegisterId, Vec<i128>>::default());
        for (f, weight) in sum.terms() {
            if let Form::Table(id) = functions.form(f) {
                let count = self.knowledge.space.register(id).rows.len();
                let totals = by_code.entry(id).or_insert_with(|| vec![0; count]);
                ones_in(&functions.codes(f, id)).for_each(|code| totals[code] += weight);
            } else if assumed.contains(&f) {
                ranges.push([weight; 2]);
            } else if !assumed.contains(&!f)
                && !functions.operands(f).into_iter().flatten().any(is_closed)
            {
                ranges.push([weight.min(0), weight.max(0)]);
            }
        }
        for (id, totals) in by_code {
            let ends = ones_in(open(id)).map(|code| totals[code]).minmax().into_option();
            ranges.extend(ends.map(Range::from));
        }
        [0, 1].map(|end| sum.constant + ranges.iter().map(|range| range[end]).sum::<i128>())
    }

    fn keep(&mut self, sum: Linear) -> Attempt<EquationId> {
        self.equations.size += sum.terms().count();
        Failure::unless(self.equations.size <= MAX_TERMS, TOO_LARGE)?;
        self.knowledge.functions.check_size()?;
        self.equations.derived.push(bounded(sum)?);
        Ok(EquationId::new(self.equations.derived.len() - 1))
    }

    fn identity(&mut self, identity: Identity) -> Attempt<Linear> {
        Ok(match identity {
            Identity::Adder(inputs) => {
                let [sum, carry] = self.knowledge.functions.full_adder(inputs);
                inputs.into_iter().map(|f| (f, 1)).chain([(sum, -1), (carry, -2)]).collect()
            }
            Identity::Expansion(f) => self.expansion(f)?,
            Identity::Threshold(rule, place) => {
                let threshold = &self.knowledge.thresholds(rule)?[place];
                let mut sum = threshold.sum.clone();
                sum.add_multiple(&Linear::binary(&threshold.digits), -1);
                sum
            }
            Identity::Derived(id) => self.equation(id).clone(),
        })
    }

    /// A monomial's weight comes from the truth table by taking differences along each register.
    fn expansion(&mut self, f: Function) -> Attempt<Linear> {
        let (space, functions) = (self.knowledge.space, &mut self.knowledge.functions);
        let cone = functions.cone(&[f], |_| false).into_iter();
        let registers = cone.flat_map(|g| functions.registers(g)).sorted().dedup();
        let (mut axes, mut count) = (vec![], 1_usize);
        for id in registers {
            axes.push((id, count, space.register(id).rows.len()));
            count *= space.register(id).rows.len();
            Failure::unless(count <= MAX_EXPANDED, TOO_LARGE)?;
        }
        let enumeration = Enumeration::new(functions, space, f, axes.iter().map(|axis| axis.0));
        let mut weights = vec![0; count];
        for codes in enumeration.ones(usize::MAX, self.knowledge.watch)? {
            weights[axes.iter().map(|(id, stride, _)| stride * codes[id.index()]).sum::<usize>()] =
                1;
        }
        for &(_, stride, codes) in &axes {
            for at in (0..count).filter(|at| at / stride % codes > 0) {
                weights[at] -= weights[at - at / stride % codes * stride];
            }
        }
        let mut sum = Linear::binary(&[f]);
        for (at, weight) in weights.into_iter().enumerate().filter(|it| it.1 != 0) {
            let own = axes.iter().map(|&(id, stride, codes)| (id, at / stride % codes, codes));
            let tests = own.filter(|it| it.1 > 0).map(|(id, code, codes)| {
                functions.table(id, &codes_where(codes, |other| other == code))
            });
            let tests = tests.collect_vec();
            sum.add(functions.all(tests), -weight);
        }
        Ok(sum)
    }
}

fn bounded(sum: Linear) -> Attempt<Linear> {
    let is_small =
        sum.terms().map(|it| it.1).chain([sum.constant]).all(|it| it.abs() <= MAX_WEIGHT);
    Failure::unless(is_small, TOO_LARGE).map(|()| sum)
}
