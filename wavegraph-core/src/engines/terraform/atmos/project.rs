//! An `atmos.yaml`: where its stacks and components lie, and how stacks are named and merged.
//!
//! The defaults are those of `pkg/config/default.go`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, Span, path};

/// How the names of manifests end, in the order in which an import tries them.
pub(super) const ENDINGS: [&str; 4] = [".yaml", ".yml", ".yaml.tmpl", ".yml.tmpl"];
/// Where further settings lie, beside the file.
const EXTRA_DIRECTORIES: [&str; 2] = ["atmos.d", ".atmos.d"];

pub(super) struct Project {
    pub(super) settings: Node,
    /// Where Atmos is run.
    pub(super) top: String,
    pub(super) stacks: String,
    pub(super) components: String,
    /// The manifests that are stacks, and not only imported.
    pub(super) manifests: Vec<String>,
}

pub(super) fn is_settings_file(file: &str) -> bool {
    let name = path::file_name(file).trim_start_matches('.');
    matches!(name, "atmos.yaml" | "atmos.yml")
}

impl Project {
    /// None for a file that only shares the name, or that sets up no stacks.
    pub(super) fn read(sources: &Sources, file: &str) -> Result<Option<Project>, Problem> {
        let settings = settings_in(sources, file)?;
        let text = |key, default| settings.at(key).non_empty().unwrap_or(default);
        // A file that is meant for a container's `/usr/local/etc` has its paths start further up.
        let places = path::ancestors(file).skip(1).find_map(|top| {
            let base = path::join(top, text("base_path", "."))?;
            let stacks = path::join(&base, text("stacks.base_path", "stacks"))?;
            let components = text("components.terraform.base_path", "components/terraform");
            let components = path::join(&base, components)?;
            sources
                .is_directory(&stacks)
                .then_some((top, stacks, components))
        });
        let section = settings.field("stacks");
        if !section.is_mapping()
            && !settings.at("components.terraform").is_mapping()
            && settings.get("import").is_none()
        {
            return Ok(None);
        }
        let manifests = places
            .as_ref()
            .map(|it| stack_manifests(sources, &it.1, section));
        let Some(((top, stacks, components), manifests)) =
            places.zip(manifests).filter(|it| !it.1.is_empty())
        else {
            let span = section.span.or(settings.span);
            return Err(Problem::unread(
                "the stacks that these settings name were not found",
                span,
            ));
        };
        Ok(Some(Project {
            top: top.to_owned(),
            stacks,
            components,
            manifests,
            settings,
        }))
    }

    pub(super) fn is_on(&self, key: &str) -> bool {
        self.settings.at(key).is_true()
    }
}

/// The file's settings, over those of the files beside it that it takes in.
fn settings_in(sources: &Sources, file: &str) -> Result<Node, Problem> {
    let read = |file: &str| -> Result<Node, Problem> {
        let text = sources.file(file).map_err(|error| {
            Problem::unread(format!("{} {error}", sources.shown(file)), Span::NONE)
        })?;
        text.yaml().single_in_any_dialect().map_err(|error| {
            Problem::unread(
                format!("Atmos's settings cannot be read: {}", error.message),
                error.span,
            )
        })
    };
    let own = read(file)?;
    let directory = path::parent(file);
    let mut others = Vec::new();
    for name in EXTRA_DIRECTORIES {
        others.extend(sources.walk(&path::child(directory, name)));
    }
    for pattern in own
        .field("import")
        .strings()
        .filter_map(|it| path::join(directory, it))
    {
        others.extend(files_matching(sources, &pattern));
    }
    let mut settings = Node::default();
    for other in others
        .iter()
        .filter(|it| matches!(path::extension(it), "yaml" | "yml"))
    {
        settings.merge(&read(other)?);
    }
    settings.merge(&own);
    Ok(settings)
}

/// Follows `FindAllStackConfigsInPaths` in `pkg/config/utils.go`.
fn stack_manifests(sources: &Sources, stacks: &str, section: &Node) -> Vec<String> {
    let patterns = |key, default| {
        let written = section.get(key);
        glob_set(written.map_or(vec![default], |it| it.strings().collect()))
    };
    let included = patterns("included_paths", "orgs/**/*");
    let excluded = patterns("excluded_paths", "**/_defaults.yaml");
    let mut files = sources.walk(stacks);
    files.retain(|file| {
        let inside = path::within(stacks, file).unwrap_or(file);
        let stem = ENDINGS.iter().find_map(|it| inside.strip_suffix(it));
        stem.is_some_and(|stem| included.is_match(inside) || included.is_match(stem))
            && !excluded.is_match(inside)
    });
    files
}

/// The files that a path with wildcards names, by name.
pub(super) fn files_matching(sources: &Sources, pattern: &str) -> Vec<String> {
    let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else {
        return Vec::from_iter(sources.is_file(pattern).then(|| pattern.to_owned()));
    };
    let glob = glob_set(vec![pattern]);
    let mut files = sources.walk(path::parent(&pattern[..wildcard]));
    files.retain(|file| glob.is_match(file));
    files
}

/// A pattern that is invalid matches nothing.
fn glob_set(patterns: Vec<&str>) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let mut glob = GlobBuilder::new(pattern.trim_start_matches("./"));
        if let Ok(glob) = glob.literal_separator(true).build() {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}
