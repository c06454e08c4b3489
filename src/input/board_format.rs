use crate::named::named;

/// A way to write boards down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoardFormat {
    /// Columns, rows, then the rows themselves, with any white space between.
    #[default]
    Judge,
    /// Rows only, with a blank line between boards.
    Grid,
    /// One board a line, with commas between rows; also the game's `x=&y=&board=` and its pages.
    Line,
    /// One JSON object a line, with `rows` and an optional `id`.
    Jsonl,
}

named!(BoardFormat { Judge => "judge", Grid => "grid", Line => "line", Jsonl => "jsonl" });
