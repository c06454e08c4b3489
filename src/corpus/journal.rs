//! `FILE.pending`: the results that wait for an earlier board's, kept where a resumed run finds them.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use fs_err::File;
use serde::de::IgnoredAny;

use super::piece::{Output, Piece};
use super::spill::Slot;

/// One piece a line. Lines are only ever added, so a run that dies can spoil only the last.
pub struct Journal {
    pub file: File,
    end: u64,
}

/// Pieces by their start: each with its end, and where it is.
pub type Index = BTreeMap<u64, (u64, Slot)>;

impl Journal {
    /// Opens or creates it, and lists the pieces that are `wanted`. Of two that overlap, the first counts.
    pub fn open(
        path: &Path,
        wanted: impl Fn(&Piece<IgnoredAny>) -> bool,
    ) -> io::Result<(Self, Index)> {
        let mut file = File::options().read(true).write(true).create(true).open(path)?;
        let (mut lines, mut line) = (BufReader::new(&mut file), Vec::new());
        let (mut index, mut end) = (Index::new(), 0);
        while lines.read_until(b'\n', &mut line)? > 0
            && let Some(Ok(piece)) = line.strip_suffix(b"\n").map(serde_json::from_slice)
        {
            let piece: Piece<IgnoredAny> = piece;
            let before = index.range(..piece.end()).next_back();
            if wanted(&piece) && before.is_none_or(|(_, &(end, _))| end <= piece.start) {
                index.insert(piece.start, (piece.end(), Slot { offset: end, length: line.len() }));
            }
            end += line.len() as u64;
            line.clear();
        }
        file.set_len(end)?;
        Ok((Self { file, end }, index))
    }

    pub fn put(&mut self, piece: &Piece<impl Output>) -> io::Result<Slot> {
        let mut line = serde_json::to_vec(piece)?;
        line.push(b'\n');
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(&line)?;
        let slot = Slot { offset: self.end, length: line.len() };
        self.end += line.len() as u64;
        Ok(slot)
    }
}
