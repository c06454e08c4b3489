//! Which files to read, and how.

use std::fs::{self, File};
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;
use xxhash_rust::xxh3::Xxh3Default;

use super::board_format::BoardFormat;
use super::error::{Warning, WarningHandler};
use super::folder;
use super::gauge::Gauge;
use super::shard::Shard;
use super::stream::{Chunks, Records};
use crate::files::is_stdin;

/// Where boards come from.
///
/// ```
/// use pusherboy::format::Input;
/// let input = Input::new(["data/sample.txt"])?.on_warning(|warning| eprintln!("{warning}"));
/// assert_eq!(input.records().count(), 1);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Input {
    /// `-` is standard input.
    files: Vec<PathBuf>,
    /// The paths as they were given.
    named: Vec<PathBuf>,
    /// About the files of folders that are not in `files`.
    skipped: Vec<Warning>,
    format: Option<BoardFormat>,
    pub(crate) shard: Shard,
    gauge: Arc<Gauge>,
    on_warning: WarningHandler,
}

impl Input {
    /// Files and folders, in this order. No path at all, or `-`, is standard input.
    ///
    /// A folder is read with its subfolders, in byte order of names. Its hidden files, its result
    /// files and whatever else holds no boards are skipped.
    pub fn new<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> io::Result<Self> {
        let mut named: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        if named.is_empty() {
            named.push("-".into());
        }
        let (mut files, mut skipped) = (Vec::new(), Vec::new());
        for path in &named {
            if !is_stdin(path) && fs_err::metadata(path)?.is_dir() {
                fs_err::read_dir(path)?;
                folder::list(path, &mut files, &mut skipped);
            } else {
                files.push(path.clone());
            }
        }
        let (gauge, on_warning) = Default::default();
        Ok(Self { files, named, skipped, format: None, shard: Shard::WHOLE, gauge, on_warning })
    }

    /// Reads every file as `format`, where it would otherwise be detected for each.
    pub fn format(self, format: impl Into<Option<BoardFormat>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Keeps only one shard's boards. Their indices stay those of the whole input.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Tells `handler` of the skipped files now, and of doubtful lines as they are read.
    pub fn on_warning(
        self,
        handler: impl Fn(&Warning) + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.skipped.iter().for_each(&handler);
        Self { on_warning: WarningHandler(Arc::new(handler)), ..self }
    }

    /// The files that will be read, in order.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// A view of how far [`records`](Self::records) has read.
    pub fn gauge(&self) -> Arc<Gauge> {
        Arc::clone(&self.gauge)
    }

    /// Starts reading. A file that cannot be read gives one record with the error.
    pub fn records(self) -> Records {
        Records(self.chunks().flatten())
    }

    /// Starts reading, and leaves most of the parsing to whoever takes a chunk.
    pub(crate) fn chunks(self) -> Chunks {
        self.gauge.set_size(self.files.iter().map(|path| regular_size(path)).sum());
        let Self { files, format, shard, gauge, on_warning, .. } = self;
        let (files, shard) = (files.into_iter(), Some(shard));
        Chunks { files, format, shard, gauge, on_warning, ..Chunks::default() }
    }

    /// Makes sure that writing to `output` destroys no boards, and that it is not read back.
    ///
    /// It fails if `output`, by any name, is a file that was named as input, standard input, or a
    /// file of boards in an input folder. Any other file of an input folder is left out.
    ///
    /// ```
    /// let mut input = pusherboy::format::Input::new(["data/sample.txt"])?;
    /// assert!(input.exclude("results.txt".as_ref()).is_ok());
    /// assert!(input.exclude("data/../data/sample.txt".as_ref()).is_err());
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn exclude(&mut self, output: &Path) -> io::Result<()> {
        identity(output).map_or(Ok(()), |output| self.exclude_file(&output))
    }

    /// Does as [`exclude`](Self::exclude) for files that standard output and error are sent to.
    pub fn exclude_standard_streams(&mut self) -> io::Result<()> {
        let streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
        streams.filter(is_regular).try_for_each(|output| self.exclude_file(&output))
    }

    fn exclude_file(&mut self, output: &Handle) -> io::Result<()> {
        let is_output = |path: &&PathBuf| {
            let file = if is_stdin(path) { Handle::stdin().ok() } else { identity(path) };
            file.as_ref() == Some(output)
        };
        let same: Vec<PathBuf> = self.files.iter().filter(is_output).cloned().collect();
        let is_input = |path: &&PathBuf| self.named.contains(path) || folder::holds_boards(path);
        if let Some(path) = same.iter().find(is_input) {
            let name = if is_stdin(path) { Path::new("<stdin>") } else { path };
            return Err(io::Error::other(format!(
                "{}: it is both input and output",
                name.display()
            )));
        }
        self.files.retain(|path| !same.contains(path));
        Ok(())
    }

    /// A hash of all the bytes, unless some can be read only once.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        let (mut hasher, mut buffer) = (Xxh3Default::new(), vec![0; 1 << 16]);
        for path in &self.files {
            hasher.update(&regular_size(path)?.to_le_bytes());
            let mut file = File::open(path).ok()?;
            while let count @ 1.. = file.read(&mut buffer).ok()? {
                hasher.update(&buffer[..count]);
            }
        }
        Some(hasher.digest())
    }
}

fn regular_size(path: &Path) -> Option<u64> {
    let metadata = fs::metadata(path).ok().filter(|metadata| metadata.is_file() && !is_stdin(path));
    metadata.map(|metadata| metadata.len())
}

/// Only regular files have one: a terminal may be both input and output, and opening a FIFO blocks.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn is_regular(file: &Handle) -> bool {
    file.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}
