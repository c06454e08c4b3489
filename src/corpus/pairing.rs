//! Which result belongs to which board.
//!
//! A result's `index` says so. Without one, results are in the order of the boards, or of the shard
//! that their log names.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use fearless_simd::Level;

use super::checkpoint::{Hashing, Matcher, hashes};
use super::log::Contents;
use crate::input::{Batch, Input, InputError, Reader, Record, Shard};
use crate::puzzle::{EdgeRule, first_wrong};
use crate::results::{Answer, AnswerReader};
use crate::search::Status;

pub type Read = Result<Answer, InputError>;

/// Results, which are taken by the index of their board and may come in any order.
pub struct Results {
    pub(crate) reader: AnswerReader<'static>,
    pub(super) log: Contents,
    shard: Shard,
    /// The results that have been read, and those of them that are not taken, by index and place.
    place: u64,
    ahead: BTreeMap<(u64, u64), Read>,
    /// If they are in order, a missing one shows without holding all the rest.
    is_in_order: Option<bool>,
    path: Option<PathBuf>,
}

impl Results {
    /// Those of a file, with what its log says of them; `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::of_file(path, AnswerReader::open(path)?)
    }

    pub(super) fn of_file(path: &Path, reader: AnswerReader<'static>) -> io::Result<Self> {
        let log = Contents::beside(path)?;
        let shard = log.header.as_ref().and_then(|header| header.shard.parse().ok());
        let path = path.is_file().then(|| path.into());
        Ok(Self { log, shard: shard.unwrap_or(Shard::WHOLE), path, ..Self::from(reader) })
    }

    pub(crate) fn strict(self) -> Self {
        Self { reader: self.reader.strict(), ..self }
    }

    /// The next result as they stand, after the index of its board.
    pub(super) fn read(&mut self) -> Option<(u64, Read)> {
        let answer = self.reader.next()?;
        let own = answer.as_ref().ok().and_then(|answer| answer.index);
        self.place += 1;
        Some((own.unwrap_or(self.shard.index_at(self.place - 1)), answer))
    }

    pub(crate) fn get(&mut self, index: u64) -> Option<&Read> {
        let key = self.find(index)?;
        self.ahead.get(&key)
    }

    pub(crate) fn take(&mut self, index: u64) -> Option<Read> {
        self.find(index).and_then(|key| self.ahead.remove(&key))
    }

    /// Takes any result that is left once every board has had its own.
    pub(crate) fn take_surplus(&mut self) -> Option<(u64, Read)> {
        self.ahead.pop_first().map(|((index, _), answer)| (index, answer)).or_else(|| self.read())
    }

    fn find(&mut self, index: u64) -> Option<(u64, u64)> {
        if let Some((&key, _)) = self.ahead.range((index, 0)..=(index, u64::MAX)).next() {
            return Some(key);
        }
        while self.ahead.last_key_value().is_none_or(|(&(last, _), _)| last < index)
            || !self.is_in_order()
        {
            let (own, answer) = self.read()?;
            self.ahead.insert((own, self.place), answer);
            if own == index {
                return Some((own, self.place));
            }
        }
        None
    }

    fn is_in_order(&mut self) -> bool {
        *self.is_in_order.get_or_insert_with(|| {
            let again = self.path.as_deref().and_then(|path| AnswerReader::open(path).ok());
            again.is_some_and(|answers| answers.filter_map(|it| it.ok()?.index).is_sorted())
        })
    }
}

impl From<AnswerReader<'static>> for Results {
    fn from(reader: AnswerReader<'static>) -> Self {
        let (log, place, ahead, is_in_order, path) = Default::default();
        Self { reader, log, shard: Shard::WHOLE, place, ahead, is_in_order, path }
    }
}

/// The first of some `answers` that cannot be a result of its record in `batch`. Those that are solved
/// must all hold under one of `edges`, if there are any.
pub fn first_foreign(
    batch: &Batch,
    answers: &[Option<&Answer>],
    edges: &[EdgeRule],
) -> Option<usize> {
    let pairs = batch.iter().zip(answers).enumerate();
    let pairs = pairs.filter_map(|(at, (record, answer))| Some((at, record, (*answer)?)));
    let misnamed = pairs.clone().find(|(_, record, answer)| {
        answer.index.is_some_and(|index| index != record.index)
            || answer.contradicts_id(record.id)
            || record.board.is_err() != (answer.status == Status::Invalid)
    });
    let mut games = pairs.filter_map(|(at, record, answer)| {
        let answer = answer.solution.as_ref()?;
        Some((at, (record.board.ok()?, answer.start(), answer.moves())))
    });
    let wrong = |&edge| first_wrong(Level::new(), edge, games.clone().map(|(_, game)| game));
    let latest_wrong =
        edges.iter().map(wrong).collect::<Option<Vec<_>>>().into_iter().flatten().max();
    misnamed.map(|(at, ..)| at).or_else(|| Some(games.nth(latest_wrong?)?.0))
}

