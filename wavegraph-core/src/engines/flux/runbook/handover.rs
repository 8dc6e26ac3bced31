//! The handover to Flux.

use std::collections::BTreeSet;

use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::{Node, Span, path};

use crate::config::Release;
use crate::engines::flux::{Flux, FluxRoot, OPERATOR_GROUP};
use crate::engines::handover::GitOps;
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::RunbookContext;
use crate::runbook::{Instruction, InstructionKind};

const NAMESPACE: &str = "flux-system";
/// Names the repository where no file does.
const URL: &str = "GIT_URL";

/// The option for the controllers that the cluster's objects need and a plain `flux install` lacks.
fn extra_components(site: &RunbookContext<'_>, root: &FluxRoot) -> Option<Shell> {
    let mut components = BTreeSet::new();
    for (_, placed) in site
        .analysis
        .assembly
        .objects()
        .filter(|(_, placed)| placed.cluster == root.cluster)
    {
        components.extend(match (placed.object.group(), placed.object.kind()) {
            ("image.toolkit.fluxcd.io", "ImageUpdateAutomation") => {
                &["image-reflector-controller", "image-automation-controller"][..]
            }
            ("image.toolkit.fluxcd.io", _) => &["image-reflector-controller"],
            ("source.extensions.fluxcd.io", _) => &["source-watcher"],
            _ => &[],
        });
    }
    let components: Vec<&str> = components.into_iter().copied().collect();
    (!components.is_empty()).then(|| sh!("--components-extra={}", components.join(",")))
}

/// Where the first source and its Secret are.
fn source_namespace<'a>(site: &RunbookContext<'a>, root: &FluxRoot) -> &'a str {
    let Some(declared) = site.declaration(root.phase) else {
        return NAMESPACE;
    };
    declared
        .object
        .spec()
        .at("sourceRef.namespace")
        .non_empty()
        .unwrap_or(declared.namespace)
}

fn namespace_option(namespace: &str) -> Option<Shell> {
    (namespace != NAMESPACE).then(|| sh!("--namespace={}", namespace))
}

pub(super) fn start_flux(writer: &mut Writer<'_>, phase: PhaseIndex) -> Option<Action> {
    let site = writer.site;
    let root = site
        .analysis
        .engine::<Flux>()
        .roots
        .iter()
        .find(|root| root.phase == phase)?;
    let place = path::shown(&root.path);
    if writer.has_forerunner(root.cluster)
        && site
            .analysis
            .assembly
            .handovers
            .is_pointed(GitOps::Flux, root.cluster)
    {
        let text = format!("An earlier step has pointed Flux at `{place}`.");
        return Some((
            format!("By itself: Flux reads `{place}`"),
            vec![InstructionKind::Note.says(text)],
        ));
    }
    let mut instructions = writer.restore(root.cluster);
    if !writer.has_forerunner(root.cluster) {
        instructions.push(install_flux(writer, root));
    }
    instructions.extend(await_credentials(writer, root));
    instructions.push(point_flux(writer, root));
    Some((format!("Hand over to Flux with `{place}`"), instructions))
}

fn install_flux(writer: &Writer<'_>, root: &FluxRoot) -> Instruction {
    let site = writer.site;
    if !root.instance.is_null() {
        let text = format!(
            "install the Flux operator in namespace `{NAMESPACE}`, since nothing here does that first."
        );
        return InstructionKind::ByHand.says(text);
    }
    let components = path::child(&root.path, "flux-system/gotk-components.yaml");
    let is_written = site
        .analysis
        .sources()
        .file(&components)
        .is_ok_and(|file| file.text.contains("kind: Deployment"));
    let commands = match is_written {
        true => vec![
            sh!(
                "kubectl apply --server-side --filename={}",
                Shell::path(&components)
            ),
            sh!(
                "kubectl wait --timeout=5m --for=condition=Established customresourcedefinitions --selector=app.kubernetes.io/part-of=flux"
            ),
        ],
        false => vec![sh!("flux install").with(extra_components(site, root))],
    };
    let text = match site.analysis.config().versions.flux.filter(|_| !is_written) {
        Some(Release(major, minor)) if minor != u32::MAX => {
            format!("Install Flux, with a `flux` program of version {major}.{minor}.")
        }
        _ => "Install Flux.".to_owned(),
    };
    site.instruct(root.cluster, InstructionKind::Apply, text, commands)
}

fn await_credentials(writer: &mut Writer<'_>, root: &FluxRoot) -> Vec<Instruction> {
    if root.secret.is_empty() {
        return Vec::new();
    }
    let (site, secret) = (writer.site, &root.secret);
    writer.require(
        format!("A key or token that can read the repository, for the Secret `{secret}`"),
        &[root.phase],
        Span::NONE,
    );
    let (namespace, url) = (source_namespace(site, root), url(writer, root));
    let (create, options) = match root.url.strip_prefix("oci://") {
        Some(address) => {
            let registry = address
                .split('/')
                .next()
                .and_then(|host| host.rsplit('@').next());
            (
                sh!(
                    "flux create secret oci --url={}",
                    registry.unwrap_or_default()
                ),
                "`--username` and `--password`",
            )
        }
        None => (
            sh!("flux create secret git --url={}", url),
            "`--private-key-file`, or `--username` and `--password`",
        ),
    };
    let create = create
        .with(namespace_option(namespace))
        .with([sh!("-- {}", secret)]);
    let text = format!("In another shell, give Flux its credentials. Add {options}.");
    let exists = sh!("kubectl get --namespace={} -- secret {}", namespace, secret);
    vec![
        site.instruct(root.cluster, InstructionKind::Note, text, [create]),
        site.instruct(
            root.cluster,
            InstructionKind::Await,
            format!("until the Secret `{secret}` exists."),
            [exists],
        ),
    ]
}

