//! One Terragrunt file, evaluated for one unit.
//!
//! Locals are evaluated in topological order of their references, with the result of
//! `config/locals.go` in gruntwork-io/terragrunt. The functions follow its `config/config_helpers.go`.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::digraph::Digraph;
use wavegraph_hcl::{
    Attribute, Body, Effort, Evaluator, Failure, Library, Mention, Outcome, Scope, Value,
    absolute_path, limits, resolve_path,
};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{ReadError, Span, path};

use super::VALUES_FILE;
use super::given::Given;
use crate::engines::Context;
use crate::engines::terraform::state::body_value;

/// What the files of one unit share.
pub(super) struct Reading<'a> {
    pub(super) library: &'a Library<'a>,
    /// The environment variables that the user has given.
    pub(super) exported: &'a IndexMap<String, String>,
    /// The unit's directory.
    pub(super) unit: &'a str,
    pub(super) given: &'a Given,
    /// What `read_terragrunt_config` has given, by path. A file being read is null.
    read: RefCell<FxHashMap<String, Value>>,
    read_files: RefCell<Vec<File>>,
    /// How many files are being read, one from another.
    depth: Cell<usize>,
    /// All evaluations for the unit share their limits.
    effort: Cell<Effort>,
    /// Why the file that was read last is refused. It counts unless `try` catches the failure.
    refusal: Cell<Option<Problem>>,
    problems: RefCell<Vec<Problem>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct File {
    pub(super) path: String,
    pub(super) body: Arc<Body>,
    /// Where Terragrunt's own paths start: the unit's directory, even in a file that it includes.
    pub(super) base: String,
    /// The included file that path functions measure from, by label.
    pub(super) includes: Vec<(SmolStr, String)>,
    pub(super) locals: FxHashMap<SmolStr, Value>,
    /// `include` and `dependency`.
    pub(super) names: Vec<(&'static str, Value)>,
    /// It is included, and merged in the default way.
    pub(super) merges_shallowly: bool,
}

pub(super) struct Names<'a> {
    reading: &'a Reading<'a>,
    file: &'a File,
}

