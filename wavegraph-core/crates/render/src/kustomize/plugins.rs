//! `generators` and `transformers`. Kustomize's own are built in; a program is never run.

use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem};

use super::build::Build;
use super::builder::Builder;
use super::directory::Directory;
use super::fields::FieldSpec;
use super::patch::Patch;
use super::release::Program;
use super::{charts, generators, images, ksops, replacements, transformers};

fn not_run(plugin: &Object) -> Problem {
    Problem::unread(
        format!(
            "wavegraph does not run the kustomize plugin {}",
            plugin.kind()
        ),
        plugin.span(),
    )
}

/// Refuses a plugin that is a program of its own, where kustomize may start none.
pub(super) fn check_allowed(program: Program, plugin: &Object) -> Result<(), Problem> {
    if program.runs_others || plugin.api_version() == "builtin" {
        return Ok(());
    }
    let remedy = if ksops::is_configured_by(plugin) {
        "list its files under `resources`, and set `decryption`"
    } else {
        "commit its output instead"
    };
    let message = format!(
        "Flux runs kustomize without plugins, so it cannot load {} ({remedy})",
        plugin.kind()
    );
    Err(Problem::refused(message, plugin.span()))
}

pub(super) fn generate(
    builder: &mut Builder,
    build: &mut Build,
    directory: Directory,
    plugin: &Object,
) -> Result<(), Problem> {
    let config = &plugin.node;
    match (plugin.api_version(), plugin.kind()) {
        ("builtin", kind @ ("ConfigMapGenerator" | "SecretGenerator")) => {
            let mut entry = config.clone();
            for key in ["name", "namespace"]
                .into_iter()
                .filter(|key| config.field(key).non_empty().is_none())
            {
                entry.set(key, plugin.metadata().field(key).clone());
            }
            generators::generate(
                build,
                directory,
                kind.trim_end_matches("Generator"),
                &entry,
                &Node::default(),
            )
        }
        ("builtin", "HelmChartInflationGenerator") => {
            charts::inflate(builder, build, directory, config, config.field("chartHome"))
        }
        _ if ksops::is_configured_by(plugin) => ksops::generate(build, directory, plugin),
        _ => Err(not_run(plugin)),
    }
}

pub(super) fn transform(
    build: &mut Build,
    directory: Directory,
    plugin: &Object,
) -> Result<(), Problem> {
    if plugin.api_version() != "builtin" {
        return Err(not_run(plugin));
    }
    let config = &plugin.node;
    let specs = FieldSpec::read_all(config.field("fieldSpecs"));
    match plugin.kind() {
        "NamespaceTransformer" => {
            transformers::namespace(build, plugin.metadata().field("namespace"), &specs, config)
        }
        "PrefixTransformer" | "SuffixTransformer" | "PrefixSuffixTransformer" => {
            transformers::affixes(
                build,
                config.field("prefix"),
                config.field("suffix"),
                &specs,
            )
        }
        "LabelTransformer" => transformers::pairs(build, config.field("labels"), &specs),
        "AnnotationsTransformer" => transformers::pairs(build, config.field("annotations"), &specs),
        "ImageTagTransformer" => images::retag(build, config.field("imageTag"), &specs),
        "ReplicaCountTransformer" => transformers::replicas(build, config.field("replica"), &specs),
        "PatchTransformer" => Patch::read(directory, config, build.program.release)?.apply(build),
        "PatchJson6902Transformer" => {
            Patch::read_legacy_json(directory, config, "jsonOp")?.apply(build)
        }
        "PatchStrategicMergeTransformer" => {
            let mut entries = config
                .field("paths")
                .items()
                .iter()
                .chain(config.get("patches"));
            entries.try_for_each(|entry| Patch::read_legacy_merge(directory, entry)?.apply(build))
        }
        "ReplacementTransformer" => {
            let mut entries = config.field("replacements").items().iter();
            entries.try_for_each(|entry| {
                replacements::replace(build, &replacements::load(directory, entry)?)
            })
        }
        "HashTransformer" => generators::append_hashes(build, plugin.span()),
        _ => Err(not_run(plugin)),
    }
}
