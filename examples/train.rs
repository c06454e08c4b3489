//! Trains the evaluation. `scripts/train.sh` runs this with the settings of the embedded weights.

use std::error::Error;

use pusherboy::train::{Aim, train, train_score};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    const USAGE: &str = "usage: train backward|forward|any|score SEED UPDATES FILE";
    let [what, seed, updates, path] = &arguments[..] else { return Err(USAGE.into()) };
    let weights = match what.as_str() {
        "forward" => train(Aim::Forward, seed.parse()?, updates.parse()?),
        "backward" => train(Aim::Backward, seed.parse()?, updates.parse()?),
        "any" => train(Aim::Any, seed.parse()?, updates.parse()?),
        "score" => train_score(seed.parse()?, updates.parse()?),
        _ => return Err(USAGE.into()),
    };
    Ok(std::fs::write(path, weights)?)
}
