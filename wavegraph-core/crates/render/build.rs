//! Compiles the files of `catalog/` in, so that adding an entry takes no code. Each goes in as JSON
//! too, since parsing the YAML would take a third of a typical run.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=catalog");
    let mut code = String::new();
    for section in ["charts", "kinds", "manifests", "workloads"] {
        let directory = Path::new("catalog").join(section);
        let mut names = Vec::new();
        for entry in fs::read_dir(&directory)? {
            names.extend(
                entry?
                    .file_name()
                    .to_string_lossy()
                    .strip_suffix(".yaml")
                    .map(str::to_owned),
            );
        }
        // They are found by binary search.
        names.sort();
        writeln!(
            code,
            "pub(super) static {}: [File; {}] = [",
            section.to_uppercase(),
            names.len()
        )?;
        for name in names {
            let file = directory.join(format!("{name}.yaml"));
            let text = fs::read_to_string(&file)?;
            let json: serde_json::Value = serde_yaml::from_str(&text)
                .map_err(|error| format!("{}: {error}", file.display()))?;
            writeln!(
                code,
                "File::new({name:?}, {text:?}, {:?}),",
                json.to_string()
            )?;
        }
        writeln!(code, "];")?;
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("catalog.rs"),
        code,
    )?)
}
