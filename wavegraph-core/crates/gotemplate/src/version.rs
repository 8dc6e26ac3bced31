//! Versions and constraints as Helm reads them. `semver::VersionReq` reads them as Cargo does, where
//! `1.2.3` is a range.
//!
//! Follows `constraints.go` of Masterminds/semver.

use std::cmp::Ordering;

use semver::{BuildMetadata, Prerelease, Version};

/// A version, with or without a `v`, a minor number and a patch number.
pub fn parse(text: &str) -> Option<Version> {
    Pattern::parse(text, false).map(|pattern| pattern.version)
}

/// Whether `version` meets `constraint`. What does not parse meets nothing.
pub fn satisfies(version: &str, constraint: &str) -> bool {
    Constraint::parse(constraint)
        .zip(parse(version))
        .is_some_and(|(constraint, version)| constraint.allows(&version))
}

/// A version whose last numbers may be left open.
#[derive(Clone, Debug)]
struct Pattern {
    version: Version,
    /// How many numbers are given.
    given: usize,
}

impl Pattern {
    fn parse(text: &str, wildcards: bool) -> Option<Pattern> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (text, build) = text.split_once('+').unwrap_or((text, ""));
        let (text, pre) = text.split_once('-').unwrap_or((text, ""));
        let mut numbers = [0; 3];
        let mut given = 0;
        for (index, part) in text.split('.').enumerate() {
            let number = numbers.get_mut(index)?;
            if !(wildcards && matches!(part, "x" | "X" | "*")) && given == index {
                *number = part.parse().ok()?;
                given += 1;
            }
        }
        let [major, minor, patch] = numbers;
        let pre = Prerelease::new(pre).ok()?;
        let build = BuildMetadata::new(build).ok()?;
        Some(Pattern {
            version: Version {
                major,
                minor,
                patch,
                pre,
                build,
            },
            given,
        })
    }

    /// Compares the first `count` numbers.
    fn compare_numbers(&self, version: &Version, count: usize) -> Ordering {
        numbers(version)[..count].cmp(&numbers(&self.version)[..count])
    }

    fn allows(&self, operator: &str, version: &Version) -> bool {
        let exact = version.cmp_precedence(&self.version);
        // Only the numbers that are given count here, so 1.2.9 is loosely equal to `1.2`.
        let loose = if self.given == 3 {
            exact
        } else {
            self.compare_numbers(version, self.given)
        };
        let starts_alike = |count: usize| {
            exact.is_ge() && self.compare_numbers(version, count.min(self.given)).is_eq()
        };
        let Version {
            major,
            minor,
            patch,
            ..
        } = self.version;
        match operator {
            "!=" => loose.is_ne(),
            ">" if self.given == 0 => exact.is_gt(),
            ">" => loose.is_gt(),
            "<" => exact.is_lt(),
            ">=" | "=>" => exact.is_ge(),
            "<=" | "=<" => loose.is_le(),
            "~" | "~>" if (major, minor, patch, self.given) == (0, 0, 0, 3) => exact.is_ge(),
            "~" | "~>" => starts_alike(2),
            "^" if major > 0 => starts_alike(1),
            "^" => starts_alike(if minor > 0 { 2 } else { 3 }),
            _ => exact.is_ge() && loose.is_eq(),
        }
    }
}

fn numbers(version: &Version) -> [u64; 3] {
    [version.major, version.minor, version.patch]
}

/// An operator and its operand, such as `>= 1.2`.
#[derive(Clone, Debug)]
struct Comparison {
    operator: &'static str,
    pattern: Pattern,
}

/// A prerelease only meets comparisons of which at least one names a prerelease.
fn meets_all(version: &Version, comparisons: &[Comparison]) -> bool {
    let admits_prereleases = comparisons
        .iter()
        .any(|comparison| !comparison.pattern.version.pre.is_empty());
    (version.pre.is_empty() || admits_prereleases)
        && comparisons
            .iter()
            .all(|comparison| comparison.pattern.allows(comparison.operator, version))
}

/// Alternatives, each a list of comparisons that must all hold.
#[derive(Clone, Debug)]
pub struct Constraint(Vec<Vec<Comparison>>);

impl Constraint {
    pub fn parse(text: &str) -> Option<Constraint> {
        text.split("||")
            .map(comparisons)
            .collect::<Option<_>>()
            .map(Constraint)
    }

    pub fn allows(&self, version: &Version) -> bool {
        self.0
            .iter()
            .any(|comparisons| meets_all(version, comparisons))
    }
}

fn comparisons(text: &str) -> Option<Vec<Comparison>> {
    const OPERATORS: [&str; 12] = [
        "!=", ">=", "=>", "<=", "=<", "~>", ">", "<", "=", "~", "^", "",
    ];

    let mut all: Vec<Comparison> = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut operator = OPERATORS
            .into_iter()
            .find(|operator| rest.starts_with(operator))?;
        rest = rest[operator.len()..].trim_start();
        if let Some(upper) = rest.strip_prefix("- ") {
            // `1.2 - 1.4` means `>= 1.2, <= 1.4`.
            all.last_mut()?.operator = ">=";
            operator = "<=";
            rest = upper.trim_start();
        }
        let (version, after) = rest.split_once(is_separator).unwrap_or((rest, ""));
        all.push(Comparison {
            operator,
            pattern: Pattern::parse(version, true)?,
        });
        rest = after.trim_start_matches(is_separator);
    }
    (!all.is_empty()).then_some(all)
}

fn is_separator(letter: char) -> bool {
    letter == ',' || letter.is_whitespace()
}

#[cfg(test)]
mod tests {
    use super::satisfies;

    #[test]
    fn constraints_follow_helm() {
        let table = [
            ("1.2.3", "v1.2.3", "1.2.4"),
            ("1.2", "1.2.9", "1.3.0"),
            (">=1.19-0", "1.30.2-eks-1", "1.18.9"),
            (">=1.19", "1.19", "1.30.2-eks-1"),
            (">=1.2.0 <2.0.0", "1.9.0", "2.0.0"),
            ("1.2 - 1.4.5", "1.4.5", "1.4.6"),
            ("~> 1.2.3 || ^3.1", "3.9.0", "1.3.0"),
            ("^0.2.1", "0.2.9", "0.3.0"),
            (">1.2", "1.3.0", "1.2.9"),
            ("<=1.2, != 1.1.x", "1.2.9", "1.1.4"),
            ("*", "2024.01.1", "1.0.0-rc.1"),
        ];
        for (constraint, inside, outside) in table {
            assert!(satisfies(inside, constraint), "{inside} meets {constraint}");
            assert!(
                !satisfies(outside, constraint),
                "{outside} does not meet {constraint}"
            );
        }
        assert!(!satisfies("1.0.0", "latest"));
    }
}
