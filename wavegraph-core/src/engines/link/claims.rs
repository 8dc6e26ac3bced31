//! A claim whose class waits for a first consumer is bound only once a pod uses it.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{ClusterId, EventId, Need, ObjectId, Provision};
use wavegraph_graph::{Attempts, Resource, holds_variable};
use wavegraph_source::Span;
use wavegraph_source::manifest::pod_template;

use super::model::{Claim, PodTemplate, StorageClass};
use super::{Judged, describe};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed, retries};

/// A claim that waits for a pod, or a pod that mounts a claim.
struct Mention {
    object: ObjectId,
    consumer: Resource,
    span: Span,
}

pub(super) fn add(assembly: &mut Assembly, judged: &Judged) {
    let mut claims = waiting_claims(assembly);
    claims.retain(|claim| judged.includes(assembly.object(claim.object)));
    if claims.is_empty() {
        return;
    }
    for claim in &claims {
        add_need(assembly, claim);
    }
    let mounts = mounts(assembly);
    for mount in &mounts {
        add_provision(assembly, mount);
    }
    report_unmounted(assembly, claims, &mounts);
}

fn add_need(assembly: &mut Assembly, claim: &Mention) {
    let placed = assembly.object(claim.object).clone();
    let resource = assembly.resource(placed.cluster, claim.consumer.clone());
    let attempt = assembly.step(placed.step).events.started;
    let policy = retries::in_order("a claim waits for its first pod as long as it takes");
    let need = Need::new(
        placed.phase,
        resource,
        attempt,
        placed.ready,
        policy,
        claim.span,
    );
    assembly.graph.insert_need(Need {
        implied: true,
        object: Some(claim.object),
        ..need.by(describe(&placed))
    });
}

fn add_provision(assembly: &mut Assembly, mount: &Mention) {
    let Placed {
        cluster, exists, ..
    } = *assembly.object(mount.object);
    if let Some(resource) = assembly
        .graph
        .find_resource(Some(cluster), mount.consumer.clone())
    {
        let provision = Provision {
            event: exists,
            object: Some(mount.object),
            span: mount.span,
        };
        assembly.graph.provide(resource, provision);
    }
}

/// Reports the claims that are waited for in vain, because no pod that starts in time could mount them.
fn report_unmounted(assembly: &mut Assembly, mut claims: Vec<Mention>, mounts: &[Mention]) {
    // For each claim that is mounted, whether only CronJobs do so.
    let mut is_scheduled = FxHashMap::default();
    for mount in mounts {
        let placed = assembly.object(mount.object);
        *is_scheduled
            .entry((placed.cluster, &mount.consumer))
            .or_insert(true) &= placed.object.kind() == "CronJob";
    }
    let unread = assembly.phases_with(DiagnosticKind::Unread);
    let unread_clusters: FxHashSet<_> = unread
        .iter()
        .map(|&it| assembly.graph.phase(it).cluster)
        .collect();
    let gates = assembly
        .graph
        .gates()
        .iter()
        .filter(|gate| !gate.reason.is_empty());
    let waited_for: FxHashSet<EventId> = gates.map(|gate| gate.before).collect();
    claims.retain(|claim| {
        let placed = assembly.object(claim.object);
        let step = assembly.step(placed.step);
        let times_out = matches!(step.rules.on_unready.attempts(), Attempts::Limited(_));
        let holds_others = waited_for.contains(&step.events.ready)
            || waited_for.contains(&assembly.graph.events(placed.phase).ready);
        let is_in_vain = match is_scheduled.get(&(placed.cluster, &claim.consumer)) {
            Some(&only_on_schedule) => {
                only_on_schedule && times_out && !unread.contains(&placed.phase)
            }
            None => (times_out || holds_others) && !unread_clusters.contains(&Some(placed.cluster)),
        };
        is_in_vain && placed.placing.awaited && has_plain_name(placed)
    });
    drop_named_elsewhere(assembly, &mut claims);
    for claim in claims {
        let placed = assembly.object(claim.object);
        let why = if is_scheduled.contains_key(&(placed.cluster, &claim.consumer)) {
            "only a CronJob mounts it, so the wait times out"
        } else {
            "no pod mounts it"
        };
        let message = format!(
            "{} waits for {}, whose class binds it only for a first pod, but {why}",
            assembly.graph.phase(placed.phase).name,
            describe(placed)
        );
        let help = "mount it in a pod that starts beside it, give it a class that binds at once, or do not wait for it";
        let diagnostic =
            Diagnostic::new(DiagnosticKind::Missing, placed.phase, message, claim.span);
        assembly.diagnostic(diagnostic.help(help));
    }
}

