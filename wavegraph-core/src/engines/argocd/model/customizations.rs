//! The overrides for kinds in `argocd-cm`. It follows `GetResourceOverrides` in `util/settings/settings.go`.

use indexmap::IndexMap;
use smol_str::SmolStr;
use wavegraph_graph::holds_ciphertext;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, Value, yaml};

use super::ArgoCdConfig;

const PREFIX: &str = "resource.customizations";

/// The fields of `rawResourceOverride` that hold text.
const TEXT_FIELDS: [&str; 4] = [
    "health.lua",
    "actions",
    "ignoreDifferences",
    "ignoreResourceUpdates",
];

/// What Go's `strconv.ParseBool` accepts.
const TRUE: [&str; 6] = ["1", "t", "T", "true", "TRUE", "True"];
const FALSE: [&str; 6] = ["0", "f", "F", "false", "FALSE", "False"];

/// A custom health check.
#[derive(Clone, Debug, Default)]
pub(crate) struct HealthScript {
    /// `group/Kind`, or `Kind` alone in the core group. It may hold wildcards.
    pub(crate) kind: String,
    pub(crate) lua: Node,
    pub(crate) has_open_libraries: bool,
}

impl HealthScript {
    pub(crate) fn is_for_several_kinds(&self) -> bool {
        self.kind.contains(['*', '?', '[', '{'])
    }

    /// Equal for scripts that do the same.
    pub(crate) fn identity(&self) -> (SmolStr, bool) {
        let text = match &self.lua.value {
            Value::Str(text) => text.clone(),
            _ => SmolStr::default(),
        };
        (text, self.has_open_libraries)
    }
}

impl ArgoCdConfig<'_> {
    /// One fault in any override makes Argo CD refuse them all.
    pub(crate) fn health_scripts(self, sources: &Sources) -> Result<Vec<HealthScript>, Problem> {
        let mut scripts = IndexMap::new();
        read_combined(sources, self.resource_customizations(), &mut scripts)?;
        for entry in self.node.entries() {
            if entry.key.starts_with(PREFIX) {
                read_split(sources, &entry.key, &entry.value, &mut scripts)?;
            }
        }
        let mut found = Vec::new();
        for (kind, script) in scripts {
            if script.lua.non_empty().is_some() {
                found.push(HealthScript { kind, ..script });
            }
        }
        Ok(found)
    }
}

/// The older form: one key with YAML for all kinds.
fn read_combined(
    sources: &Sources,
    holder: &Node,
    scripts: &mut IndexMap<String, HealthScript>,
) -> Result<(), Problem> {
    let overrides = parse(sources, PREFIX, holder)?;
    if !overrides.is_null() && !overrides.is_mapping() {
        return Err(fault(holder, format!("{PREFIX} is not a mapping")));
    }
    for entry in overrides.entries() {
        let (kind, fields) = (&entry.key, &entry.value);
        if !fields.is_null() && !fields.is_mapping() {
            return Err(fault(
                holder,
                format!("{kind} in {PREFIX} is not a mapping"),
            ));
        }
        for name in TEXT_FIELDS {
            let field = fields.field(name);
            if field.is_mapping() || field.is_sequence() {
                return Err(fault(
                    holder,
                    format!("{name} of {kind} in {PREFIX} is not text"),
                ));
            }
        }
        let script = scripts.entry(kind.to_string()).or_default();
        script.lua = fields.field("health.lua").clone();
        script.has_open_libraries = fields.field("health.lua.useOpenLibs").is_true();
    }
    Ok(())
}

/// `appendResourceOverridesFromSplitKeys`, for a key such as `resource.customizations.health.apps_Deployment`.
fn read_split(
    sources: &Sources,
    key: &str,
    value: &Node,
    scripts: &mut IndexMap<String, HealthScript>,
) -> Result<(), Problem> {
    let parts: Vec<_> = key.splitn(4, '.').collect();
    // Helm drops a key whose value is null.
    let (&[_, _, field, group_kind], false) = (parts.as_slice(), value.is_null()) else {
        return Ok(());
    };
    if group_kind.is_empty() || group_kind.matches('_').count() > 1 {
        return Err(fault(value, format!("{key} does not end in GROUP_KIND")));
    }
    let kind = match group_kind {
        "all" => "*/*".to_owned(),
        _ => group_kind.replace('_', "/"),
    };
    match field {
        "health" => scripts.entry(kind).or_default().lua = value.clone(),
        "useOpenLibs" => {
            let text = value.text().unwrap_or_default();
            let is_on = TRUE.contains(&&*text);
            if !is_on && !FALSE.contains(&&*text) {
                return Err(fault(value, format!("{key} is neither true nor false")));
            }
            scripts.entry(kind).or_default().has_open_libraries = is_on;
        }
        "actions" => {}
        "ignoreDifferences" | "ignoreResourceUpdates" | "knownTypeFields" => {
            parse(sources, key, value)?;
        }
        _ => {
            return Err(fault(
                value,
                format!("{key} is of no type that Argo CD knows"),
            ));
        }
    }
    Ok(())
}

fn parse(sources: &Sources, key: &str, holder: &Node) -> Result<Node, Problem> {
    let parsed = yaml::parse_embedded(sources, holder).single();
    parsed.map_err(|error| fault(holder, format!("{key} is not YAML: {error}")))
}

/// Text that another tool has yet to fill in may be right by then.
fn fault(holder: &Node, message: String) -> Problem {
    let text = holder.str();
    if text.contains("${") || text.contains("{{") || holds_ciphertext(text) {
        Problem::unread(
            format!("its settings hold a value that is filled in later (as it stands, {message})"),
            holder.span,
        )
    } else {
        Problem::refused(message, holder.span)
    }
}