impl<'a> Reading<'a> {
    pub(super) fn new(
        context: &'a Context,
        library: &'a Library<'a>,
        unit: &'a str,
        given: &'a Given,
    ) -> Reading<'a> {
        Reading {
            library,
            exported: &context.config.variables,
            unit,
            given,
            read: RefCell::default(),
            read_files: RefCell::default(),
            depth: Cell::new(0),
            effort: Cell::new(Effort::of_at_most(limits::UNIT_STEPS)),
            refusal: Cell::new(None),
            problems: RefCell::default(),
        }
    }

    /// Where to read what lies at `path` when Terragrunt runs: in a template, if a stack copies it there.
    pub(super) fn original(&self, path: &str) -> String {
        let copy = self.given.copy.as_ref();
        copy.and_then(|it| it.original(self.library.sources, path))
            .unwrap_or_else(|| path.to_owned())
    }

    /// The files that `read_terragrunt_config` has read so far.
    pub(super) fn take_read_files(&self) -> Vec<File> {
        self.read_files.take()
    }

    /// The limits passed and the files refused or unread so far. Some may come more than once.
    pub(super) fn take_problems(&self) -> Vec<Problem> {
        self.problems.take()
    }

    pub(super) fn within<T>(
        &self,
        file: &File,
        work: impl FnOnce(&mut Evaluator, &Names) -> T,
    ) -> T {
        let mut evaluator = Evaluator::new(self.library.sources, path::parent(&file.path));
        evaluator.effort = self.effort.get();
        let result = work(
            &mut evaluator,
            &Names {
                reading: self,
                file,
            },
        );
        self.effort.set(evaluator.effort);
        let refusal = self
            .refusal
            .take()
            .filter(|_| !evaluator.failures.is_empty());
        self.problems
            .borrow_mut()
            .extend(evaluator.problems.into_iter().chain(refusal));
        result
    }

    /// The attribute `name` of `body`, or null.
    pub(super) fn setting(&self, file: &File, body: &Body, name: &str) -> Value {
        body.expr(name).map_or(Value::Null, |expr| {
            self.within(file, |it, names| it.value(expr, names))
        })
    }

    /// The settings of a block that may also be written as an attribute, or null.
    pub(super) fn block(&self, file: &File, keyword: &str) -> Value {
        match file.body.blocks_named(keyword).next() {
            Some(block) => self.within(file, |evaluator, names| {
                body_value(evaluator, names, &block.body)
            }),
            None => self.setting(file, &file.body, keyword),
        }
    }

    pub(super) fn add_locals(&self, file: &mut File) {
        let body = file.body.clone();
        let locals: Vec<&Attribute> = body
            .blocks_named("locals")
            .flat_map(|it| &it.body.attributes)
            .collect();
        let numbers: FxHashMap<&str, usize> = locals
            .iter()
            .enumerate()
            .map(|(at, it)| (&*it.name, at))
            .collect();
        let mentions = body
            .blocks_named("locals")
            .flat_map(|block| Mention::all_in(&block.body));
        let edges = mentions.filter(|mention| mention.key(0) == "local");
        let edges =
            edges.filter_map(|it| Some((*numbers.get(&*it.setting)?, *numbers.get(it.key(1))?)));

        for local in Digraph::new(locals.len(), edges)
            .groups()
            .concat()
            .into_iter()
            .map(|at| locals[at])
        {
            let value = self.within(file, |evaluator, names| {
                evaluator.value(&local.value, names)
            });
            file.locals.insert(local.name.clone(), value);
        }
    }

    /// A file as another sees it, through `read_terragrunt_config` or an exposed include.
    pub(super) fn exposed(&self, file: &File) -> Value {
        let locals = Value::object(
            file.locals
                .iter()
                .map(|(name, value)| (name.clone(), value.clone())),
        );
        let blocks = ["inputs", "terraform", "remote_state"]
            .map(|name| (name.into(), self.block(file, name)));
        let entries = blocks.into_iter().chain([("locals".into(), locals)]);
        Value::open_object(entries.collect(), Some(Arc::default()))
    }

    /// Records `problem`, and gives what stands for the unread file.
    fn unread(&self, problem: Problem) -> Outcome {
        self.problems.borrow_mut().push(problem);
        Ok(Value::opaque())
    }

    /// The file at `path`, which exists, for the file at `span`.
    fn read_config(&self, path: &str, span: Span) -> Outcome {
        let is_open = match self.read.borrow().get(path) {
            Some(known) if !known.is_null() => return Ok(known.clone()),
            seen => seen.is_some(),
        };
        if is_open || self.depth.get() >= limits::READ_DEPTH {
            let message = format!(
                "Terragrunt files read each other more than {} deep, the limit",
                limits::READ_DEPTH
            );
            return self.unread(Problem::unread(message, span));
        }
        let original = self.original(path);
        let body = match self.library.file(&original, span) {
            Ok(body) => body,
            Err(problem) if problem.kind == ProblemKind::Unread => return self.unread(problem),
            Err(problem) => {
                self.refusal.set(Some(problem));
                return Err(Failure);
            }
        };
        self.depth.set(self.depth.get() + 1);
        self.read.borrow_mut().insert(path.to_owned(), Value::Null);
        let mut file = File {
            path: original,
            body,
            base: path::parent(path).to_owned(),
            ..File::default()
        };
        self.add_locals(&mut file);
        let value = self.exposed(&file);
        self.read
            .borrow_mut()
            .insert(path.to_owned(), value.clone());
        self.read_files.borrow_mut().push(file);
        self.depth.set(self.depth.get() - 1);
        Ok(value)
    }
}

