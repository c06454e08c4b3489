//! The aims of the guided search, and how to choose between them.

use super::shape::Shape;
use crate::position::{Position, Word};
use crate::search::params::Params;

/// Piles count as close if they are at most so far apart in a line.
const CLOSE: usize = 3;

/// Which answer a guided search looks for. Each aim has its own network.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Aim {
    /// The one that was planted by playing backwards. Where answers are few, it is the easiest to find.
    Backward,
    /// The same, for a board that was made by playing forwards.
    Forward,
    /// Whichever is easiest to finish. It looks nothing like the planted one.
    Any,
}

impl Aim {
    pub(crate) fn shape(self) -> &'static Shape {
        if self == Self::Any { &Shape::ANY } else { &Shape::PLANTED }
    }

    /// The aim that is most likely to succeed, and the others that stand a chance.
    pub(crate) fn choose<W: Word>(root: &Position<W>, params: &Params) -> (Self, &'static [Self]) {
        use Aim::{Any, Backward, Forward};
        let freedom = freedom(root, params);
        let is_clumped = clumping(root) > params.backward_clumping;
        match (freedom < params.planted_freedom, is_clumped) {
            (true, true) => (Backward, &[Any, Forward]),
            (true, false) => (Forward, &[Any, Backward]),
            _ if freedom >= params.hedged_freedom => (Any, &[]),
            (false, true) => (Any, &[Backward]),
            (false, false) => (Any, &[Forward]),
        }
    }
}

/// A rough guide to how many answers a board has: the piles for each line of a square board as
/// large, marked down for their height.
fn freedom<W: Word>(root: &Position<W>, params: &Params) -> f64 {
    let piles = root.piles().count() as f64;
    let area = (root.width() * root.height()) as f64;
    let height = (root.blocks() as f64 / piles).min(params.planted_height);
    piles / (2.0 * (area * height).sqrt())
}

/// The pairs of close piles, over those that chance would give in the rectangle around all piles.
///
/// Backward play likes to stop beside a pile, which clumps them. Forward play puts none where the
/// pusher has been, which spreads them.
fn clumping<W: Word>(root: &Position<W>) -> f64 {
    let lines = |axis| (0..).map_while(move |index| root.line(axis, index));
    let [width, height] = [0, 1].map(|axis| {
        let places = lines(axis).fold(W::ZERO, |places, line| places | line);
        places.highest().trailing_zeros() + 1 - places.trailing_zeros()
    });
    let (mut pairs, mut places) = (0, 0);
    for gap in 1..=CLOSE {
        let in_line = |line: W| (line & line >> gap).count_ones();
        pairs += lines(0).chain(lines(1)).map(in_line).sum::<usize>();
        places += width.saturating_sub(gap) * height + height.saturating_sub(gap) * width;
    }
    let density = root.piles().count() as f64 / (width * height) as f64;
    pairs as f64 / (places as f64 * density * density)
}
