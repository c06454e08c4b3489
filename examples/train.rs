//! Trains the evaluation. `scripts/train.sh` runs this with the settings of the embedded weights.

use std::error::Error;

use pusherboy::train::{calibrate, train};

const USAGE: &str = "usage: train network SEED DENSITY UPDATES FILE
       train calibration SEED UPDATES FILE";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (path, weights) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["network", seed, density, updates, path] => {
            let report = |done, lost: f32| {
                let lost = 100.0 * lost;
                eprintln!("{done} updates: the planted answer is lost at {lost:.2}% of moves");
            };
            (path, train(seed.parse()?, density.parse()?, updates.parse()?, report))
        }
        ["calibration", seed, updates, path] => {
            let report = |done, loss| eprintln!("{done} updates: the loss is {loss:.3}");
            (path, calibrate(seed.parse()?, updates.parse()?, report))
        }
        _ => return Err(USAGE.into()),
    };
    Ok(std::fs::write(path, weights)?)
}
