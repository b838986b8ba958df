//! The program's input and output.

use alloc::{format, string::String, string::ToString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::Failure;

pub(super) struct Source {
    pub name: String,
    pub text: String,
}

/// The path, unless it stands for a standard stream.
fn real(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != "-")
}

impl Source {
    pub fn read(path: Option<&Path>) -> Result<Source, Failure> {
        let (name, text) = match real(path) {
            Some(path) => (path.display().to_string(), fs::read_to_string(path)),
            None => ("<stdin>".into(), io::read_to_string(io::stdin())),
        };
        let text = text.map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
        // Even a graph of no nodes prints a version, so this is what a failed step before us left.
        if text.is_empty() {
            return Err(Failure::new(format!("{name} is empty")));
        }
        Ok(Source { name, text })
    }
}

pub(super) fn write(path: Option<&Path>, text: &str) -> Result<(), Failure> {
    let (name, written) = match real(path) {
        Some(path) => (path.display().to_string(), replace(path, text)),
        None => {
            let mut stdout = io::stdout().lock();
            let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
            ("standard output".into(), written)
        }
    };
    match written {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => written.map_err(|error| Failure::new(format!("cannot write {name}: {error}"))),
    }
}

/// Writes beside the file and renames, so that it has its old content or all of the new.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must not be renamed over.
        return fs::write(path, text);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // A symbolic link stays, and its target changes.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().unwrap_or(&path);
    let mut new = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(&path).map(drop).map_err(|failed| failed.error)
}

/// Writes a line to standard error. If that is closed, there is nowhere left to say so.
pub(super) fn report(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}