/// Gives each board of the `input` with its result in the file at `path`, if it has one there.
///
/// It ends with an error at the first sign that the results are those of other input: their log, an
/// id, a result that is left over, or if it `replays`, an answer that is wrong.
///
/// ```
/// use pusherboy::corpus::{Run, WriteMode, pair};
/// use pusherboy::format::{Input, ResultFormat};
///
/// let (folder, input) = (tempfile::tempdir()?, Input::new(["data/sample.txt"])?);
/// let (path, run) = (folder.path().join("results"), Run::new(pusherboy::Options::new()));
/// run.write_file(input.clone(), ResultFormat::Csv, &path, WriteMode::New)?;
/// let (_, answer) = pair(input, &path, true)?.next().unwrap()?;
/// assert_eq!(answer.unwrap().solution.unwrap().letters(), "UDU");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn pair(
    input: Input,
    path: &Path,
    replays: bool,
) -> io::Result<impl Iterator<Item = io::Result<(Record, Option<Answer>)>> + use<>> {
    let mut results = Results::open(path)?;
    let checkpoints = std::mem::take(&mut results.log.checkpoints);
    let hashing = results.log.header.as_ref().map_or(Hashing::Parallel, |header| header.hashing);
    let mut pairs = Pairing {
        boards: input.shard(Shard::WHOLE).records(),
        matcher: Matcher::new(hashing, results.shard, checkpoints),
        results,
        edges: if replays { EdgeRule::ALL } else { &[] },
        name: path.display().to_string(),
        ready: VecDeque::new(),
        is_over: false,
    };
    Ok(std::iter::from_fn(move || pairs.next().inspect_err(|_| pairs.is_over = true).transpose()))
}

const BY_THE_LOG: &str = "their .meta file says so";

struct Pairing {
    boards: Reader<'static>,
    matcher: Matcher,
    results: Results,
    edges: &'static [EdgeRule],
    name: String,
    ready: VecDeque<(Record, Option<Answer>)>,
    is_over: bool,
}

impl Pairing {
    fn next(&mut self) -> io::Result<Option<(Record, Option<Answer>)>> {
        while self.ready.is_empty() && !self.is_over {
            let Some(batch) = self.boards.next_batch() else {
                return self.finish().map(|()| None);
            };
            let hashes = hashes(&batch);
            if self.matcher.push(batch, &hashes).is_err() || self.matcher.corrected.is_some() {
                return Err(self.other_input(BY_THE_LOG));
            }
            while let Some(batch) = self.matcher.pop() {
                self.add(&batch)?;
            }
        }
        Ok(self.ready.pop_front())
    }

    fn add(&mut self, batch: &Batch) -> io::Result<()> {
        let answers = batch.iter().map(|record| self.results.take(record.index).transpose());
        let answers: Vec<_> = answers.collect::<Result<_, _>>().map_err(io::Error::other)?;
        let borrowed: Vec<_> = answers.iter().map(Option::as_ref).collect();
        if let Some(at) = first_foreign(batch, &borrowed, self.edges) {
            let line = borrowed[at].map_or(0, |it| it.line);
            let board = batch.get(at).to_record().label();
            return Err(self.other_input(&format!("line {line} is no result of {board}")));
        }
        self.ready.extend(batch.iter().map(|record| record.to_record()).zip(answers));
        Ok(())
    }

    /// Fails if the log or the results go on after the last board.
    fn finish(&mut self) -> io::Result<()> {
        self.is_over = true;
        self.matcher.finish().map_err(|_| self.other_input(BY_THE_LOG))?;
        let Some((index, _)) = self.results.take_surplus() else { return Ok(()) };
        Err(self.other_input(&format!("board {index} is doubled, or not in this one")))
    }

    fn other_input(&self, sign: &str) -> io::Error {
        io::Error::other(format!("{}: these are the results of other input: {sign}", self.name))
    }
}
