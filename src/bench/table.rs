//! A report as a table, in plain text or Markdown.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets};

use super::report::{Limits, Report};
use super::row::{Row, Timing};
use crate::format::printable;

/// A heading, and the text of a row under it; `None` where there is nothing to say.
type Column = (&'static str, fn(&Line) -> Option<String>);

const TEXT_COLUMNS: usize = 3;
const COLUMNS: &[Column] = &[
    ("corpus", |line| Some(line.row.corpus.clone())),
    ("solver", |line| Some(line.row.solver.clone())),
    ("timing", |line| line.row.timing.map(|timing| timing.to_string())),
    ("threads", |line| line.row.threads.map(|threads| threads.to_string())),
    ("solved", |line| Some(line.row.solved.to_string())),
    ("unsolvable", |line| Some(line.row.unsolvable.to_string())),
    ("unknown", |line| Some(line.row.unknown.to_string())),
    ("timeouts", |line| if_any(line.row.timeouts)),
    ("unconfirmed", |line| if_any(line.row.unconfirmed)),
    ("crashes", |line| if_any(line.row.crashes)),
    ("wrong", |line| if_any(line.row.wrong.saturating_sub(line.row.crashes))),
    ("time", |line| line.row.seconds.map(time)),
    ("spread", |line| {
        line.row.run_seconds.get(1).map(|_| format!("{:.0}%", 100.0 * line.row.spread))
    }),
    ("boards/s", |line| Some(rate(line.row.boards_per_second))),
    ("relative", |line| line.relative.map(ratio)),
    ("nodes/s", |line| line.row.nodes_per_second.map(rate)),
    ("median", |line| line.row.median_seconds.map(time)),
    ("p99", |line| line.row.p99_seconds.map(time)),
    ("worst", |line| line.row.worst_seconds.map(time)),
    ("PAR-2", |line| line.row.par2_seconds.map(time)),
    ("CPU", |line| line.row.cpu_seconds.map(time)),
    ("memory", |line| line.row.peak_bytes.map(|bytes| memory(bytes, line.row.peak_is_bound))),
    ("vs earlier", |line| line.row.versus_earlier.map(ratio)),
];

struct Line<'a> {
    row: &'a Row,
    /// Its speed over that of the slowest row that can be compared with it.
    relative: Option<f64>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = self.table(|text| printable(text).into());
        table.load_style(presets::NOTHING);
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
        write!(f, "{}\n{}", printable(&self.heading()), table.trim_fmt())?;
        self.notes().try_for_each(|note| write!(f, "\n{}", printable(&note)))
    }
}

impl Report {
    /// The table in Markdown.
    pub fn to_markdown(&self) -> String {
        let mut table = self.table(markdown);
        table.load_style(presets::ASCII_MARKDOWN);
        let notes: String = self.notes().map(|note| format!("\n- {}", markdown(&note))).collect();
        format!("{}\n\n{table}\n{notes}", markdown(&self.heading()))
    }

    fn heading(&self) -> String {
        let Self { version, cpu, cores, edge, strategy, limits, interrupted, rows } = self;
        let mut parts = vec![format!("pusher {version} on {cpu} ({cores} cores), edge {edge}")];
        if rows.iter().all(|row| row.strategy.is_none_or(|own| own == *strategy)) {
            parts.push(format!("strategy {strategy}"));
        }
        if let Some(Limits { timeout_seconds, max_nodes, memory_mib, deterministic }) = limits {
            parts.extend(timeout_seconds.map(|seconds| format!("timeout {seconds} s")));
            parts.extend(max_nodes.map(|nodes| format!("at most {nodes} nodes")));
            parts.push(format!("memory {memory_mib} MiB"));
            parts.extend(deterministic.then(|| "deterministic".into()));
        }
        parts.extend(interrupted.then(|| "interrupted".into()));
        parts.join(", ")
    }

