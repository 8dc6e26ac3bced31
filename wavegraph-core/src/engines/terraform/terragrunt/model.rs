//! Typed views of Terragrunt's blocks. The files cited are in gruntwork-io/terragrunt.
//!
//! A view of a block evaluates a key only when asked, so that one key which fails leaves the others
//! readable. A view of a `Value` is for a block that is evaluated as a whole.

use wavegraph_hcl::{Block, Value};
use wavegraph_source::Span;

use super::files::{File, Reading};
use super::given::parse_bool;

/// A block, with what it takes to evaluate its keys.
#[derive(Clone, Copy)]
struct Settings<'a> {
    reading: &'a Reading<'a>,
    file: &'a File,
    block: &'a Block,
}

impl<'a> Settings<'a> {
    fn all_in(
        reading: &'a Reading<'a>,
        file: &'a File,
        keyword: &'a str,
    ) -> impl Iterator<Item = Self> {
        file.body.blocks_named(keyword).map(move |block| Settings {
            reading,
            file,
            block,
        })
    }

    /// Null if the key is absent.
    fn value(self, key: &str) -> Value {
        self.reading.setting(self.file, &self.block.body, key)
    }

    /// Where the key's value is written, if it is.
    fn span(self, key: &str) -> Option<Span> {
        self.block.body.expr(key).map(|written| written.span)
    }
}

/// Follows `IncludeConfig` in `config/config.go`.
#[derive(Clone, Copy)]
pub(super) struct Include<'a>(Settings<'a>);

impl<'a> Include<'a> {
    pub(super) fn of(reading: &'a Reading<'a>, file: &'a File, block: &'a Block) -> Self {
        Self(Settings {
            reading,
            file,
            block,
        })
    }

    /// Empty for a bare `include`.
    pub(super) fn label(self) -> &'a str {
        self.0.block.label(0)
    }

    pub(super) fn path(self) -> Value {
        self.0.value("path")
    }

    pub(super) fn path_span(self) -> Span {
        self.0.span("path").unwrap_or(self.0.block.header)
    }

    /// Whether the including file can read the included one as `include.LABEL`.
    pub(super) fn expose(self) -> bool {
        self.0.value("expose").to_bool() == Some(true)
    }

    /// Whether the included file's settings become the unit's, as they do by default.
    pub(super) fn merges(self) -> bool {
        self.0.value("merge_strategy").as_str() != Some("no_merge")
    }

    /// Whether it is surely merged in the default way.
    pub(super) fn merges_shallowly(self) -> bool {
        let strategy = self.0.value("merge_strategy");
        strategy.is_null() || strategy.as_str() == Some("shallow")
    }
}

/// Follows `Dependency` in `config/dependency.go`.
#[derive(Clone, Copy)]
pub(super) struct Dependency<'a>(Settings<'a>);

impl<'a> Dependency<'a> {
    pub(super) fn all_in(reading: &'a Reading<'a>, file: &'a File) -> impl Iterator<Item = Self> {
        Settings::all_in(reading, file, "dependency").map(Self)
    }

    pub(super) fn label(self) -> &'a str {
        self.0.block.label(0)
    }

    pub(super) fn header(self) -> Span {
        self.0.block.header
    }

    pub(super) fn config_path(self) -> Value {
        self.0.value("config_path")
    }

    /// None in a block that only adds to an included one.
    pub(super) fn config_path_span(self) -> Option<Span> {
        self.0.span("config_path")
    }

    /// True by default. None if the value is unknown here.
    pub(super) fn enabled(self) -> Option<bool> {
        let enabled = self.0.value("enabled");
        enabled
            .is_known()
            .then(|| enabled.to_bool().unwrap_or(true))
    }

    /// Whether `mock_outputs` or `skip_outputs` is written.
    pub(super) fn has_mocks(self) -> bool {
        self.0.span("mock_outputs").is_some() || self.0.span("skip_outputs").is_some()
    }
}

/// Follows `ModuleDependencies` in `config/config.go`.
#[derive(Clone, Copy)]
pub(super) struct Dependencies<'a>(Settings<'a>);

impl<'a> Dependencies<'a> {
    pub(super) fn all_in(reading: &'a Reading<'a>, file: &'a File) -> impl Iterator<Item = Self> {
        Settings::all_in(reading, file, "dependencies").map(Self)
    }

    pub(super) fn paths(self) -> Value {
        self.0.value("paths")
    }

    pub(super) fn paths_span(self) -> Span {
        self.0.span("paths").unwrap_or(self.0.block.header)
    }
}

/// Follows `remoteStateConfigFile` in `config/config.go`.
#[derive(Clone, Copy)]
pub(super) struct RemoteState<'a>(pub(super) &'a Value);

impl<'a> RemoteState<'a> {
    /// The backend's type.
    pub(super) fn backend(self) -> Option<&'a str> {
        self.0.at("backend").as_str()
    }

    /// The backend's settings.
    pub(super) fn config(self) -> &'a Value {
        self.0.at("config")
    }

    /// The file that it writes the backend to. All its keys are null if it writes none.
    pub(super) fn generate(self) -> Generate<'a> {
        Generate(self.0.at("generate"))
    }
}

/// Follows `terragruntGenerateBlock` in `config/config.go`.
#[derive(Clone, Copy)]
pub(super) struct Generate<'a>(pub(super) &'a Value);

impl<'a> Generate<'a> {
    /// With `*` for each unknown part.
    pub(super) fn path(self) -> String {
        self.0.at("path").pattern().into_owned()
    }

    pub(super) fn contents(self) -> &'a Value {
        self.0.at("contents")
    }

    /// What happens if a file is already at `path`.
    pub(super) fn if_exists(self) -> Option<&'a str> {
        self.0.at("if_exists").as_str()
    }

    /// None if the value is unknown here.
    pub(super) fn disable(self) -> Option<bool> {
        let disable = self.0.at("disable");
        disable.is_known().then(|| disable.to_bool() == Some(true))
    }

    /// Whether the file at `path` may be removed when the block is disabled.
    pub(super) fn removes_if_disabled(self) -> bool {
        self.0
            .at("if_disabled")
            .as_str()
            .is_some_and(|it| it.starts_with("remove"))
    }
}

/// Follows `ExcludeConfig` in `config/exclude.go`.
#[derive(Clone, Copy)]
pub(super) struct Exclude<'a>(pub(super) &'a Value);

impl Exclude<'_> {
    /// The value of `if`, when it is known.
    pub(super) fn condition(self) -> Option<bool> {
        self.flag("if")
    }

    /// Whether `actions` covers `command`, which is not `output`. None if that is not known.
    pub(super) fn covers(self, command: &str) -> Option<bool> {
        let actions = self.0.at("actions");
        let mut names = actions.items().iter().filter_map(Value::as_str);
        let is_listed = names.any(|it| {
            matches!(it, "all" | "all_except_output") || it.eq_ignore_ascii_case(command)
        });
        (is_listed || actions.is_known()).then_some(is_listed)
    }

    pub(super) fn exclude_dependencies(self) -> bool {
        self.flag("exclude_dependencies") == Some(true)
    }

    /// Whether it also stops a run of this unit alone.
    pub(super) fn no_run(self) -> bool {
        self.flag("no_run") == Some(true)
    }

    fn flag(self, key: &str) -> Option<bool> {
        let value = self.0.at(key);
        value.as_str().map_or_else(|| value.to_bool(), parse_bool)
    }
}
