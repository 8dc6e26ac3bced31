use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_graph::{Outcome, PhaseKind};
use wavegraph_source::{Node, Span};

use super::Rule;
use crate::check::{Analysis, Fault};
use crate::engines::Engines;
use crate::engines::flux::OPERATOR_GROUP;
use crate::engines::repositories::normalize;

pub(super) const RULE: Rule = Rule {
    id: "self-hosted-source",
    summary: "A Git server or registry that the repository both deploys and is read from",
    explanation: "\
Finds an Argo CD or Flux source whose host runs in the cluster that reads from it: the address of a \
Service there, or a host that one of its Ingresses or routes serves.

## Why it hurts

It works for as long as the cluster does. After a loss, the engine cannot fetch the manifests that \
would bring the server back, and the server's data may be gone too.

## How to mend it

Keep a mirror outside the cluster, and read from it at least what the server itself needs:

```diff
 source:
-  repoURL: http://gitea-http.gitea:3000/ops/platform
+  repoURL: https://git.example/ops/platform
```
",
    find,
};

/// Where something is deployed that answers for a host.
#[derive(Clone, Copy)]
struct Server {
    phase: PhaseIndex,
    span: Span,
}

fn find(analysis: &Analysis) -> Vec<Fault> {
    let mut readers: IndexMap<(ClusterId, String), Vec<(PhaseIndex, &Node)>> = IndexMap::new();
    for (phase, cluster, url) in source_urls(analysis) {
        let host = normalize(url.str())
            .split('/')
            .next()
            .unwrap_or_default()
            .to_owned();
        readers
            .entry((cluster, host))
            .or_default()
            .push((phase, url));
    }
    if readers.is_empty() {
        return Vec::new();
    }
    let published = published_hosts(analysis);
    let mut faults = Vec::new();
    for ((cluster, host), readers) in &readers {
        let server = published.get(&(*cluster, host.as_str())).copied();
        let Some(server) = server.or_else(|| service_behind(analysis, *cluster, host)) else {
            continue;
        };
        let ((reader, url), owner) = (readers[0], analysis.name(server.phase));
        let message = format!(
            "{} reads from {host}, which {owner} runs in the same cluster",
            analysis.name(reader)
        );
        let mut fault = Fault::new(Outcome::Fragile, reader, message, url.span)
            .label("is lost with the cluster")
            .related(server.span, "serves that host")
            .help(
                "mirror it outside the cluster, and read from the mirror until the server is back",
            );
        if readers.len() > 1 {
            fault = fault.note(format!("{} sources name this host", readers.len()));
        }
        faults.push(Fault {
            providers: vec![server.phase],
            ..fault
        });
    }
    faults
}

/// Each URL that an engine reads from, with the phase that names it and the engine's cluster.
fn source_urls(analysis: &Analysis) -> impl Iterator<Item = (PhaseIndex, ClusterId, &Node)> {
    let applications = analysis.engines.argocd.applications.iter();
    let of_argocd = applications.flat_map(|it| {
        it.sources()
            .iter()
            .map(|source| (it.phase, it.home, source.field("repoURL")))
    });
    let of_flux = analysis.assembly.objects().filter_map(|(_, placed)| {
        let spec = placed.object.spec();
        let url = match placed.object.group() {
            "source.toolkit.fluxcd.io" => spec.get("url").or(spec.get("endpoint"))?,
            OPERATOR_GROUP => spec.at("sync.url"),
            _ => return None,
        };
        Some((placed.phase, placed.cluster, url))
    });
    of_argocd
        .chain(of_flux)
        .filter(|(_, _, url)| url.non_empty().is_some_and(|url| !url.contains("${")))
}

/// The hosts of Ingresses and routes, and those that an unread chart's values give to its own.
fn published_hosts(analysis: &Analysis) -> FxHashMap<(ClusterId, &str), Server> {
    let mut servers = FxHashMap::default();
    for (_, placed) in analysis.assembly.objects() {
        let (object, mut hosts) = (&placed.object, Vec::new());
        match object.kind() {
            "Ingress" | "HTTPRoute" | "TLSRoute" | "Route" => {
                collect_hosts(object.spec(), true, &mut hosts)
            }
            "HelmRelease" => collect_hosts(object.spec().field("values"), false, &mut hosts),
            _ => {}
        }
        for host in hosts {
            servers
                .entry((placed.cluster, host.str()))
                .or_insert(Server {
                    phase: placed.phase,
                    span: host.span,
                });
        }
    }
    servers
}

/// Outside an Ingress or route, a key called `host` is as likely to name a server that is only used.
fn collect_hosts<'a>(node: &'a Node, in_route: bool, hosts: &mut Vec<&'a Node>) {
    node.items()
        .iter()
        .for_each(|item| collect_hosts(item, in_route, hosts));
    for entry in node.entries() {
        let (key, value) = (entry.key.as_str(), &entry.value);
        if in_route && matches!(key, "host" | "hosts" | "hostname" | "hostnames" | "core") {
            hosts.extend(
                value
                    .items()
                    .iter()
                    .chain([value])
                    .filter(|host| host.non_empty().is_some()),
            );
        }
        if key != "filters" && value.get("enabled").and_then(Node::as_bool) != Some(false) {
            collect_hosts(
                value,
                in_route || matches!(key, "ingress" | "route" | "httpRoute"),
                hosts,
            );
        }
    }
}

/// What answers at `name.namespace`, or at `name.namespace.svc` and longer forms.
fn service_behind(analysis: &Analysis, cluster: ClusterId, host: &str) -> Option<Server> {
    let labels: Vec<_> = host.split('.').collect();
    let ([name, namespace] | [name, namespace, "svc", ..]) = labels[..] else {
        return None;
    };
    let assembly = &analysis.assembly;
    if let Some(service) = assembly
        .find(cluster, "Service", Some(namespace), name)
        .next()
    {
        let service = assembly.object(service);
        let is_alias = service.object.spec().field("type").str() == "ExternalName";
        return (!is_alias).then(|| Server {
            phase: service.phase,
            span: service.object.name_span(),
        });
    }
    // A chart that was not read names its Services after its release.
    let Engines { argocd, flux, .. } = &analysis.engines;
    let applications = argocd.applications.iter().map(|it| {
        (
            it.phase,
            &it.object,
            it.object.spec().at("destination.namespace").str(),
        )
    });
    let releases = flux
        .units
        .iter()
        .filter(|unit| unit.kind == PhaseKind::HelmRelease);
    let releases = releases.map(|it| {
        (
            it.phase,
            &it.object,
            it.spec()
                .field("targetNamespace")
                .non_empty()
                .unwrap_or(&it.namespace),
        )
    });
    let (phase, release, _) = applications
        .chain(releases)
        .find(|&(phase, release, target)| {
            let is_namesake = name
                .strip_prefix(release.name())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
            target == namespace
                && is_namesake
                && analysis.graph().phase(phase).cluster == Some(cluster)
        })?;
    Some(Server {
        phase,
        span: release.name_span(),
    })
}
