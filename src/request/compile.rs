//! A circuit, and the style of its file.

use clap::Args;

use crate::{CompileOptions, Style};

#[derive(Args)]
pub struct CompileRequest {
    /// Write no gate definitions, only the gates of qelib1.inc
    #[arg(long)]
    flat: bool,
    #[command(flatten)]
    pub circuit: CompileOptions,
}

impl CompileRequest {
    pub fn style(&self) -> Style {
        if self.flat { Style::Flat } else { Style::Blocks }
    }
}
