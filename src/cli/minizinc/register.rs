//! Writes the solver configuration and the library by which MiniZinc finds and uses qcage.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fs};

use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde_json::json;

use crate::cli::console::Console;
use crate::cli::files;
use crate::options::name_of;
use crate::{CompileOptions, Encoding, Error, Result};

/// The constraints that MiniZinc should leave whole.
const LIBRARY: [(&str, &str); 3] = [
    ("fzn_all_different_int.mzn", include_str!("library/fzn_all_different_int.mzn")),
    ("fzn_table_int.mzn", include_str!("library/fzn_table_int.mzn")),
    ("redefinitions-2.0.mzn", include_str!("library/redefinitions-2.0.mzn")),
];

/// The library's folder, beside the configuration.
const LIBRARY_FOLDER: &str = "qcage-library";

/// Tell MiniZinc where qcage is
#[derive(Args)]
pub struct Register {
    /// A folder on MZN_SOLVER_PATH, in place of the one that MiniZinc has for your solvers
    #[arg(long)]
    folder: Option<PathBuf>,
}

impl Register {
    pub fn run(self, console: &Console, launcher: Option<Vec<OsString>>) -> Result<()> {
        let folder = self.folder.or_else(user_folder).ok_or_else(|| {
            Error::usage("there is no home folder; give `--folder`, and put it on MZN_SOLVER_PATH")
        })?;
        let configuration = configuration(launcher)?;
        let (library, path) = (folder.join(LIBRARY_FOLDER), folder.join("qcage.msc"));
        fs::create_dir_all(&library).map_err(|error| {
            Error::usage(format!("cannot make {}: {error}", files::name(&library)))
        })?;
        for (name, text) in LIBRARY {
            console.document(Some(&library.join(name)), text)?;
        }
        console.document(Some(&path), &configuration)?;
        console.remark(format_args!(
            "Wrote {}. Now run `minizinc --solver qcage model.mzn`.",
            files::name(&path)
        ));
        Ok(())
    }
}

fn user_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        Some(PathBuf::from(env::var_os("APPDATA")?).join("MiniZinc").join("solvers"))
    } else {
        Some(env::home_dir()?.join(".minizinc").join("solvers"))
    }
}

fn configuration(launcher: Option<Vec<OsString>>) -> Result<String> {
    let launcher = launcher.or_else(|| Some(vec![env::current_exe().ok()?.into()]));
    let words =
        launcher.and_then(|it| it.into_iter().map(OsString::into_string).try_collect().ok());
    let mut executable: Vec<String> =
        words.ok_or_else(|| Error::usage("qcage's own path is unknown, or is not Unicode"))?;
    executable.extend(["minizinc", "solve"].map(String::from));
    let encodings = Encoding::value_variants().iter().map(name_of).join(":");
    let default = name_of(&CompileOptions::default().encoding);
    let configuration = json!({
        "id": "org.qcage.qcage",
        "name": "qcage",
        "description": "Grover search, compiled and simulated",
        "version": env!("CARGO_PKG_VERSION"),
        "executable": executable,
        "mznlib": LIBRARY_FOLDER,
        "tags": ["quantum"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "extraFlags": [
            ["--native", "Search classically, without a circuit", "bool", "false"],
            ["--encoding", "How the circuit holds the variables", format!("opt:{encodings}"), default],
        ],
    });
    Ok(format!("{configuration:#}\n"))
}
