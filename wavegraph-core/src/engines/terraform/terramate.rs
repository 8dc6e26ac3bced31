//! Terramate stacks, and the order that they declare.

use std::collections::BTreeMap;

use wavegraph_hcl::{Evaluator, Library, Value};
use wavegraph_source::{Span, path};

#[derive(Debug)]
struct Stack {
    settings: Value,
    span: Span,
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
            let (Ok(body), directory) = (library.file(file, Span::NONE), path::parent(file)) else {
                continue;
            };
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
            for entry in stack.settings.at("after").items() {
                let earlier = self.named_by(directory, entry);
                order.extend(earlier.map(|earlier| After {
                    later: directory,
                    earlier,
                    span: entry.span(),
                }));
            }
            for entry in stack.settings.at("before").items() {
                let later = self.named_by(directory, entry);
                order.extend(later.map(|later| After {
                    later,
                    earlier: directory,
                    span: entry.span(),
                }));
            }
        }
        order.retain(|after| after.later != after.earlier);
        order
    }

    /// The stacks in and below a path, or those that `tag:a:b,c` selects.
    fn named_by(&self, directory: &str, entry: &Value) -> std::vec::IntoIter<&str> {
        let entry = entry.as_str().unwrap_or_default();
        let named: Vec<&String> = if let Some(query) = entry.strip_prefix("tag:") {
            let is_selected = |stack: &Stack| {
                let has = |tag: &str| {
                    stack
                        .settings
                        .at("tags")
                        .items()
                        .iter()
                        .any(|it| it.as_str() == Some(tag))
                };
                query.split(',').any(|all| {
                    all.split(':')
                        .all(|tag| tag.strip_prefix('~').map_or(has(tag), |not| !has(not)))
                })
            };
            self.by_directory
                .iter()
                .filter(|(_, stack)| is_selected(stack))
                .map(|(found, _)| found)
                .collect()
        } else {
            let top = self
                .tops
                .iter()
                .find(|top| path::within(top, directory).is_some())
                .map_or("", String::as_str);
            let target = path::join(
                if entry.starts_with('/') {
                    top
                } else {
                    directory
                },
                entry,
            )
            .filter(|_| !entry.is_empty());
            let below = target.iter().flat_map(|target| {
                let alike = self
                    .by_directory
                    .range(target.clone()..)
                    .map(|(found, _)| found);
                alike
                    .take_while(move |found| found.starts_with(target))
                    .filter(move |found| path::within(target, found).is_some())
            });
            below.collect()
        };
        named
            .into_iter()
            .map(String::as_str)
            .collect::<Vec<_>>()
            .into_iter()
    }
}
