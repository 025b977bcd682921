use std::process::ExitCode;

fn main() -> ExitCode {
    qcage::cli::run(std::env::args_os()).into()
}
