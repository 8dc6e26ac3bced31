//! The directories that Terragrunt stacks copy their units from. Nobody runs those where they lie.

use std::collections::BTreeSet;

use wavegraph_hcl::{Library, Mention};
use wavegraph_source::{Span, path};

use super::files::{File, Reading};
use super::{FILE_NAME, STACK_FILE_NAME, Unit, is_path};
use crate::engines::Context;
use crate::engines::terraform::source;

/// Where a stack generates its units, unless a block says otherwise.
const GENERATED_DIRECTORY: &str = ".terragrunt-stack";
/// What a stack writes beside each copy, for `values` to read.
const VALUES_FILE: &str = "terragrunt.values.hcl";

#[derive(Default)]
pub(in crate::engines::terraform) struct Templates {
    directories: BTreeSet<String>,
    /// The modules that the copies run, which a template's relative path finds only from there.
    pub(in crate::engines::terraform) modules: BTreeSet<String>,
}

impl Templates {
    pub(in crate::engines::terraform) fn find(
        context: &Context,
        library: &Library,
        stacks: &BTreeSet<&str>,
        units: &[Unit],
    ) -> Templates {
        let mut templates = Templates::default();
        let unit_files = units
            .iter()
            .map(|unit| (unit.directory.as_str(), FILE_NAME));
        for (directory, name) in
            unit_files.chain(stacks.iter().map(|&stack| (stack, STACK_FILE_NAME)))
        {
            if lacks_values(library, directory, name) {
                templates.directories.insert(directory.to_owned());
            }
        }
        // Each stack file, with the directory that it runs in. Another stack may copy it there.
        let mut pending: Vec<_> = stacks
            .iter()
            .map(|&stack| (stack.to_owned(), stack.to_owned()))
            .collect();
        let mut nested = BTreeSet::new();
        while let Some((stack, place)) = pending.pop() {
            for (template, copy) in copies(context, library, &stack, &place) {
                let unit_file = path::child(&template, FILE_NAME);
                if library.sources.is_file(&unit_file) {
                    let unit = Unit::read_as_if_in(context, library, unit_file, &copy);
                    templates
                        .modules
                        .extend(unit.source.and_then(|(found, _)| found.ok()));
                }
                if stacks.contains(template.as_str()) && nested.insert(template.clone()) {
                    pending.push((template.clone(), copy));
                }
                if path::within(&template, &stack).is_none() {
                    templates.directories.insert(template);
                }
            }
        }
        templates
    }

    /// Whether `directory` is a template or lies in one.
    pub(in crate::engines::terraform) fn cover(&self, directory: &str) -> bool {
        path::ancestors(directory).any(|above| self.directories.contains(above))
    }
}

/// A file that reads `values` can only run where a stack has written them.
fn lacks_values(library: &Library, directory: &str, name: &str) -> bool {
    let Ok(body) = library.file(&path::child(directory, name), Span::NONE) else {
        return false;
    };
    Mention::all_in(&body)
        .into_iter()
        .any(|mention| mention.key(0) == "values")
        && !library
            .sources
            .is_file(&path::child(directory, VALUES_FILE))
}

/// Each source of the stack in `stack` that is at hand, and where a run in `place` copies it.
fn copies(context: &Context, library: &Library, stack: &str, place: &str) -> Vec<(String, String)> {
    let own = path::child(stack, STACK_FILE_NAME);
    let Ok(body) = library.file(&own, Span::NONE) else {
        return Vec::new();
    };
    let reading = Reading::new(context, library, stack);
    let mut file = File {
        path: own,
        body,
        base: stack.to_owned(),
        ..File::default()
    };
    reading.add_locals(&mut file);
    let mut copies = Vec::new();
    for block in file
        .body
        .blocks_named("unit")
        .chain(file.body.blocks_named("stack"))
    {
        let setting = |name| reading.setting(&file, &block.body, name);
        let Some(template) = setting("source")
            .as_str()
            .and_then(|it| locate(context, stack, it))
        else {
            continue;
        };
        let holder = match setting("no_dot_terragrunt_stack").to_bool() {
            Some(true) => place.to_owned(),
            _ => path::child(place, GENERATED_DIRECTORY),
        };
        let copy = path::join(&holder, setting("path").as_str().unwrap_or(block.label(0)));
        copies.push((template, copy.unwrap_or(holder)));
    }
    copies
}

fn locate(context: &Context, stack: &str, written: &str) -> Option<String> {
    let local = written
        .strip_prefix("git::")
        .filter(|rest| is_path(rest))
        .unwrap_or(written);
    let local = local.split('?').next().unwrap_or(local);
    let as_path = if is_path(local) {
        local.to_owned()
    } else {
        format!("./{local}")
    };
    source::locate(context, stack, &as_path)
        .or_else(|_| source::locate(context, stack, written))
        .ok()
}
