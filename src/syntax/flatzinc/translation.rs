//! A parsed file as a problem.
//!
//! MiniZinc gives each nested comparison a Boolean of its own. Where that is used once and never
//! printed, it gives way to the comparison again, so that boards and messages read like the model.

use flatzinc_serde::{Argument, Constraint, Literal, Method, NamedRef, RangeList, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::FlatZinc;
use super::builtins::{self, Meaning, Operand, Value, elements};
use super::document::Document;
use super::variables::{Origin, Variables, domain};
use crate::diagnostic::quoted;
use crate::model::Sense;
use crate::puzzle::problem::{Cause, Expression, Fault, Line, Objective, Problem, Statement};
use crate::syntax::mistake::{Mistake, Reading};

/// How deep definitions are put into each other.
const MAX_NESTING: usize = 12;

const DISTINCT: [&str; 2] = ["fzn_all_different_int", "all_different_int"];
const TABLES: [&str; 3] = ["qcage_table_int", "fzn_table_int", "table_int"];

pub fn translate<'a>(document: &Document<'a>) -> Reading<'a, FlatZinc> {
    let mut variables = Variables::new(document)?;
    let output = variables.declare_output()?;
    let objective = match &document.parsed.solve.method {
        Method::Satisfy => None,
        Method::Minimize(value) => Some((Sense::Minimize, value)),
        Method::Maximize(value) => Some((Sense::Maximize, value)),
    };
    let nested = nested_definitions(document, &variables, objective.map(|it| it.1));
    let is_nested = |it: &Variable| nested.contains_key(&*it.name);
    document
        .parsed
        .variables
        .iter()
        .filter(|it| !is_nested(it))
        .for_each(|it| _ = variables.id(it));

    let mut is_waiting = vec![false; document.parsed.constraints.len()];
    nested.values().for_each(|&at| is_waiting[at] = true);
    let outer = is_waiting.iter().positions(|&it| !it).collect_vec();
    let mut translator = Translator { document, variables, nested, is_waiting };
    outer.into_iter().try_for_each(|at| translator.constraint(at))?;
    for at in (0..document.parsed.constraints.len()).rev() {
        if std::mem::take(&mut translator.is_waiting[at]) {
            translator.constraint(at)?;
        }
    }
    if let Some((sense, value)) = objective {
        let place = document.place_of_name("objective");
        let value = translator.operand(value, MAX_NESTING)?;
        let value = value.ok_or_else(|| Mistake::new(place, "the objective is no integer"))?;
        translator.variables.draft.objective = Some(Objective { sense, value: value.number() });
    }

    let Translator { mut variables, .. } = translator;
    // MiniZinc may have fixed every variable, and a problem needs one.
    if !variables.has_free_variable() {
        variables.constant(0, Origin::Name(""));
    }
    let Variables { draft, origins, .. } = variables;
    let problem = Problem::new(draft).map_err(|fault| mistake(document, &origins, fault))?;
    Ok(FlatZinc { problem, output })
}

fn mistake<'a>(
    document: &Document<'a>,
    origins: &FxHashMap<Line, Origin>,
    fault: Fault,
) -> Mistake<'a> {
    let place = match fault.line.and_then(|line| origins.get(&line)) {
        Some(Origin::Name(name)) => document.place_of_name(name),
        Some(&Origin::Constraint(at)) => document.place_of_constraint(at),
        None => &document.text[..0],
    };
    let mistake = Mistake::new(place, fault.to_string());
    match fault.cause {
        Cause::Unsearchable(_) | Cause::TooWide => {
            mistake.help("give the model's variables narrower bounds")
        }
        _ => mistake,
    }
}

/// The variables that may give way to their definitions, and the constraint that is each one's.
fn nested_definitions<'d>(
    document: &'d Document,
    variables: &Variables<'d, '_>,
    objective: Option<&'d Literal>,
) -> FxHashMap<&'d str, usize> {
    let name = |literal: &'d Literal| {
        if let Literal::Variable(it) = literal { Some(&*it.name) } else { None }
    };
    let arguments = document.parsed.constraints.iter().flat_map(|it| &it.args);
    let mentions = arguments.flat_map(|argument| match argument {
        Argument::Literal(literal) => std::slice::from_ref(literal),
        _ => elements(argument).unwrap_or_default(),
    });
    let mentions = mentions.chain(objective).filter_map(name).counts();
    let nested = variables.definitions.iter().filter(|&(&defined, &at)| {
        let Constraint { id, args, .. } = &document.parsed.constraints[at];
        let Some(Argument::Literal(Literal::Variable(last))) = args.last() else { return false };
        last.name == defined
            && mentions[defined] == 2
            && builtins::is_reified(id, args.len())
            && domain(last) == RangeList::from(0..=1)
            && !variables.is_declared(last)
    });
    nested.map(|(&name, &at)| (name, at)).collect()
}

struct Translator<'d, 'a> {
    document: &'d Document<'a>,
    variables: Variables<'d, 'a>,
    nested: FxHashMap<&'d str, usize>,
    /// For each constraint, whether it is a definition that no use has taken in yet.
    is_waiting: Vec<bool>,
}

