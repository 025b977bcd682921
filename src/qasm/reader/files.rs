//! The files of a program: finding those that it includes, and keeping private ones out of messages.
//!
//! A program from a stranger can include any file that its reader may read. So a file is *private*
//! unless it really lies in the program's own folder, once links and `..` are resolved, and so is
//! whatever a private file includes. No message shows any of a private file's text.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::fault::{Cause, Fault, quote};
use super::report;
use super::token::skip_trivia;
use crate::qasm::{MAX_BYTES, MAX_NESTING};
use crate::{Error, Result, Source};

pub struct Files<'a> {
    /// Each of these is included by the one before it.
    pub unfinished: Vec<OpenFile<'a>>,
    /// The canonical folder of the program. One from a pipe or a string has none.
    own_folder: Option<PathBuf>,
    bytes_left: usize,
    includes_left: usize,
}

pub struct OpenFile<'a> {
    pub source: Cow<'a, Source>,
    /// How many of its bytes have been read.
    pub done: usize,
    /// Where the files that it includes are found.
    folder: Option<PathBuf>,
    /// Its canonical path, if it is a file.
    path: Option<PathBuf>,
    /// For a private file, the name that leads to it in the last file that is not private.
    entrance: Option<Range<usize>>,
}

impl OpenFile<'_> {
    pub fn is_private(&self) -> bool {
        self.entrance.is_some()
    }
}

impl<'a> Files<'a> {
    pub fn new(source: &'a Source, folder: Option<&Path>) -> Result<Self> {
        let bytes_left = MAX_BYTES.checked_sub(source.text.len());
        let bytes_left = bytes_left.ok_or_else(|| Error::limit(too_long()))?;
        let canonical = |name: &Path| fs::canonicalize(folder?.join(name)).ok();
        let path = Path::new(&source.name).file_name().and_then(|name| canonical(name.as_ref()));
        let own_folder = path.as_ref().and_then(|_| canonical(".".as_ref()));
        let (source, folder) = (Cow::Borrowed(source), folder.map(Path::to_path_buf));
        let program = OpenFile { source, done: 0, folder, path, entrance: None };
        Ok(Self { unfinished: vec![program], own_folder, bytes_left, includes_left: MAX_NESTING })
    }

    /// Opens the file that `name`, a slice of the includer's text, stands for.
    pub fn open(&mut self, name: &str, includer: &OpenFile) -> Result<OpenFile<'a>, Cause> {
        let refusal = |why: &str| format!("cannot include {}: {why}", quote(name));
        let Some(folder) = &includer.folder else {
            return Err(Cause::mistake(refusal("the program was not read from a file")));
        };
        let unreadable = |error: io::Error| Cause::mistake(refusal(&error.to_string()));
        let given = folder.join(name);
        let path = fs::canonicalize(&given).map_err(unreadable)?;
        if self.unfinished.iter().chain([includer]).any(|file| file.path.as_ref() == Some(&path)) {
            return Err(Cause::mistake(refusal("the includes form a cycle")));
        }
        // A pipe or a device may never end.
        if !path.is_file() {
            return Err(Cause::mistake(refusal("it is not a regular file")));
        }
        let mut bytes = Vec::new();
        let file = File::open(&path).map_err(unreadable)?;
        file.take(self.bytes_left as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        self.pay_for(&bytes)?;

        let is_inside = self.own_folder.as_ref().is_some_and(|own| path.starts_with(own));
        let way_out = (!is_inside).then(|| report::span(name, &includer.source));
        Ok(OpenFile {
            source: Cow::Owned(Source::from_bytes(given.display().to_string(), &bytes)),
            done: 0,
            folder: given.parent().map(Path::to_path_buf),
            path: Some(path),
            entrance: includer.entrance.clone().or(way_out),
        })
    }

    fn pay_for(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        let too_many = || format!("the program includes more than {MAX_NESTING} files; join some");
        self.includes_left =
            self.includes_left.checked_sub(1).ok_or_else(|| Cause::Limit(too_many()))?;
        self.bytes_left =
            self.bytes_left.checked_sub(bytes.len()).ok_or_else(|| Cause::Limit(too_long()))?;
        Ok(())
    }

    /// The error for a fault in `file`. A private file's is shown at the `include` that led there.
    pub fn error(&self, fault: Fault, file: &OpenFile) -> Error {
        let Some(entrance) = file.entrance.clone() else {
            return report::error(fault, &file.source);
        };
        let mut includers = self.unfinished.iter().rev();
        let shown = includers.find(|file| !file.is_private()).expect("the program is not private");
        let name = &shown.source.text[entrance];
        let cause = match fault.cause {
            // These are worded without any text.
            Cause::Limit(_) | Cause::Interrupted => fault.cause,
            Cause::Needed(_) | Cause::Mistake(..) => {
                let (line, _) = report::position(skip_trivia(fault.place), &file.source);
                let whose = match self.unfinished.last().is_some_and(OpenFile::is_private) {
                    true => "a file that it includes",
                    false => "it",
                };
                let message =
                    format!("cannot include {}: {whose} has a mistake on line {line}", quote(name));
                let help = "a file outside the program's own folder is never quoted; copy it into \
                            that folder to see the mistake";
                Cause::Mistake(message, Some(help))
            }
        };
        report::error(cause.at(name), &shown.source)
    }
}

fn too_long() -> String {
    let limit = MAX_BYTES >> 20;
    format!("the program is over {limit} MiB; shorten it by defining the gates that it repeats")
}
