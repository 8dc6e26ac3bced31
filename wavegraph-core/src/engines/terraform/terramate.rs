//! Terramate stacks, and the order that they declare. Follows `run/order.go` in terramate-io/terramate.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_hcl::{Body, Evaluator, Library, Value};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::State;
use super::model::TerramateStack;

#[derive(Debug)]
struct Stack {
    settings: Value,
    span: Span,
}

impl Stack {
    fn view(&self) -> TerramateStack<'_> {
        TerramateStack(&self.settings)
    }

    fn matches_term(&self, term: &str) -> bool {
        match term.strip_prefix('~') {
            Some(tag) => !self.view().has_tag(tag),
            None => self.view().has_tag(term),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Stacks {
    by_directory: BTreeMap<String, Stack>,
    /// The directories that say they are a project's top.
    tops: FxHashSet<String>,
    /// The stacks that have each tag, by directory.
    by_tag: FxHashMap<String, Vec<String>>,
    /// What could not be read, by the directory of its file.
    problems: Vec<(String, Problem)>,
}

/// One stack comes after another.
pub(super) struct After<'a> {
    pub(super) later: &'a str,
    pub(super) earlier: &'a str,
    pub(super) span: Span,
}

impl Stacks {
    pub(super) fn read(library: &Library) -> Stacks {
        let mut stacks = Stacks::default();
        let files = library.sources.all_files().iter();
        let files: Vec<_> = files
            .filter(|it| it.ends_with(".tm.hcl") || it.ends_with(".tm"))
            .collect();
        for file in &files {
            let directory = path::parent(file);
            match library.file(file, Span::NONE) {
                Ok(body) => stacks.add(library, directory, &body),
                Err(problem) if is_loaded(library, file) => {
                    stacks.problems.push((directory.to_owned(), problem))
                }
                Err(_) => {}
            }
        }
        // Tcl's modules end in `.tm` too.
        if stacks.by_directory.is_empty() && !files.iter().any(|it| it.ends_with(".hcl")) {
            stacks
                .problems
                .retain(|(directory, _)| !library.module(directory).files.is_empty());
        }
        stacks
    }

    fn add(&mut self, library: &Library, directory: &str, body: &Body) {
        if body
            .blocks_named("terramate")
            .any(|block| block.body.attribute("required_version").is_some())
        {
            self.tops.insert(directory.to_owned());
        }
        for block in body.blocks_named("stack") {
            let mut evaluator = Evaluator::new(library.sources, directory);
            let settings = super::state::body_value(&mut evaluator, &(), &block.body);
            for tag in TerramateStack(&settings).tags() {
                self.by_tag
                    .entry(tag.to_owned())
                    .or_default()
                    .push(directory.to_owned());
            }
            self.problems.extend(
                evaluator
                    .problems
                    .into_iter()
                    .map(|it| (directory.to_owned(), it)),
            );
            self.by_directory.insert(
                directory.to_owned(),
                Stack {
                    settings,
                    span: block.header,
                },
            );
        }
    }

    /// Gives each problem to the first state in or below its directory, or else to the first of all.
    /// `states` are sorted by directory.
    pub(super) fn blame(&self, states: &mut [State]) {
        for (directory, problem) in &self.problems {
            let first = states.partition_point(|it| it.directory < *directory);
            let below = states[first..]
                .iter()
                .position(|it| path::within(directory, &it.directory).is_some());
            if let Some(state) = states.get_mut(below.map_or(0, |at| first + at)) {
                state.problems.push(problem.clone());
            }
        }
    }

    pub(super) fn directories(&self) -> impl Iterator<Item = &str> {
        self.by_directory.keys().map(String::as_str)
    }

    pub(super) fn has(&self, directory: &str) -> bool {
        self.by_directory.contains_key(directory)
    }

    pub(super) fn order(&self) -> Vec<After<'_>> {
        let mut order = Vec::new();
        for (directory, stack) in &self.by_directory {
            let parent = path::ancestors(directory).skip(1).find(|it| self.has(it));
            order.extend(parent.map(|earlier| After {
                later: directory,
                earlier,
                span: stack.span,
            }));
            for entry in stack.view().after() {
                for earlier in self.named_by(directory, entry) {
                    order.push(After {
                        later: directory,
                        earlier,
                        span: entry.span(),
                    });
                }
            }
            for entry in stack.view().before() {
                for later in self.named_by(directory, entry) {
                    order.push(After {
                        later,
                        earlier: directory,
                        span: entry.span(),
                    });
                }
            }
        }
        order.retain(|after| after.later != after.earlier);
        order
    }

    /// The stacks in and below a path, or those that `tag:a:b,c` selects.
    fn named_by(&self, directory: &str, entry: &Value) -> Vec<&str> {
        let Some(entry) = entry.as_str().filter(|entry| !entry.is_empty()) else {
            return Vec::new();
        };
        if let Some(query) = entry.strip_prefix("tag:") {
            return self.tagged(query);
        }
        let base = if entry.starts_with('/') {
            self.top_of(directory)
        } else {
            directory
        };
        match path::join(base, entry) {
            Some(target) => self.within(&target),
            None => Vec::new(),
        }
    }

    /// In a tag query `,` means or, `:` means and, and `~` means not.
    fn tagged(&self, query: &str) -> Vec<&str> {
        let mut found = BTreeSet::new();
        for terms in query.split(',') {
            let required = terms.split(':').filter(|term| !term.starts_with('~'));
            let lists = required.map(|tag| self.by_tag.get(tag).map_or(&[][..], Vec::as_slice));
            let tried: Vec<&str> = match lists.min_by_key(|list| list.len()) {
                Some(rarest) => rarest.iter().map(String::as_str).collect(),
                None => self.directories().collect(),
            };
            found.extend(tried.into_iter().filter(|it| {
                terms
                    .split(':')
                    .all(|term| self.by_directory[*it].matches_term(term))
            }));
        }
        found.into_iter().collect()
    }

    /// The top of the project that holds `directory`, where absolute paths start.
    fn top_of(&self, directory: &str) -> &str {
        path::ancestors(directory)
            .find_map(|above| self.tops.get(above))
            .map_or("", String::as_str)
    }

    /// The stacks in and below `target`.
    fn within(&self, target: &str) -> Vec<&str> {
        self.by_directory
            .range(target.to_owned()..)
            .map(|(directory, _)| directory.as_str())
            .take_while(|directory| directory.starts_with(target))
            .filter(|directory| path::within(target, directory).is_some())
            .collect()
    }
}

/// Terramate passes over what is hidden, and over a directory with a `.tmskip` file.
fn is_loaded(library: &Library, file: &str) -> bool {
    !file.split('/').any(|part| part.starts_with('.'))
        && !path::ancestors(path::parent(file))
            .any(|above| library.sources.is_file(&path::child(above, ".tmskip")))
}
