//! What the CSV of every command has in common.

use super::text::printable;

/// The first line of results.
pub const RESULT_HEADER: &str =
    "index,id,status,edge,nodes,seconds,row,col,moves,limit,left,reason,log10_nodes,error\n";

/// A user's text, with an apostrophe before what a spreadsheet would run as a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    guard.to_owned() + &text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// That text as a field. It is always quoted, so that `007` is not taken for a number.
pub fn text_field(text: &str) -> String {
    format!("\"{}\"", spreadsheet_text(text).replace('"', "\"\""))
}

/// Whether a row ends inside quotes, and so goes on in the next line.
pub fn is_unfinished(row: &[u8]) -> bool {
    memchr::memchr_iter(b'"', row).count() % 2 == 1
}
