//! Helpers for files and their names.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use fs_err::File;
use tempfile::{NamedTempFile, TempPath};

/// An error about the file at `path`, of some `kind`.
pub fn refuse(path: &Path, kind: ErrorKind, cause: impl Display) -> io::Error {
    io::Error::new(kind, format!("{}: {cause}", path.display()))
}

/// Makes what has been written survive a power cut, unless the file system has no way to.
pub fn sync(file: &File) -> io::Result<()> {
    match file.file().sync_data() {
        Err(error) if !is_unsupported(&error) => Err(refuse(file.path(), error.kind(), error)),
        _ => Ok(()),
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    // macOS answers so on an SMB mount. There the standard library has no kind for it.
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::NOTSUP) {
        return true;
    }
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// A whole new file, closed, that can take the place of another.
pub struct Replacement {
    pub new: TempPath,
    target: PathBuf,
}

impl Replacement {
    /// Makes one for the file at `path`, of what `fill` writes.
    pub fn new(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<Self> {
        let target = fs_err::canonicalize(path)?;
        let (file, new) = NamedTempFile::new_in(folder_of(&target))?.into_parts();
        // Some file systems have no permissions.
        let _ = file.set_permissions(target.metadata()?.permissions());
        let file = File::from_parts(file, path);
        fill(&file).and_then(|()| sync(&file)).map(|()| Self { new, target })
    }

    /// The old file must be closed first: Windows cannot rename over one that is open.
    pub fn put_in_place(self) -> io::Result<()> {
        let Self { new, target } = self;
        new.persist(&target)
            .map_err(|failed| refuse(&target, failed.error.kind(), failed.error))?;
        // Nor can it open a folder as a file.
        File::open(folder_of(&target)).map_or(Ok(()), |folder| sync(&folder))
    }
}

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Where the log of some `results` is.
pub fn log_path(results: &Path) -> PathBuf {
    with_suffix(results, ".meta")
}

/// Whether there is a log of a run at `path`. Other programs use its suffix too.
pub fn is_log(path: &Path) -> io::Result<bool> {
    // Opening a FIFO would block.
    Ok(path.is_file() && begins_as_log(&File::open(path)?)?)
}

/// Whether a file begins as the log of any release does, even if its first line is torn or damaged.
pub fn begins_as_log(file: &File) -> io::Result<bool> {
    // How its first lines may begin, without their numbers.
    const HEADER: &str = r#"{"version":,"edge":""#;
    const OTHERS: [&str; 3] =
        [r#"{"first":[],"check":"#, r#"{"run":{"deterministic":"#, r#"{"boards":,"hash":"#];
    let mut bytes = Vec::new();
    file.take(1 << 10).read_to_end(&mut bytes)?;
    // A power cut may leave zeros in the place of what was written.
    let start = String::from_utf8_lossy(&bytes).replace(|c| matches!(c, '0'..='9' | '\0'), "");
    let is_torn = matches!(bytes.first(), Some(b'{' | 0)) && HEADER.starts_with(&start);
    let is_ours =
        |line: &str| line.starts_with(HEADER) || OTHERS.iter().any(|it| line.starts_with(it));
    Ok(is_torn || start.lines().take(3).any(is_ours))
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
