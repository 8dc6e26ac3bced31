//! Webhooks, conversions and policies, in one shape.

use smol_str::format_smolstr;
use wavegraph_graph::events::{EventId, ObjectId};
use wavegraph_graph::{Resource, ResourceKind};
use wavegraph_source::Node;
use wavegraph_source::manifest::Delivery;

use super::backends::Backends;
use crate::engines::{Assembly, Placed};

pub(super) const GROUP: &str = "admissionregistration.k8s.io";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Once registered, it refuses what it matches until its resource is there.
    Refuses,
    /// Pods opt in to it, and those that come before its resource go without.
    Mutates,
}

pub(super) struct Gatekeeper {
    /// The object that registers it.
    pub(super) configuration: ObjectId,
    /// Its rules and selectors, as a webhook writes them.
    pub(super) settings: Node,
    pub(super) effect: Effect,
    pub(super) resource: Resource,
    pub(super) providers: Vec<(ObjectId, EventId)>,
}

impl Gatekeeper {
    pub(super) fn is_webhook(&self) -> bool {
        self.resource.kind() == ResourceKind::Webhook
    }
}

/// Leaves out those with match conditions, which cannot be judged, and webhooks whose backend is not here.
pub(super) fn all(assembly: &Assembly) -> Vec<Gatekeeper> {
    let registers = |placed: &Placed| {
        placed.object.group() == GROUP
            || placed.object.is_crd() && !conversion_service(placed).is_null()
    };
    let configurations: Vec<_> = assembly
        .objects()
        .filter(|(_, placed)| registers(placed))
        .collect();
    if configurations.is_empty() {
        return Vec::new();
    }
    let backends = Backends::of(assembly);
    let mut all = Vec::new();
    for (id, placed) in configurations {
        all.extend(
            placed
                .object
                .node
                .field("webhooks")
                .items()
                .iter()
                .flat_map(|settings| webhook(&backends, id, placed, settings)),
        );
        all.extend(conversion(&backends, id, placed));
        all.extend(policy(assembly, id, placed));
    }
    all.retain(|keeper| !keeper.is_webhook() || !keeper.providers.is_empty());
    all
}

/// Named after the Service, which the webhooks of one product share.
fn answering(service: &Node) -> Resource {
    Resource::webhook(&format_smolstr!(
        "{}/{}",
        service.field("namespace").str(),
        service.field("name").str()
    ))
}

fn webhook<'a>(
    backends: &Backends<'a>,
    configuration: ObjectId,
    placed: &Placed,
    settings: &'a Node,
) -> Vec<Gatekeeper> {
    let mut found = Vec::new();
    if !settings.field("matchConditions").items().is_empty() {
        return found;
    }
    let service = settings.at("clientConfig.service");
    let served = |effect| Gatekeeper {
        configuration,
        settings: settings.clone(),
        effect,
        resource: answering(service),
        providers: backends.behind(placed.cluster, service),
    };
    let fails_closed = settings
        .field("failurePolicy")
        .non_empty()
        .map_or(placed.object.version() != "v1beta1", |policy| {
            policy == "Fail"
        });
    // One that its own controller registers cannot be there before it answers.
    if fails_closed && placed.object.delivery != Delivery::RunTime {
        found.push(served(Effect::Refuses));
    }
    if placed.object.kind() == "MutatingWebhookConfiguration"
        && ["namespaceSelector", "objectSelector"]
            .iter()
            .any(|key| is_opt_in(settings.field(key)))
    {
        let registered = Resource::injector(placed.object.name());
        let mutates = served(Effect::Mutates);
        found.push(if fails_closed {
            Gatekeeper {
                resource: registered,
                providers: vec![(configuration, placed.exists)],
                ..mutates
            }
        } else {
            mutates
        });
    }
    found
}

fn is_opt_in(selector: &Node) -> bool {
    let asks_for_label =
        |expression: &Node| matches!(expression.field("operator").str(), "In" | "Exists");
    !selector.field("matchLabels").entries().is_empty()
        || selector
            .field("matchExpressions")
            .items()
            .iter()
            .any(asks_for_label)
}

fn conversion_service(placed: &Placed) -> &Node {
    placed
        .object
        .spec()
        .at("conversion.webhook.clientConfig.service")
}

/// A CRD's conversion webhook is called for every version but the one that is stored.
fn conversion<'a>(
    backends: &Backends<'a>,
    configuration: ObjectId,
    placed: &'a Placed,
) -> Option<Gatekeeper> {
    let (spec, service) = (placed.object.spec(), conversion_service(placed));
    let versions = spec.field("versions").items();
    versions
        .iter()
        .find(|version| version.field("storage").is_true())
        .filter(|_| !service.is_null() && !placed.object.assumed)?;
    let converted: Vec<_> = versions
        .iter()
        .filter(|version| !version.field("storage").is_true())
        .map(|version| version.field("name"))
        .collect();
    let rule = serde_json::json!({"operations": ["*"], "apiGroups": [spec.field("group")], "apiVersions": converted, "resources": [spec.at("names.plural")]});
    let settings = Node::from_json(
        &serde_json::json!({"matchPolicy": "Exact", "rules": [rule]}),
        service.span,
    );
    Some(Gatekeeper {
        configuration,
        settings,
        effect: Effect::Refuses,
        resource: answering(service),
        providers: backends.behind(placed.cluster, service),
    })
}

/// A binding that denies when its parameter is missing, even if it otherwise only warns.
fn policy(assembly: &Assembly, configuration: ObjectId, binding: &Placed) -> Option<Gatekeeper> {
    let spec = Some(binding.object.spec())
        .filter(|spec| spec.at("paramRef.parameterNotFoundAction").str() == "Deny")?;
    let policy = assembly
        .find(
            binding.cluster,
            "ValidatingAdmissionPolicy",
            None,
            spec.field("policyName").str(),
        )
        .next()?;
    let policy = assembly.object(policy).object.spec();
    let (constraints, narrowing) = (
        policy.field("matchConstraints"),
        spec.field("matchResources"),
    );
    let has_exceptions = [
        policy.field("matchConditions"),
        constraints.field("excludeResourceRules"),
        narrowing.field("resourceRules"),
        narrowing.field("excludeResourceRules"),
    ];
    if policy.field("failurePolicy").str() == "Ignore"
        || has_exceptions.iter().any(|list| !list.items().is_empty())
    {
        return None;
    }
    let mut settings = constraints.clone();
    if narrowing.is_mapping() {
        settings.merge(narrowing);
    }
    settings.set("rules", constraints.field("resourceRules").clone());
    let resource = Resource::object(
        policy.at("paramKind.kind").non_empty()?,
        Some(spec.at("paramRef.namespace").non_empty()?),
        spec.at("paramRef.name").non_empty()?,
    );
    Some(Gatekeeper {
        configuration,
        settings,
        effect: Effect::Refuses,
        resource,
        providers: Vec::new(),
    })
}
