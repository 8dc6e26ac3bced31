//! A platform of over 200 phases, in four environments and six clusters.
//!
//! | Environment | Engine | Has |
//! |---|---|---|
//! | `hub` | Argo CD, with three clusters | Gated waves with a loop that `fix` undoes |
//! | `production` | Flux | A loop of `dependsOn`, which `fix` leaves |
//! | `staging` | Flux | A chart that is not read |
//! | `edge` | Flux | No fault |

use wavegraph_testkit::Repo;

use crate::fixtures::{application, late_crd};

const SERVICES: usize = 27;
const APPLICATIONS: usize = 36;
const LONG_NAME: &str = "wwwmmm-warehouse-management-middleware-gateway";

pub fn generate() -> Repo {
    let repo = late_crd();
    add_applications(&repo);
    add_services(&repo);
    for cluster in ["production", "staging", "edge"] {
        add_cluster(&repo, cluster);
    }
    repo.write(
        "clusters/production/loop.yaml",
        [
            kustomization("ledger", "services/ledger", &["billing"]),
            kustomization("billing", "services/billing", &["ledger"]),
            kustomization("invoices", "services/invoices", &["billing"]),
        ]
        .concat(),
    );
    repo.write(
        "clusters/staging/vendor.yaml",
        kustomization("vendor", "services/vendor", &[]),
    );
    repo.write("wavegraph.yaml", ENVIRONMENTS);
    repo
}

const ENVIRONMENTS: &str = "
version: 1
environments:
  hub: {roots: [{path: root.yaml}]}
  production: {roots: [{path: clusters/production}]}
  staging: {roots: [{path: clusters/staging}]}
  edge: {roots: [{path: clusters/edge}]}
";

fn add_applications(repo: &Repo) {
    let servers = ["kubernetes.default.svc", "east.example", "west.example"];
    for index in 0..APPLICATIONS {
        let name = format!("team-{index}");
        let manifest = application(&name, 3 + index as i32 / 12, "platform");
        let manifest = manifest.replace(servers[0], servers[index % servers.len()]);
        repo.write(format!("apps/{name}.yaml"), manifest);
        repo.write(format!("{name}/settings.yaml"), config_map(&name));
    }
}

fn service_name(index: usize) -> String {
    match index {
        1 => LONG_NAME.into(),
        _ => format!("service-{index}"),
    }
}

fn add_services(repo: &Repo) {
    let chart = "{apiVersion: v2, name: service, version: 1.0.0}";
    repo.write("charts/service/Chart.yaml", chart);
    repo.write(
        "charts/service/templates/settings.yaml",
        config_map("'{{ .Release.Name }}-settings'"),
    );
    let others = ["ledger", "billing", "invoices"].map(String::from);
    for name in (0..SERVICES).map(service_name).chain(others) {
        let source = "{kind: GitRepository, name: flux-system}";
        repo.write(
            format!("services/{name}/release.yaml"),
            release(&name, "./charts/service", source),
        );
    }
    let registry = "---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: vendor, namespace: flux-system}
spec: {url: \"https://charts.example\"}
";
    repo.write(
        "services/vendor/release.yaml",
        release("vendor", "closed", "{kind: HelmRepository, name: vendor}") + registry,
    );
}

/// Three services start at once, and each of the others follows an earlier one.
fn add_cluster(repo: &Repo, cluster: &str) {
    let mut manifests = String::new();
    for index in 0..SERVICES {
        let name = service_name(index);
        let earlier = Vec::from_iter(index.checked_sub(3).map(|it| service_name(it % 12)));
        let earlier = Vec::from_iter(earlier.iter().map(String::as_str));
        manifests += &kustomization(&name, &format!("services/{name}"), &earlier);
    }
    repo.write(format!("clusters/{cluster}/services.yaml"), manifests);
}

fn kustomization(name: &str, path: &str, after: &[&str]) -> String {
    let after = Vec::from_iter(after.iter().map(|name| format!("{{name: {name}}}")));
    format!(
        "---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}, namespace: flux-system}}
spec:
  interval: 10m
  path: ./{path}
  prune: true
  wait: true
  sourceRef: {{kind: GitRepository, name: flux-system}}
  dependsOn: [{}]
",
        after.join(", ")
    )
}

fn release(name: &str, chart: &str, source: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: {name}, namespace: flux-system}}
spec:
  interval: 10m
  chart:
    spec: {{chart: {chart}, sourceRef: {source}}}
"
    )
}

fn config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}
