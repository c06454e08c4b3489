//! Boards decided against time, over all corpora.

use std::collections::BTreeMap;
use std::io;

use plotters::prelude::*;
use pusherboy::bench::Standing;
use pusherboy::format::printable;

const SIZE: (u32, u32) = (720, 420);
/// The height of a line of the legend, which stands below the axes where it hides no curve.
const LEGEND_LINE: u32 = 20;
const LONGEST_NAME: usize = 70;
const FONT: (&str, u32) = ("sans-serif", 16);
/// The palette of Okabe and Ito, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

#[derive(Default)]
pub struct Plot {
    pub boards: u64,
    lines: BTreeMap<usize, Line>,
}

#[derive(Default)]
struct Line {
    solver: String,
    threads: Option<usize>,
    /// Boards, by the nanoseconds that each took.
    decided: BTreeMap<u64, u64>,
}

impl Plot {
    pub fn add(&mut self, line: usize, Standing { row, decided, .. }: &Standing) {
        let line = self.lines.entry(line).or_default();
        (line.solver, line.threads) = (row.solver.clone(), row.threads);
        for &(seconds, boards) in decided {
            *line.decided.entry(((seconds * 1e9) as u64).max(1)).or_default() += boards;
        }
    }

    pub fn svg(&self, timeout: Option<f64>) -> io::Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg, timeout).map_err(io::Error::other)?;
        Ok(svg)
    }

    fn draw(
        &self,
        svg: &mut String,
        timeout: Option<f64>,
    ) -> Result<(), DrawingAreaErrorKind<io::Error>> {
        let legend_height = LEGEND_LINE * self.lines.len() as u32 + 8;
        let page =
            SVGBackend::with_string(svg, (SIZE.0, SIZE.1 + legend_height)).into_drawing_area();
        page.fill(&WHITE)?;
        let (axes, legend) = page.split_vertically(SIZE.1);
        let (first, last) = self.span(timeout);
        let mut chart = ChartBuilder::on(&axes)
            .margin(12)
            .margin_right(28)
            .x_label_area_size(44)
            .y_label_area_size(44 + 8 * (self.boards.max(1).ilog10() + 1))
            .build_cartesian_2d((first..last).log_scale(), 0..self.boards + self.boards / 50 + 1)?;
        chart
            .configure_mesh()
            .x_desc("Time allowed for each board")
            .y_desc(format!("Boards decided, of {}", self.boards))
            .x_label_formatter(&|&seconds| time(seconds))
            .label_style(FONT)
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.12))
            .draw()?;

        for (at, line) in self.lines.values().enumerate() {
            let pen = COLOURS[at % COLOURS.len()].stroke_width(2);
            let y = (LEGEND_LINE * at as u32 + 8) as i32;
            let (curve, key) = (line.steps(first, last), [(70, y), (100, y)]);
            if at < COLOURS.len() {
                chart.draw_series(LineSeries::new(curve, pen))?;
                legend.draw(&PathElement::new(key, pen))?;
            } else {
                chart.draw_series(DashedLineSeries::new(curve, 6, 4, pen))?;
                legend.draw(&plotters::element::DashedPathElement::new(key, 6, 4, pen))?;
            }
            legend.draw(&Text::new(self.label(line), (108, y - 6), FONT))?;
        }
        page.present()
    }

    /// From the power of ten below the quickest board, to the timeout or the one above the slowest.
    fn span(&self, timeout: Option<f64>) -> (f64, f64) {
        let times =
            || self.lines.values().flat_map(|line| line.decided.keys()).map(|&it| it as f64 / 1e9);
        let slowest = times().fold(1e-9, f64::max);
        let last =
            timeout.map_or(10f64.powf(slowest.log10().ceil()), |timeout| timeout.max(slowest));
        (10f64.powf(times().fold(last / 100.0, f64::min).log10().floor()), last)
    }

    fn label(&self, line: &Line) -> String {
        // XML has no way to write these two.
        let solver = printable(&line.solver).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
        let mut name: String = solver.chars().take(LONGEST_NAME).collect();
        name.extend((name.len() < solver.len()).then_some('…'));
        let is_swept = self.lines.values().filter(|it| it.solver == line.solver).count() > 1;
        if let Some(threads) = line.threads.filter(|_| is_swept) {
            name += &format!(", {threads} thread{}", if threads == 1 { "" } else { "s" });
        }
        format!("{name} ({})", line.decided.values().sum::<u64>())
    }
}

impl Line {
    /// The corners of its staircase, without those that are under a pixel apart.
    fn steps(&self, first: f64, last: f64) -> Vec<(f64, u64)> {
        let pixel = (last / first).powf(1.0 / f64::from(SIZE.0));
        let (mut corners, mut total) = (vec![(first, 0)], 0);
        for (&nanos, &boards) in &self.decided {
            let seconds = nanos as f64 / 1e9;
            match &mut corners[..] {
                [_, .., (top, count)] if seconds < *top * pixel => *count += boards,
                _ => corners.extend([(seconds, total), (seconds, total + boards)]),
            }
            total += boards;
        }
        corners.push((last, total));
        corners
    }
}

fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")];
    let (scale, unit) =
        units.into_iter().find(|unit| seconds * unit.0 > 0.99).unwrap_or((1e9, "ns"));
    format!("{:.0} {unit}", seconds * scale)
}
