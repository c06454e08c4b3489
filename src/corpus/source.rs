//! Where the boards of a run come from.

use super::pipeline::Feed;
use super::queue::Incoming;
use super::sequencer::Sequencer;
use super::stored::Store;
use crate::input::{Input, Numbering, Record, Shard};

/// The boards of a [`Run`](super::Run): an [`Input`], or any records. An input is faster, since the
/// threads that solve its boards also parse them.
pub struct Source(Origin);

enum Origin {
    Input(Input),
    Records(Box<dyn Iterator<Item = Record> + Send>),
}

impl From<Input> for Source {
    fn from(input: Input) -> Self {
        Self(Origin::Input(input))
    }
}

impl<I: IntoIterator<Item = Record, IntoIter: Send + 'static>> From<I> for Source {
    fn from(records: I) -> Self {
        Self(Origin::Records(Box::new(records.into_iter())))
    }
}

impl Source {
    /// What the reader's thread does, and what puts its chunks back in order.
    pub(super) fn open(self, memory: usize, store: Option<Store>) -> (Feed, Sequencer) {
        match self.0 {
            Origin::Input(input) => {
                let (shard, (mut chunks, numbering)) = (input.shard, input.chunks(memory));
                let feed: Feed = Box::new(move |queue| {
                    _ = chunks.all(|it| queue.push(Incoming::Text(it.into())))
                });
                (feed, Sequencer::new(numbering, shard, store))
            }
            Origin::Records(mut records) => {
                let feed: Feed =
                    Box::new(move |queue| _ = records.all(|it| queue.push_record(&it)));
                (feed, Sequencer::new(Numbering::default(), Shard::WHOLE, store))
            }
        }
    }
}
