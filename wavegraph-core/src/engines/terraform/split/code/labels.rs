//! What the new states are called.

use crate::engines::terraform::split::arrange::Arrangement;
use crate::engines::terraform::split::problem::most_common;
use crate::engines::terraform::split::steering::Group;

/// `text` as the name of a directory, or a part of one.
pub(in crate::engines::terraform::split) fn label_for(text: &str) -> String {
    let label = text.replace(|it: char| !it.is_alphanumeric() && it != '_', "-");
    match label.trim_matches(['-', '_']) {
        "" => "state".to_owned(),
        plain => plain.to_owned(),
    }
}

/// Whether the label of `level` is the user's name for its directory, and not a suffix for the old one.
pub(super) fn is_named(arrangement: &Arrangement, level: usize) -> bool {
    let owner = arrangement.purpose(level).and_then(|it| it.groups.first());
    level != arrangement.home && matches!(owner, Some(Group::Named(_)))
}

/// One for each level.
pub(super) fn default_labels(arrangement: &Arrangement) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for level in 0..arrangement.count() {
        let label = asked_for(arrangement, level)
            .unwrap_or_else(|| by_place(arrangement, level, &labels).to_owned());
        let is_repeated = labels
            .iter()
            .enumerate()
            .any(|(other, used)| *used == label && other != arrangement.home);
        labels.push(match level {
            _ if level == arrangement.home => "main".to_owned(),
            _ if is_repeated => format!("{label}-{}", level + 1),
            _ => label,
        });
    }
    labels
}

fn asked_for(arrangement: &Arrangement, level: usize) -> Option<String> {
    let purpose = arrangement.purpose(level)?;
    let own = match purpose.groups.first()? {
        Group::Family(name) => super::text::identifier(name),
        Group::Module(name) => label_for(name),
        Group::File(name) => label_for(name.rsplit_once('.').map_or(name, |(stem, _)| stem)),
        Group::Named(name) => name.clone(),
    };
    Some(match purpose.offset {
        0 => own,
        ..0 => format!("{own}-base"),
        _ => format!("{own}-services"),
    })
}

fn by_place(arrangement: &Arrangement, level: usize, earlier: &[String]) -> &'static str {
    let families = arrangement
        .placed_at(level)
        .filter_map(|item| arrangement.problem.family(item));
    match most_common(families).map(|family| family.as_str()) {
        _ if level < arrangement.home => "base",
        Some("kubernetes") if earlier.iter().any(|label| label == "services") => "config",
        _ => "services",
    }
}