/// A StatefulSet adopts a claim whose name ends in the number of one of its pods, without naming it.
fn has_plain_name(claim: &Placed) -> bool {
    let name = claim.object.name();
    let is_numbered = name
        .rsplit_once('-')
        .is_some_and(|(_, end)| end.parse::<u32>().is_ok());
    claim.object.cataloged.is_none() && !is_numbered && !holds_variable(name)
}

/// Any other object or chart value that names a claim may have an operator or a chart mount it.
fn drop_named_elsewhere(assembly: &Assembly, claims: &mut Vec<Mention>) {
    if claims.is_empty() {
        return;
    }
    let mut namers: FxHashMap<(ClusterId, &str), Vec<ObjectId>> = FxHashMap::default();
    for claim in claims.iter().map(|claim| assembly.object(claim.object)) {
        namers.insert((claim.cluster, claim.object.name()), Vec::new());
    }
    for (id, placed) in assembly.objects() {
        let object = &placed.object;
        let has_known_mounts = pod_template(object).is_some()
            || object.is("", "PersistentVolumeClaim")
            || object.is("", "Service");
        let settings = [object.spec(), object.node.field("data")]
            .into_iter()
            .filter(|_| !has_known_mounts);
        for text in settings
            .chain(object.chart_values.as_deref())
            .flat_map(|node| node.strings_within())
        {
            let is_separator = |c: char| !(c.is_ascii_alphanumeric() || c == '-' || c == '.');
            for word in text.split(is_separator) {
                namers
                    .entry((placed.cluster, word))
                    .and_modify(|ids| ids.push(id));
            }
        }
    }
    claims.retain(|claim| {
        let placed = assembly.object(claim.object);
        // What defines the claim's own phase has been rendered, so its pods are known.
        let lineage = assembly.graph.lineage(placed.phase);
        let creators: Vec<_> = lineage
            .filter_map(|phase| assembly.creator(phase))
            .collect();
        namers[&(placed.cluster, placed.object.name())]
            .iter()
            .all(|id| creators.contains(id))
    });
}

/// The resource that stands for any pod that mounts `claim` in the namespace of `placed`.
fn consumer_of(placed: &Placed, claim: &str) -> Resource {
    Resource::object("Pod", Some(&placed.namespace), &format!("{claim}-consumer"))
}

/// Whether each class waits for a first consumer. `None` stands for the default class.
fn waiting_classes(assembly: &Assembly) -> FxHashMap<(ClusterId, Option<&str>), bool> {
    let mut waits = FxHashMap::default();
    for placed in assembly
        .placed
        .iter()
        .filter(|it| it.object.is("storage.k8s.io", "StorageClass"))
    {
        let class = StorageClass::of(&placed.object.node);
        let is_waiting = class.binding_mode() == "WaitForFirstConsumer";
        waits.insert((placed.cluster, Some(placed.object.name())), is_waiting);
        if class.is_default() == "true" {
            // With several defaults, the newest wins, and that could be any.
            *waits.entry((placed.cluster, None)).or_insert(true) &= is_waiting;
        }
    }
    waits
}

fn waiting_claims(assembly: &Assembly) -> Vec<Mention> {
    let waits = waiting_classes(assembly);
    let mut claims = Vec::new();
    for (id, placed) in assembly
        .objects()
        .filter(|(_, it)| it.object.is("", "PersistentVolumeClaim"))
    {
        let claim = Claim::of(placed.object.spec());
        if claim.volume_name().is_none()
            && waits.get(&(placed.cluster, claim.class().as_str())) == Some(&true)
        {
            claims.push(Mention {
                object: id,
                consumer: consumer_of(placed, placed.object.name()),
                span: claim.class().span.or(placed.object.span()),
            });
        }
    }
    claims
}

fn mounts(assembly: &Assembly) -> Vec<Mention> {
    let mut mounts = Vec::new();
    for (id, placed) in assembly.objects() {
        let pod = pod_template(&placed.object).map(PodTemplate::of);
        for volume in pod.into_iter().flat_map(|pod| pod.volumes().iter()) {
            if let Some(name) = volume.claim_name().non_empty() {
                mounts.push(Mention {
                    object: id,
                    consumer: consumer_of(placed, name),
                    span: volume.claim_name().span,
                });
            }
        }
    }
    mounts
}
