//! Which files of a folder hold boards.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::answers::AnswerReader;
use super::error::Warning;
use super::reader::Reader;
use crate::files::with_suffix;

/// Adds the files of `folder` and its subfolders to `files`, in byte order of names.
pub fn list(folder: &Path, files: &mut Vec<PathBuf>, skipped: &mut Vec<Warning>) {
    let is_hidden = |path: &Path| {
        path != folder && path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.')
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || belongs_to_a_run(entry.path()) => {}
            Ok(entry) => match reason_to_skip(&entry) {
                Some(reason) => skipped.push(Warning {
                    file: entry.path().display().to_string(),
                    line: None,
                    cause: format!("skipped, as {reason}; name it to read it"),
                }),
                None => files.push(entry.into_path()),
            },
            Err(error) if error.loop_ancestor().is_some() => {}
            // What cannot be listed is kept as a file, and reported in its place when it is read.
            Err(error) => {
                files.extend(error.path().filter(|path| !is_hidden(path)).map(Into::into))
            }
        }
    }
}

/// Whether a file begins with boards, and with nothing else.
pub fn holds_boards(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut records = Reader::new("", file, None).take(8).peekable();
    records.peek().is_some() && records.all(|record| record.board.is_ok())
}

/// Whether a file is a result file, its `.meta`, or another file that its run keeps beside it.
fn belongs_to_a_run(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let suffixes = name.match_indices(".meta").chain(name.match_indices(".retry"));
    let mut owners = suffixes.map(|(at, _)| path.with_file_name(&name[..at]));
    has_meta(path) || owners.any(|owner| has_meta(&owner))
}

fn has_meta(results: &Path) -> bool {
    const START: &[u8] = b"{\"version\":";
    let (meta, mut start) = (with_suffix(results, ".meta"), [0; START.len()]);
    meta.is_file()
        && File::open(meta).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == START
}

fn reason_to_skip(entry: &DirEntry) -> Option<&'static str> {
    let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_ascii_lowercase());
    let stem = name.split(['.', '-']).next().unwrap_or_default();
    if !entry.file_type().is_file() {
        Some("it is not a regular file")
    } else if matches!(stem, "readme" | "license" | "licence" | "copying" | "changelog") {
        Some("it is documentation")
    } else if name.ends_with(".md") && !has_a_board(path) {
        Some("it is Markdown that holds no board")
    } else {
        (holds_output(path) && !holds_boards(path)).then_some("it holds results")
    }
}

/// A word by itself also reads as a board, but has no empty cell.
fn has_a_board(path: &Path) -> bool {
    let boards = File::open(path).into_iter().flat_map(|file| Reader::new("", file, None));
    boards.filter_map(|record| record.board.ok()).any(|board| board.piles().contains(&0))
}

/// Whether a file begins as the output of `solve`, `count` or `inspect` does.
fn holds_output(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1 << 12).read_to_end(&mut start));
    let is_table = start.starts_with(b"index,id,");
    let is_json =
        start.starts_with(b"{\"index\":") && memchr::memmem::find(&start, b"\"rows\"").is_none();
    let answers = || AnswerReader::open(path).into_iter().flatten().take(8);
    is_table || is_json || answers().map(|answer| answer.is_ok()).min() == Some(true)
}
