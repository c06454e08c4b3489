//! Some rows of a result file, as they travel to it or wait in its log.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::tally::Tally;
use crate::input::InputError;
use crate::results::Answer;

#[derive(Default, Deserialize)]
#[serde(from = "Spelled")]
pub struct Rows {
    /// Of their boards, in rising order. There are gaps where a run skips boards that have a result.
    pub places: Vec<Range<u64>>,
    pub tally: Tally,
    /// Why the last board could not be read. Such a board is the last, as it may end the run.
    pub error: Option<InputError>,
    /// The places of the boards that are unknown only because the run's time was up.
    pub cut_off: Vec<u64>,
    pub text: Vec<u8>,
}

/// As a line of the log has them. Places without a gap are given by their `start`.
#[derive(Serialize, Deserialize)]
struct Spelled<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    places: Vec<[u64; 2]>,
    tally: Tally,
    error: Option<InputError>,
    #[serde(default)]
    cut_off: Vec<u64>,
    output: Cow<'a, str>,
}

impl Rows {
    #[inline]
    pub fn add_place(&mut self, place: u64) {
        self.add_places(place..place + 1);
    }

    #[inline]
    fn add_places(&mut self, places: Range<u64>) {
        match self.places.last_mut() {
            Some(last) if last.end == places.start => last.end = places.end,
            _ => self.places.push(places),
        }
    }

    /// Adds a copy of a stored result.
    pub fn add_copy(&mut self, place: u64, answer: &Answer) {
        self.add_place(place);
        self.tally.add(answer.status);
        self.text.extend(&answer.text);
    }

    /// Adds the rows of some `later` boards.
    pub fn append(&mut self, later: &Self) {
        later.places.iter().for_each(|places| self.add_places(places.clone()));
        self.tally.add_all(&later.tally);
        self.error.clone_from(&later.error);
        self.cut_off.extend(&later.cut_off);
        self.text.extend(&later.text);
    }

    /// The latest result for a board says whether its place is among `all` that are cut off.
    pub fn update_cut_off(&self, all: &mut BTreeSet<u64>) {
        for places in self.places.iter().filter(|places| !places.is_empty()) {
            while let Some(&place) = all.range(places.clone()).next() {
                all.remove(&place);
            }
        }
        all.extend(&self.cut_off);
    }

    /// From the first place to the last.
    pub fn span(&self) -> Range<u64> {
        let ends = self.places.first().zip(self.places.last());
        ends.map_or(0..0, |(first, last)| first.start..last.end)
    }
}

impl Serialize for Rows {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (start, places) = match &self.places[..] {
            [places] => (Some(places.start), Vec::new()),
            places => (None, places.iter().map(|places| [places.start, places.end]).collect()),
        };
        let (error, cut_off) = (self.error.clone(), self.cut_off.clone());
        let output = String::from_utf8_lossy(&self.text);
        Spelled { start, places, tally: self.tally, error, cut_off, output }.serialize(to)
    }
}

impl From<Spelled<'_>> for Rows {
    fn from(Spelled { start, places, tally, error, cut_off, output }: Spelled) -> Self {
        let gapless = start.map(|start| start..start.saturating_add(tally.total()));
        let places = gapless.into_iter().chain(places.into_iter().map(|[start, end]| start..end));
        Self { places: places.collect(), tally, error, cut_off, text: output.into_owned().into() }
    }
}
