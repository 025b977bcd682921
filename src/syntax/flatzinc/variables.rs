//! Declares a file's variables, under the names that they have in the model.

use std::sync::Arc;

use flatzinc_serde::{Argument, Array, Literal, NamedRef, RangeList, Type, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::{elements, within};
use super::document::Document;
use super::output::{Item, Output};
use crate::diagnostic::quoted;
use crate::model::{Interval, MAX_VALUES, Relation};
use crate::puzzle::problem::{
    Declaration, Draft, Expression, Line, MAX_CONSTANT, NameId, Statement, is_searchable,
};
use crate::syntax::mistake::Mistake;
use crate::syntax::problem::wide::in_digits;

/// Where in the file a line of the problem comes from.
#[derive(Clone, Copy)]
pub enum Origin<'d> {
    Name(&'d str),
    Constraint(usize),
}

/// The problem so far.
pub struct Variables<'d, 'a> {
    document: &'d Document<'a>,
    pub draft: Draft,
    pub origins: FxHashMap<Line, Origin<'d>>,
    ids: FxHashMap<&'d str, NameId>,
    constants: FxHashMap<i64, NameId>,
    /// The constraint that defines each variable, if one does.
    pub definitions: FxHashMap<&'d str, usize>,
}

impl<'d, 'a> Variables<'d, 'a> {
    /// Refuses variables that are no integers.
    pub fn new(document: &'d Document<'a>) -> Result<Self, Mistake<'a>> {
        let is_integer = |it: &&Arc<Variable>| matches!(it.ty, Type::Bool | Type::Int(_));
        let others = document.parsed.variables.iter().filter(|it| !is_integer(it));
        if let Some(other) = others.min_by_key(|it| it.introduced) {
            let (kind, advice) = match other.ty {
                Type::Float(_) => ("float", "scale the model's floats to whole numbers"),
                _ => (
                    "set",
                    "add `include \"nosets.mzn\";` to the model, which builds sets from those",
                ),
            };
            let message = format!("{} is a {kind} variable", quoted(&model_name(document, other)));
            let help = format!("qcage has only integers and Booleans; {advice}");
            return Err(Mistake::new(document.place_of_name(&other.name), message).help(help));
        }
        let constraints = document.parsed.constraints.iter().enumerate().rev();
        let definitions = constraints.filter_map(|(at, constraint)| match &constraint.defines {
            Some(NamedRef::Variable(it)) if !constraint.id.ends_with("_imp") => {
                Some((&*it.name, at))
            }
            _ => None,
        });
        let (draft, origins, ids, constants) = Default::default();
        Ok(Self { document, draft, origins, ids, constants, definitions: definitions.collect() })
    }

    /// Declares what is printed. A cell that is fixed, or that has another name already, is a `let`.
    pub fn declare_output(&mut self) -> Result<Output, Mistake<'a>> {
        let (document, mut items) = (self.document, vec![]);
        for output in document.parsed.output.iter().unique_by(|it| it.name().into_owned()) {
            items.push(match output {
                NamedRef::Variable(it) => {
                    let name = document.name(&it.name).to_owned();
                    let cells = vec![self.variable_cell(name.clone(), it)];
                    Item { name, index_sets: vec![], cells }
                }
                NamedRef::Array(array) => self.output_array(array)?,
            });
        }
        Ok(Output(items))
    }

    fn output_array(&mut self, array: &'d Array) -> Result<Item, Mistake<'a>> {
        let (name, origin) = (self.document.name(&array.name), Origin::Name(&array.name));
        let document = self.document;
        let mistake = |message| Mistake::new(document.place_of_name(&array.name), message);
        let index_sets = index_sets(document, array).ok_or_else(|| {
            mistake(format!("{} does not have as many elements as its indices say", quoted(name)))
        })?;
        let mut cells = vec![];
        for (cell, literal) in cell_names(name, &index_sets).zip(&array.contents) {
            let mut fixed = |cell, value| self.declare(Declaration::computed(cell, value), origin);
            cells.push(match *literal {
                Literal::Variable(ref variable) => self.variable_cell(cell, variable),
                Literal::Int(number) => (fixed(cell, Expression::number(number)), false),
                Literal::Bool(truth) => (fixed(cell, Expression::number(i64::from(truth))), true),
                _ => return Err(mistake(format!("{} is no integer or Boolean", quoted(&cell)))),
            });
        }
        Ok(Item { name: name.into(), index_sets, cells })
    }

    fn variable_cell(&mut self, name: String, variable: &'d Variable) -> (NameId, bool) {
        let id = match self.ids.get(&*variable.name) {
            Some(&id) => {
                let alias = Declaration::computed(name, Expression::name(id));
                self.declare(alias, Origin::Name(&variable.name))
            }
            None => self.declare_variable(name, variable),
        };
        (id, variable.ty == Type::Bool)
    }

    pub fn is_declared(&self, variable: &Variable) -> bool {
        self.ids.contains_key(&*variable.name)
    }

    /// Declares it under the file's name, unless it has one.
    pub fn id(&mut self, variable: &'d Variable) -> NameId {
        let known = self.ids.get(&*variable.name).copied();
        known.unwrap_or_else(|| {
            self.declare_variable(self.document.name(&variable.name).into(), variable)
        })
    }

    /// A variable with one value, for a list that takes only names.
    pub fn constant(&mut self, number: i64, origin: Origin<'d>) -> NameId {
        if !self.constants.contains_key(&number) {
            let id =
                self.declare(Declaration::variable(format!("({number})"), number, number), origin);
            self.constants.insert(number, id);
        }
        self.constants[&number]
    }

    /// Whether some variable is left to search when all that are defined are computed.
    pub fn has_free_variable(&self) -> bool {
        let defined = self.ids.iter().filter(|(name, _)| self.definitions.contains_key(*name));
        let defined: FxHashSet<_> = defined.map(|(_, id)| id.index()).collect();
        self.draft
            .declarations
            .iter()
            .positions(Declaration::is_searchable)
            .any(|at| !defined.contains(&at))
    }

    pub fn state(&mut self, statement: Statement, origin: Origin<'d>) {
        self.origins.insert(Line::Statement(self.draft.statements.len()), origin);
        self.draft.statements.push(statement);
    }

    fn declare(&mut self, declaration: Declaration, origin: Origin<'d>) -> NameId {
        let id = NameId::new(self.draft.declarations.len());
        self.origins.insert(Line::Declaration(id), origin);
        self.draft.declarations.push(declaration);
        id
    }

    fn declare_variable(&mut self, name: String, variable: &'d Variable) -> NameId {
        let (domain, origin) = (domain(variable), Origin::Name(&variable.name));
        let ends = domain.iter().flat_map(|range| [*range.start(), *range.end()]);
        let (lowest, highest) = ends.minmax().into_option().unwrap_or((0, 0));
        let id = self.declare(Declaration::variable(name, lowest, highest), origin);
        self.ids.insert(&variable.name, id);

        let definition = self.definitions.get(&*variable.name).copied();
        if domain.iter().count() != 1 && !definition.is_some_and(|at| self.only_gives(at, variable))
        {
            self.state(Statement::holds(within(&Expression::name(id), &domain)), origin);
        }
        let range = Interval { lowest, highest };
        if definition.is_none()
            && !is_searchable(range)
            && let Some(value) = self.in_searchable_parts(id, &domain, range, origin)
        {
            self.state(
                Statement::holds(Expression::name(id).compare(Relation::Equal, value)),
                origin,
            );
        }
        id
    }

    /// Whether a constraint takes the variable from a list of numbers that are all in its domain.
    fn only_gives(&self, at: usize, variable: &Variable) -> bool {
        let (constraint, domain) = (&self.document.parsed.constraints[at], domain(variable));
        let [_, list, Argument::Literal(Literal::Variable(result))] = &constraint.args[..] else {
            return false;
        };
        let is_in = |entry: &Literal| matches!(entry, Literal::Int(it) if domain.contains(it));
        constraint.id == "array_int_element"
            && result.name == variable.name
            && elements(list).is_some_and(|it| it.iter().all(is_in))
    }

    /// A wide variable, as one of its few values or as digits.
    fn in_searchable_parts(
        &mut self,
        id: NameId,
        domain: &RangeList<i64>,
        range: Interval,
        origin: Origin<'d>,
    ) -> Option<Expression> {
        let name = self.draft.declarations[id.index()].name.clone();
        let values =
            domain.iter().flatten().take(MAX_VALUES + 1).map(Expression::number).collect_vec();
        if values.len() > MAX_VALUES {
            return in_digits(&name, range, |digit| self.declare(digit, origin));
        }
        let index = Declaration::variable(format!("{name}.index"), 0, values.len() as i64 - 1);
        Some(Expression::lookup(values, Expression::name(self.declare(index, origin))))
    }
}