fn point_flux(writer: &mut Writer<'_>, root: &FluxRoot) -> Instruction {
    let site = writer.site;
    let Some(declared) = site.declaration(root.phase) else {
        return writer.apply_by_hand(root.phase, root.cluster, &root.path, NAMESPACE);
    };
    if let Some(file) = site.file(root.instance.span) {
        let is_manifest = site
            .analysis
            .sources()
            .file(&file)
            .is_ok_and(|file| file.text.contains(OPERATOR_GROUP));
        return match is_manifest {
            true => writer.apply_by_hand(root.phase, root.cluster, &file, NAMESPACE),
            false => InstructionKind::ByHand.says(format!(
                "install the flux-instance chart with the values in `{file}`."
            )),
        };
    }
    // A Kustomization that no file holds has one span throughout.
    let written = site
        .file(declared.object.span())
        .filter(|_| declared.object.node.span != declared.object.span());
    if let Some(file) = written {
        let directory = path::parent(&file);
        let is_whole = directory != root.path
            && wavegraph_render::kustomize::file_in(site.analysis.sources(), directory).is_some();
        return writer.apply_by_hand(
            root.phase,
            root.cluster,
            if is_whole { directory } else { &file },
            NAMESPACE,
        );
    }
    let source = declared.object.spec().field("sourceRef");
    let namespace = source_namespace(site, root);
    let mut reference = source.field("name").str().to_owned();
    if namespace != NAMESPACE {
        reference = format!("{reference}.{namespace}");
    }
    if source.field("kind").str() != "GitRepository" {
        reference = format!("{}/{reference}", source.field("kind").str());
    }
    let (make_source, diagnostic) = make_source(writer, root, source);
    let make_kustomization = sh!(
        "flux create kustomization --source={} --path={} --prune --interval=10m -- {}",
        reference,
        Shell::path(&root.path),
        declared.object.name()
    );
    let text = format!("No file holds the first Kustomization, so make one{diagnostic}");
    site.instruct(
        root.cluster,
        InstructionKind::Apply,
        text,
        [make_source, make_kustomization],
    )
}

/// The command that makes the first source, and the end of a sentence about it.
fn make_source(writer: &mut Writer<'_>, root: &FluxRoot, reference: &Node) -> (Shell, String) {
    let (site, kind, name) = (
        writer.site,
        reference.field("kind").str(),
        reference.field("name").str(),
    );
    let mut objects = site.objects(root.phase).iter().map(|placed| &placed.object);
    let written =
        objects.find(|it| it.kind() == kind && it.name() == name && it.node.span != it.span());
    // Only a file that holds nothing else, and needs nothing filled in, can be applied as it is.
    let file = written
        .filter(|it| it.namespace().is_some())
        .and_then(|it| site.analysis.sources().file_of(it.span()));
    if let Some(file) = file.filter(|it| it.yaml().documents.len() == 1 && !it.text.contains("${"))
    {
        let apply = sh!(
            "kubectl apply --server-side --filename={}",
            Shell::path(&file.path)
        );
        return (apply, format!(" that reads the source in `{}`.", file.path));
    }
    let pinned = written.map(|source| source.spec().field("ref"));
    let pinned = ["digest", "commit", "name", "semver", "tag"]
        .into_iter()
        .find_map(|key| Some((key, pinned?.field(key).non_empty()?)));
    let is_oci = kind == "OCIRepository";
    let (key, revision) = pinned.unwrap_or(match root.branch.as_str() {
        "" if is_oci => ("tag", "latest"),
        "" => ("branch", "main"),
        branch => ("branch", branch),
    });
    let option = match key {
        "name" => "ref-name",
        "semver" => "tag-semver",
        same => same,
    };
    let create = sh!(
        "flux create source {} --url={} --{}={}",
        if is_oci { "oci" } else { "git" },
        url(writer, root),
        option,
        revision
    )
    .with((!root.secret.is_empty()).then(|| sh!("--secret-ref={}", root.secret)))
    .with(namespace_option(source_namespace(site, root)))
    .with([sh!("-- {}", name)]);
    (
        create,
        format!(" that reads {key} `{revision}`. A private repository also takes `--secret-ref`."),
    )
}

/// A URL with a password in it is asked for like one that is unknown.
fn url(writer: &mut Writer<'_>, root: &FluxRoot) -> Shell {
    let login = root
        .url
        .split_once("://")
        .and_then(|(_, rest)| rest.split_once('@'))
        .map(|(login, _)| login);
    if !root.url.is_empty() && login.is_none_or(|login| login == "git") {
        return sh!("{}", root.url);
    }
    writer.require(
        format!("`{URL}`, set to this repository's URL"),
        &[root.phase],
        Span::NONE,
    );
    Shell::variable(URL)
}
