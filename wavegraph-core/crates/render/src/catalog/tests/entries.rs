//! What particular built-in entries say.

use super::*;

#[test]
fn remote_manifests_give_the_crds_of_their_version() {
    let names = |url: &str| {
        let rendered = Catalog::built_in().manifest(url, Span::NONE)?;
        Some(
            rendered
                .objects
                .iter()
                .map(|object| object.name().to_owned())
                .collect::<Vec<_>>(),
        )
    };
    let has_grpc = |version: &str| {
        let url = format!(
            "https://github.com/kubernetes-sigs/gateway-api/releases/download/{version}/standard-install.yaml"
        );
        names(&url)
            .unwrap()
            .iter()
            .any(|name| name.starts_with("grpcroutes."))
    };
    assert!(has_grpc("v1.1.0") && !has_grpc("v1.0.0"));

    let directory = "https://raw.githubusercontent.com/prometheus-operator/prometheus-operator/v0.80.0/example/prometheus-operator-crd";
    let one = names(&format!("{directory}/monitoring.coreos.com_probes.yaml"));
    assert_eq!(one.unwrap(), ["probes.monitoring.coreos.com"]);
    assert_eq!(
        names(&format!(
            "{directory}/monitoring.coreos.com_unheardofs.yaml"
        )),
        None
    );
}

#[test]
fn a_shared_name_needs_the_right_repository() {
    let values = Node::default();
    let from = |name, repository| {
        Catalog::built_in()
            .chart(&ChartQuery {
                repository,
                ..query(name, "", &values)
            })
            .is_some()
    };
    assert!(
        from(
            "base",
            "https://istio-release.storage.googleapis.com/charts"
        ) && !from("base", "https://charts.example")
    );
    assert!(
        from("external-dns", "oci://mirror.example/charts")
            && !from("external-dns", "https://charts.bitnami.com/bitnami")
    );
}

#[test]
fn every_fail_closed_webhook_of_a_default_release_has_pods_behind_it() {
    let values = Node::default();
    let mut unbacked = Vec::new();
    for entry in files::CHARTS.iter().flat_map(|file| &file.entries().charts) {
        for version in entry.checked.iter().map(Version::to_string) {
            let repository = entry.only_from.first().map_or("", String::as_str);
            let query = ChartQuery {
                repository,
                ..query(&entry.name, &version, &values)
            };
            let objects = Catalog::built_in().chart(&query).unwrap().objects;
            let pods = || {
                objects
                    .iter()
                    .filter_map(wavegraph_source::manifest::pod_template)
            };
            let webhooks = objects
                .iter()
                .flat_map(|object| object.node.field("webhooks").items());
            for called in webhooks.map(|webhook| webhook.at("clientConfig.service.name").str()) {
                let mut services = objects
                    .iter()
                    .filter(|object| object.kind() == "Service" && object.name() == called);
                let is_backed = services.any(|service| {
                    let wanted = service.spec().field("selector").entries();
                    pods().any(|pod| {
                        wanted.iter().all(|label| {
                            *pod.at("metadata.labels").field(&label.key) == label.value
                        })
                    })
                });
                // Istio's base chart registers a webhook that its istiod chart serves.
                if !is_backed && entry.name != "base" {
                    unbacked.push(format!("{} {version}: {called}", entry.name));
                }
            }
        }
    }
    assert!(unbacked.is_empty(), "{unbacked:?}");
}

fn object_of(group: &str, kind: &str) -> Object {
    let api_version = if group.is_empty() {
        "v1".to_owned()
    } else {
        format!("{group}/v1")
    };
    Object::new(node(&format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}}}"
    )))
}