/// An integer without bounds has the widest that a problem can state.
pub fn domain(variable: &Variable) -> RangeList<i64> {
    match &variable.ty {
        Type::Bool => RangeList::from(0..=1),
        Type::Int(Some(domain)) => domain.clone(),
        _ => RangeList::from(-MAX_CONSTANT..=MAX_CONSTANT),
    }
}

/// Such as `open[3]`, if it is in an array that is printed.
fn model_name(document: &Document, variable: &Variable) -> String {
    let as_cell = document.parsed.output.iter().find_map(|output| {
        let NamedRef::Array(array) = output else { return None };
        let is_it = |it: &Literal| matches!(it, Literal::Variable(it) if it.name == variable.name);
        let at = array.contents.iter().position(is_it)?;
        cell_names(document.name(&array.name), &index_sets(document, array)?).nth(at)
    });
    as_cell.unwrap_or_else(|| document.name(&variable.name).into())
}

/// `None` if they do not fit the array.
fn index_sets(document: &Document, array: &Array) -> Option<Vec<Interval>> {
    let length = array.contents.len() as i64;
    let stated = document.index_sets.get(&array.name).cloned();
    let sets = stated.unwrap_or_else(|| vec![Interval { lowest: 1, highest: length }]);
    let size = |it: &Interval| it.highest.saturating_sub(it.lowest).saturating_add(1).max(0);
    (sets.iter().map(size).fold(1, i64::saturating_mul) == length).then_some(sets)
}

fn cell_names(name: &str, index_sets: &[Interval]) -> impl Iterator<Item = String> {
    let cells = index_sets.iter().map(|it| it.lowest..=it.highest).multi_cartesian_product();
    cells.map(move |indices| format!("{name}[{}]", indices.iter().join(",")))
}
