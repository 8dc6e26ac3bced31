//! What one object provides and needs.

use serde::Deserialize;
use wavegraph_graph::Resource;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::Catalog;
use super::format::{Rule, WorkloadEntry};
use super::stand_in::StandIns;
use super::subject::Subject;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Moment {
    /// The API server accepts the object.
    Applied,
    /// The object does its job.
    #[default]
    Ready,
}

#[derive(Clone, Debug)]
pub struct Needed {
    pub resource: Resource,
    /// What cannot happen without it.
    pub holds: Moment,
    /// It counts only if something here provides it, as with the controller of a kind.
    pub implied: bool,
    /// It counts only if an engine waits for the object, as with a route's Gateway.
    pub if_awaited: bool,
    pub span: Span,
}

impl Needed {
    fn new(resource: Resource, span: Span) -> Needed {
        Needed {
            resource,
            holds: Moment::Ready,
            implied: false,
            if_awaited: false,
            span,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Provided {
    pub resource: Resource,
    pub moment: Moment,
    pub span: Span,
}

/// Linking itself knows what all objects share: that each needs its kind, its namespace and the
/// webhooks that match it, that each provides itself, and what CRDs and APIServices serve.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub needs: Vec<Needed>,
    pub provides: Vec<Provided>,
    /// CRDs and webhook configurations that exist once the object is ready.
    pub makes: Vec<Object>,
}

/// Whose idea of readiness applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Waiter {
    ArgoCd,
    /// Flux's `wait` and health checks, and Helm 4.
    Kstatus,
    Helm3,
}

impl Catalog {
    /// `namespace` is where the object ends up, or `None` for a cluster-scoped one.
    pub fn facts(&self, object: &Object, namespace: Option<&str>) -> Facts {
        let namespace = namespace.unwrap_or_default();
        let variables = [("namespace", namespace), ("name", object.name())];
        let subject = Subject::new(&object.node, &variables);
        let mut gathering = Gathering {
            object,
            namespace,
            facts: Facts::default(),
        };
        for entry in self.kind_entries(object.group(), object.kind()) {
            if entry.idle.iter().any(|idle| subject.meets(idle).is_some()) {
                continue;
            }
            if let Some(controller) = &entry.controller {
                gathering.need(Needed {
                    implied: true,
                    ..Needed::new(Resource::controller(controller), Span::NONE)
                });
            }
            gathering.apply(&entry.rules, subject, false);
            let Some(path) = &entry.pod_spec else {
                continue;
            };
            subject.visit(path, &mut |pod| {
                self.pod_rules()
                    .for_each(|rules| gathering.apply(rules, pod, false))
            });
            for image in subject.value(path).iter().flat_map(|spec| images(spec)) {
                if let Some(workload) = self.workload(image.str()) {
                    gathering.run(workload, subject);
                }
            }
        }
        if object.cataloged.is_some() {
            gathering.read_lists();
        }
        gathering.facts
    }
}

fn images(pod_spec: &Node) -> impl Iterator<Item = &Node> {
    pod_spec
        .field("containers")
        .items()
        .iter()
        .map(|container| container.field("image"))
}

struct Gathering<'a> {
    object: &'a Object,
    namespace: &'a str,
    facts: Facts,
}

impl Gathering<'_> {
    /// `assumed`: the rules hold for some versions of a controller, which may not be the one in use.
    fn apply(&mut self, rules: &[Rule], subject: Subject<'_>, assumed: bool) {
        for rule in rules {
            subject.apply(rule, &mut |item, cause| {
                for (templates, implied) in [(&rule.needs, false), (&rule.uses, true)] {
                    for (text, span) in templates.iter().filter_map(|template| item.text(template))
                    {
                        if let Some(resource) = self.resource(&text) {
                            let Rule {
                                moment: holds,
                                if_awaited,
                                ..
                            } = *rule;
                            self.need(Needed {
                                resource,
                                holds,
                                implied,
                                if_awaited,
                                span: span.or(cause),
                            });
                        }
                    }
                }
                for (text, span) in rule
                    .provides
                    .iter()
                    .filter_map(|template| item.text(template))
                {
                    if let Some(resource) = self.resource(&text) {
                        self.provide(resource, rule.moment, span.or(cause));
                    }
                }
                if !rule.objects.is_empty() {
                    let mut made = StandIns::default();
                    rule.objects
                        .iter()
                        .for_each(|summary| made.add(rule, summary, item, self.object.span()));
                    self.facts
                        .makes
                        .extend(made.finish(self.object.name(), assumed));
                }
            });
        }
    }

    fn run(&mut self, workload: &WorkloadEntry, subject: Subject<'_>) {
        if let Some(controller) = &workload.controller {
            self.provide(Resource::controller(controller), Moment::Ready, Span::NONE);
        }
        self.apply(&workload.rules, subject, true);
    }

    /// What a stand-in lists outright.
    fn read_lists(&mut self) {
        let node = &self.object.node;
        for (key, implied) in [("needs", false), ("uses", true)] {
            for item in node.field(key).items() {
                if let Some(resource) = self.resource(item.str()) {
                    self.need(Needed {
                        implied,
                        ..Needed::new(resource, item.span)
                    });
                }
            }
        }
        for item in node.field("provides").items() {
            if let Some(resource) = self.resource(item.str()) {
                self.provide(resource, Moment::Ready, item.span);
            }
        }
    }

    /// A namespace of `.` is the object's own. Where that is unknown, so is the resource.
    fn resource(&self, text: &str) -> Option<Resource> {
        match text.split_once("/./") {
            // Charts take a storage class of `-` to mean none.
            None if text == "StorageClass/-" => None,
            None => Some(Resource::from_text(text)),
            Some(_) if self.namespace.is_empty() => None,
            Some((kind, name)) => Some(Resource::object(kind, Some(self.namespace), name)),
        }
    }

    fn need(&mut self, needed: Needed) {
        // A pod names one Secret once for each of its keys, and mostly in a row.
        if !self
            .facts
            .needs
            .iter()
            .rev()
            .take(16)
            .any(|known| known.resource == needed.resource)
        {
            self.facts.needs.push(Needed {
                span: needed.span.or(self.object.span()),
                ..needed
            });
        }
    }

    fn provide(&mut self, resource: Resource, moment: Moment, span: Span) {
        self.facts.provides.push(Provided {
            resource,
            moment,
            span: span.or(self.object.span()),
        });
    }
}
