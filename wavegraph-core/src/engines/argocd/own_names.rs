//! The names by which an Argo CD addresses the cluster that it runs in.
//!
//! The Secret that gives such a name often comes from outside. But if the Applications that go to a
//! cluster lead back to the root's own Application, with the same destination, then that cluster holds the
//! root, and so is Argo CD's own.

use std::collections::{BTreeSet, VecDeque};

use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::manifest::Object;
use wavegraph_source::path;

use super::clusters::fallback_name;
use super::model::ApplicationSpec;
use super::{ArgoCd, Definition, GROUP, Origin, USUAL_NAMESPACE, source};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// The most Applications that are rendered to look for the way back, for one root.
const MOST_RENDERS: usize = 40;

impl ArgoCd {
    /// `objects` are those of a root in the cluster `home`.
    pub(super) fn learn_own_names(
        &mut self,
        context: &Context,
        home: ClusterId,
        objects: &[Object],
    ) {
        let is_unknown = |application: &&Object| {
            let destination = ApplicationSpec::of_object(application).destination();
            let namespace = application.namespace().unwrap_or(USUAL_NAMESPACE);
            let known = self.clusters.find(context, home, namespace, destination);
            known.is_none()
        };
        let own: Vec<&Object> = applications(objects).filter(is_unknown).collect();
        let mut renders = 0;
        for name in BTreeSet::from_iter(own.iter().map(|it| destination(it))) {
            let mut starts = own.clone();
            starts.retain(|it| destination(it) == name);
            if leads_back(context, &starts, name, &mut renders) {
                self.clusters.own_names.insert((home, name.to_owned()));
            }
        }
    }

    /// Puts the guess on record, for each Application that a person applies.
    pub(super) fn note_own_name(
        &self,
        assembly: &mut Assembly,
        definition: &Definition,
        phase: PhaseIndex,
    ) {
        let is_in_root = match definition.origin {
            Origin::Root(_) => true,
            Origin::Placed(id) => self.is_root_phase(assembly.object(id).phase),
            Origin::Generated(_) => false,
        };
        let name = destination(&definition.object);
        let own_names = &self.clusters.own_names;
        if is_in_root && own_names.contains(&(definition.home, name.to_owned())) {
            let message = format!(
                "the cluster {name} is taken to be Argo CD's own, since the root is applied to it again"
            );
            let span = definition.object.name_span();
            assembly.diagnostic(Diagnostic::new(DiagnosticKind::Note, phase, message, span));
        }
    }
}

fn applications(objects: &[Object]) -> impl Iterator<Item = &Object> {
    objects.iter().filter(|it| it.is(GROUP, "Application"))
}

fn destination(application: &Object) -> &str {
    fallback_name(ApplicationSpec::of_object(application).destination())
}

/// A breadth-first search among the Applications that go to `cluster`. Those whose path includes one of
/// `starts` are tried first.
fn leads_back(context: &Context, starts: &[&Object], cluster: &str, renders: &mut usize) -> bool {
    let files: Vec<String> = starts
        .iter()
        .filter_map(|start| Some(context.sources().file_of(start.span())?.path.clone()))
        .collect();
    let mut holders = context.includes().around(files.iter().map(String::as_str));
    holders.extend(files.iter().map(|file| path::parent(file)));
    let mut open: VecDeque<Object> = starts.iter().map(|&start| start.clone()).collect();
    while *renders < MOST_RENDERS
        && let Some(application) = open.pop_front()
    {
        *renders += 1;
        source::adopt_urls(context, &application);
        let objects = source::render(context, &application).rendered.objects;
        for child in applications(&objects).filter(|it| destination(it) == cluster) {
            if starts.iter().any(|start| start.span() == child.span()) {
                return true;
            }
            let mut paths = ApplicationSpec::of_object(child)
                .sources()
                .filter_map(|source| path::join("", source.path().non_empty()?));
            match paths.any(|path| holders.contains(path.as_str())) {
                true => open.push_front(child.clone()),
                false => open.push_back(child.clone()),
            }
        }
    }
    false
}
