//! Which files lead to which: kustomizations to their resources, and Applications to their paths.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use wavegraph_render::kustomize;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, path};

use crate::config::Root;
use crate::engines::Context;
use crate::engines::argocd::pattern::Pattern;
use crate::engines::argocd::{by_hand, is_definition, source};

/// A source's path, in which templates have become wildcards.
struct Target {
    pattern: String,
    is_recursive: bool,
    /// The patterns that its generator excludes.
    except: Vec<String>,
}

pub(super) struct References<'a> {
    context: &'a Context,
    /// The files and charts that define Applications.
    holders: &'a BTreeSet<String>,
    /// What each kustomization's directory lists, as resources or as patches.
    listed: BTreeMap<String, Vec<String>>,
    /// The kustomizations that list each path.
    listed_by: BTreeMap<String, Vec<String>>,
}

impl<'a> References<'a> {
    pub(super) fn new(context: &'a Context, holders: &'a BTreeSet<String>) -> References<'a> {
        let sources = context.sources();
        let is_index = |file: &&String| {
            matches!(
                path::file_name(file),
                "kustomization.yaml" | "kustomization.yml" | "Kustomization"
            )
        };
        let read = |file: &String| {
            let (directory, index) = (
                path::parent(file),
                sources.file(file).ok()?.yaml().single().ok()?,
            );
            let plain = ["resources", "bases", "components", "patchesStrategicMerge"]
                .into_iter()
                .flat_map(|key| index.field(key).strings());
            let patches = index
                .field("patches")
                .items()
                .iter()
                .filter_map(|patch| patch.field("path").as_str());
            Some((
                directory.to_owned(),
                plain
                    .chain(patches)
                    .filter_map(|entry| path::join(directory, entry))
                    .collect(),
            ))
        };
        let listed: BTreeMap<String, Vec<String>> = sources
            .all_files()
            .par_iter()
            .filter(is_index)
            .filter_map(read)
            .collect();
        let mut listed_by: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (directory, entries) in &listed {
            entries.iter().for_each(|entry| {
                listed_by
                    .entry(entry.clone())
                    .or_default()
                    .push(directory.clone())
            });
        }
        References {
            context,
            holders,
            listed,
            listed_by,
        }
    }

    /// What a person could apply: each holder, or the outermost kustomizations that include it.
    pub(super) fn outermost(&self) -> BTreeSet<String> {
        let reached = closure(self.holders.iter().map(String::as_str), &self.listed_by);
        reached
            .into_iter()
            .filter(|unit| !self.listed_by.contains_key(*unit))
            .map(str::to_owned)
            .collect()
    }

    /// The holders that `unit` is or includes.
    pub(super) fn holders_in<'u>(&'u self, unit: &'u str) -> impl Iterator<Item = &'u str> {
        closure([unit], &self.listed)
            .into_iter()
            .filter(|inner| self.holders.contains(*inner))
    }

    /// Whether a kustomization above `unit` includes other Applications, so that these have been
    /// switched off. A directory that builds on those is an overlay, and one further down stands alone.
    pub(super) fn is_left_out(&self, unit: &str) -> bool {
        let included = |directory| {
            self.holders_in(directory)
                .filter(move |_| self.listed.contains_key(directory))
        };
        if self.context.sources().is_file(unit) {
            return path::ancestors(unit)
                .skip(1)
                .any(|directory| included(directory).next().is_some());
        }
        let (above, own): (BTreeSet<_>, BTreeSet<_>) = (
            included(path::parent(unit)).collect(),
            included(unit).collect(),
        );
        !above.is_empty() && !own.is_empty() && above.is_disjoint(&own)
    }

    /// Whether a kustomization above `unit` has been commented out as a whole.
    pub(super) fn is_commented_out(&self, unit: &str) -> bool {
        let sources = self.context.sources();
        path::ancestors(unit)
            .skip(1)
            .filter_map(|outer| sources.file(&kustomize::file_in(sources, outer)?).ok())
            .any(|index| {
                index.text.contains("resources:")
                    && index.yaml().single().is_ok_and(|content| content.is_null())
            })
    }

    /// The units that the Applications of `unit` apply.
    pub(super) fn applied_by<'u>(
        &self,
        unit: &str,
        units: &'u BTreeSet<String>,
    ) -> BTreeSet<&'u str> {
        let mut applied = BTreeSet::new();
        // A kustomization may patch the paths of the Applications that it includes.
        let patched = self
            .listed
            .contains_key(unit)
            .then_some(unit)
            .into_iter()
            .flat_map(|unit| self.rendered_targets(unit));
        for target in self
            .holders_in(unit)
            .flat_map(|holder| self.targets(holder))
            .chain(patched)
        {
            let fixed = target.pattern.split('*').next().unwrap_or_default();
            let pattern = Pattern::loose(&target.pattern);
            let nearby = units
                .range(fixed.to_owned()..)
                .take_while(|other| other.starts_with(fixed));
            let except: Vec<_> = target
                .except
                .iter()
                .map(|pattern| Pattern::by_part(pattern))
                .collect();
            let is_excluded =
                |other| path::ancestors(other).any(|at| except.iter().any(|it| it.matches(at)));
            for other in nearby.filter(|other| !is_excluded(other)) {
                let is_file = self.context.sources().is_file(other);
                let reach = if target.is_recursive {
                    usize::MAX
                } else {
                    1 + usize::from(is_file)
                };
                if path::ancestors(other)
                    .take(reach)
                    .any(|directory| pattern.matches(directory))
                {
                    applied.insert(other.as_str());
                }
            }
        }
        applied
    }

    fn rendered_targets(&self, unit: &str) -> Vec<Target> {
        let (_, _, rendered) = by_hand::render(
            self.context,
            &Root {
                path: unit.into(),
                ..Root::default()
            },
        );
        rendered
            .objects
            .iter()
            .filter(|object| is_definition(object))
            .flat_map(targets_of)
            .collect()
    }

    fn targets(&self, holder: &str) -> Vec<Target> {
        let sources = self.context.sources();
        let mut targets = self.rendered_targets(holder);
        // A chart may need values to render at all, but its text still shows where it points.
        for file in sources
            .walk(holder)
            .iter()
            .filter(|file| matches!(path::extension(file), "yaml" | "yml" | "tpl"))
        {
            let Ok(file) = sources.file(file) else {
                continue;
            };
            let paths = file.text.lines().filter_map(|line| {
                line.trim_start_matches([' ', '-'])
                    .strip_prefix("path:")
                    .or(line.trim_start().strip_prefix("chartPath:"))
            });
            targets.extend(
                paths
                    .filter_map(|written| {
                        Target::new(written.trim().trim_matches(['"', '\'']), false)
                    })
                    .filter(|target| !target.pattern.is_empty()),
            );
        }
        targets
    }
}

