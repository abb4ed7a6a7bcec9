//! Writing results, so that a failure leaves an existing file as it was.

use crate::Failure;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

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
    try_replace(path, write).map_err(|reason| failure(&path.to_string_lossy(), &reason))
}

fn try_replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe is written to; renaming over it would destroy it.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return write(&mut File::create(path)?);
    }
    // A link goes on pointing at the file, which keeps its permissions.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut draft = tempfile::Builder::new().prefix(".terrace").make_in(folder, |at| File::create_new(at))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    write(draft.as_file_mut())?;
    draft.persist(&path)?;
    Ok(())
}

fn failure(name: &str, reason: &io::Error) -> Failure {
    match reason.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::refused(format!("cannot write {name}: {reason}")),
    }
}
