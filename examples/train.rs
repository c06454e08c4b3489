//! Trains the evaluation. `scripts/train.sh` runs this with the settings of the embedded weights.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, density, updates, path] = &arguments[..] else {
        return Err("usage: train SEED DENSITY UPDATES WEIGHTS_FILE".into());
    };
    let weights =
        pusherboy::train::train(seed.parse()?, density.parse()?, updates.parse()?, |done, lost| {
            eprintln!(
                "{done} updates: the planted answer is lost at {:.2}% of moves",
                100.0 * lost
            );
        });
    Ok(std::fs::write(path, weights)?)
}
