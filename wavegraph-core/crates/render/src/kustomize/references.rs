//! Makes references follow the objects that were renamed or moved to another namespace.
//!
//! Its counterpart is kustomize's `api/filters/nameref/nameref.go`.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem};

use super::build::Build;
use super::config::{Config, Reference};
use super::resource::{Id, Resource, describe};

/// The objects that have earlier ids, by each name that they had.
struct Renamed<'a> {
    by_name: FxHashMap<&'a str, Vec<(&'a Resource, Id)>>,
    original_namespaces: FxHashSet<SmolStr>,
}

/// One field of one object, being resolved.
struct Referrer<'a> {
    renamed: &'a Renamed<'a>,
    resource: &'a Resource,
    id: &'a Id,
    reference: &'a Reference,
}

pub(super) fn follow(build: &mut Build, config: &Config) {
    let mut renamed = Renamed {
        by_name: FxHashMap::default(),
        original_namespaces: FxHashSet::default(),
    };
    let mut renamed_kinds = FxHashSet::default();
    for resource in &build.resources {
        renamed
            .original_namespaces
            .insert(resource.original_id().namespace);
        for earlier in &resource.earlier_ids {
            renamed_kinds.insert(earlier.kind.as_str());
            let same = renamed.by_name.entry(&earlier.name).or_default();
            if same
                .last()
                .is_none_or(|(last, _)| !std::ptr::eq(*last, resource))
            {
                same.push((resource, resource.id()));
            }
        }
    }
    let may_change = |it: &&Reference| {
        it.target.kind.is_empty() || renamed_kinds.contains(it.target.kind.as_str())
    };
    let references: Vec<&Reference> = config.references.iter().filter(may_change).collect();
    if references.is_empty() {
        return;
    }
    let mut problems = Vec::new();
    let updated: Vec<Object> = build
        .resources
        .iter()
        .map(|resource| update(resource, &references, &renamed, &mut problems))
        .collect();
    build
        .resources
        .iter_mut()
        .zip(updated)
        .for_each(|(resource, object)| resource.object = object);
    build.notes.problems.extend(problems);
}

fn update(
    resource: &Resource,
    references: &[&Reference],
    renamed: &Renamed,
    problems: &mut Vec<Problem>,
) -> Object {
    let mut object = resource.object.clone();
    let id = resource.id();
    for reference in references
        .iter()
        .filter(|it| it.field.kinds.matches_as(&resource.object, &id.kind))
    {
        let referrer = Referrer {
            renamed,
            resource,
            id: &id,
            reference,
        };
        reference
            .field
            .visit_existing(&mut object, &mut |field| match field.items_mut() {
                Some(items) => problems.extend(
                    items
                        .iter_mut()
                        .filter_map(|item| referrer.rewrite(item).err()),
                ),
                None => problems.extend(referrer.rewrite(field).err()),
            });
    }
    object
}

impl Referrer<'_> {
    /// `field` is a name, or a mapping with a name and perhaps a namespace.
    fn rewrite(&self, field: &mut Node) -> Result<(), Problem> {
        let name = field.get("name").unwrap_or(field).clone();
        let candidates = self.candidates(name.str(), field.field("namespace").as_str());
        let Some((target, id)) = candidates.first() else {
            return Ok(());
        };
        let differs = |(_, other): &&(&Resource, Id)| {
            other.name != id.name || (field.is_mapping() && other.namespace != id.namespace)
        };
        if candidates.iter().any(differs) {
            if candidates
                .iter()
                .any(|(candidate, _)| candidate.is_stand_in())
            {
                return Ok(());
            }
            let referrer = describe(&self.resource.object);
            let message = format!(
                "in {referrer}, `{}` could mean more than one {}",
                name.str(),
                id.kind
            );
            return Err(Problem::refused(message, name.span));
        }
        if id.name != name.str() {
            let holder = if field.is_mapping() {
                field.slot("name")
            } else {
                &mut *field
            };
            *holder = Node::string(id.name.clone(), name.span);
        }
        let namespace = target.object.metadata().field("namespace");
        if field.is_mapping()
            && namespace.non_empty().is_some()
            && field.field("namespace") != namespace
        {
            field.set("namespace", namespace.clone());
        }
        Ok(())
    }

    fn candidates(&self, name: &str, namespace: Option<&str>) -> Vec<&(&Resource, Id)> {
        let same_name = self.renamed.by_name.get(name).into_iter().flatten();
        let mut found: Vec<_> = same_name
            .filter(|(it, id)| self.is_of_kind(it) && self.can_reach(id))
            .collect();
        if let Some(namespace) = namespace {
            let was_there = |it: &Resource| it.original_id().namespace == namespace;
            let by_origin = self.renamed.original_namespaces.contains(namespace)
                && (self.id.is_cluster_scoped() || found.iter().any(|(it, _)| was_there(it)));
            found.retain(|(it, id)| {
                if by_origin {
                    was_there(it)
                } else {
                    id.namespace == namespace
                }
            });
        }
        // Among namesakes, the one that took the same prefixes and suffixes is meant.
        for allows_none in [true, false] {
            if found.len() > 1 {
                found.retain(|(it, _)| {
                    end_alike(&it.prefixes, &self.resource.prefixes, allows_none)
                        && end_alike(&it.suffixes, &self.resource.suffixes, allows_none)
                });
            }
        }
        found
    }

    fn is_of_kind(&self, candidate: &Resource) -> bool {
        let is_role = self.reference.field.is_at(&["roleRef", "name"]);
        candidate.earlier_ids.iter().any(|earlier| {
            self.reference
                .target
                .matches_as(&candidate.object, &earlier.kind)
                && (!is_role || self.resource.object.node.at("roleRef.kind").str() == earlier.kind)
        })
    }

    fn can_reach(&self, other: &Id) -> bool {
        let is_bound = || {
            let subjects = self.resource.object.node.field("subjects").items();
            other.kind == "ServiceAccount"
                && self.id.kind == "RoleBinding"
                && subjects
                    .iter()
                    .any(|subject| subject.field("namespace").str() == other.namespace)
        };
        self.id.is_cluster_scoped()
            || other.is_cluster_scoped()
            || other.namespace == self.id.namespace
            || is_bound()
    }
}

fn end_alike(a: &[SmolStr], b: &[SmolStr], allows_none: bool) -> bool {
    if a.is_empty() != b.is_empty() {
        allows_none
    } else {
        a.ends_with(b) || b.ends_with(a)
    }
}
