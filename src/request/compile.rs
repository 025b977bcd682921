//! A circuit, and the format of its file.

use clap::Args;

use crate::{
    CompileOptions, Compiled, QasmFormat, QasmVersion, Result, Source, Style, Verification, Watch,
};

#[derive(Args)]
pub struct CompileRequest {
    /// Write no gate definitions, only the standard gates
    #[arg(long)]
    flat: bool,
    /// The version of OpenQASM
    #[arg(long, value_enum, default_value_t, value_name = "VERSION")]
    qasm: QasmVersion,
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
        let format = QasmFormat { style, version: self.qasm };
        if self.no_verify {
            return Ok((compiled.qasm(format)?, None));
        }
        compiled.verified_qasm(format, watch).map(|(file, verification)| (file, Some(verification)))
    }
}
