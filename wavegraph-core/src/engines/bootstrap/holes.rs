//! Paths with parts that a procedure takes from its arguments or its environment, written `${NAME}`.

use std::sync::LazyLock;

use regex::Regex;
use wavegraph_procedures::{Variables, has_hole};

static HOLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([^{}]*)\}").expect("the pattern is valid"));

/// The values that make `pattern` equal to `path`, if there are any. A hole stands for a part of one name,
/// or at the start for any directory. A pattern of nothing but holes could be anything, and fits nothing.
pub(super) fn bind(pattern: &str, path: &str) -> Option<Variables> {
    if !has_hole(pattern) {
        return (pattern == path).then(Variables::new);
    }
    let literal = HOLE.replace_all(pattern, "");
    let telling = literal.trim_end_matches(".yaml").trim_end_matches(".yml");
    if !telling.contains(char::is_alphanumeric) {
        return None;
    }
    let mut pieces = HOLE.split(pattern);
    let start = pieces.next()?;
    if !path.starts_with(start)
        || !HOLE
            .split(pattern)
            .all(|piece| path.contains(piece.trim_start_matches('/')))
    {
        return None;
    }
    let mut expression = format!("^{}", regex::escape(start));
    let mut names = Vec::new();
    for (hole, piece) in HOLE.captures_iter(pattern).zip(pieces) {
        match piece.strip_prefix('/') {
            Some(rest) if start.is_empty() && names.is_empty() => {
                expression += &format!("(?:(.+)/)?{}", regex::escape(rest));
            }
            _ => expression += &format!("([^/]+){}", regex::escape(piece)),
        }
        names.push(hole[1].to_owned());
    }
    let found = Regex::new(&(expression + "$")).ok()?.captures(path)?;
    let mut values = Variables::new();
    for (name, value) in names.into_iter().zip(found.iter().skip(1)) {
        let value = value.map_or(".", |it| it.as_str());
        if name != "?" && *values.entry(name).or_insert_with(|| value.to_owned()) != value {
            return None;
        }
    }
    Some(values)
}

#[cfg(test)]
mod tests {
    use super::bind;

    #[test]
    fn holes_take_the_values_that_make_the_path() {
        let values = bind("clusters/${1}/${SITE}.yaml", "clusters/live/north.yaml").unwrap();
        assert_eq!((&*values["1"], &*values["SITE"]), ("live", "north"));
        assert_eq!(bind("${TOP}/root.yaml", "root.yaml").unwrap()["TOP"], ".");
        assert_eq!(bind("clusters/${1}", "clusters/live/north"), None);
        assert_eq!(bind("a/${X}/${X}", "a/one/two"), None);
        assert_eq!(bind("${DIR}/${FILE}.yaml", "apps/root.yaml"), None);
    }
}
