//! `generators` and `transformers`. Kustomize's own are built in; a program is never run.

use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem};

use super::build::Build;
use super::builder::{Builder, add_file};
use super::directory::Directory;
use super::fields::FieldSpec;
use super::{charts, generators, patch, replacements, transformers};

fn not_run(plugin: &Object) -> Problem {
    Problem::unread(
        format!(
            "wavegraph does not run the kustomize plugin {}",
            plugin.kind()
        ),
        plugin.span(),
    )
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
        // KSOPS decrypts the files that it lists, whose kinds and names SOPS leaves readable.
        (_, "ksops") if config.field("secretFrom").is_null() => {
            let mut decrypted = Build::default();
            for name in config.field("files").items() {
                let file = directory.file(name).map_err(|_| not_run(plugin))?;
                add_file(&mut decrypted, &file);
            }
            let is_plain = |object: &Object| {
                let is_readable = |text: &str| !text.starts_with("ENC[");
                let has_options = object
                    .metadata()
                    .field("annotations")
                    .entries()
                    .iter()
                    .any(|it| it.key.starts_with("kustomize."));
                is_readable(object.kind()) && is_readable(object.name()) && !has_options
            };
            if !decrypted.notes.problems.is_empty()
                || !decrypted.resources.iter().all(|it| is_plain(&it.object))
            {
                return Err(not_run(plugin));
            }
            decrypted
                .resources
                .iter_mut()
                .for_each(|resource| drop(resource.object.node.remove("sops")));
            build.add_base(decrypted);
            Ok(())
        }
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
                config.field("prefix").str(),
                config.field("suffix").str(),
                &specs,
            );
        }
        "LabelTransformer" => transformers::pairs(build, config.field("labels"), &specs),
        "AnnotationsTransformer" => transformers::pairs(build, config.field("annotations"), &specs),
        "ImageTagTransformer" => transformers::image(build, config.field("imageTag"), &specs),
        "ReplicaCountTransformer" => transformers::replicas(build, config.field("replica"), &specs),
        "PatchTransformer" => patch::patch(build, directory, config)?,
        "PatchJson6902Transformer" => patch::legacy_json(build, directory, config, "jsonOp")?,
        "PatchStrategicMergeTransformer" => {
            for entry in config
                .field("paths")
                .items()
                .iter()
                .chain(config.get("patches"))
            {
                patch::legacy_merge(build, directory, entry)?;
            }
        }
        "ReplacementTransformer" => {
            for entry in config.field("replacements").items() {
                replacements::replace(build, directory, entry)?;
            }
        }
        "HashTransformer" => generators::append_hashes(build),
        _ => return Err(not_run(plugin)),
    }
    Ok(())
}
