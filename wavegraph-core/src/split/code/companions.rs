//! The files beside a root module that a new one needs too: variable values, locks and pinned versions.

use super::backend::{is_key, rekeyed};
use super::text::cut;
use super::{Output, Writer};
use crate::Error;
use crate::edit::Splice;
use crate::render::hcl::Kind;
use crate::source::{SourceFile, path};

const COPIED: [&str; 5] =
    [".terraform.lock.hcl", ".terraform-version", ".opentofu-version", ".tool-versions", ".gitignore"];

pub(super) fn copy(writer: &Writer, level: usize, output: &mut Output) -> Result<(), Error> {
    let (sources, directory) = (writer.library.sources, &writer.subject.directory);
    for entry in sources.list(directory).iter() {
        let name = entry.name.as_str();
        let is_unit_data = writer.subject.unit.is_some()
            && name != "terragrunt.hcl"
            && matches!(path::extension(name), "hcl" | "yaml" | "yml");
        let is_copied = COPIED.contains(&name) || name.ends_with(".tfvars.json") || is_unit_data;
        let is_settings =
            matches!(path::extension(name), "tfvars" | "tfbackend" | "backend") || name == "backend.hcl";
        let file =
            (is_copied || is_settings).then(|| sources.file(&path::child(directory, name)).ok()).flatten();
        let Some(file) = file else { continue };
        let splices = match (is_settings, path::extension(name)) {
            (false, _) => Some(Vec::new()),
            (true, "tfvars") if !name.contains("backend") => needed_values(writer, level, &file),
            (true, _) => own_key(writer, level, &file),
        };
        if let Some(splices) = splices {
            output.derive(&path::child(&writer.places.states[level], name), &file, splices, false)?;
        }
    }
    Ok(())
}

/// Cuts the values of variables that the state lacks. `None` if that is all of them.
fn needed_values(writer: &Writer, level: usize, file: &SourceFile) -> Option<Vec<Splice>> {
    let body = writer.library.file(&file.path, file.head()).ok()?;
    let is_held = |name: &str| {
        writer.layout().find(0, Kind::Variable, name).is_some_and(|it| writer.projections[level].holds[it])
    };
    let cuts: Vec<Splice> =
        body.attributes.iter().filter(|it| !is_held(&it.name)).map(|it| cut(&file.text, it.span)).collect();
    (cuts.len() < body.attributes.len()).then_some(cuts)
}

/// Gives a file for `-backend-config` the new state's key. `None` if it cannot be read, and so not be made safe.
fn own_key(writer: &Writer, level: usize, file: &SourceFile) -> Option<Vec<Splice>> {
    let body = writer.library.file(&file.path, file.head()).ok()?;
    let keys = body
        .attributes
        .iter()
        .filter(|it| is_key(writer.backend.kind(), &it.name))
        .map(|it| it.value.span.range());
    Some(
        keys.map(|key| {
            Splice::replace(
                key.clone(),
                rekeyed(&file.text[key], writer.places, writer.arrangement.home, level),
            )
        })
        .collect(),
    )
}
