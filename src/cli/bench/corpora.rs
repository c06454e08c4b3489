//! What they are timed on.

use std::io::{self, IsTerminal};

use pusherboy::Options;
use pusherboy::bench::Corpus;
use pusherboy::format::{Input, Record};
use pusherboy::generate::{Generator, Kind, Recipe};

use crate::cli::exit::{Exit, say};
use crate::cli::input::InputArgs;

/// Hands each file to `measure`. Boards that cannot be read are reported and left out.
pub fn for_each(
    args: &InputArgs,
    input: &Input,
    options: &Options,
    mut measure: impl FnMut(&Corpus) -> io::Result<()>,
) -> io::Result<Exit> {
    let mut exit = Exit::Success;
    if args.paths.is_empty() && io::stdin().is_terminal() {
        return for_each_generated(measure);
    }
    for file in input.files() {
        // A file is unpacked before any solver runs, so they keep all of their memory.
        let input = args.format.open(std::slice::from_ref(file))?.within(&mut options.clone());
        let records = input.records().inspect(|record| {
            if let Err(error) = &record.board {
                say(error);
                exit = Exit::Error;
            }
        });
        let corpus = Corpus::new(&file.display().to_string(), records)?;
        if args.paths.is_empty() && corpus.boards() == 0 && exit == Exit::Success {
            return for_each_generated(measure);
        }
        measure(&corpus)?;
    }
    Ok(exit)
}

fn for_each_generated(mut measure: impl FnMut(&Corpus) -> io::Result<()>) -> io::Result<Exit> {
    let recipes = [
        ("small", Recipe::new(10, 10, 16), 20_000),
        ("medium", Recipe::new(15, 15, 30), 3000),
        ("large", Recipe::new(20, 20, 40), 150),
        ("unsolvable", Recipe::new(16, 16, 34).kind(Kind::NearMiss), 200),
    ];
    for (name, recipe, count) in recipes {
        let boards = Generator::new(recipe).and_then(|boards| boards.take(count).collect());
        let boards: Vec<_> = boards.map_err(io::Error::other)?;
        let records = (0..).zip(boards).map(|(index, made)| Record::new(index, made.board));
        measure(&Corpus::new(name, records)?)?;
    }
    Ok(Exit::Success)
}
