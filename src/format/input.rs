//! Files, folders and standard input as one sequence of records.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use xxhash_rust::xxh3::Xxh3Default;

use super::{BoardFormat, Reader, Record, Shard};
use crate::files::{is_stdin, named_error, same_file};

/// Where boards come from.
///
/// ```
/// use pusherboy::format::Input;
/// let boards = Input::new(["data/sample.txt"])?.records().count();
/// assert_eq!(boards, 1);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Input {
    /// `-` is standard input.
    files: Vec<PathBuf>,
    /// Those of `files` that were named, rather than found in a folder.
    named: Vec<PathBuf>,
    format: Option<BoardFormat>,
    pub(crate) shard: Shard,
    gauge: Arc<Gauge>,
}

impl Input {
    /// Files and folders, in this order. No path at all, or `-`, is standard input.
    ///
    /// A folder is read whole, subfolders too, in byte order of names and without hidden files.
    pub fn new<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> io::Result<Self> {
        let mut named: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        if named.is_empty() {
            named.push("-".into());
        }
        let mut files = Vec::new();
        for path in &named {
            collect(path, &mut Vec::new(), &mut files).map_err(|error| named_error(path, error))?;
        }
        Ok(Self { files, named, format: None, shard: Shard::WHOLE, gauge: Arc::default() })
    }

    /// Reads every file as `format`, where it would otherwise be detected for each.
    pub fn format(self, format: impl Into<Option<BoardFormat>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Keeps only one shard's boards. Their indices stay those of the whole input.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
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
        let sizes: Option<u64> = self.files.iter().map(|path| regular_size(path)).sum();
        self.gauge.size.store(sizes.unwrap_or(0), Relaxed);
        let Self { files, format, shard, gauge, .. } = self;
        Records { files: files.into_iter(), reader: None, format, shard, gauge, index: 0 }
    }

    /// Leaves out `output` if it lies in an input folder. Fails if it was named as input.
    pub(crate) fn exclude(&mut self, output: &Path) -> io::Result<()> {
        if self.named.iter().any(|path| same_file(path, output)) {
            return Err(named_error(output, io::Error::other("it is both input and output")));
        }
        self.files.retain(|path| !same_file(path, output));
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

/// `above` holds the folders on the way here, so that a link back to one is not followed.
fn collect(path: &Path, above: &mut Vec<PathBuf>, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if is_stdin(path) || !fs::metadata(path)?.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    let real = path.canonicalize()?;
    if above.contains(&real) {
        return Ok(());
    }
    above.push(real);
    let mut names =
        fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.sort();
    for name in names.iter().filter(|name| !name.as_encoded_bytes().starts_with(b".")) {
        let inner = path.join(name);
        // What cannot be listed is kept as a file, and reported in its place when it is read.
        if collect(&inner, above, files).is_err() {
            files.push(inner);
        }
    }
    above.pop();
    Ok(())
}

/// How far an [`Input`] has been read.
#[derive(Debug, Default)]
pub struct Gauge {
    /// 0 if it is not known.
    size: AtomicU64,
    bytes: AtomicU64,
    boards: AtomicU64,
    finished: AtomicBool,
}

impl Gauge {
    /// The number of boards in all shards, once the input has been read to its end.
    pub(crate) fn total(&self) -> Option<u64> {
        self.finished.load(Relaxed).then(|| self.boards.load(Relaxed))
    }

    /// How many boards `shard` will have: a guess from the size of the files, until they are read.
    pub fn estimate(&self, shard: Shard) -> Option<u64> {
        let [size, bytes, boards] =
            [&self.size, &self.bytes, &self.boards].map(|count| count.load(Relaxed));
        let guess =
            (size > 0 && bytes > 0).then(|| (boards as f64 * size as f64 / bytes as f64) as u64);
        self.total().or(guess).map(|total| shard.share(total))
    }
}

/// Opens its file at the first read, so that a failure to open is a read error like any other.
struct Source {
    path: PathBuf,
    file: Option<File>,
    gauge: Arc<Gauge>,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &mut self.file {
            Some(file) => file.read(buffer)?,
            None if is_stdin(&self.path) => io::stdin().read(buffer)?,
            None => self.file.insert(File::open(&self.path)?).read(buffer)?,
        };
        self.gauge.bytes.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

/// The records of an [`Input`].
pub struct Records {
    files: std::vec::IntoIter<PathBuf>,
    reader: Option<Reader>,
    format: Option<BoardFormat>,
    shard: Shard,
    gauge: Arc<Gauge>,
    index: u64,
}

impl Iterator for Records {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        loop {
            if let Some(record) = self.reader.as_mut().and_then(Reader::next) {
                let index = self.index;
                self.index += 1;
                self.gauge.boards.store(self.index, Relaxed);
                if self.shard.contains(index) {
                    return Some(Record { index, ..record });
                }
            } else if let Some(path) = self.files.next() {
                let name =
                    if is_stdin(&path) { "<stdin>".into() } else { path.display().to_string() };
                let source = Source { path, file: None, gauge: Arc::clone(&self.gauge) };
                self.reader = Some(Reader::new(&name, source, self.format));
            } else {
                self.gauge.finished.store(true, Relaxed);
                return None;
            }
        }
    }
}
