//! Writing results, so that a failure leaves an existing file as it was.

use crate::Failure;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Writes to a file, or to standard output for `-` or no path.
pub fn write_output(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => replace_file(path, |file| file.write_all(bytes)),
        None => {
            let mut out = io::stdout().lock();
            out.write_all(bytes).and_then(|()| out.flush()).map_err(|e| failure("standard output", &e))
        }
    }
}

/// Gives a file the contents that `write` produces, all at once or not at all.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Failure> {
    Draft::new(path, write)?.put_in_place()
}

/// The next contents of a file, written beside it. Dropping it leaves the file as it was.
pub struct Draft {
    name: String,
    /// `None` for what was written in place.
    move_to_make: Option<(NamedTempFile, PathBuf)>,
}

impl Draft {
    /// `write` produces the contents.
    pub fn new(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Draft, Failure> {
        let name = path.to_string_lossy().into_owned();
        let move_to_make = write_beside(path, write).map_err(|reason| failure(&name, &reason))?;
        Ok(Draft { name, move_to_make })
    }

    /// Replaces the file.
    pub fn put_in_place(self) -> Result<(), Failure> {
        let Some((draft, path)) = self.move_to_make else { return Ok(()) };
        draft.persist(path).map(drop).map_err(|reason| failure(&self.name, &reason.error))
    }
}

fn write_beside(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe is written to; renaming over it would destroy it.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return write(&mut File::create(path)?).map(|()| None);
    }
    // A link goes on pointing at the file, which keeps its permissions.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut draft = tempfile::Builder::new().prefix(".terrace").make_in(folder, |at| File::create_new(at))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    write(draft.as_file_mut())?;
    Ok(Some((draft, path)))
}

fn failure(name: &str, reason: &io::Error) -> Failure {
    match reason.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::refused(format!("cannot write {name}: {reason}")),
    }
}
