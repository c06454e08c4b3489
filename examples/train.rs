//! Trains the evaluation. `scripts/train.sh` runs this with the settings of the embedded weights.

use std::error::Error;

use pusherboy::train::{Aim, train};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (aim, seed, updates, path) = match &arguments[..] {
        [aim, seed, updates, path] if aim == "planted" => (Aim::Planted, seed, updates, path),
        [aim, seed, updates, path] if aim == "any" => (Aim::Any, seed, updates, path),
        _ => return Err("usage: train planted|any SEED UPDATES FILE".into()),
    };
    Ok(std::fs::write(path, train(aim, seed.parse()?, updates.parse()?))?)
}
