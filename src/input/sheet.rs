//! Rows as a spreadsheet saves them, with a cell in each column.

use super::text::{is_blank, is_cell};

#[derive(Clone, Copy)]
pub struct Sheet {
    pub separator: char,
    /// Whether empty cells are dots, and not left blank. The first row that has either decides.
    has_dots: Option<bool>,
}

impl Sheet {
    /// The sheet that `line` could be a row of.
    pub fn of(line: &str) -> Option<Self> {
        let has_dots = line.contains('.').then_some(true);
        let sheets = [',', ';', '\t'].map(|separator| Self { separator, has_dots });
        sheets.into_iter().find(|sheet| {
            let is_one_cell = |field: &str| field.len() <= 1 && field.chars().all(is_cell);
            sheet.fields(line).count() > 1 && sheet.fields(line).all(is_one_cell)
        })
    }

    pub fn fields(self, line: &str) -> impl Iterator<Item = &str> {
        line.split(self.separator).map(|field| field.trim_matches(|c| is_blank(c) || c == '"'))
    }

    /// The row as a grid has it. Among dots, blank cells only pad a row or part two boards.
    pub fn row(&mut self, line: &str) -> Result<String, &'static str> {
        let mut fields: Vec<_> = self.fields(line).collect();
        if fields.iter().any(|field| field.chars().count() > 1) {
            return Err("a column of the sheet holds more than one cell");
        }
        let (dots, blanks) = (fields.contains(&"."), fields.contains(&""));
        self.has_dots = self.has_dots.or((dots || blanks).then_some(dots));
        if self.has_dots == Some(true) {
            while fields.pop_if(|field| field.is_empty()).is_some() {}
        }
        if fields.contains(if self.has_dots == Some(true) { &"" } else { &"." }) {
            return Err("the sheet has both dots and blanks for empty cells: use one or the other");
        }
        Ok(fields.into_iter().map(|field| if field.is_empty() { "." } else { field }).collect())
    }
}
