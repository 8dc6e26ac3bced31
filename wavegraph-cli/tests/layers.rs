//! Imports between the core's modules go one way: up the table in `docs/architecture.md`.

use wavegraph_testkit::Repo;

/// The modules in the order of that table, after the error type that all of them use.
fn layers() -> Vec<String> {
    let page = Repo::copy_of("docs").read("architecture.md");
    let cells = page
        .lines()
        .filter(|line| line.starts_with("| `"))
        .filter_map(|line| line.split('|').nth(1));
    let names = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    ["Error", "error"]
        .into_iter()
        .chain(names)
        .chain(["internals"])
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let layers = layers();
    let rank = |name: &str| layers.iter().position(|layer| layer == name);
    let mut wrong = Vec::new();
    for (file, bytes) in Repo::copy_of("wavegraph-core/src").snapshot() {
        let Some((module, _)) = file.split_once('/').filter(|_| !file.contains("test")) else {
            continue;
        };
        let own = rank(module).unwrap_or_else(|| panic!("{module} is not in the table"));
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n");
        for path in code
            .split("crate::")
            .skip(1)
            .filter(|_| own < rank("platform").unwrap())
        {
            let imported = path
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .next()
                .unwrap();
            if rank(imported).is_none_or(|theirs| theirs > own) {
                wrong.push(format!("{file}: crate::{}", path.lines().next().unwrap()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
