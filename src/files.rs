//! Helpers for paths.

use std::io;
use std::path::{Path, PathBuf};

/// Makes the name of a file that was created, renamed or removed survive a power cut.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Windows cannot open a folder as a file, and some network file systems cannot sync one.
    match std::fs::File::open(folder.unwrap_or(".".as_ref())).map(|folder| folder.sync_all()) {
        Ok(Err(error)) if error.kind() != io::ErrorKind::InvalidInput => Err(error),
        _ => Ok(()),
    }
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
