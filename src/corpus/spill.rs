//! A temporary store for what would otherwise make memory grow.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::SpooledTempFile;

/// A short run never needs a file.
const IN_MEMORY: usize = 1 << 19;

/// Where a value is in a file, as JSON.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub offset: u64,
    pub length: usize,
}

impl Slot {
    pub fn read<T: DeserializeOwned>(self, file: &mut (impl Read + Seek)) -> io::Result<T> {
        let mut json = vec![0; self.length];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut json)?;
        Ok(serde_json::from_slice(&json)?)
    }
}

pub struct Spill {
    file: SpooledTempFile,
    end: u64,
    /// The offsets of the slots that can be used again, by their size: a power of two.
    free: BTreeMap<usize, Vec<u64>>,
}

impl Spill {
    pub fn new() -> Self {
        Self { file: SpooledTempFile::new(IN_MEMORY), end: 0, free: BTreeMap::new() }
    }

    pub fn put(&mut self, value: &impl Serialize) -> io::Result<Slot> {
        let json = serde_json::to_vec(value)?;
        let size = json.len().next_power_of_two();
        let offset = self.free.entry(size).or_default().pop().unwrap_or(self.end);
        self.end = self.end.max(offset + size as u64);
        let written =
            self.file.seek(SeekFrom::Start(offset)).and_then(|_| self.file.write_all(&json));
        written.map_err(|error| {
            let folder = std::env::temp_dir();
            let cause =
                format!("cannot keep waiting work in {} (TMPDIR): {error}", folder.display());
            io::Error::new(error.kind(), cause)
        })?;
        Ok(Slot { offset, length: json.len() })
    }

    pub fn take<T: DeserializeOwned>(&mut self, slot: Slot) -> io::Result<T> {
        self.free.entry(slot.length.next_power_of_two()).or_default().push(slot.offset);
        slot.read(&mut self.file)
    }
}
