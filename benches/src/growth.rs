//! The table of growth: how much more time and memory ten times the input takes, in each shape.

use std::path::Path;

use wavegraph_benches::generate::{SHAPES, Shape};
use wavegraph_core::Loader;

use crate::Result;
use crate::compare::{SEED, require, written};
use crate::measure::{Job, Measured};

const COMMANDS: [&str; 4] = ["check", "plan", "fix", "graph"];
const FACTOR: usize = 10;
const TARGET: f64 = 12.0;

/// Of the shapes in `only`, or of all if that is empty.
pub(crate) fn print_table(binary: &Path, only: &[String]) -> Result<()> {
    println!("| Shape | Sizes | `{}` |", COMMANDS.join("` | `"));
    println!("|---|---|{}", "---|".repeat(COMMANDS.len()));
    for shape in SHAPES {
        if only.is_empty() || only.iter().any(|name| name == shape.name) {
            print_row(binary, shape)?;
        }
    }
    Ok(())
}

fn print_row(binary: &Path, shape: &Shape) -> Result<()> {
    let small = written(&(shape.generate)(shape.size, SEED))?;
    let large = written(&(shape.generate)(shape.size * FACTOR, SEED))?;
    // A limit that cut the work short would pass for good growth.
    require(
        Loader::new(large.path()).load()?.blind_spots().is_empty(),
        shape.name,
    )?;
    let mut row = format!(
        "| {} | {} and {} |",
        shape.name,
        shape.size,
        shape.size * FACTOR
    );
    for command in COMMANDS {
        let before = fastest(binary, command, small.path(), 5)?;
        let after = fastest(binary, command, large.path(), 3)?;
        let time = after.time.div_duration_f64(before.time);
        let memory = after.peak_bytes as f64 / before.peak_bytes as f64;
        let verdict = if time.max(memory) <= TARGET {
            ""
        } else {
            ", **missed**"
        };
        row += &format!(
            " {time:.1} ({:.1} s), {memory:.1}{verdict} |",
            after.time.as_secs_f64()
        );
    }
    println!("{row}");
    Ok(())
}

fn fastest(binary: &Path, command: &str, directory: &Path, runs: usize) -> Result<Measured> {
    let measured = Job::new(directory)
        .then(binary, &[command])
        .fastest_of(runs)?;
    require(measured.outputs.iter().all(Option::is_some), command)?;
    Ok(measured)
}
