//! What changed between two builds, on real repositories.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::Result;

pub(crate) fn print_differences(old: &Path, new: &Path, checkouts: &[PathBuf]) -> Result<()> {
    let mut differences = 0;
    for checkout in checkouts {
        let (before, after) = (results(old, checkout)?, results(new, checkout)?);
        if before != after {
            println!("{}", checkout.display());
        }
        for line in before.symmetric_difference(&after) {
            println!("  {} {line}", if after.contains(line) { '+' } else { '-' });
            differences += 1;
        }
    }
    println!("{differences} differences in {} checkouts", checkouts.len());
    Ok(())
}

/// A line for each finding, prerequisite and blind spot, without its wording.
fn results(binary: &Path, checkout: &Path) -> Result<BTreeSet<String>> {
    let output = Command::new(binary)
        .args(["check", "--format", "json"])
        .current_dir(checkout)
        .output()?;
    let Ok(report) = serde_json::from_slice::<Value>(&output.stdout) else {
        return Ok([format!(
            "{}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr).trim()
        )]
        .into());
    };
    let mut lines = BTreeSet::new();
    for list in ["findings", "prerequisites", "blind_spots"] {
        for entry in report[list].as_array().into_iter().flatten() {
            let words: Vec<_> = ["outcome", "rule", "phase", "need"]
                .iter()
                .filter_map(|key| entry[key].as_str())
                .collect();
            lines.insert(format!(
                "{list}: {} ({})",
                words.join(" "),
                entry["location"]["file"].as_str().unwrap_or_default()
            ));
        }
    }
    Ok(lines)
}
