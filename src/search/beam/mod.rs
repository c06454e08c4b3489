//! The guided search: a layer for each move, of which only the best positions are kept.

mod select;
mod tree;
pub mod walker;

use std::ops::ControlFlow::{self, Break, Continue};

use super::cpu::dispatch;
use super::eval::network::Network;
use super::solver::Task;
use super::{Limit, Verdict};
use crate::position::Word;
use select::Selector;
use tree::{Leaf, SEGMENT, Trunk};
use walker::{Brood, Expand, Layer, Walker};

pub fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

pub struct Beam<'a, W: Word> {
    task: &'a Task<'a, W>,
    walkers: Vec<Box<Walker<W>>>,
}

impl<'a, W: Word> Beam<'a, W> {
    pub fn new(task: &'a Task<'a, W>) -> Self {
        Self { task, walkers: Vec::new() }
    }

    pub fn finish(mut self) -> Verdict {
        let mut width = tune("W0", 4.0) as usize;
        loop {
            if let Break(verdict) = self.run(width) {
                return verdict;
            }
            width = (width as f64 * tune("G", 3.0)) as usize;
            if width > tune("WMAX", 1e9) as usize {
                return Limit::Memory.into();
            }
        }
    }

    fn run(&mut self, width: usize) -> ControlFlow<Verdict> {
        let Self { task, walkers } = self;
        let network = Network::embedded();
        let lines = task.root.width() + task.root.height();
        walkers.iter_mut().for_each(|walker| walker.reset());
        let opening = |before| Leaf { moves: 0, before, score: 0, hash: 0, pusher: 0, recent: 0 };
        let mut leaves: Vec<Leaf> = (0..task.openings.len() as u32).map(opening).collect();
        let (mut trunk, mut selector, mut broods) =
            (Trunk::default(), Selector::default(), Vec::new());
        let mut dropped = false;
        selector.crowding = tune("CR", 8.) as u32;
        selector.memory = ((1u32 << (2 * tune("M", 2.) as u32)) - 1) as u16;
        let full = tune("FULL", 3.0) * lines as f64;
        let power = tune("POW", 2.0);
        let low = tune("LOW", 0.) * lines as f64;
        let shape = |left: usize| {
            (full / left as f64).min(1.0).powf(power) * ((left as f64 + 1.) / low).min(1.0)
        };
        let width = if tune("E", 0.) > 0. {
            (tune("E", 0.) / (1..task.root.blocks()).map(shape).sum::<f64>()) as usize
        } else {
            width
        };

        for played in 0usize.. {
            if leaves.is_empty() {
                break;
            }
            if task.budget.nodes_left() < 4 * leaves.len() as u64 {
                return Break(Limit::Nodes.into());
            }
            let left = task.root.blocks() - played;
            let layer = Layer {
                depth: played.checked_sub(1),
                trunk: &trunk,
                openings: &task.openings,
                output: network.output(left - 1, lines),
            };
            let chunk = (leaves.len() / (8 * task.crew.threads())).clamp(64, 2048);
            let count = leaves.len().div_ceil(chunk);
            broods.resize_with(broods.len().max(count), Brood::default);
            let broods = &mut broods[..count];
            let jobs = leaves.chunks(chunk).zip(broods.iter_mut());
            task.crew.share(
                walkers,
                || Walker::new(network, &task.root),
                jobs,
                |walker, (parents, brood)| {
                    brood.children.clear();
                    brood.children.reserve(4 * parents.len());
                    (brood.nodes, brood.fewest_left, brood.best_score) = (0, usize::MAX, i32::MIN);
                    if task.budget.check().is_ok() {
                        dispatch(Expand { walker, parents, layer: &layer, brood });
                        task.budget.spend(brood.nodes, brood.fewest_left);
                    }
                },
            );
            if let Err(limit) = task.budget.check() {
                return Break(limit.into());
            }
            if let Some(last) = broods.iter().find_map(|brood| brood.winner) {
                return Break(Verdict::Solved(trunk.solution(last, played, &task.openings)));
            }
            let width = (width as f64 * shape(left)).ceil() as usize;
            dropped |= selector.select(broods, width, &mut leaves);
            if played > 0 && played % SEGMENT == 0 {
                trunk.absorb(&mut leaves);
            }
        }
        if dropped { Continue(()) } else { Break(Verdict::Unsolvable) }
    }
}
