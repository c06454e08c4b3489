//! Reports and the results of boards as CSV.

use std::io::{self, Write};

use serde_json::Value;

use super::report::Report;
use super::row::BoardResult;
use crate::results::spreadsheet_text;

/// Fields of a row, or else of the limits or the report, under their names in JSON.
const FIELDS: &str = "corpus solver command strategy threads timing boards solved unsolvable unknown \
    timeouts unconfirmed wrong wrong_answers crashes runs seconds spread boards_per_second \
    nodes_per_second median_seconds p99_seconds worst_seconds par2_seconds cpu_seconds peak_bytes \
    peak_is_bound versus_earlier edge timeout_seconds max_nodes memory_mib deterministic interrupted \
    version cpu cores";

impl Report {
    /// A header, and a line for each row with all that it was measured under.
    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let report = serde_json::to_value(self)?;
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(FIELDS.split(' '))?;
        for (at, row) in self.rows.iter().enumerate() {
            let places = [&report["rows"][at], &report["limits"], &report];
            writer.write_record(FIELDS.split(' ').map(|name| {
                match places.iter().find_map(|place| place.get(name)) {
                    _ if name == "runs" => row.run_seconds.len().to_string(),
                    None | Some(Value::Null) => String::new(),
                    Some(Value::String(text)) => spreadsheet_text(text),
                    Some(other) => other.to_string(),
                }
            }))?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }
}

/// Writes a line of CSV for each [`BoardResult`].
#[derive(Debug)]
pub struct BoardCsv<W: Write>(csv::Writer<W>);

impl<W: Write> BoardCsv<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        let header =
            "corpus solver run index id status seconds cpu_seconds nodes threads timing detail";
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(header.split(' '))?;
        Ok(Self(writer))
    }

    /// Writes a line into a buffer.
    pub fn write(&mut self, result: &BoardResult) -> io::Result<()> {
        Ok(self.0.serialize((
            spreadsheet_text(result.corpus),
            spreadsheet_text(result.solver),
            result.run,
            result.index,
            result.id.map(spreadsheet_text),
            result.status,
            result.seconds,
            result.cpu_seconds,
            result.nodes,
            result.threads,
            result.timing,
            spreadsheet_text(result.detail),
        ))?)
    }

    /// Writes out the buffer.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
