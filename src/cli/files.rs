//! Reading inputs within their limits, and replacing outputs only when the work has succeeded.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf, is_separator};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::diagnostic::printable;
use crate::{Error, Result, Source, qasm};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

pub fn is_standard_stream(path: &Path) -> bool {
    path == "-"
}

/// A path as messages show it. A control character in it cannot drive the terminal.
pub fn name(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Reads a file, or standard input for `-`, and never more than `limit` bytes of it.
pub fn read(path: &Path, kind: &str, limit: usize) -> Result<Source> {
    let name = if is_standard_stream(path) { "<stdin>".into() } else { name(path) };
    match read_within(path, limit as u64) {
        Ok(Some(bytes)) => Ok(Source::from_bytes(name, &bytes)),
        Ok(None) => Err(Error::limit(format!(
            "{name} is larger than {} MiB, the limit for {kind}; check that it is the right file",
            limit >> 20
        ))),
        Err(error) => Err(Error::usage(format!("cannot read {name}: {error}"))),
    }
}

pub fn read_qasm(path: &Path) -> Result<Source> {
    read(path, "OpenQASM", qasm::MAX_BYTES)
}

fn read_within(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let input: Box<dyn Read> = if is_standard_stream(path) {
        Box::new(io::stdin())
    } else if fs::metadata(path)?.len() > limit {
        return Ok(None);
    } else {
        Box::new(File::open(path)?)
    };
    // A pipe has no length to ask for.
    let mut bytes = vec![];
    let length = input.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}

/// Where a QASM file's `include` lines look.
pub fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).into()
}

/// Refuses to read standard input twice.
pub fn share_no_input(first: &Path, second: &Path) -> Result<()> {
    if is_standard_stream(first) && is_standard_stream(second) {
        return Err(Error::usage("only one input can be `-`; put the other in a file"));
    }
    Ok(())
}

/// Refuses an output that is the input under any name: a link, or a redirected stream too.
pub fn keep_apart(input: &Path, output: &Path) -> Result<()> {
    // To open a pipe would be to wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let read = if is_standard_stream(input) { Handle::stdin().ok() } else { open(input) };
    if read.is_some() && read == open(output) {
        let name = name(output);
        return Err(Error::usage(format!(
            "writing {name} would replace the input; give `-o` another name"
        )));
    }
    Ok(())
}

/// Replaces a file all at once, or not at all. Links stay links, and devices are written to.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    let Some(path) = replaceable(path)? else {
        return File::options().append(true).open(path)?.write_all(text.as_bytes());
    };
    if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}

/// The ordinary file, existing or not, at the end of any links.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
        return Ok(None);
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // These lead to a file that the shell has open, which a rename would leave behind.
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return Ok(None);
        }
        if !ends_in_file_name(&path) {
            return Err(io::Error::other("that is the name of a folder, not of a file"));
        }
        match path.read_link() {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many symbolic links"))
}

/// `Path` takes `new/` and `new/.` for `new`, where the operating system takes them for a folder.
fn ends_in_file_name(path: &Path) -> bool {
    !matches!(path.to_string_lossy().rsplit(is_separator).next(), Some("" | "." | ".."))
}
