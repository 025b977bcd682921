//! A circuit's file, with the proof of that very text.

use std::time::Duration;

use num_bigint::BigUint;

use super::header::Header;
use super::solution_count::{Budget, SolutionCount};
use super::verify::Examination;
use super::{Compiled, Finding, Verification};
use crate::qasm::{self, Format};
use crate::start_probability::Basis;
use crate::{Error, Result, Source, Watch};

/// How long a file waits for its proof.
const PROOF_TIME: Duration = Duration::from_secs(5);

impl Compiled {
    /// The file of [`Compiled::qasm`], which has been read back and held against its header. The
    /// verification is a proof or, if none was found in a few seconds, consistent or undecided.
    ///
    /// # Errors
    /// [`Error::Miscompiled`] if the text is shown to be wrong.
    pub fn verified_qasm(
        &self,
        format: impl Into<Format>,
        watch: &dyn Watch,
    ) -> Result<(Source, Verification)> {
        let file = self.qasm(format)?;
        let count = || match self.start().map(|start| start.basis) {
            // What was assumed is no count. A real one shows what the search really does.
            Some(Basis::Assumed) => {
                Ok(SolutionCount::take(&self.puzzle().model(), Budget::REMARK, watch)?.exact())
            }
            Some(_) => Ok(self.solution_count.clone()),
            None => Ok(None),
        };
        let verification = check(&file, count, watch)?;
        Ok((file, verification))
    }
}

fn check(
    file: &Source,
    count: impl FnOnce() -> Result<Option<BigUint>>,
    watch: &dyn Watch,
) -> Result<Verification> {
    let header =
        Header::find(file)?.ok_or_else(|| Error::Miscompiled("it has no header".into()))?;
    let circuit = qasm::read(file, None, watch)?;
    match Examination::new(&header, PROOF_TIME).run(&circuit, count, watch)? {
        Finding::Wrong { reason, .. } => Err(Error::Miscompiled(reason)),
        finding => Ok(Verification { puzzle: header.puzzle, finding }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circuit::{Gate, Qubit, Unitary};
    use crate::{CompileOptions, ReadOptions, Style, Unwatched, compile, parse};

    #[test]
    fn a_wrong_circuit_gets_no_file() {
        let text = Source::new("puzzle", include_str!("../../examples/3x3.puzzle"));
        let puzzle = parse(&text, &ReadOptions::default()).unwrap();
        let mut compiled = compile(&puzzle, &CompileOptions::default(), &Unwatched).unwrap();
        assert!(compiled.verified_qasm(Style::Blocks, &Unwatched).unwrap().1.is_proved());

        let mut blocks = compiled.synthesis.circuit.blocks.iter_mut();
        let oracle = blocks.find(|block| block.name == "g_oracle").unwrap();
        oracle.body.push(Unitary::Gate(Gate::Z(Qubit(0))));
        for style in [Style::Blocks, Style::Flat] {
            let refusal = compiled.verified_qasm(style, &Unwatched).unwrap_err();
            assert!(matches!(refusal, Error::Miscompiled(_)), "{refusal}");
        }
    }
}
