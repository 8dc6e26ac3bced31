//! Tells a loop over a listing of directories, whose order is nobody's choice, from one that people ordered.

use crate::{Action, Command, has_hole};

/// `commands` in runs that each come from one line, as the turns of a loop do.
pub fn by_line(commands: &[Command]) -> impl Iterator<Item = &[Command]> {
    commands.chunk_by(|one, next| one.span == next.span && one.text == next.text)
}

/// Whether `turns` apply states in the order of the alphabet, under names that are not numbered and that
/// `texts` do not spell out.
pub fn follow_a_listing(turns: &[Command], texts: &[&str]) -> bool {
    let mut directories = Vec::new();
    for turn in turns {
        match &turn.action {
            Action::Terraform(call) if !has_hole(&call.directory) => {
                directories.push(call.directory.as_str());
            }
            _ => return false,
        }
    }
    let steps = directories.windows(2);
    let steps: Vec<_> = steps.filter_map(|it| parting(it[0], it[1])).collect();
    let mut names = steps.iter().flatten();
    let is_numbered = |name: &&str| name.starts_with(|first: char| first.is_ascii_digit());
    steps.iter().all(|[one, next]| one < next)
        && !names.clone().all(is_numbered)
        && names.any(|name| !texts.iter().any(|text| text.contains(name)))
}

/// The first names in which two paths differ.
fn parting<'a>(one: &'a str, other: &'a str) -> Option<[&'a str; 2]> {
    let mut names = one.split('/').zip(other.split('/'));
    names.find(|(one, other)| one != other).map(Into::into)
}
