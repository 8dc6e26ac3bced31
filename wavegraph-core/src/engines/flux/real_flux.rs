//! Rendering, compared with the flux command.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use wavegraph_render::Renderer;
use wavegraph_render::standalone::substitute::envsubst;
use wavegraph_render::substitute::{Variables, substitute};
use wavegraph_source::manifest::{Object, Rendered};
use wavegraph_source::{DiskTree, Sources, Span, path, yaml};
use wavegraph_testkit::{Output, Repo, private_network, tool};

use super::build::{add_common_metadata, build};
use super::data::define_inline;
use super::ignore;
use super::model::Kustomization;
use super::sources::Checkout;

/// What `flux build kustomization --dry-run` prints for `spec` in `directory`: no cluster is asked
/// for variables.
fn render_alone(renderer: &Renderer, directory: &str, spec: Kustomization<'_>) -> Rendered {
    let checkout = Checkout {
        path: directory.to_owned(),
        ..Checkout::default()
    };
    let mut rendered = build(
        renderer,
        &ignore::Cache::default(),
        &checkout,
        spec,
        spec.node.span,
    );
    let mut variables = Variables::default();
    define_inline(&mut variables, spec);
    if !variables.is_empty() {
        rendered
            .problems
            .extend(substitute(&mut rendered.objects, &variables).problems);
    }
    add_common_metadata(&mut rendered.objects, spec.common());
    rendered
}

/// The objects of the Kustomization in `manifest`, whose path starts at `repository`.
fn built(repository: &Path, manifest: &str) -> Vec<Value> {
    let renderer = Renderer::of(Sources::new(Arc::new(DiskTree::open(repository).unwrap())));
    let document = yaml::parse(manifest, |_| Span::NONE).single().unwrap();
    let object = Object::new(document);
    let spec = Kustomization::of(object.spec());
    let directory = path::join("", spec.common().path().str()).unwrap();
    let rendered = render_alone(&renderer, &directory, spec);
    assert!(rendered.problems.is_empty(), "{:?}", rendered.problems);
    rendered
        .objects
        .iter()
        .map(|object| serde_json::json!(object.node))
        .collect()
}

/// `spec` is YAML, written as if at the left margin.
fn kustomization_of(name: &str, path: &str, spec: &str) -> String {
    let source = "sourceRef: {kind: GitRepository, name: flux-system}";
    let spec = format!("interval: 10m\npath: {path}\nprune: true\n{source}\n{spec}");
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
         metadata: {{name: {name}, namespace: flux-system}}\nspec:\n  {}\n",
        spec.replace('\n', "\n  ")
    )
}

/// Without the labels that say which Kustomization owns an object.
fn comparable(objects: Vec<Value>) -> Vec<Value> {
    // Go's YAML writer adds a blank line before an indented line of a folded string.
    let text = serde_json::to_string(&objects)
        .unwrap()
        .replace("\\n\\n ", "\\n ");
    let mut objects: Vec<Value> = serde_json::from_str(&text).unwrap();
    for metadata in objects
        .iter_mut()
        .filter_map(|object| object["metadata"].as_object_mut())
    {
        if let Some(labels) = metadata.get_mut("labels").and_then(Value::as_object_mut) {
            labels.retain(|key, _| {
                !matches!(
                    key.as_str(),
                    "kustomize.toolkit.fluxcd.io/name" | "kustomize.toolkit.fluxcd.io/namespace"
                )
            });
        }
        metadata.retain(|_, value| value.as_object().is_none_or(|mapping| !mapping.is_empty()));
    }
    objects.sort_by_key(|object| {
        (
            object["kind"].to_string(),
            object["metadata"]["name"].to_string(),
        )
    });
    objects
}