impl<'d, 'a> Translator<'d, 'a> {
    fn constraint(&mut self, at: usize) -> Result<(), Mistake<'a>> {
        let Constraint { id, args, defines, .. } = &self.document.parsed.constraints[at];
        let is_whole = DISTINCT.contains(&&**id) || TABLES.contains(&&**id);
        let arguments = self.arguments(at, args, if is_whole { MAX_NESTING } else { 0 })?;
        let statements = match &arguments[..] {
            [Value::List(list)] if DISTINCT.contains(&&**id) => Some(self.distinct(list, at)),
            [Value::List(list), Value::List(cells)] if TABLES.contains(&&**id) => {
                table(list, cells)
            }
            _ => {
                let defines = match defines {
                    Some(NamedRef::Variable(it)) if self.variables.is_declared(it) => {
                        Some(self.variables.id(it))
                    }
                    _ => None,
                };
                let meaning = builtins::meaning(id, &arguments, defines);
                meaning.map(|it| it.into_truths().into_iter().map(Statement::holds).collect())
            }
        };
        for statement in statements.ok_or_else(|| self.unknown(at))? {
            self.variables.state(statement, Origin::Constraint(at));
        }
        Ok(())
    }

    fn unknown(&self, at: usize) -> Mistake<'a> {
        let id = quoted(&self.document.parsed.constraints[at].id);
        let message = format!("qcage has no constraint {id} with these arguments");
        Mistake::new(self.document.place_of_constraint(at), message).help(
            "it has FlatZinc's builtins for integers and Booleans, with exponents up to 64; \
             `minizinc -c --solver qcage` writes only those",
        )
    }

    fn arguments(
        &mut self,
        at: usize,
        arguments: &'d [Argument],
        depth: usize,
    ) -> Result<Vec<Value<'d>>, Mistake<'a>> {
        // These repeat an operand, which would double its definition at each level.
        let id = &self.document.parsed.constraints[at].id;
        let depth =
            if id.starts_with("set_in") || id.starts_with("int_pow") { MAX_NESTING } else { depth };
        let mut values = vec![];
        for argument in arguments {
            let mut operand =
                |literal| self.operand(literal, depth)?.ok_or_else(|| self.unknown(at));
            values.push(match argument {
                Argument::Literal(Literal::IntSet(set)) => Value::Set(set),
                Argument::Literal(literal) => Value::Scalar(operand(literal)?),
                _ => Value::List(
                    elements(argument).into_iter().flatten().map(operand).try_collect()?,
                ),
            });
        }
        Ok(values)
    }

    /// `None` if it is no integer or Boolean.
    fn operand(
        &mut self,
        literal: &'d Literal,
        depth: usize,
    ) -> Result<Option<Operand>, Mistake<'a>> {
        let variable = match *literal {
            Literal::Int(number) => return Ok(Some(Operand::Constant(number))),
            Literal::Bool(truth) => return Ok(Some(Operand::Constant(truth.into()))),
            Literal::Variable(ref variable) => variable,
            _ => return Ok(None),
        };
        if let Some(&at) = self.nested.get(&*variable.name)
            && depth < MAX_NESTING
            && !self.variables.is_declared(variable)
            && std::mem::take(&mut self.is_waiting[at])
        {
            let Constraint { id, args, .. } = &self.document.parsed.constraints[at];
            let mut arguments = self.arguments(at, &args[..args.len() - 1], depth + 1)?;
            arguments.push(Value::Scalar(Operand::Constant(1)));
            return match builtins::meaning(id, &arguments, None) {
                Some(Meaning::Reifies(_, truth)) => Ok(Some(Operand::Truth(truth))),
                _ => Err(self.unknown(at)),
            };
        }
        let id = self.variables.id(variable);
        Ok(self.variables.draft.declarations[id.index()]
            .range()
            .map(|it| Operand::Variable(id, it)))
    }

    fn distinct(&mut self, list: &[Operand], at: usize) -> Vec<Statement> {
        let name = |operand: &Operand| match *operand {
            Operand::Constant(number) => self.variables.constant(number, Origin::Constraint(at)),
            Operand::Variable(id, _) => id,
            Operand::Truth(_) => unreachable!("no definition is put into a list"),
        };
        match list.iter().map(name).collect_vec() {
            names if names.is_empty() => vec![],
            names if names.iter().all_unique() => vec![Statement::Distinct(names)],
            _ => vec![Statement::holds(Expression::truth(false))],
        }
    }
}

/// A column that is fixed, or that repeats another, only rules out rows.
fn table(columns: &[Operand], cells: &[Operand]) -> Option<Vec<Statement>> {
    let cells: Vec<_> = cells.iter().map(Operand::as_constant).collect::<Option<_>>()?;
    (!columns.is_empty() && cells.len() % columns.len() == 0).then_some(())?;
    let first = |column| columns.iter().position(|other| other == column).unwrap_or_default();
    let firsts = columns.iter().map(first).collect_vec();
    let fits = |row: &&[i64]| {
        let wanted =
            columns.iter().zip(&firsts).map(|(it, &at)| it.as_constant().unwrap_or(row[at]));
        wanted.eq(row.iter().copied())
    };
    let kept = firsts.iter().unique().filter_map(|&at| match columns[at] {
        Operand::Variable(id, _) => Some((at, id)),
        _ => None,
    });
    let (places, variables): (Vec<_>, Vec<_>) = kept.unzip();
    let rows = cells.chunks(columns.len()).filter(fits);
    let rows = rows.map(|row| places.iter().map(|&at| row[at]).collect()).collect_vec();
    Some(vec![match variables.is_empty() || rows.is_empty() {
        true => Statement::holds(Expression::truth(!rows.is_empty())),
        false => Statement::Table { variables, rows },
    }])
}
