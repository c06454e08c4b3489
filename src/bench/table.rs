//! A report as text.

use std::fmt;

use super::{Report, Row};
use crate::format::printable;

/// A heading, and the text of a row under it; `None` where there is nothing to say.
type Column = (&'static str, fn(&Row) -> Option<String>);

const NAME_COLUMNS: usize = 2;
const COLUMNS: &[Column] = &[
    ("corpus", |row| Some(printable(&row.corpus).into())),
    ("solver", |row| Some(printable(&row.solver).into())),
    ("threads", |row| row.threads.map(|threads| threads.to_string())),
    ("solved", |row| Some(row.solved.to_string())),
    ("unsolvable", |row| Some(row.unsolvable.to_string())),
    ("unknown", |row| Some(row.unknown.to_string())),
    ("wrong", |row| (row.wrong > 0).then(|| row.wrong.to_string())),
    ("boards/s", |row| Some(rate(row.boards_per_second))),
    ("spread", |row| Some(format!("{:.0}%", 100.0 * row.spread))),
    ("nodes/s", |row| row.nodes_per_second.map(rate)),
    ("median", |row| row.median_seconds.map(time)),
    ("p99", |row| row.p99_seconds.map(time)),
    ("worst", |row| row.worst_seconds.map(time)),
    ("vs earlier", |row| row.versus_earlier.map(|ratio| format!("{ratio:.2}x"))),
];

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { version, cpu, cores, edge, strategy, rows } = self;
        let (version, cpu) = (printable(version), printable(cpu));
        write!(f, "pusher {version} on {cpu} ({cores} cores), edge {edge}, strategy {strategy}")?;
        let mut lines = vec![String::new(); rows.len() + 1];
        for (number, (heading, text)) in COLUMNS.iter().enumerate() {
            if rows.iter().all(|row| text(row).is_none()) {
                continue;
            }
            let cells = rows.iter().map(|row| text(row).unwrap_or_else(|| "-".into()));
            let cells: Vec<String> = std::iter::once(heading.to_string()).chain(cells).collect();
            let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells) {
                *line += &if number < NAME_COLUMNS {
                    format!("{cell:width$}  ")
                } else {
                    format!("{cell:>width$}  ")
                };
            }
        }
        lines.iter().try_for_each(|line| write!(f, "\n{}", line.trim_end()))
    }
}

fn rate(per_second: f64) -> String {
    match per_second {
        1e6.. => format!("{:.1}M", per_second / 1e6),
        1e3.. => format!("{:.1}k", per_second / 1e3),
        _ => format!("{per_second:.2}"),
    }
}

fn time(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.2} s"),
        1e-3.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.1} µs", seconds * 1e6),
    }
}
