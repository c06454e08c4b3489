//! Which files of a folder hold boards.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error::Warning;
use super::reader::Reader;
use super::text::{is_integer, words};
use crate::files::{is_log, log_path};

/// Adds the files of `folder` and its subfolders to `files`, in byte order of names.
pub fn list(folder: &Path, files: &mut Vec<PathBuf>, skipped: &mut Vec<Warning>) {
    let is_hidden = |path: &Path| {
        path != folder && path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.')
    };
    let mut walk = WalkDir::new(folder).follow_links(true).into_iter();
    let mut paths = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                let leads_up = entry.depth() > 0 && leads_up(entry.path());
                if leads_up || is_hidden(entry.path()) {
                    walk.skip_current_dir();
                    paths.push(entry.into_path());
                }
            }
            Ok(entry) => paths.push(entry.into_path()),
            // What cannot be listed is kept as a file, and reported in its place when it is read.
            Err(error) => paths.extend(error.path().map(PathBuf::from)),
        }
    }
    paths.sort();
    for path in paths.into_iter().filter(|path| !is_hidden(path) && !belongs_to_a_run(path)) {
        match reason_to_skip(&path) {
            Some(reason) => skipped.push(Warning {
                file: path.display().to_string(),
                line: None,
                cause: format!("skipped, as {reason}; name it to read it"),
            }),
            None => files.push(path),
        }
    }
}

/// Whether a link leads to a folder that it is in.
fn leads_up(link: &Path) -> bool {
    let target = link.is_symlink().then(|| link.canonicalize().ok()).flatten();
    let mut above = link.ancestors().skip(1).filter_map(|folder| folder.canonicalize().ok());
    target.is_some_and(|target| above.any(|folder| folder.starts_with(&target)))
}

/// Whether a file is a result file or its log.
fn belongs_to_a_run(path: &Path) -> bool {
    let is_log = |path: &Path| is_log(path).unwrap_or(false);
    is_log(&log_path(path)) || (path.extension().is_some_and(|it| it == "meta") && is_log(path))
}

fn reason_to_skip(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let stem = name.split(['.', '-']).next().unwrap_or_default();
    let kind = path.metadata().ok()?.file_type();
    if kind.is_dir() {
        leads_up(path).then_some("it links to a folder that it is in")
    } else if !kind.is_file() {
        Some("it is not a regular file")
    } else if matches!(stem, "readme" | "license" | "licence" | "copying" | "changelog") {
        Some("it is documentation")
    } else if name.starts_with("stress-failure-") && name.ends_with(".stderr") {
        Some("it is what a solver said of a failure")
    } else if name.ends_with(".md") && !has_a_board(path) {
        Some("it is Markdown that holds no board")
    } else {
        // A table of ours may hold boards, but they are copies of others in its folder.
        let start = start_of(path);
        let is_table = start.starts_with("index,id,");
        (is_table || (holds_results(&start) && !begins_with_boards(path)))
            .then_some("it holds results")
    }
}

/// Whether a file has any board. A word by itself also reads as one, but has no empty cell.
pub fn has_a_board(path: &Path) -> bool {
    records(path).filter_map(|record| record.board.ok()).any(|board| board.piles().contains(&0))
}

/// Whether a file is empty, or a picture, a page or a table of ours, which may be written again.
pub fn is_replaceable(path: &Path) -> bool {
    let start = start_of(path);
    let is_drawing = start.starts_with("<svg") || start.contains("content=\"pusher\"");
    start.is_empty() || is_drawing || start.starts_with("corpus,")
}

/// Some answers in the judge format are also boards, but not eight in a row.
fn begins_with_boards(path: &Path) -> bool {
    records(path).take(8).all(|record| record.board.is_ok())
}

/// Whether a file with this `start` is the output of `solve`, `count` or `inspect`, other than CSV.
fn holds_results(start: &str) -> bool {
    let is_json = start.starts_with("{\"index\":") && !start.contains("\"rows\"");
    let is_moves = |word: &str| word.chars().all(|letter| "UDLR".contains(letter));
    let is_status = |word| matches!(word, "unsolvable" | "unknown" | "invalid");
    let mut others = words(start).take(24).filter(|word| !is_integer(word)).peekable();
    let is_judge = words(start).next().is_some_and(is_integer)
        && others.peek().is_some()
        && others.all(|word| is_moves(word) || is_status(word));
    // The waiting results of a run by release 0.1.
    let is_pending = start.starts_with("{\"start\":");
    is_json || is_judge || is_pending
}

fn records(path: &Path) -> impl Iterator<Item = super::record::Record> {
    File::open(path).into_iter().flat_map(|file| Reader::new("", file, None))
}

fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1 << 12).read_to_end(&mut start));
    String::from_utf8_lossy(&start).into()
}
