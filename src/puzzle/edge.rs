use crate::named::named;

/// What happens when the rest of a pile would land outside the grid.
///
/// A single block on the border is simply removed under every rule. An answer under
/// [`Forbid`](Self::Forbid) is valid under all three.
///
/// ```
/// use pusherboy::EdgeRule;
/// assert_eq!("stay".parse(), Ok(EdgeRule::Stay));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EdgeRule {
    /// The rest falls off and counts as cleared; the pusher stands where the pile was.
    #[default]
    Clear,
    /// The rest stays where it is; the pusher stops in the cell before it.
    Stay,
    /// The move is illegal.
    Forbid,
}

named!(EdgeRule { Clear => "clear", Stay => "stay", Forbid => "forbid" });