    fn table(&self, escape: fn(&str) -> String) -> Table {
        let totals = totals(&self.rows);
        let lines = self.rows.iter().map(|row| Line { row, relative: relative(row, &self.rows) });
        let totals = totals.iter().map(|row| Line { row, relative: None });
        let lines: Vec<_> = lines.chain(totals).collect();
        let is_filled = |(_, text): &&Column| lines.iter().any(|line| text(line).is_some());
        let columns: Vec<_> = COLUMNS.iter().filter(is_filled).collect();

        let mut table = Table::new();
        table.set_header(columns.iter().map(|(heading, _)| heading));
        for line in &lines {
            let cells = columns.iter().map(|(_, text)| text(line));
            table.add_row(cells.map(|cell| cell.map_or("-".into(), |cell| escape(&cell))));
        }
        for column in table.column_iter_mut().skip(TEXT_COLUMNS) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        table
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let is_used = |timing: &&Timing| self.rows.iter().any(|row| row.timing == Some(**timing));
        let timings = Timing::ALL.iter().filter(is_used).map(|timing| {
            let meaning = match timing {
                Timing::Search => "the search alone, without start-up, reading or printing",
                Timing::Process => "one process for the corpus, from its start to its exit",
                Timing::EachBoard => "a process for each board, from its start to its exit",
            };
            format!("Timing \"{timing}\" is {meaning}.")
        });
        timings.chain(self.rows.iter().flat_map(Row::notes))
    }
}

/// A rate says little of a solver that fails or runs into timeouts.
fn relative(row: &Row, rows: &[Row]) -> Option<f64> {
    let is_sound = |row: &Row| row.wrong + row.timeouts == 0 && row.boards > 0;
    let peers = rows.iter().filter(|it| (&it.corpus, it.timing) == (&row.corpus, row.timing));
    let rates: Vec<f64> = peers.filter(|it| is_sound(it)).map(|it| it.boards_per_second).collect();
    let slowest = rates.iter().copied().fold(f64::INFINITY, f64::min);
    (is_sound(row) && rates.len() > 1).then(|| row.boards_per_second / slowest)
}

/// Under a timeout and with several corpora, a row for each solver over all that it ran on.
fn totals(rows: &[Row]) -> Vec<Row> {
    let mut totals: Vec<Row> = Vec::new();
    for row in rows {
        let Some((par2, seconds)) = row.par2_seconds.zip(row.seconds) else { continue };
        let same =
            totals.iter().position(|it| (&it.solver, it.threads) == (&row.solver, row.threads));
        let at = same.unwrap_or_else(|| {
            let (corpus, solver) = ("all".into(), row.solver.clone());
            totals.push(Row {
                corpus,
                solver,
                threads: row.threads,
                timing: row.timing,
                ..Row::default()
            });
            totals.len() - 1
        });
        let total = &mut totals[at];
        let penalty =
            total.par2_seconds.unwrap_or(0.0) * total.boards as f64 + par2 * row.boards as f64;
        let seconds = total.seconds.unwrap_or(0.0) + seconds;
        total.boards += row.boards;
        total.solved += row.solved;
        total.unsolvable += row.unsolvable;
        total.unknown += row.unknown;
        total.timeouts += row.timeouts;
        total.unconfirmed += row.unconfirmed;
        total.crashes += row.crashes;
        total.wrong += row.wrong;
        total.seconds = Some(seconds);
        total.boards_per_second = total.boards as f64 / seconds;
        total.par2_seconds = Some(penalty / total.boards as f64);
    }
    if rows.iter().all(|row| row.corpus == rows[0].corpus) { Vec::new() } else { totals }
}

/// `text` with a backslash before all that Markdown might act on within a line.
fn markdown(text: &str) -> String {
    let escape = |c: char| r"\`*_[]<>|&~$#".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}

fn if_any(count: u64) -> Option<String> {
    (count > 0).then(|| count.to_string())
}

fn ratio(ratio: f64) -> String {
    format!("{ratio:.2}x")
}

fn rate(per_second: f64) -> String {
    match per_second {
        1e6.. => format!("{:.2}M", per_second / 1e6),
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

fn memory(bytes: u64, is_bound: bool) -> String {
    format!("{}{} MiB", if is_bound { "≤" } else { "" }, bytes.div_ceil(1 << 20))
}
