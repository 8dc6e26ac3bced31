//! Which version of a module Terraform takes. Its `~>` and its prereleases differ from Helm's.
//!
//! Follows `installRegistryModule` in `internal/initwd/module_install.go` of opentofu/opentofu at f831fa1.

use semver::Version;
use wavegraph_gotemplate::version;

/// The longer ones first, since they start with the shorter.
const OPERATORS: [&str; 7] = ["~>", ">=", "<=", "!=", ">", "<", "="];

struct Condition {
    operator: &'static str,
    version: Version,
    /// How many of its numbers are written.
    given: usize,
}

impl Condition {
    fn parse(text: &str) -> Option<Condition> {
        let text = text.trim();
        let operator = OPERATORS.into_iter().find(|it| text.starts_with(it));
        let written = text[operator.map_or(0, str::len)..].trim_start();
        Some(Condition {
            operator: operator.unwrap_or("="),
            version: version::parse(written)?,
            given: written.split(['-', '+']).next()?.split('.').count(),
        })
    }

    fn allows(&self, version: &Version) -> bool {
        let order = version.cmp_precedence(&self.version);
        let fixed = |it: &Version| [it.major, it.minor].into_iter().take(self.given - 1);
        match self.operator {
            "=" => order.is_eq(),
            _ if !version.pre.is_empty() => false,
            "~>" => order.is_ge() && fixed(version).eq(fixed(&self.version)),
            ">=" => order.is_ge(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            "<" => order.is_lt(),
            _ => order.is_ne(),
        }
    }
}

/// The newest of `versions` that meets `constraint`. A prerelease must be asked for exactly.
pub(super) fn newest<'a>(
    versions: impl Iterator<Item = &'a str>,
    constraint: &str,
) -> Result<&'a str, String> {
    let written = if constraint.trim().is_empty() {
        ">= 0"
    } else {
        constraint
    };
    let conditions: Option<Vec<_>> = written.split(',').map(Condition::parse).collect();
    let conditions = conditions.ok_or_else(|| format!("`{written}` is no version constraint"))?;
    versions
        .filter_map(|text| Some((version::parse(text)?, text)))
        .filter(|(version, _)| conditions.iter().all(|it| it.allows(version)))
        .max()
        .map(|(_, text)| text)
        .ok_or_else(|| format!("the registry has no version that meets `{written}`"))
}
