//! How to read a circuit that is to be proved.

use clap::Args;

use crate::{ReadOptions, VerifyOptions};

#[derive(Args)]
pub struct VerifyRequest {
    #[command(flatten)]
    pub reading: ReadOptions,
    #[command(flatten)]
    pub options: VerifyOptions,
}
