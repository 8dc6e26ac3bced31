//! The Helm provider's resource.

use wavegraph_hcl::{Value, to_node};
use wavegraph_source::Span;

/// Follows `HelmReleaseModel` and `defaultAttributes` in `helm/resource_helm_release.go` of
/// hashicorp/terraform-provider-helm.
///
/// A flag whose value is unknown here counts as off, except for `create_namespace`.
#[derive(Clone, Copy)]
pub(crate) struct HelmRelease<'a>(pub(crate) &'a Value);

impl<'a> HelmRelease<'a> {
    pub(crate) const TYPE: &'static str = "helm_release";

    /// With a placeholder for each unknown part.
    pub(crate) fn name(self) -> Option<String> {
        self.text("name")
    }

    /// With a placeholder for each unknown part.
    pub(crate) fn namespace(self) -> String {
        self.text("namespace").unwrap_or_else(|| "default".into())
    }

    /// A name in `repository`, a path or a URL.
    pub(crate) fn chart(self) -> Option<&'a str> {
        self.0.at("chart").as_str()
    }

    pub(crate) fn repository(self) -> Option<&'a str> {
        self.0.at("repository").as_str()
    }

    pub(crate) fn version(self) -> Option<&'a str> {
        self.0.at("version").as_str()
    }

    /// A list of YAML texts.
    pub(crate) fn values(self) -> &'a Value {
        self.0.at("values")
    }

    /// The lists of single values that override `values`. A later one wins.
    pub(crate) fn set_lists(self) -> [SetList<'a>; 4] {
        ["set", "set_list", "set_sensitive", "set_wo"].map(|key| SetList(self.0.at(key)))
    }

    pub(crate) fn surely_creates_namespace(self) -> bool {
        self.flag("create_namespace", false) == Some(true)
    }

    pub(crate) fn may_create_namespace(self) -> bool {
        self.flag("create_namespace", false) != Some(false)
    }

    pub(crate) fn skip_crds(self) -> bool {
        self.flag("skip_crds", false) == Some(true)
    }

    /// Despite its name, this turns off the chart's hooks.
    pub(crate) fn disable_webhooks(self) -> bool {
        self.flag("disable_webhooks", false) == Some(true)
    }

    pub(crate) fn wait(self) -> bool {
        self.flag("wait", true) == Some(true)
    }

    /// Implies `wait`.
    pub(crate) fn atomic(self) -> bool {
        self.flag("atomic", false) == Some(true)
    }

    pub(crate) fn wait_for_jobs(self) -> bool {
        self.flag("wait_for_jobs", false) == Some(true)
    }

    /// None if the value is unknown here.
    fn flag(self, key: &str, default: bool) -> Option<bool> {
        let value = self.0.at(key);
        value.is_known().then(|| value.to_bool().unwrap_or(default))
    }

    fn text(self, key: &str) -> Option<String> {
        let node = to_node(self.0.at(key), Span::NONE);
        (!node.is_null()).then(|| node.text().unwrap_or_default().into_owned())
    }
}

/// One of `set`, `set_list`, `set_sensitive` and `set_wo`.
#[derive(Clone, Copy)]
pub(crate) struct SetList<'a>(&'a Value);

impl<'a> SetList<'a> {
    pub(crate) fn is_unknown(self) -> bool {
        self.0.as_unknown().is_some()
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = SetEntry<'a>> {
        self.0.items().iter().map(SetEntry)
    }
}

/// Follows `setResourceModel` in the same file as [`HelmRelease`].
#[derive(Clone, Copy)]
pub(crate) struct SetEntry<'a>(&'a Value);

impl<'a> SetEntry<'a> {
    /// A path into the values, as for `helm --set`.
    pub(crate) fn name(self) -> &'a Value {
        self.0.at("name")
    }

    pub(crate) fn value(self) -> &'a Value {
        self.0.at("value")
    }

    /// Whether the value stays text even if it looks like a number or a boolean.
    pub(crate) fn is_string(self) -> bool {
        self.0.at("type").as_str() == Some("string")
    }
}
