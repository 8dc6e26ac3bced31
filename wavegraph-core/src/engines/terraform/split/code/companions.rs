//! The files beside a root module that a new one needs too: variable values, backend settings, locks and
//! pinned versions. What is private stays where it is.

use wavegraph_hcl::{Kind, is_module_file};
use wavegraph_source::{SourceFile, path};

use super::backend::SettingsFile;
use super::text::cut;
use super::{Output, Writer};
use crate::Error;
use crate::edit::Splice;
use crate::engines::terraform::settings_files::is_automatic;

const COPIED: [&str; 7] = [
    ".terraform.lock.hcl",
    ".terraform-version",
    ".opentofu-version",
    ".terragrunt-version",
    ".tool-versions",
    "mise.toml",
    ".gitignore",
];

pub(super) fn copy(writer: &Writer, level: usize, output: &mut Output) -> Result<(), Error> {
    let sources = writer.library.sources;
    let subject = writer.subject;
    for entry in sources.list(&subject.directory).iter() {
        let file = path::child(&subject.directory, &entry.name);
        if COPIED.contains(&entry.name.as_str()) && sources.privacy(&file).is_none() {
            copy_whole(writer, level, &file, output)?;
        } else if is_unit_file(writer, &entry.name) {
            copy_unit_file(writer, level, &file, output)?;
        }
    }
    for file in &subject.variable_files {
        copy_values(writer, level, file, output)?;
    }
    writer
        .backend
        .files
        .iter()
        .try_for_each(|file| copy_backend_settings(writer, level, file, output))
}

/// Where the state at `level` has its copy of a file of the old directory.
fn counterpart(writer: &Writer, level: usize, file: &str) -> String {
    let inside = path::within(&writer.subject.directory, file).unwrap_or(path::file_name(file));
    path::child(&writer.places.states[level], inside)
}

fn copy_whole(writer: &Writer, level: usize, file: &str, output: &mut Output) -> Result<(), Error> {
    match writer.library.sources.file(file) {
        Ok(read) => output.derive(&counterpart(writer, level, file), &read, Vec::new(), false),
        Err(_) => Ok(()),
    }
}

/// Whether Terragrunt may read a file of this name in the unit, or lay it over the unit's module.
fn is_unit_file(writer: &Writer, name: &str) -> bool {
    let subject = writer.subject;
    let is_data = matches!(path::extension(name), "hcl" | "yaml" | "yml" | "json")
        && !name.starts_with('.')
        && !is_module_file(name)
        && !name.ends_with(".tfvars.json")
        && name != "terragrunt.hcl";
    let is_laid_over = is_module_file(name) && subject.module.directory != subject.directory;
    subject.unit.is_some() && (is_data || is_laid_over)
}

fn copy_unit_file(
    writer: &Writer,
    level: usize,
    file: &str,
    output: &mut Output,
) -> Result<(), Error> {
    let Some(privacy) = writer.library.sources.privacy(file) else {
        return copy_whole(writer, level, file, output);
    };
    let directory = &writer.places.states[level];
    output.notes.insert(format!(
        "{file} {privacy}, so it was not copied. If {directory} reads it, point it at {}.",
        path::relative(directory, file)
    ));
    Ok(())
}

fn copy_values(
    writer: &Writer,
    level: usize,
    file: &str,
    output: &mut Output,
) -> Result<(), Error> {
    let sources = writer.library.sources;
    let Ok(read) = sources.file(file) else {
        return Ok(());
    };
    let is_json = path::extension(file) == "json";
    let cuts = if is_json {
        Some((Vec::new(), true))
    } else {
        unneeded_values(writer, level, &read)
    };
    // A file that people name on the command line must exist, even if nothing is left in it.
    let is_wanted = cuts.as_ref().is_none_or(|(_, has_needed)| *has_needed);
    let obstacle = match (sources.privacy(file), cuts) {
        (Some(privacy), _) => privacy.to_string(),
        (None, None) => "cannot be read".to_owned(),
        (None, Some(_)) if !is_wanted && is_automatic(file) => return Ok(()),
        (None, Some((cuts, _))) => {
            return output.derive(&counterpart(writer, level, file), &read, cuts, false);
        }
    };
    if is_wanted {
        let directory = &writer.places.states[level];
        output.notes.insert(format!(
            "{file} {obstacle}, so it was not copied. In {directory}, give its values with -var-file={}, \
             or in a file that is as private.",
            path::relative(directory, file)
        ));
    }
    Ok(())
}

/// What cuts the values of variables that the state lacks, and whether any other is left.
fn unneeded_values(
    writer: &Writer,
    level: usize,
    file: &SourceFile,
) -> Option<(Vec<Splice>, bool)> {
    let body = writer.library.file(&file.path, file.head()).ok()?;
    let is_held = |name: &str| {
        writer
            .layout()
            .find(0, Kind::Variable, name)
            .is_some_and(|it| writer.projections[level].holds[it])
    };
    let cuts: Vec<Splice> = body
        .attributes
        .iter()
        .filter(|it| !is_held(&it.name))
        .map(|it| cut(&file.text, it.span))
        .collect();
    let has_needed = cuts.len() < body.attributes.len();
    Some((cuts, has_needed))
}

/// Gives a file for `-backend-config` the new state's key.
fn copy_backend_settings(
    writer: &Writer,
    level: usize,
    file: &SettingsFile,
    output: &mut Output,
) -> Result<(), Error> {
    let sources = writer.library.sources;
    let backend = &writer.backend;
    let name = &file.path;
    let target = backend.file_for(file, level);
    if let (Some(body), Ok(read), true) = (&file.body, sources.file(name), target != *name) {
        return output.derive(&target, &read, backend.key_splices(body, level), false);
    }
    let obstacle = match (sources.privacy(name), &file.body) {
        (Some(privacy), _) => privacy.to_string(),
        (None, None) => "cannot be read".to_owned(),
        (None, Some(_)) => return Ok(()),
    };
    if file
        .body
        .as_ref()
        .map_or(!backend.block_sets_key(), |body| backend.sets_key(body))
    {
        return Err(Error::Impossible(format!(
            "the backend's key comes from {name}, which {obstacle}, so a new state cannot be given its own; \
             move the key from there into the `backend` block"
        )));
    }
    let directory = &writer.places.states[level];
    output.notes.insert(format!(
        "{name} {obstacle}, so it was not copied. In {directory}, run `init` with -backend-config={}, \
         as long as that sets no key.",
        backend.argument_for(file, level)
    ));
    Ok(())
}
