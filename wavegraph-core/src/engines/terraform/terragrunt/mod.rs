//! Terragrunt units: their includes and dependencies first, then the state that each one runs.
//!
//! Merging follows `config/include.go` in gruntwork-io/terragrunt: the unit's own file wins.

mod dependencies;
mod exclusion;
mod files;
mod model;
mod run;
mod stack;
mod validity;
mod working_copy;

use dependencies::UnitDependency;
pub(crate) use exclusion::Exclusion;
pub(super) use exclusion::exclude_dependencies;
use files::{File, Reading};
use model::Include;
pub(super) use stack::Templates;
use wavegraph_hcl::{Body, Expr, ExprKind, Library, Value, resolve_path};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::source::{self, Absent};
use crate::engines::Context;

pub(super) const FILE_NAME: &str = "terragrunt.hcl";
pub(super) const STACK_FILE_NAME: &str = "terragrunt.stack.hcl";

#[derive(Debug, Default)]
pub(crate) struct Unit {
    pub(crate) directory: String,
    /// The first line of its file.
    pub(crate) span: Span,
    /// The directory that `terraform.source` names, and where.
    pub(crate) source: Option<(Result<String, Box<Absent>>, Span)>,
    pub(crate) dependencies: Vec<UnitDependency>,
    /// The runs that leave it out.
    pub(crate) exclusion: Exclusion,
    /// It stands for all the units of a stack file.
    pub(crate) is_stack: bool,
    /// The files that it includes, then its own.
    files: Vec<File>,
    problems: Vec<Problem>,
}

impl Unit {
    pub(super) fn read(context: &Context, library: &Library, directory: &str) -> Unit {
        Unit::read_as_if_in(
            context,
            library,
            path::child(directory, FILE_NAME),
            directory,
        )
    }

    /// The unit that the file `own` makes when it lies in `directory`.
    fn read_as_if_in(context: &Context, library: &Library, own: String, directory: &str) -> Unit {
        let span = library
            .sources
            .file(&own)
            .map_or(Span::NONE, |file| file.head());
        let mut unit = Unit {
            directory: directory.to_owned(),
            span,
            ..Unit::default()
        };
        let reading = Reading::new(context, library, directory);
        match library.file(&own, span) {
            Ok(body) => unit.add_files(
                &reading,
                File {
                    path: own,
                    body,
                    base: directory.to_owned(),
                    ..File::default()
                },
            ),
            Err(problem) => unit.problems.push(problem),
        }
        let files = std::mem::take(&mut unit.files);
        for file in &files {
            unit.add_source(context, &reading, file);
        }
        unit.add_dependencies(&reading, &files);
        unit.files = files;
        unit.exclusion = Exclusion::of(&reading, &unit.files);
        unit.add_dependencies_of_read_files(&reading);
        unit.problems.extend(reading.take_problems());
        unit
    }

    /// A unit that stands for the units of a stack file, which are not generated here.
    pub(super) fn of_stack(library: &Library, directory: &str) -> Unit {
        let span = library
            .sources
            .file(&path::child(directory, STACK_FILE_NAME))
            .map_or(Span::NONE, |it| it.head());
        let problems = vec![Problem::unread(
            "the units that a Terragrunt stack generates are not read",
            span,
        )];
        Unit {
            directory: directory.to_owned(),
            span,
            problems,
            is_stack: true,
            ..Unit::default()
        }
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
            own.includes
                .push((block.label(0).into(), file.path.clone()));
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
        let mut file = File {
            body: reading.library.file(&path, span)?,
            base: self.directory.clone(),
            includes: vec![(include.label().into(), path.clone())],
            path,
            merges_shallowly: include.merges_shallowly(),
            ..File::default()
        };
        reading.add_locals(&mut file);
        Ok(file)
    }

    fn add_source(&mut self, context: &Context, reading: &Reading, file: &File) {
        for block in file.body.blocks_named("terraform") {
            let Some(written) = block.body.expr("source") else {
                continue;
            };
            let found = match local_choice(reading, file, written).as_str() {
                Some(text) => self.locate_source(context, text),
                None => Err(Absent::named(source::COMPUTED)),
            };
            self.source = Some((found, written.span));
        }
    }

    /// Unlike Terraform, Terragrunt takes a path after `git::`, with a query, or without `./`.
    fn locate_source(&self, context: &Context, written: &str) -> Result<String, Box<Absent>> {
        let bare = written.strip_prefix("git::").unwrap_or(written);
        if is_path(bare) {
            let without_query = bare.split_once('?').map_or(bare, |(path, _)| path);
            return source::locate(context, &self.directory, without_query);
        }
        if !written.contains(':')
            && context
                .sources()
                .is_directory(&path::child(&self.directory, written))
        {
            return source::locate(context, &self.directory, &format!("./{written}"));
        }
        source::locate(context, &self.directory, written)
    }
}

fn is_path(source: &str) -> bool {
    source.starts_with(['.', '/'])
}

/// The value of `source`. Of an unknown choice between a release and the work tree, the work tree.
fn local_choice(reading: &Reading, file: &File, source: &Expr) -> Value {
    let value = |expr| reading.within(file, |it, names| it.value(expr, names));
    let whole = value(source);
    match &source.kind {
        ExprKind::Traversal(inner, steps) if steps.is_empty() => local_choice(reading, file, inner),
        ExprKind::Conditional(parts) if !whole.is_known() => {
            let mut local = parts[1..]
                .iter()
                .map(value)
                .filter(|it| it.as_str().is_some_and(is_path));
            local
                .next()
                .filter(|_| local.next().is_none())
                .unwrap_or(whole)
        }
        _ => whole,
    }
}
