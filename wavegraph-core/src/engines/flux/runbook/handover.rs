//! The handover to Flux.

use std::collections::BTreeSet;

use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::manifest::Object;
use wavegraph_source::{GitUrl, Span, path};

use crate::config::Release;
use crate::engines::flux::model::{Kustomization, Revision, Source};
use crate::engines::flux::{Flux, FluxRoot, OPERATOR_GROUP};
use crate::engines::handover::GitOps;
use crate::runbook::context::RunbookContext;
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind};

const NAMESPACE: &str = "flux-system";
/// The shell variable for a repository's URL that is unknown or must not be printed.
const URL_VARIABLE: &str = "GIT_URL";

/// The option for the controllers that the cluster's objects need and a plain `flux install` lacks.
fn extra_components(context: &RunbookContext<'_>, root: &FluxRoot) -> Option<Shell> {
    let mut components = BTreeSet::new();
    for (_, placed) in context.analysis.assembly.objects() {
        if placed.cluster != root.cluster {
            continue;
        }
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
fn source_namespace<'a>(context: &RunbookContext<'a>, root: &FluxRoot) -> &'a str {
    let Some(declared) = context.declaration(root.phase) else {
        return NAMESPACE;
    };
    let source = Kustomization::of(declared.object.spec()).source_ref();
    source.target().namespace().unwrap_or(declared.namespace)
}

fn namespace_option(namespace: &str) -> Option<Shell> {
    (namespace != NAMESPACE).then(|| sh!("--namespace={}", namespace))
}

pub(super) fn start_flux(writer: &mut Writer<'_>, phase: PhaseIndex) -> Option<Action> {
    let context = writer.context;
    let root = context
        .analysis
        .engine::<Flux>()
        .roots
        .iter()
        .find(|root| root.phase == phase)?;
    let place = path::labelled(&root.path);
    if writer.has_forerunner(root.cluster)
        && context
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
    let context = writer.context;
    if !root.instance.is_null() {
        let text = format!(
            "install the Flux operator in namespace `{NAMESPACE}`, since nothing here does that first."
        );
        return InstructionKind::ByHand.says(text);
    }
    let components = path::child(&root.path, "flux-system/gotk-components.yaml");
    let has_manifests = file_contains(context, &components, "kind: Deployment");
    let commands = match has_manifests {
        true => vec![
            sh!(
                "kubectl apply --server-side --filename={}",
                Shell::path(&components)
            ),
            sh!(
                "kubectl wait --timeout=5m --for=condition=Established customresourcedefinitions --selector=app.kubernetes.io/part-of=flux"
            ),
        ],
        false => vec![sh!("flux install").with(extra_components(context, root))],
    };
    let text = match context
        .analysis
        .config()
        .versions
        .flux
        .filter(|_| !has_manifests)
    {
        Some(Release(major, minor)) if minor != u32::MAX => {
            format!("Install Flux, with a `flux` program of version {major}.{minor}.")
        }
        _ => "Install Flux.".to_owned(),
    };
    context.instruct(root.cluster, InstructionKind::Apply, text, commands)
}

fn file_contains(context: &RunbookContext<'_>, path: &str, text: &str) -> bool {
    let file = context.analysis.sources().file(path);
    file.is_ok_and(|file| file.text.contains(text))
}

fn await_credentials(writer: &mut Writer<'_>, root: &FluxRoot) -> Vec<Instruction> {
    if root.secret.is_empty() {
        return Vec::new();
    }
    let context = writer.context;
    let secret = &root.secret;
    writer.require(
        format!("A key or token that can read the repository, for the Secret `{secret}`"),
        &[root.phase],
        Span::NONE,
    );
    let namespace = source_namespace(context, root);
    let url = url_argument(writer, root);
    let create;
    let options;
    if root.url.starts_with("oci://") {
        let registry = GitUrl::new(&root.url).authority();
        create = sh!("flux create secret oci --url={}", registry);
        options = "`--username` and `--password`";
    } else {
        create = sh!("flux create secret git --url={}", url);
        options = "`--private-key-file`, or `--username` and `--password`";
    }
    let create = create
        .with(namespace_option(namespace))
        .with([sh!("-- {}", secret)]);
    let text = format!("In another shell, give Flux its credentials. Add {options}.");
    let exists = sh!("kubectl get --namespace={} -- secret {}", namespace, secret);
    vec![
        context.instruct(root.cluster, InstructionKind::Note, text, [create]),
        context.instruct(
            root.cluster,
            InstructionKind::Await,
            format!("until the Secret `{secret}` exists."),
            [exists],
        ),
    ]
}

