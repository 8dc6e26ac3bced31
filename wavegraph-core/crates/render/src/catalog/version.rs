//! Versions of charts, and which checked version stands in for the one in use.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Major, minor and patch. A pre-release counts as its release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Version([u64; 3]);

/// Stands for a part that a range leaves open.
const ANY: u64 = u64::MAX;

impl Version {
    const NEWEST: Version = Version([ANY; 3]);

    /// The last patch of a minor release.
    pub fn newest_of(major: u32, minor: u32) -> Version {
        Version([major.into(), minor.into(), ANY])
    }

    /// The one version that `text` names, if it is no range.
    pub fn exact(text: &str) -> Option<Version> {
        let release = text
            .split('@')
            .next()?
            .trim()
            .trim_start_matches(['=', 'v']);
        let parsed = semver::Version::parse(release).ok()?;
        Some(Version([parsed.major, parsed.minor, parsed.patch]))
    }

    /// The newest version that a range could choose, near enough to pick an entry by.
    fn top_of(range: &str) -> Version {
        let bound = range.rsplit_once('<').map(|(_, bound)| bound.trim());
        let text = bound.unwrap_or(range.trim());
        let digits = text.trim_start_matches(['^', '~', '=', 'v', ' ']);
        let mut numbers = digits
            .split(['.', '-', '+', ' '])
            .map_while(|part| part.parse().ok())
            .fuse();
        let mut parts = [(); 3].map(|()| numbers.next().unwrap_or(ANY));
        match text.chars().next() {
            Some('^') if parts[0] > 0 => parts[1..].fill(ANY),
            Some('^' | '~') => parts[2] = ANY,
            _ if bound.is_some() && !text.starts_with('=') => {
                if let Some(last) = parts.iter().rposition(|&part| part != 0 && part != ANY) {
                    parts[last] -= 1;
                    parts[last + 1..].fill(ANY);
                }
            }
            _ => {}
        }
        Version(parts)
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Version, String> {
        Version::exact(&text)
            .ok_or_else(|| format!("`{text}` is not a full version, such as 1.2.3"))
    }
}

impl From<Version> for String {
    fn from(version: Version) -> String {
        version.to_string()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(out, "{major}.{minor}.{patch}")
    }
}

/// The checked versions that speak for a wanted one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub(super) nearest: Version,
    /// The checked version on the wanted one's other side, whose CRDs it may have too.
    pub(super) beyond: Option<Version>,
    pub(super) assumed: bool,
}

impl Choice {
    pub(super) fn among(checked: &[Version], wanted: &str) -> Choice {
        // Builds of a main branch go by 0.0.0.
        let wanted = if Version::exact(wanted) == Some(Version([0; 3])) {
            ""
        } else {
            wanted
        };
        let exact = Version::exact(wanted);
        let target = exact.unwrap_or_else(|| Version::top_of(wanted));
        let below = checked
            .iter()
            .copied()
            .filter(|&version| version <= target)
            .max();
        let above = checked
            .iter()
            .copied()
            .filter(|&version| version >= target)
            .min();
        let shared = |version: Version| {
            version
                .0
                .iter()
                .zip(target.0)
                .take_while(|(a, b)| **a == *b)
                .count()
        };
        let (nearest, beyond) = match (below, above) {
            (Some(below), Some(above)) if shared(above) > shared(below) => (above, Some(below)),
            (Some(below), above) => (below, above.filter(|&above| above != below)),
            (None, above) => (above.unwrap_or(Version::NEWEST), None),
        };
        Choice {
            nearest,
            beyond,
            assumed: !checked.is_empty() && exact != Some(nearest),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_checked_version_stands_in() {
        let checked =
            ["0.9.0", "1.14.7", "1.15.3", "2.1.0"].map(|text| Version::exact(text).unwrap());
        for (wanted, nearest, assumed) in [
            ("v1.14.7", "1.14.7", false),
            ("1.14.7@sha256:ab", "1.14.7", false),
            ("1.15.0", "1.15.3", true),
            ("1.20.0", "1.15.3", true),
            ("2.0.0-rc.1", "2.1.0", true),
            ("0.1.0", "0.9.0", true),
            ("1.14.x", "1.14.7", true),
            ("~1.14.0", "1.14.7", true),
            ("^1.2.0", "1.15.3", true),
            (">=1.0.0 <2.0.0", "1.15.3", true),
            (">=1.0.0", "2.1.0", true),
            ("", "2.1.0", true),
            ("main", "2.1.0", true),
            ("v0.0.0-latest", "2.1.0", true),
        ] {
            let choice = Choice::among(&checked, wanted);
            assert_eq!(
                (choice.nearest.to_string().as_str(), choice.assumed),
                (nearest, assumed),
                "{wanted}"
            );
        }
    }
}
