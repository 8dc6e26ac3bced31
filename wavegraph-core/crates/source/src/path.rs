//! Paths as wavegraph keeps them: `/` between parts, no `.` or `..`, and `""` for the top.
//!
//! A path that starts with `/` lies in a mounted tree, which its first part names.

/// `relative` resolved from the directory `base`, or `None` if it leaves `base`'s tree.
/// A leading `/` in `relative` is ignored, as the engines do.
pub fn join(base: &str, relative: &str) -> Option<String> {
    let floor = top(base).len();
    let mut joined = String::with_capacity(base.len() + relative.len() + 1);
    joined.push_str(base);
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if joined.len() == floor => return None,
            ".." => joined.truncate(parent(&joined).len()),
            _ => {
                if !joined.is_empty() {
                    joined.push('/');
                }
                joined.push_str(part);
            }
        }
    }
    Some(joined)
}

/// The entry called `name` in `directory`.
pub fn child(directory: &str, name: &str) -> String {
    if directory.is_empty() {
        name.to_owned()
    } else {
        [directory, name].join("/")
    }
}

/// The top of the tree that holds `path`.
pub fn top(path: &str) -> &str {
    match path.strip_prefix('/') {
        Some(rest) => rest.find('/').map_or(path, |end| &path[..=end]),
        None => "",
    }
}

/// `path` from the top of the tree that holds it.
pub fn in_tree(path: &str) -> &str {
    path[top(path).len()..].trim_start_matches('/')
}

/// The directory that holds `path`. A tree's top is its own parent.
pub fn parent(path: &str) -> &str {
    match path.rfind('/') {
        Some(0) => path,
        Some(slash) => &path[..slash],
        None => "",
    }
}

/// `path`, its directory, and so on up to the top.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |&inner| {
        Some(parent(inner)).filter(|&outer| outer != inner)
    })
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// What follows `directory` in `path`, if `path` is that directory or lies in it.
pub fn within<'a>(directory: &str, path: &'a str) -> Option<&'a str> {
    if directory.is_empty() {
        return (!path.starts_with('/')).then_some(path);
    }
    let rest = path.strip_prefix(directory)?;
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// The way from `directory` to `path`, with `..` where needed.
pub fn relative(directory: &str, path: &str) -> String {
    fn parts(path: &str) -> Vec<&str> {
        path.split('/').filter(|part| !part.is_empty()).collect()
    }
    let from = parts(directory);
    let to = parts(path);
    let common = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let mut way = vec![".."; from.len() - common];
    way.extend(&to[common..]);
    shown(&way.join("/")).to_owned()
}

/// `path` for people, who write the top as `.`.
pub fn shown(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

/// As [`shown`], with a mounted tree under the label that it was mounted with.
pub fn labelled(path: &str) -> String {
    let (top, inside) = path.split_at(top(path).len());
    match top.strip_prefix('/') {
        Some(label) => label.replace("%2F", "/").replace("%25", "%") + inside,
        None => shown(path).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_stays_inside_the_tree() {
        assert_eq!(join("a/b", "../c/./d/").as_deref(), Some("a/c/d"));
        assert_eq!(join("a", "..").as_deref(), Some(""));
        assert_eq!(join("a", "../.."), None);
        assert_eq!(join("/other/a", "../b").as_deref(), Some("/other/b"));
        assert_eq!(join("/other/a", "../../b"), None);
    }

    #[test]
    fn containment_goes_by_whole_parts() {
        assert_eq!(within("apps", "apps/a.yaml"), Some("a.yaml"));
        assert_eq!(within("apps", "apps-old/a.yaml"), None);
        assert_eq!(within("", "/other/a.yaml"), None);
    }

    #[test]
    fn relative_paths_climb() {
        assert_eq!(relative("a/b", "a/c/d"), "../c/d");
        assert_eq!(relative("a", "a"), ".");
    }
}