#[test]
fn argo_cd_waits_for_the_kinds_that_its_release_has_a_check_for() {
    let mut catalog = Catalog::built_in();
    let route = object_of("gateway.networking.k8s.io", "HTTPRoute");
    assert!(
        catalog.is_awaited(&route, Waiter::ArgoCd) && !catalog.is_awaited(&route, Waiter::Kstatus)
    );
    assert!(catalog.is_awaited_by_argocd(&route, Some(Version::newest_of(3, 1))));
    assert!(!catalog.is_awaited_by_argocd(&route, Some(Version::newest_of(3, 0))));
    for (group, kind, is_awaited) in [
        ("s3.aws.upbound.io", "Bucket", true),
        ("aws.upbound.io", "ProviderConfig", false),
        ("operator.victoriametrics.com", "VMRule", true),
        ("gateway.networking.k8s.io", "TCPRoute", false),
        ("batch", "CronJob", false),
    ] {
        assert_eq!(
            catalog.is_awaited(&object_of(group, kind), Waiter::ArgoCd),
            is_awaited,
            "{kind}"
        );
    }
    catalog
        .extend(
            "own",
            "{version: 1, kinds: [{group: gateway.networking.k8s.io, kinds: [HTTPRoute]}]}",
        )
        .unwrap();
    assert!(!catalog.is_awaited(&route, Waiter::ArgoCd));
}

/// People copy these files to change them, and their copy then decides.
#[test]
fn no_file_says_that_argo_cd_waits_for_a_kind_without_a_check() {
    let catalog = Catalog::built_in();
    let files = files::KINDS
        .iter()
        .filter(|file| file.name != "argocd-health");
    let entries = files.flat_map(|file| &file.entries().kinds);
    for entry in entries.filter(|entry| entry.awaited_by.contains(&Waiter::ArgoCd)) {
        for kind in &entry.kinds {
            assert!(
                catalog.is_awaited(&object_of(&entry.group, kind), Waiter::ArgoCd),
                "{kind}"
            );
        }
    }
}

#[test]
fn grafana_needs_what_the_lists_in_its_values_name() {
    let values = "{
        envFromSecrets: [{name: '{{ .Release.Name }}-env'}, {name: spare, optional: true}],
        envValueFrom: {A: {secretKeyRef: {name: key}}, B: {configMapKeyRef: {name: setting}}},
        extraSecretMounts: [{name: volume, secretName: login}, {name: other, projected: {sources: [{secret: {name: part}}]}}],
        extraConfigmapMounts: [{name: volume, configMap: certs}],
        dashboardsConfigMaps: {default: boards},
        useStatefulSet: STATEFUL }";
    let wanted = [
        "ConfigMap/shop/boards",
        "ConfigMap/shop/certs",
        "ConfigMap/shop/setting",
        "Secret/shop/key",
        "Secret/shop/login",
        "Secret/shop/main-env",
        "Secret/shop/part",
    ];
    for chart in [
        "grafana",
        "kube-prometheus-stack",
        "victoria-metrics-k8s-stack",
    ] {
        for (is_stateful, kind) in [("false", "Deployment"), ("true", "StatefulSet")] {
            let own = values.replace("STATEFUL", is_stateful);
            let rendered = release(
                chart,
                "",
                &if chart == "grafana" {
                    own
                } else {
                    format!("grafana: {own}")
                },
            );
            let is_grafana =
                |object: &&Object| object.group() == "apps" && object.name() == "main-grafana";
            let workloads: Vec<_> = rendered.objects.iter().filter(is_grafana).collect();
            assert_eq!(
                workloads
                    .iter()
                    .map(|object| object.kind())
                    .collect::<Vec<_>>(),
                [kind]
            );
            let needs = Catalog::built_in().facts(workloads[0], Some("shop")).needs;
            let mut needs: Vec<_> = needs.iter().map(|need| need.resource.to_string()).collect();
            needs.sort();
            assert_eq!(needs, wanted, "{chart}");
        }
    }
}

#[test]
fn prometheus_needs_the_secrets_that_its_values_name() {
    let values = "prometheus: {prometheusSpec: {secrets: [etcd], configMaps: [targets]}}";
    let rendered = release("kube-prometheus-stack", "", values);
    let needs = Catalog::built_in()
        .facts(find(&rendered, "Prometheus").unwrap(), Some("shop"))
        .needs;
    let needs: Vec<_> = needs.iter().map(|need| need.resource.to_string()).collect();
    assert_eq!(
        needs,
        [
            "Controller/prometheus-operator",
            "Secret/shop/etcd",
            "ConfigMap/shop/targets"
        ]
    );
}
