//! Makes a phase of each Application and ApplicationSet.

use rayon::prelude::*;
use smol_str::SmolStr;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, NewPhase, PhaseIndex};
use wavegraph_source::manifest::{Problem, Rendered};

use super::model::{ApplicationSpec, ObjectMeta};
use super::source::{self, Render};
use super::{
    Application, ApplicationSet, ArgoCd, Definition, Origin, USUAL_NAMESPACE, application_set,
    is_definition, sync,
};
use crate::engines::{Assembly, Context};

impl ArgoCd {
    /// Queues the definitions among the objects that were placed since the last call.
    pub(super) fn notice_placed(&mut self, assembly: &Assembly) {
        for id in assembly.placed_since(&mut self.cursor) {
            let placed = assembly.object(id);
            self.clusters
                .notice(placed.cluster, &placed.namespace, &placed.object, Some(id));
            if is_definition(&placed.object) {
                let namespace = if placed.namespace.is_empty() {
                    self.clusters.signs.assume_usual_namespace(placed.cluster);
                    USUAL_NAMESPACE.into()
                } else {
                    placed.namespace.clone()
                };
                self.waiting.push(Definition {
                    object: placed.object.clone(),
                    home: placed.cluster,
                    namespace,
                    origin: Origin::Placed(id),
                });
            }
        }
    }

    /// Makes phases of one generation of definitions, rendering them in parallel.
    pub(super) fn add_phases(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        definitions: Vec<Definition>,
    ) {
        let first_new = self.applications.len();
        for definition in definitions {
            let is_set = definition.object.kind() == "ApplicationSet";
            let destination = match is_set {
                true => definition.home,
                false => self
                    .clusters
                    .destination(context, &mut assembly.graph, &definition),
            };
            let Some(phase) = self.add_phase(assembly, &definition, destination) else {
                continue;
            };
            self.note_own_name(assembly, &definition, phase);
            let is_top = |ancestor| assembly.graph.phase(ancestor).kind != PhaseKind::Application;
            if assembly.graph.lineage(phase).skip(1).all(is_top) {
                source::adopt_urls(context, &definition.object);
            }
            if is_set {
                let (set, generated) =
                    ApplicationSet::generate(context, assembly, self, phase, &definition);
                self.sets.push(set);
                self.waiting.extend(generated);
            } else {
                self.applications.push(Application::new(
                    &mut assembly.graph,
                    phase,
                    definition,
                    destination,
                ));
            }
        }
        let new = &mut self.applications[first_new..];
        let render = |application: &Application| {
            let mut render = Render::default();
            let rendered = context.volume.render(|| {
                render = source::render(context, &application.object);
                std::mem::take(&mut render.rendered)
            });
            Render { rendered, ..render }
        };
        let renders: Vec<_> = new.par_iter().map(render).collect();
        if context.volume.is_spent() {
            return;
        }
        for (application, render) in new.iter_mut().zip(renders) {
            application.sync(context, assembly, render);
        }
    }

    /// A new phase for `definition`, unless it has one already or a limit is passed.
    fn add_phase(
        &mut self,
        assembly: &mut Assembly,
        definition: &Definition,
        cluster: ClusterId,
    ) -> Option<PhaseIndex> {
        let Definition {
            object,
            home,
            namespace,
            origin,
        } = definition;
        let kind = if object.kind() == "Application" {
            PhaseKind::Application
        } else {
            PhaseKind::ApplicationSet
        };
        let metadata = ObjectMeta::of_object(object);
        let mut names = [metadata.name(), metadata.generate_name()]
            .into_iter()
            .filter_map(|name| name.text());
        let Some(name) = names.find(|name| !name.is_empty()) else {
            if let Origin::Placed(id) = *origin {
                let problem = Problem::refused(format!("this {kind} has no name"), object.span());
                assembly.accept(assembly.object(id).phase, Rendered::failed(problem));
            }
            return None;
        };
        let key = (*home, kind, namespace.clone(), SmolStr::from(&*name));
        if let Some(&known) = self.phases.get(&key) {
            if let Origin::Placed(id) = *origin {
                self.placements.push((id, known));
            }
            return None;
        }
        let parent = match *origin {
            Origin::Root(_) => None,
            Origin::Placed(id) => Some(assembly.object(id).phase),
            Origin::Generated(set) => Some(set),
        };
        let path = ApplicationSpec::of_object(object)
            .sources()
            .find_map(|source| source.path().non_empty());
        let path = path.unwrap_or_default();
        if parent.is_some_and(|parent| !assembly.admits_child(parent, path, object.span())) {
            return None;
        }
        let new = NewPhase {
            kind,
            name: name.into_owned(),
            namespace: Some(namespace.to_string()),
            cluster: Some(cluster),
            parent,
            wave: sync::declared_wave(object),
            span: object.name_span(),
        };
        let phase = match *origin {
            Origin::Root(root) => {
                let phase = assembly.graph.insert_phase(new);
                let record = self.roots[root].record;
                assembly.roots.read[record].phases.push(phase);
                phase
            }
            Origin::Placed(id) => {
                let phase = assembly.add_child(id, new);
                self.placements.push((id, phase));
                phase
            }
            Origin::Generated(set) => application_set::add_generated(&mut assembly.graph, set, new),
        };
        assembly.nesting_limits.record(phase, path);
        self.phases.insert(key, phase);
        Some(phase)
    }
}
