//! Terragrunt units: their includes and dependencies first, then the state that each one runs.

mod exclusion;
mod files;
mod run;
mod stack;

pub(crate) use exclusion::Exclusion;
pub(super) use exclusion::exclude_dependencies;
use files::{File, Reading};
use smol_str::SmolStr;
pub(super) use stack::Templates;
use wavegraph_hcl::{Block, Body, Expr, ExprKind, Library, Value, resolve_path};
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

#[derive(Clone, Debug)]
pub(crate) struct UnitDependency {
    /// The label of a `dependency` block; empty for an entry of `dependencies`.
    pub(crate) label: SmolStr,
    pub(crate) directory: String,
    /// Its path.
    pub(crate) span: Span,
    /// False if it may be switched off, or stands in a file that is only read for its values.
    pub(crate) is_certain: bool,
    /// `mock_outputs` or `skip_outputs` may stand in for a missing output.
    has_mocks: bool,
}

impl UnitDependency {
    fn unlabelled(span: Span, is_certain: bool) -> UnitDependency {
        UnitDependency {
            label: SmolStr::default(),
            directory: String::new(),
            span,
            is_certain,
            has_mocks: true,
        }
    }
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
        let reading = Reading::new(library, directory);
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
        for file in std::mem::take(&mut unit.files) {
            unit.add_source(context, &reading, &file);
            unit.add_dependencies(&reading, &file);
            unit.files.push(file);
        }
        unit.exclusion = Exclusion::of(&reading, &unit.files);
        unit.add_dependencies_of_read_files(&reading);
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
        let mut exposed = Vec::new();
        for block in own.body.clone().blocks_named("include") {
            let Some(mut file) = self.included_file(reading, &own, block) else {
                continue;
            };
            own.includes
                .push((block.label(0).into(), file.path.clone()));
            if reading.setting(&own, &block.body, "expose").to_bool() == Some(true) {
                exposed.push((block.label(0).to_owned(), reading.exposed(&file)));
            }
            if reading
                .setting(&own, &block.body, "merge_strategy")
                .as_str()
                == Some("no_merge")
            {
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

    fn included_file(&mut self, reading: &Reading, own: &File, block: &Block) -> Option<File> {
        let span = block
            .body
            .expr("path")
            .map_or(block.header, |written| written.span);
        let written = reading.setting(own, &block.body, "path");
        let path = written
            .as_str()
            .and_then(|written| resolve_path(&self.directory, written));
        let path = path.ok_or_else(|| Problem::unread("the included file cannot be found", span));
        let found = path.and_then(|path| Ok((reading.library.file(&path, span)?, path)));
        let (body, path) = found.map_err(|problem| self.problems.push(problem)).ok()?;
        let includes = vec![(block.label(0).into(), path.clone())];
        let mut file = File {
            path,
            body,
            base: self.directory.clone(),
            includes,
            ..File::default()
        };
        reading.add_locals(&mut file);
        Some(file)
    }

    fn add_source(&mut self, context: &Context, reading: &Reading, file: &File) {
        for block in file.body.blocks_named("terraform") {
            let Some(written) = block.body.expr("source") else {
                continue;
            };
            let source = local_choice(reading, file, written);
            let is_relative = |text: &&str| {
                !text.contains(':')
                    && reading
                        .library
                        .sources
                        .is_directory(&path::child(&self.directory, text))
            };
            let found = match source.as_str().map(|it| {
                it.strip_prefix("git::")
                    .filter(|rest| is_path(rest))
                    .unwrap_or(it)
            }) {
                Some(text) if is_path(text) => source::locate(
                    context,
                    &self.directory,
                    text.split('?').next().unwrap_or(text),
                ),
                Some(text) if is_relative(&text) => {
                    source::locate(context, &self.directory, &format!("./{text}"))
                }
                Some(text) => source::locate(context, &self.directory, text),
                None => Err(Absent::named(source::COMPUTED)),
            };
            self.source = Some((found, written.span));
        }
    }

    fn add_dependencies(&mut self, reading: &Reading, file: &File) {
        for block in file.body.blocks_named("dependency") {
            let label = SmolStr::new(block.label(0));
            let has_mocks = ["mock_outputs", "skip_outputs"]
                .iter()
                .any(|it| block.body.attribute(it).is_some());
            let written = block.body.expr("config_path");
            let enabled = reading.setting(file, &block.body, "enabled");
            let inherited = self
                .dependencies
                .iter()
                .position(|it| it.label == label)
                .map(|at| self.dependencies.remove(at));
            let has_mocks = has_mocks || inherited.as_ref().is_some_and(|it| it.has_mocks);
            match written {
                _ if enabled.to_bool() == Some(false) => {}
                Some(written) => {
                    let (directory, span, is_certain) =
                        (String::new(), written.span, enabled.is_known());
                    let target = reading.setting(file, &block.body, "config_path");
                    self.depend(
                        &file.base,
                        &target,
                        UnitDependency {
                            label,
                            directory,
                            span,
                            is_certain,
                            has_mocks,
                        },
                    );
                }
                None => self
                    .dependencies
                    .extend(inherited.map(|it| UnitDependency { has_mocks, ..it })),
            }
        }
        for block in file.body.blocks_named("dependencies") {
            let paths = reading.setting(file, &block.body, "paths");
            let span = block
                .body
                .expr("paths")
                .map_or(block.header, |written| written.span);
            for target in paths.as_items().unwrap_or(std::slice::from_ref(&paths)) {
                self.depend(&file.base, target, UnitDependency::unlabelled(span, true));
            }
        }
    }

    /// Terragrunt's own order lacks these, though the unit fails without their outputs.
    fn add_dependencies_of_read_files(&mut self, reading: &Reading) {
        for file in reading.take_read_files() {
            for block in file.body.blocks_named("dependency") {
                let target = reading.setting(&file, &block.body, "config_path");
                if target.is_known() && path::file_name(&file.path) != FILE_NAME {
                    self.depend(
                        &file.base,
                        &target,
                        UnitDependency::unlabelled(block.header, false),
                    );
                }
            }
        }
    }

    fn depend(&mut self, base: &str, target: &Value, dependency: UnitDependency) {
        let span = dependency.span;
        match target
            .as_str()
            .and_then(|target| resolve_path(base, target))
        {
            Some(target) => {
                let directory = if path::extension(&target) == "hcl" {
                    path::parent(&target).to_owned()
                } else {
                    target
                };
                self.dependencies.push(UnitDependency {
                    directory,
                    ..dependency
                });
            }
            None => self.problems.push(Problem::unread(
                "a dependency's path is computed, or leaves the repository",
                span,
            )),
        }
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
