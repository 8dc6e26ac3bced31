//! Needs that count only because an engine waits for the object.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

const API: &str = "gateway.networking.k8s.io/v1";

fn route() -> String {
    object(
        API,
        "HTTPRoute",
        "shop",
        "spec: {parentRefs: [{name: front}], rules: [{backendRefs: [{name: shop}]}]}",
    )
}

fn gateway(listener: &str) -> String {
    object(
        API,
        "Gateway",
        "front",
        &format!("spec: {{listeners: [{{{listener}}}]}}"),
    )
}

fn one_sync(manifests: &[String]) -> Repo {
    platform(&[("root", manifests)])
}

#[test]
fn a_route_holds_its_wave_until_it_has_its_gateway_and_its_backend() {
    let service = object("v1", "Service", "shop", "");
    one_sync(&[route(), gateway(""), service.clone()])
        .check(&[])
        .clean();
    one_sync(&[route(), in_wave(gateway(""), 1)])
        .check(&[])
        .has("blocked Gateway/root/front");
    one_sync(&[route(), in_wave(service, 1)])
        .check(&[])
        .has("blocked Service/root/shop");
}

#[test]
fn a_gateway_holds_its_wave_until_it_has_its_certificate() {
    let gateway = gateway("tls: {certificateRefs: [{name: tls}]}");
    let secret = in_wave(object("v1", "Secret", "tls", ""), 1);
    one_sync(&[gateway, secret])
        .check(&[])
        .has("blocked Secret/root/tls");
}

#[test]
fn an_argo_cd_without_the_check_does_not_wait() {
    let repo = one_sync(&[route(), in_wave(gateway(""), 1)]);
    repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: '3.0'}}");
    assert_eq!(repo.check(&[]).faults(), [""; 0]);
}

#[test]
fn flux_waits_for_a_route_only_by_an_expression() {
    let faults = |more: &str| {
        let kustomization = |name: &str, rest: &str| {
            let spec = format!(
                "  namespace: flux-system\nspec: {{path: ./{name}, targetNamespace: default, wait: true, \
                 sourceRef: {{kind: GitRepository, name: flux-system}}, {rest}}}"
            );
            object(
                "kustomize.toolkit.fluxcd.io/v1",
                "Kustomization",
                name,
                &spec,
            )
        };
        let phases =
            kustomization("shop", more) + &kustomization("edge", "dependsOn: [{name: shop}]");
        let files = [
            ("cluster/all.yaml", phases),
            ("shop/all.yaml", route()),
            ("edge/all.yaml", gateway("")),
        ];
        Repo::new(files)
            .check(&["--root", "cluster"])
            .find("Gateway/default/front")
            .len()
    };
    assert_eq!(faults(""), 0);
    assert_eq!(
        faults(&format!(
            "healthCheckExprs: [{{apiVersion: {API}, kind: HTTPRoute, current: x}}]"
        )),
        1
    );
}
