//! Terragrunt units: their includes and dependencies first, then the state that each one runs.
//!
//! Merging follows `config/include.go` in gruntwork-io/terragrunt: the unit's own file wins.

mod dependencies;
mod exclusion;
mod files;
mod given;
mod model;
mod module_source;
mod run;
mod stack;
mod validity;
mod working_copy;

pub(super) use dependencies::UnitDependency;
pub(crate) use exclusion::Exclusion;
pub(super) use exclusion::exclude_dependencies;
use files::{File, Reading};
use given::Given;
use model::Include;
pub(super) use stack::generate;
use wavegraph_hcl::{Body, Library, Value, resolve_path};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::source::Absent;
use crate::engines::Context;

pub(super) const FILE_NAME: &str = "terragrunt.hcl";
pub(super) const STACK_FILE_NAME: &str = "terragrunt.stack.hcl";
/// What a stack writes beside each copy, for `values` to read.
const VALUES_FILE: &str = "terragrunt.values.hcl";

#[derive(Debug, Default)]
pub(crate) struct Unit {
    pub(crate) directory: String,
    /// Where its own files lie: `directory`, or the template that a stack copies there.
    pub(super) home: String,
    /// The directory in which `terragrunt stack generate` makes it, if a stack does.
    pub(crate) generated_by: Option<String>,
    /// The first line of its file, or its block in a stack.
    pub(crate) span: Span,
    /// The directory that `terraform.source` names, and where.
    pub(crate) source: Option<(Result<String, Box<Absent>>, Span)>,
    pub(crate) dependencies: Vec<UnitDependency>,
    /// The runs that leave it out.
    pub(crate) exclusion: Exclusion,
    /// It stands for those units of a stack file that cannot be listed.
    pub(crate) is_stack: bool,
    /// The paths among a stack's values for it, if its template is not at hand. Some may name units.
    guesses: Vec<UnitDependency>,
    given: Given,
    /// The files that it includes, then its own, then what a stack adds.
    files: Vec<File>,
    problems: Vec<Problem>,
}

impl Unit {
    pub(super) fn read(context: &Context, library: &Library, directory: &str) -> Unit {
        let given = Given::of(library, directory, None);
        Unit::read_with(context, library, directory, given, None)
    }

    /// `added` is what a stack's `autoinclude` lays over its files.
    fn read_with(
        context: &Context,
        library: &Library,
        directory: &str,
        mut given: Given,
        added: Option<File>,
    ) -> Unit {
        let mut reading = Reading::new(context, library, directory, &given);
        let mut unit = Unit::load(&reading, added.clone());
        if let Some(features) = given::features(&reading, &unit.files) {
            // Locals may read the flags, which only the files themselves declare.
            given.names.push(("feature", features));
            reading = Reading::new(context, library, directory, &given);
            unit = Unit::load(&reading, added);
        }
        let files = std::mem::take(&mut unit.files);
        unit.add_source(context, &reading, &files);
        unit.add_dependencies(&reading, &files);
        unit.files = files;
        unit.exclusion = Exclusion::of(&reading, &unit.files);
        unit.add_dependencies_of_read_files(&reading);
        unit.problems.extend(reading.take_problems());
        unit.given = given;
        unit
    }

    /// A unit with its files and their locals.
    fn load(reading: &Reading, added: Option<File>) -> Unit {
        let own = reading.original(&path::child(reading.unit, FILE_NAME));
        let file = reading.library.sources.file(&own);
        let mut unit = Unit {
            directory: reading.unit.to_owned(),
            home: path::parent(&own).to_owned(),
            span: file.map_or(Span::NONE, |file| file.head()),
            ..Unit::default()
        };
        match reading.library.file(&own, unit.span) {
            Ok(body) => {
                let own = File {
                    path: own,
                    body,
                    base: unit.directory.clone(),
                    ..File::default()
                };
                unit.add_files(reading, own);
            }
            Err(problem) => unit.problems.push(problem),
        }
        unit.files.extend(added);
        unit
    }

    /// What stands for a stack's unit, or for the units of a stack, whose files cannot be read.
    fn unread(directory: &str, is_stack: bool, span: Span, problems: Vec<Problem>) -> Unit {
        Unit {
            directory: directory.to_owned(),
            home: directory.to_owned(),
            span,
            problems,
            is_stack,
            ..Unit::default()
        }
    }

    /// Whether nothing is known of its settings, such as its backend.
    pub(super) fn is_unread(&self) -> bool {
        self.files.is_empty()
    }

    /// The directory that `terraform.source` names, if that is in the repository.
    pub(super) fn source_directory(&self) -> Option<&str> {
        let (found, _) = self.source.as_ref()?;
        found.as_deref().ok()
    }

    /// What is known of `terraform.source`, if its files are not in the repository.
    pub(super) fn absent_source(&self) -> Option<&Absent> {
        let (found, _) = self.source.as_ref()?;
        found.as_ref().err().map(AsRef::as_ref)
    }

    /// The paths of the files that it includes.
    pub(super) fn included(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .rev()
            .skip(1)
            .map(|file| file.path.as_str())
    }

    /// The paths and contents of the files that it includes, then of its own.
    pub(crate) fn bodies(&self) -> impl DoubleEndedIterator<Item = (&str, &Body)> {
        self.files
            .iter()
            .map(|file| (file.path.as_str(), &*file.body))
    }

    fn add_files(&mut self, reading: &Reading, mut own: File) {
        self.problems.extend(validity::fault_in(&own.body, false));
        let mut exposed = Vec::new();
        for block in own.body.clone().blocks_named("include") {
            let mut file = match self.included_file(reading, Include::of(reading, &own, block)) {
                Ok(file) => file,
                Err(problem) => {
                    self.problems.push(problem);
                    continue;
                }
            };
            own.includes.extend(file.includes.iter().cloned());
            let include = Include::of(reading, &own, block);
            if include.expose() {
                exposed.push((include.label().to_owned(), reading.exposed(&file)));
            }
            if include.merges() {
                self.problems.extend(validity::fault_in(&file.body, true));
            } else {
                file.body = Default::default();
            }
            self.files.push(file);
        }
        match exposed.as_slice() {
            [(label, bare)] if label.is_empty() => own.names.push(("include", bare.clone())),
            _ => own.names.push(("include", Value::object(exposed))),
        }
        reading.add_locals(&mut own);
        self.files.push(own);
    }

    fn included_file(&self, reading: &Reading, include: Include) -> Result<File, Problem> {
        let span = include.path_span();
        let path = include
            .path()
            .as_str()
            .and_then(|written| resolve_path(&self.directory, written))
            .ok_or_else(|| Problem::unread("the included file cannot be found", span))?;
        let original = reading.original(&path);
        let mut file = File {
            body: reading.library.file(&original, span)?,
            base: self.directory.clone(),
            includes: vec![(include.label().into(), path)],
            path: original,
            merges_shallowly: include.merges_shallowly(),
            ..File::default()
        };
        reading.add_locals(&mut file);
        Ok(file)
    }
}

/// Whether `file` lies in a folder of `root` such as `.terraform` or `.terragrunt-cache`.
pub(super) fn is_cached(root: &str, file: &str) -> bool {
    path::within(root, file)
        .is_some_and(|inside| inside.split('/').any(|name| name.starts_with(".terra")))
}
