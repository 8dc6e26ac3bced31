//! Versions and constraints as Helm reads them. `semver::VersionReq` reads them as Cargo does, where
//! `1.2.3` is a range.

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
        let (pre, build) = (Prerelease::new(pre).ok()?, BuildMetadata::new(build).ok()?);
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
        let numbers = |version: &Version| [version.major, version.minor, version.patch];
        numbers(version)[..count].cmp(&numbers(&self.version)[..count])
    }

    fn allows(&self, operator: &str, version: &Version) -> bool {
        let exact = version.cmp_precedence(&self.version);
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

/// Alternatives, each a list of comparisons that must all hold.
#[derive(Clone, Debug)]
pub struct Constraint(Vec<Vec<(&'static str, Pattern)>>);

impl Constraint {
    pub fn parse(text: &str) -> Option<Constraint> {
        text.split("||")
            .map(comparisons)
            .collect::<Option<_>>()
            .map(Constraint)
    }

    pub fn allows(&self, version: &Version) -> bool {
        self.0.iter().any(|all| {
            let admits_previews = all
                .iter()
                .any(|(_, pattern)| !pattern.version.pre.is_empty());
            (version.pre.is_empty() || admits_previews)
                && all
                    .iter()
                    .all(|(operator, pattern)| pattern.allows(operator, version))
        })
    }
}

fn comparisons(text: &str) -> Option<Vec<(&'static str, Pattern)>> {
    const OPERATORS: [&str; 12] = [
        "!=", ">=", "=>", "<=", "=<", "~>", ">", "<", "=", "~", "^", "",
    ];
    let is_separator = |letter: char| letter == ',' || letter.is_whitespace();
    let mut all: Vec<(&str, Pattern)> = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut operator = OPERATORS
            .into_iter()
            .find(|operator| rest.starts_with(operator))?;
        rest = rest[operator.len()..].trim_start();
        if let Some(upper) = rest.strip_prefix("- ") {
            all.last_mut()?.0 = ">=";
            (operator, rest) = ("<=", upper.trim_start());
        }
        let (version, after) = rest.split_once(is_separator).unwrap_or((rest, ""));
        all.push((operator, Pattern::parse(version, true)?));
        rest = after.trim_start_matches(is_separator);
    }
    (!all.is_empty()).then_some(all)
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
