use std::io::{self, Cursor, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use pusherboy::format::{BoardFormat, BoardWriter, Input, Reader, Record};
use pusherboy::generate::{Kind, Recipe};
use pusherboy::{Board, parse};

use crate::{board, generate};

pub fn write(boards: &[Board], format: BoardFormat) -> String {
    let mut writer = BoardWriter::new(Vec::new(), format);
    boards.iter().for_each(|board| writer.write(board, None).unwrap());
    String::from_utf8(writer.into_inner()).unwrap()
}

pub fn read(bytes: impl Into<Vec<u8>>) -> Vec<Record> {
    Reader::new("in", Cursor::new(bytes.into()), None).collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_format_is_detected_and_gives_back_its_boards_whichever_comes_first() {
    let mut boards =
        ["a", ".", "abc", "a,b,c", ".,.", "zz,zz", "..a.", "x,y", "flashvars", "flashvars"]
            .map(board)
            .to_vec();
    boards.extend(generate(Recipe::new(128, 128, 60_000).kind(Kind::Random), 1));
    for &format in BoardFormat::ALL {
        for _ in 0..boards.len() {
            boards.rotate_left(1);
            assert_eq!(parse(&write(&boards, format)).as_ref(), Ok(&boards), "{format}");
            assert_eq!(parse(&write(&boards[..1], format)).unwrap(), boards[..1], "{format}");
        }
    }
}

#[test]
fn a_bad_board_costs_no_other_and_names_its_line() {
    let cases = [
        ("3 1\n..a\n3 2\n.?.\n...\n3 1\na..\n", 4, "'?' is not a cell"),
        ("3 1\n..a\n3 3\n...\n3 1\na..\n", 4, "ends after 1 of its 3 rows"),
        ("3 1\n..a\n999 2\n...\n...\n3 1\na..\n", 3, "from 1 to 128"),
        ("..a\n\n...\n....\n...\n\na..\n", 4, "has 4 cells"),
        ("x=3&y=1&board=..a\n...,..\nx=3&y=1&board=a..\n", 2, "has 2 cells"),
        ("x=3&y=1&board=..a\nx=4&y=1&board=...\nx=3&y=1&board=a..\n", 2, "4"),
        ("{\"rows\":[\"..a\"]}\n{\"rows\":[\"..\n{\"rows\":[\"a..\"]}\n", 2, "JSON"),
        ("{\"rows\":[\"..a\"]}\n{\"rows\":3}\n{\"rows\":[\"a..\"]}\n", 2, "list of strings"),
    ];
    for (text, line, cause) in cases {
        let [first, bad, last] = read(text).try_into().expect(text);
        assert_eq!((first.board, last.board, last.index), (Ok(board("..a")), Ok(board("a..")), 2));
        let message = bad.board.unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("in:{line}: ")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn endless_and_deeply_nested_input_is_refused_without_reading_it_all() {
    for &format in BoardFormat::ALL {
        for byte in [b'.', b'7', b'[', b' ', 0] {
            let first = Reader::new("in", io::repeat(byte), Some(format)).next().unwrap();
            assert!(first.board.is_err(), "{format} {byte}");
        }
    }
    let nested =
        format!("{{\"x\":{},\"rows\":[\"a\"]}}\n{{\"rows\":[\"a\"]}}", "[".repeat(100_000));
    assert_eq!(
        read(nested).iter().map(|record| record.board.is_ok()).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn a_truncated_gzip_keeps_its_whole_boards_and_ends_with_an_error() {
    let boards = generate(Recipe::new(10, 10, 16), 3000);
    let packed = gzip(write(&boards, BoardFormat::Grid).as_bytes());
    let mut records = read(&packed[..packed.len() / 2]);
    assert!(records.pop().unwrap().board.is_err());
    assert!(records.len() > 1000);
    assert!(records.into_iter().zip(boards).all(|(record, board)| record.board == Ok(board)));
}

#[test]
fn folders_are_read_in_order_with_a_format_for_each_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("b")).unwrap();
    let files = [
        ("c.gz", gzip(b"..d\n")),
        ("b/x", b"{\"rows\":[\"..c\"]}".into()),
        (".hidden", b"?".into()),
        ("a", b"3 1 ..a 3 1 ..b".into()),
    ];
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let records = Input::new([folder.path()]).unwrap().records();
    let found: Vec<_> =
        records.map(|record| (record.index, record.board.unwrap().blocks())).collect();
    assert_eq!(found, [(0, 1), (1, 2), (2, 3), (3, 4)]);
}

/// Gives its bytes a few at a time, as a slow pipe would.
pub struct Trickle(pub Cursor<Vec<u8>>, pub usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}
