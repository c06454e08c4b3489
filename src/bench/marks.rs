use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::row::Score;

const PAGE: u64 = 1 << 16;

/// A score for each board of a corpus. One page is in memory, and the others in a temporary file.
#[derive(Default)]
pub struct Marks {
    /// 0 for a board that has no score yet.
    page: Vec<u8>,
    start: u64,
    file: Option<File>,
}

impl Marks {
    pub fn get(&mut self, place: u64) -> io::Result<Option<Score>> {
        let mark = *self.mark(place)?;
        Ok(mark.checked_sub(1).map(|at| Score::ALL[usize::from(at)]))
    }

    pub fn set(&mut self, place: u64, score: Score) -> io::Result<()> {
        *self.mark(place)? = score as u8 + 1;
        Ok(())
    }

    fn mark(&mut self, place: u64) -> io::Result<&mut u8> {
        let start = place - place % PAGE;
        if start != self.start {
            let file = match &mut self.file {
                Some(file) => file,
                none => none.insert(tempfile::tempfile()?),
            };
            file.seek(SeekFrom::Start(self.start))?;
            file.write_all(&self.page)?;
            file.seek(SeekFrom::Start(start))?;
            self.page.clear();
            file.take(PAGE).read_to_end(&mut self.page)?;
            self.start = start;
        }
        self.page.resize(PAGE as usize, 0);
        Ok(&mut self.page[(place - start) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_survive_the_turning_of_pages() {
        let mut marks = Marks::default();
        let places = [3 * PAGE + 1, 0, PAGE, PAGE - 1];
        for (place, &score) in places.into_iter().zip(Score::ALL) {
            marks.set(place, score).unwrap();
        }
        for (place, &score) in places.into_iter().zip(Score::ALL) {
            assert_eq!(marks.get(place).unwrap(), Some(score));
        }
        assert_eq!([2 * PAGE, 9 * PAGE].map(|place| marks.get(place).unwrap()), [None; 2]);
    }
}
