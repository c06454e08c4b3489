//! What must hold for any bytes at all.

use std::io::{self, Cursor, Read};

use pusherboy::format::{BoardFormat, BoardWriter, Reader, Record};

/// Gzip can pack millions of boards into one input.
pub const MOST_RECORDS: usize = 500;

/// Gives its bytes so many at a time, which moves the places where the text is cut.
struct Trickle(Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}

fn read(bytes: impl Read + Send + 'static, format: Option<BoardFormat>) -> Vec<Record> {
    Reader::new("fuzz", bytes, format).take(MOST_RECORDS).collect()
}

/// Reading does not depend on how the bytes arrive, errors are printable, and the boards that are
/// read can be written and read again.
pub fn check_boards(bytes: &[u8], format: Option<BoardFormat>) {
    let records = read(Cursor::new(bytes.to_vec()), format);
    // How much of a damaged stream comes out before the error depends on the size of the reads.
    let magics = [&b"\x1F\x8B"[..], b"\xFD7zX", b"\x28\xB5\x2F\xFD", b"\x2A\x4D\x18"];
    if !magics.iter().any(|it| bytes.starts_with(it) || bytes.get(1..4) == Some(it)) {
        for most in [3, 20 + bytes.len() % 64] {
            assert_eq!(read(Trickle(Cursor::new(bytes.to_vec()), most), format), records);
        }
    }
    let mut writer = BoardWriter::new(Vec::new(), format.unwrap_or_default());
    let mut boards = Vec::new();
    for record in records {
        match record.board {
            Ok(board) => {
                writer.write(&board, record.id.as_deref()).unwrap();
                boards.push(Ok(board));
            }
            Err(error) => {
                assert!(error.line() > 0 && !error.to_string().contains(char::is_control))
            }
        }
    }
    let again = read(Cursor::new(writer.into_inner()), None);
    assert_eq!(again.into_iter().map(|record| record.board).collect::<Vec<_>>(), boards);
}
