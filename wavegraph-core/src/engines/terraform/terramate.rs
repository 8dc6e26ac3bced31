//! Terramate stacks, and the order that they declare. Follows `run/order.go` in terramate-io/terramate.

use std::collections::BTreeMap;

use wavegraph_hcl::{Evaluator, Library, Value};
use wavegraph_source::{Span, path};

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

    /// In a tag query `,` means or, `:` means and, and `~` means not.
    fn matches(&self, query: &str) -> bool {
        query
            .split(',')
            .any(|terms| terms.split(':').all(|term| self.matches_term(term)))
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
    tops: Vec<String>,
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
        for file in library
            .sources
            .all_files()
            .iter()
            .filter(|it| it.ends_with(".tm.hcl") || it.ends_with(".tm"))
        {
            let Ok(body) = library.file(file, Span::NONE) else {
                continue;
            };
            let directory = path::parent(file);
            if body
                .blocks_named("terramate")
                .any(|block| block.body.attribute("required_version").is_some())
            {
                stacks.tops.push(directory.to_owned());
            }
            for block in body.blocks_named("stack") {
                let mut evaluator = Evaluator::new(library.sources, directory);
                let settings = super::state::body_value(&mut evaluator, &(), &block.body);
                stacks.by_directory.insert(
                    directory.to_owned(),
                    Stack {
                        settings,
                        span: block.header,
                    },
                );
            }
        }
        stacks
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

    fn tagged(&self, query: &str) -> Vec<&str> {
        self.by_directory
            .iter()
            .filter(|(_, stack)| stack.matches(query))
            .map(|(directory, _)| directory.as_str())
            .collect()
    }

    /// The top of the project that holds `directory`, where absolute paths start.
    fn top_of(&self, directory: &str) -> &str {
        self.tops
            .iter()
            .find(|top| path::within(top, directory).is_some())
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