impl Names<'_> {
    fn find_in_parents(&self, name: &str) -> Option<String> {
        let sources = self.reading.library.sources;
        let above = path::ancestors(&self.file.base).skip(1);
        above
            .filter_map(|directory| path::join(directory, name))
            .find(|it| sources.resolve(&self.reading.original(it)).is_ok())
    }

    /// `file` and `fileexists`, for a unit or a stack that is a copy.
    fn call_in_copy(&self, function: &str, name: &str) -> Option<Outcome> {
        self.reading.given.copy.as_ref()?;
        let sources = self.reading.library.sources;
        let holder = path::parent(&self.file.path);
        let is_copied = self.reading.original(&self.file.base) == holder;
        let start = if is_copied { &self.file.base } else { holder };
        let original = self.reading.original(&resolve_path(start, name)?);
        if function == "fileexists" {
            return Some(Ok(Value::Bool(sources.is_file(&original))));
        }
        let file = sources.file(&original).ok()?;
        let span = Span::new(file.id, 0..file.text.len());
        Some(Ok(Value::Text(file.text.as_str().into(), span)))
    }

    /// The directory of the include with this label, or of the only one.
    fn include_directory(&self, label: Option<&str>) -> &str {
        let mut includes = self.file.includes.iter();
        let found = includes.find(|(name, _)| {
            label.is_none_or(|label| name == label) || self.file.includes.len() == 1
        });
        found.map_or(&self.file.base, |(_, file)| path::parent(file))
    }
}

impl Scope for Names<'_> {
    fn lookup(&self, names: &[&str]) -> Option<(Value, usize)> {
        match names {
            ["local", name, ..] => Some((self.file.locals.get(*name)?.clone(), 2)),
            _ => self
                .file
                .names
                .iter()
                .chain(&self.reading.given.names)
                .find(|(name, _)| *name == names[0])
                .map(|(_, value)| (value.clone(), 1)),
        }
    }

    fn call(&self, name: &str, arguments: &[Value], effort: &mut Effort) -> Option<Outcome> {
        let base = self.file.base.as_str();
        let first = arguments.first().and_then(Value::as_str);
        let or_default = |found: Outcome| {
            Some(found.or_else(|Failure| arguments.get(1).cloned().ok_or(Failure)))
        };
        let text = match name {
            _ if arguments.first().is_some_and(|first| !first.is_known()) => return None,
            "find_in_parent_folders" => {
                let found = self.find_in_parents(first.unwrap_or(super::FILE_NAME));
                return or_default(
                    found
                        .map(|file| Value::text(absolute_path(&file)))
                        .ok_or(Failure),
                );
            }
            "file" | "fileexists" => return self.call_in_copy(name, first?),
            "read_terragrunt_config" => {
                let path = resolve_path(base, first?)?;
                if path::file_name(&path) == VALUES_FILE {
                    let library = self.reading.library;
                    let values = self.reading.given.values_in(library, path::parent(&path));
                    return or_default(values.ok_or(Failure));
                }
                let sources = self.reading.library.sources;
                if matches!(
                    sources.resolve(&self.reading.original(&path)),
                    Ok((_, true)) | Err(ReadError::Missing)
                ) {
                    return or_default(Err(Failure));
                }
                self.reading.effort.set(*effort);
                let read = self.reading.read_config(&path, arguments[0].span());
                *effort = self.reading.effort.get();
                return Some(read);
            }
            // The environment is the user's own, so a default is taken to be the usual value.
            "get_env" => {
                let name = arguments.first().and_then(Value::as_str);
                if let Some(given) = name.and_then(|name| self.reading.exported.get(name)) {
                    return Some(Ok(Value::text(given.as_str())));
                }
                return arguments
                    .get(1)
                    .filter(|it| it.as_str() != Some(""))
                    .cloned()
                    .map(Ok);
            }
            "get_terragrunt_dir" => absolute_path(base),
            "get_original_terragrunt_dir" => absolute_path(self.reading.unit),
            "get_parent_terragrunt_dir" => absolute_path(self.include_directory(first)),
            "get_repo_root" => absolute_path(path::top(base)),
            "get_path_from_repo_root" => path::relative(path::top(base), base),
            "get_path_to_repo_root" => path::relative(base, path::top(base)),
            "path_relative_to_include" => path::relative(self.include_directory(first), base),
            "path_relative_from_include" => path::relative(base, self.include_directory(first)),
            _ => return None,
        };
        Some(Ok(Value::text(text)))
    }
}
