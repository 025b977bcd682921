//! A parsed file, with the places of its items for messages.

use flatzinc_serde::FlatZinc;
use rustc_hash::FxHashMap;

use crate::model::Interval;
use crate::syntax::mistake::Mistake;

pub struct Document<'a> {
    pub text: &'a str,
    pub parsed: FlatZinc,
    /// The rest is known only of the text form. Its keys are names as they were parsed.
    pub declarations: FxHashMap<String, &'a str>,
    pub constraints: Vec<&'a str>,
    /// The ranges of an output array's indices in the model.
    pub index_sets: FxHashMap<String, Vec<Interval>>,
}

impl<'a> Document<'a> {
    pub fn of_json(text: &'a str) -> Result<Self, Mistake<'a>> {
        let parsed = serde_json::from_str(text).map_err(|error| {
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or(&text[..0]);
            let at = line.floor_char_boundary(error.column().saturating_sub(1));
            Mistake::new(&line[at..at], format!("this is not FlatZinc's JSON: {error}"))
        })?;
        let (declarations, constraints, index_sets) = Default::default();
        Ok(Self { text, parsed, declarations, constraints, index_sets })
    }

    /// The name that the file has for one that was parsed.
    pub fn name(&self, parsed: &'a str) -> &'a str {
        self.declarations.get(parsed).copied().unwrap_or(parsed)
    }

    pub fn place_of_name(&self, parsed: &str) -> &'a str {
        self.declarations.get(parsed).copied().unwrap_or_else(|| self.json_string(parsed, 0))
    }

    pub fn place_of_constraint(&self, at: usize) -> &'a str {
        self.constraints.get(at).copied().unwrap_or_else(|| {
            let (before, id) = (&self.parsed.constraints[..at], &self.parsed.constraints[at].id);
            self.json_string(id, before.iter().filter(|it| it.id == *id).count())
        })
    }

    fn json_string(&self, content: &str, skipped: usize) -> &'a str {
        self.text.matches(&format!("\"{content}\"")).nth(skipped).unwrap_or(&self.text[..0])
    }
}
