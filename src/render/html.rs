//! One self-contained page that plays a film.

use serde_json::json;

use super::film::{Film, PILE_COLOURS, escape};
use crate::puzzle::Cell;

impl Film {
    /// A page with play, pause, step, a slider, a zoom and keys. It needs no other file.
    pub fn html(&self) -> String {
        let index = |cell: Cell| cell.row * self.board.width() + cell.col;
        let moves = self.moves.iter().map(|played| {
            let changes: Vec<_> =
                played.changes.iter().map(|&(cell, height)| (index(cell), height)).collect();
            json!([played.direction.letter(), index(played.step.to), played.blocks_left, changes])
        });
        // Only numbers and fixed words go into the script. A user's text goes into elements.
        let film = json!({
            "width": self.board.width(),
            "height": self.board.height(),
            "blocks": self.board.blocks(),
            "piles": self.board.piles(),
            "colours": PILE_COLOURS,
            "marks": self.marks.iter().copied().map(index).collect::<Vec<_>>(),
            "start": self.start().map(index),
            "total": self.answer.as_ref().map_or(0, |answer| answer.moves().len()),
            "moves": moves.collect::<Vec<_>>(),
            "blunder": self.blunder().map(|(_, direction)| direction.map_or((0, 0), |direction| direction.offset())),
        });
        format!(
            include_str!("page.html"),
            title = escape(&self.title),
            style = include_str!("page.css"),
            size = format_args!(
                "{} × {}, edge rule {}",
                self.board.width(),
                self.board.height(),
                self.edge
            ),
            verdict = escape(&self.verdict()),
            answer = self.answer.as_ref().map_or(String::new(), |answer| {
                format!("Start at {}, then {}", answer.start(), answer.letters())
            }),
            verdict_class = if self.error.is_some() { "wrong" } else { "" },
            film = film,
            script = include_str!("page.js"),
        )
    }
}