#[test]
fn builds_equal_flux_build() {
    let Some(program) = tool("flux") else { return };
    let repo = Repo::txtar(
        r#"
        -- apps/web/settings.yml --
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data:
          host: www.${SITE}
          port: "${PORT:=80}"
          script: |
            echo $HOME $${KEPT} ${SITE^^}
          label: "site: ${PORT:=80}"
        -- apps/web/deep/er/raw.yaml --
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: raw
          annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}
        data: {text: "${SITE}"}
        -- apps/web/own/kustomization.yaml --
        resources: [deployment.yaml]
        -- apps/web/own/unlisted.yaml --
        not: an object
        -- apps/web/own/deployment.yaml --
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          template:
            spec:
              containers: [{name: web, image: "web:1"}]
        -- parts/account/kustomization.yaml --
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        resources: [account.yaml]
        -- parts/account/account.yaml --
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: runner}
        "#,
    );
    let specs = [
        "",
        "postBuild: {substitute: {SITE: shop}}",
        "targetNamespace: shop\nnamePrefix: a-\nnameSuffix: -z\ncomponents: [../../parts/account]",
        "images: [{name: web, newTag: v2}]\npatches: [{target: {kind: Deployment}, patch: '[{\"op\": \"add\", \"path\": \"/spec/replicas\", \"value\": 2}]'}]",
    ];
    for (path, spec) in ["./apps/web", "./apps/web/own"]
        .into_iter()
        .flat_map(|path| specs.map(|spec| (path, spec)))
    {
        let spec = if path.ends_with("own") {
            spec.replace("../../", "../../../")
        } else {
            spec.to_owned()
        };
        let manifest = kustomization_of("web", path, &spec);
        repo.write("web.yaml", &manifest);
        let arguments = [
            "build",
            "kustomization",
            "web",
            "--dry-run",
            "--path",
            path,
            "--kustomization-file",
            "web.yaml",
        ];
        let expected = repo.run(&program, &arguments).success().yaml_documents();
        assert_eq!(
            comparable(built(repo.path(), &manifest)),
            comparable(expected),
            "{path} {spec}"
        );
    }
}

#[test]
fn substitution_equals_flux_envsubst() {
    let Some(program) = tool("flux") else { return };
    let repo = Repo::empty();
    let values = [("A", "one/two.tar.gz"), ("E", "")];
    let texts = [
        "$A $$A $${A} $$$${A} ${A}${E} ${N}. ${E:-x} ${N:=a${A}b} ${N=} ${A:+x} ${N:?x}",
        "${#A} ${A^} ${A^^} ${A,,} ${A:4} ${A:4:3} ${A:40} ${A:x}",
        "${A#*/} ${A##*.} ${A%.*} ${A%%.*} ${A#o?e} ${A#none}",
        r"${A/o/0} ${A//o/0} ${A//o/} ${A/#one/1} ${A/%gz/xz} ${A//\//-} ${A/o/${A}}",
        "${A-x}",
        "${a.b}",
        "${}",
        "${A/o}",
        "${A#}",
    ];
    for text in texts {
        let real = Output::with_input(
            repo.command(&program).arg("envsubst").envs(values),
            &format!("{text}\n"),
        );
        let expected = real
            .stderr
            .is_empty()
            .then(|| real.stdout.trim_end_matches('\n').to_owned());
        assert_eq!(envsubst(text, &values), expected, "{text}");
    }
}

/// `FLUX_CHECKOUT=DIR FLUX_ROOT=PATH cargo test --lib real_flux -- --ignored --nocapture`
#[test]
#[ignore = "needs a checkout of a Flux repository"]
fn a_checkout_builds_as_flux_builds_it() {
    let [checkout, root] =
        ["FLUX_CHECKOUT", "FLUX_ROOT"].map(|name| std::env::var(name).expect(name));
    private_network(|| {
        let program = tool("flux").expect("flux is installed");
        let repo = Repo::copy_of(&checkout);
        let mut open: Vec<Value> =
            vec![serde_yaml::from_str(&kustomization_of("flux-system", &root, "")).unwrap()];
        let mut equal = 0;
        let mut unbuilt = 0;
        while let Some(next) = open.pop() {
            let name = next["metadata"]["name"].as_str().unwrap();
            let path = next["spec"]["path"].as_str().unwrap_or(".");
            let namespace = next["metadata"]["namespace"]
                .as_str()
                .unwrap_or("flux-system");
            let manifest = serde_yaml::to_string(&next).unwrap();
            repo.write("compared.yaml", &manifest);
            let arguments = [
                "build",
                "kustomization",
                name,
                "-n",
                namespace,
                "--dry-run",
                "--path",
                path,
                "--kustomization-file",
                "compared.yaml",
            ];
            let real = repo.run(&program, &arguments);
            if real.stdout.is_empty() {
                unbuilt += 1;
                continue;
            }
            let expected = real.yaml_documents();
            open.extend(
                expected
                    .iter()
                    .filter(|object| {
                        object["kind"] == "Kustomization" && object["metadata"]["name"] != name
                    })
                    .cloned(),
            );
            assert_eq!(
                comparable(built(repo.path(), &manifest)),
                comparable(expected),
                "{name}"
            );
            equal += 1;
        }
        eprintln!("{equal} Kustomizations are equal; flux cannot build {unbuilt} offline");
        assert!(equal > 0);
    });
}