impl Target {
    /// `None` for a path that is all template, and so says nothing.
    fn new(written: &str, is_recursive: bool) -> Option<Target> {
        let pattern = match (written.find("{{"), written.rfind("}}")) {
            (Some(open), Some(close)) if open < close => {
                format!("{}*{}", &written[..open], &written[close + 2..])
            }
            _ => written.to_owned(),
        };
        Some(Target {
            pattern: path::join("", &pattern)?,
            is_recursive,
            except: Vec::new(),
        })
        .filter(|_| !written.starts_with("{{") && !written.starts_with('/'))
    }
}

fn targets_of(definition: &Object) -> Vec<Target> {
    fn generated(node: &Node, targets: &mut Vec<Target>) {
        let files = node.field("files").items().iter();
        targets.extend(
            files.filter_map(|entry| Target::new(path::parent(entry.field("path").str()), false)),
        );
        let directories = |excludes| {
            let entries = node.field("directories").items().iter();
            entries
                .filter(move |entry| entry.field("exclude").is_true() == excludes)
                .map(|entry| entry.field("path").str())
        };
        let included = directories(false).filter_map(|written| Target::new(written, false));
        targets.extend(included.map(|target| Target {
            except: directories(true).map(str::to_owned).collect(),
            ..target
        }));
        targets.extend(
            node.field("elements")
                .items()
                .iter()
                .filter_map(|element| Target::new(element.field("path").as_str()?, false)),
        );
        node.entries()
            .iter()
            .map(|entry| &entry.value)
            .chain(node.items())
            .for_each(|inner| generated(inner, targets));
    }
    let specs = [definition.spec(), definition.spec().at("template.spec")];
    let local = specs
        .into_iter()
        .flat_map(source::sources_of)
        .filter(|source| source.field("chart").is_null());
    let mut targets: Vec<_> = local
        .filter_map(|source| {
            Target::new(
                source.field("path").as_str()?,
                source.at("directory.recurse").is_true(),
            )
        })
        .collect();
    generated(definition.spec().field("generators"), &mut targets);
    targets
}

/// `starts`, and everything that `edges` lead to from them.
fn closure<'a>(
    starts: impl IntoIterator<Item = &'a str>,
    edges: &'a BTreeMap<String, Vec<String>>,
) -> BTreeSet<&'a str> {
    let mut open: Vec<_> = starts.into_iter().collect();
    let mut reached = BTreeSet::new();
    while let Some(next) = open.pop() {
        if reached.insert(next) {
            open.extend(edges.get(next).into_iter().flatten().map(String::as_str));
        }
    }
    reached
}
