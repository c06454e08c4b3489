//! Helpers for files and their names.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use fs_err::File;

/// An error about the file at `path`, of some `kind`.
pub fn refuse(path: &Path, kind: ErrorKind, cause: impl Display) -> io::Error {
    io::Error::new(kind, format!("{}: {cause}", path.display()))
}

/// Makes what has been written survive a power cut, unless the file system has no way to.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {
            Ok(())
        }
        synced => synced,
    }
}

/// Puts a new file in the place of that at `path`, once `fill` has made it whole. Gives it, open.
pub fn replace(
    path: &Path,
    fill: impl FnOnce(&std::fs::File) -> io::Result<()>,
) -> io::Result<File> {
    let target = fs_err::canonicalize(path)?;
    let folder = target.parent().unwrap_or(&target);
    let new = tempfile::NamedTempFile::new_in(folder)?;
    // Some file systems have no permissions.
    let _ = new.as_file().set_permissions(target.metadata()?.permissions());
    fill(new.as_file())?;
    sync(&File::from_parts(new.as_file().try_clone()?, path))?;
    let file = File::from_parts(new.persist(&target)?, path);
    // Windows cannot open a folder as a file.
    File::open(folder).map_or(Ok(()), |folder| sync(&folder)).map(|()| file)
}

/// Where the log of some `results` is.
pub fn log_path(results: &Path) -> PathBuf {
    with_suffix(results, ".meta")
}

/// Whether a file begins as the log of a run does, in any release. Others use its suffix too.
pub fn is_log(path: &Path) -> bool {
    let mut start = String::new();
    // Opening a FIFO would block.
    let _ = path.is_file().then(|| File::open(path)?.take(32).read_to_string(&mut start));
    let version = start.strip_prefix("{\"version\":").unwrap_or_default();
    version.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(",\"edge\":\"")
}

/// Whether a path is `-`, which stands for standard input.
pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `results.txt` and `.meta` make `results.txt.meta`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
