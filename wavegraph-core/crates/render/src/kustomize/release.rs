//! What differs between the releases of kustomize, and between the program and the library in Flux.
//!
//! Each release was found by comparing the `kustomize/v*` tags of kustomize's repository.

/// A major and a minor version of kustomize.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub u32, pub u32);

/// A field, after the field that holds it, with the first release that has it.
const NEWER_FIELDS: [(&str, &str, Release); 13] = [
    (TOP, "components validators", Release(3, 7)),
    (
        TOP,
        "metadata openapi helmChartInflationGenerator",
        Release(3, 8),
    ),
    (
        TOP,
        "helmCharts helmGlobals labels replacements",
        Release(4, 1),
    ),
    (TOP, "buildMetadata", Release(4, 3)),
    (TOP, "sortOptions", Release(5, 0)),
    ("patches", "options", Release(4, 1)),
    ("images", "tagSuffix", Release(4, 5)),
    ("labels", "includeTemplates", Release(4, 5)),
    (
        "helmCharts",
        "additionalValuesFiles apiVersions nameTemplate skipHooks skipTests",
        Release(5, 0),
    ),
    ("helmCharts", "kubeVersion", Release(5, 3)),
    ("helmCharts", "debug", Release(5, 5)),
    ("helmCharts", "devel", Release(5, 7)),
    ("replacements", "sourceValue", Release(5, 7)),
];

/// What holds the fields at the top of a kustomization.
pub(super) const TOP: &str = "the kustomization";

impl Release {
    /// The one that is followed where none is known.
    pub const NEWEST: Release = Release(5, 8);

    /// The release that added the field `key` to `holder`, if this one is older.
    pub(super) fn lacks_until(self, holder: &str, key: &str) -> Option<Release> {
        let (_, _, since) = NEWER_FIELDS.iter().find(|(within, keys, since)| {
            self < *since && *within == holder && keys.split(' ').any(|added| added == key)
        })?;
        Some(*since)
    }

    /// Whether it reads file names under `patches`, and has `inventory` (`api/types/fix.go`).
    pub(super) fn has_old_fields(self) -> bool {
        self < Release(5, 0)
    }

    /// Whether a replacement fails where its target lacks the field.
    pub(super) fn needs_replaced_field(self) -> bool {
        self >= Release(5, 0)
    }

    pub(super) fn refuses_empty_kustomization(self) -> bool {
        self >= Release(5, 1)
    }

    /// Whether a kustomization's components see what its generators make.
    pub(super) fn generates_before_components(self) -> bool {
        self >= Release(5, 1)
    }

    /// Whether one entry of `patches` may hold several documents.
    pub(super) fn takes_several_patches(self) -> bool {
        self >= Release(5, 2)
    }

    /// Whether a patch's `options` may only have known keys.
    pub(super) fn checks_patch_options(self) -> bool {
        self >= Release(5, 8)
    }

    /// Whether `namespace` passes by what a chart renders.
    pub(super) fn leaves_namespace_to_charts(self) -> bool {
        self >= Release(5, 8)
    }
}

impl std::fmt::Display for Release {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}.{}", self.0, self.1)
    }
}

/// The kustomize that a build follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Program {
    pub(super) release: Release,
    /// Whether it may start Helm and plugins. Flux switches both off (`Build` in
    /// `kustomize/kustomize_generator.go` of fluxcd/pkg).
    pub(super) runs_others: bool,
}

impl Program {
    pub(super) const FLUX: Program = Program {
        release: Release::NEWEST,
        runs_others: false,
    };

    /// The command, with whatever flags the kustomization calls for.
    pub(super) fn command(release: Release) -> Program {
        Program {
            release,
            runs_others: true,
        }
    }
}

impl Default for Program {
    fn default() -> Program {
        Program::command(Release::NEWEST)
    }
}
