//! A circuit, and the style of its file.

use clap::Args;

use crate::{CompileOptions, Compiled, Result, Source, Style, Verification, Watch};

#[derive(Args)]
pub struct CompileRequest {
    /// Write no gate definitions, only the gates of qelib1.inc
    #[arg(long)]
    flat: bool,
    /// Skip the proof of the file
    #[arg(long)]
    no_verify: bool,
    #[command(flatten)]
    pub circuit: CompileOptions,
}

impl CompileRequest {
    /// The file, and its verification unless that is skipped.
    pub fn write(
        &self,
        compiled: &Compiled,
        watch: &dyn Watch,
    ) -> Result<(Source, Option<Verification>)> {
        let style = if self.flat { Style::Flat } else { Style::Blocks };
        if self.no_verify {
            return Ok((compiled.qasm(style)?, None));
        }
        compiled.verified_qasm(style, watch).map(|(file, verification)| (file, Some(verification)))
    }
}