fn point_flux(writer: &mut Writer<'_>, root: &FluxRoot) -> Instruction {
    let context = writer.context;
    let Some(declared) = context.declaration(root.phase) else {
        return writer.apply_by_hand(root.phase, root.cluster, &root.path, NAMESPACE);
    };
    if let Some(file) = context.file(root.instance.span) {
        return match file_contains(context, &file, OPERATOR_GROUP) {
            true => writer.apply_by_hand(root.phase, root.cluster, &file, NAMESPACE),
            false => InstructionKind::ByHand.says(format!(
                "install the flux-instance chart with the values in `{file}`."
            )),
        };
    }
    if is_written(declared.object)
        && let Some(file) = context.file(declared.object.span())
    {
        let directory = path::parent(&file);
        let is_kustomize_directory = directory != root.path
            && wavegraph_render::kustomize::file_in(context.analysis.sources(), directory)
                .is_some();
        return writer.apply_by_hand(
            root.phase,
            root.cluster,
            if is_kustomize_directory {
                directory
            } else {
                &file
            },
            NAMESPACE,
        );
    }
    create_first_kustomization(writer, root, declared.object)
}

/// Whether a file holds the object. One that wavegraph makes up has a single span for all its fields.
fn is_written(object: &Object) -> bool {
    object.node.span != object.span()
}

fn create_first_kustomization(
    writer: &mut Writer<'_>,
    root: &FluxRoot,
    kustomization: &Object,
) -> Instruction {
    let context = writer.context;
    let reference = Kustomization::of(kustomization.spec())
        .source_ref()
        .target();
    let kind = reference.kind().unwrap_or("");
    let name = reference.name().str();
    let source = create_first_source(writer, root, kind, name);

    // The `flux` program takes `[KIND/]NAME[.NAMESPACE]`.
    let mut source_option = name.to_owned();
    let namespace = source_namespace(context, root);
    if namespace != NAMESPACE {
        source_option = format!("{source_option}.{namespace}");
    }
    if kind != "GitRepository" {
        source_option = format!("{kind}/{source_option}");
    }
    let create = sh!(
        "flux create kustomization --source={} --path={} --prune --interval=10m -- {}",
        source_option,
        Shell::path(path::in_tree(&root.path)),
        kustomization.name()
    );
    let text = format!(
        "No file holds the first Kustomization, so make one that reads {}",
        source.description
    );
    context.instruct(
        root.cluster,
        InstructionKind::Apply,
        text,
        [source.command, create],
    )
}

struct FirstSource {
    command: Shell,
    /// Ends a sentence that says what the first Kustomization reads.
    description: String,
}

fn create_first_source(
    writer: &mut Writer<'_>,
    root: &FluxRoot,
    kind: &str,
    name: &str,
) -> FirstSource {
    let context = writer.context;
    let mut objects = context
        .objects(root.phase)
        .iter()
        .map(|placed| &placed.object);
    let written = objects.find(|it| it.kind() == kind && it.name() == name && is_written(it));
    if let Some(source) = written.and_then(|source| apply_source_file(context, source)) {
        return source;
    }

    let is_oci = kind == "OCIRepository";
    let pinned = written.and_then(|source| Source::of(source.spec()).pinned_revision());
    let Revision { key, value } = pinned.unwrap_or(match root.branch.as_str() {
        "" if is_oci => Revision {
            key: "tag",
            value: "latest",
        },
        "" => Revision {
            key: "branch",
            value: "main",
        },
        value => Revision {
            key: "branch",
            value,
        },
    });
    let option = match key {
        "name" => "ref-name",
        "semver" => "tag-semver",
        same => same,
    };
    let command = sh!(
        "flux create source {} --url={} --{}={}",
        if is_oci { "oci" } else { "git" },
        url_argument(writer, root),
        option,
        value
    )
    .with((!root.secret.is_empty()).then(|| sh!("--secret-ref={}", root.secret)))
    .with(namespace_option(source_namespace(context, root)))
    .with([sh!("-- {}", name)]);
    FirstSource {
        command,
        description: format!("{key} `{value}`. A private repository also takes `--secret-ref`."),
    }
}

/// Only a file that holds nothing else, and needs nothing filled in, can be applied as it is.
fn apply_source_file(context: &RunbookContext<'_>, source: &Object) -> Option<FirstSource> {
    let file = context.analysis.sources().file_of(source.span())?;
    if source.namespace().is_none() || file.yaml().documents.len() != 1 || file.text.contains("${")
    {
        return None;
    }
    Some(FirstSource {
        command: sh!(
            "kubectl apply --server-side --filename={}",
            Shell::path(&file.path)
        ),
        description: format!("the source in `{}`.", path::labelled(&file.path)),
    })
}

/// The repository's URL. One that is unknown, or may hold a password, is left to a shell variable.
fn url_argument(writer: &mut Writer<'_>, root: &FluxRoot) -> Shell {
    let url = GitUrl::new(&root.url);
    // A password such as `12/34` reads as a port and the start of a path, which then holds the `@`.
    let may_hold_password =
        url.has_credentials() || url.path().contains('@') || url.query().contains('@');
    if !root.url.is_empty() && !may_hold_password {
        return sh!("{}", root.url);
    }
    writer.require(
        format!("`{URL_VARIABLE}`, set to this repository's URL"),
        &[root.phase],
        Span::NONE,
    );
    Shell::variable(URL_VARIABLE)
}
