//! A draft of the config, in which all that only its owner can confirm is a comment.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;
use wavegraph_graph::text::escape::one_line;
use wavegraph_hcl as hcl;
use wavegraph_source::manifest::Remote;
use wavegraph_source::path;

use crate::analysis::{Analysis, Part};
use crate::check::Prerequisite;
use crate::config::{self, Root};
use crate::engines::DiagnosticKind;
use crate::engines::entry::RootKind;

/// A substitution that is left in a text because its value is unknown.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\??\}").expect("the pattern is valid")
});

pub(crate) fn render(analyses: &[Analysis], prerequisites: &[Prerequisite]) -> String {
    let repos: BTreeSet<_> = analyses.iter().flat_map(foreign_repositories).collect();
    let repos = repos.into_iter().map(|url| {
        let name = url
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit(['/', ':'])
            .next();
        format!(
            "{}: {}",
            scalar(&url),
            scalar(&format!("../{}", name.unwrap_or_default()))
        )
    });
    let variables: BTreeSet<_> = analyses.iter().flat_map(unknown_variables).collect();
    let variables = variables.into_iter();
    let present = prerequisites
        .iter()
        .filter(|needed| !needed.need.contains("${"));
    let present = present.map(|needed| {
        format!(
            "- {}  # {}",
            scalar(&needed.need),
            one_line(&needed.location.to_string())
        )
    });
    let sections = [
        format!("# Drafted by `wavegraph init`. Uncomment what is true.\nversion: {}\n", config::VERSION),
        roots(analyses),
        proposal(
            "Other repositories, which were not read. Give each one's checkout (\".\" is this one)\n\
             and pass --allow for it, or run `wavegraph fetch`.",
            "repos",
            repos,
        ),
        proposal(
            "Variables whose values no readable file gives. Leave secret ones out.",
            "variables",
            variables.map(|name| format!("{}: \"\"", scalar(&name))),
        ),
        proposal("Needed, but provided by nothing here. Confirm what exists beforehand.", "present", present),
        "# Once `present` lists every prerequisite, this makes any new one a fault.\n# complete: true\n"
            .into(),
    ];
    sections
        .into_iter()
        .filter(|section| !section.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

/// The roots, by environment if there are several.
fn roots(analyses: &[Analysis]) -> String {
    let main = &analyses[0];
    let named = &main.config().roots;
    if analyses.len() == 1 && !named.is_empty() && main.config().scope.environment.is_none() {
        let items = named
            .iter()
            .map(|root| format!("  {}\n", root_item(main, root)));
        return format!("roots:\n{}", items.collect::<String>());
    }
    let mut parts = Vec::new();
    for analysis in analyses {
        parts.extend(analysis.own_environments().map(|part| (analysis, part)));
    }
    parts.sort_by_key(|(_, part)| &part.name);
    let (about, key, lines) = match parts.as_slice() {
        [(analysis, only)] if analysis.config().scope.environment.is_none() => {
            ("entry points", "roots", root_items(analysis, only))
        }
        _ => {
            let lines = parts.iter().flat_map(|(it, part)| environment(it, part));
            ("environments", "environments", lines.collect())
        }
    };
    let about = format!("The {about} that were discovered. Naming some turns discovery off.");
    proposal(&about, key, lines.into_iter())
}

fn environment(analysis: &Analysis, part: &Part) -> Vec<String> {
    let mut lines = vec![format!("{}:", scalar(&part.name))];
    let items = root_items(analysis, part);
    if items.is_empty() {
        return vec![format!("{}: {{}}", scalar(&part.name))];
    }
    lines.push("  roots:".into());
    lines.extend(items.iter().map(|item| format!("    {item}")));
    let roots = part
        .roots
        .iter()
        .map(|&it| &analysis.assembly.roots.read[it]);
    let mut files = IndexSet::new();
    for root in roots.clone() {
        files.extend(
            root.var_files
                .iter()
                .map(|file| var_file_item(&root.root.path, file)),
        );
    }
    if !files.is_empty() {
        lines.push("  varFiles:".into());
        lines.extend(files.iter().map(|file| format!("    - {}", scalar(file))));
    }
    if let Some(workspace) = roots.filter_map(|it| it.workspace.as_ref()).next() {
        lines.push(format!("  workspace: {}", scalar(workspace)));
    }
    lines
}

/// A file of variables as `varFiles` takes it, so that it goes to no other state.
fn var_file_item(state: &str, file: &str) -> String {
    format!("{{state}}/{}", path::relative(state, file))
}

fn root_items(analysis: &Analysis, part: &Part) -> Vec<String> {
    let roots = part
        .roots
        .iter()
        .map(|&it| &analysis.assembly.roots.read[it]);
    let roots = roots.filter(|it| it.kind != RootKind::Procedure);
    let items: IndexSet<String> = roots.map(|it| root_item(analysis, &it.root)).collect();
    items.into_iter().collect()
}

fn root_item(analysis: &Analysis, root: &Root) -> String {
    let path = scalar(&analysis.sources().shown(&root.path));
    if root.value_files.is_empty() {
        return format!("- path: {path}");
    }
    let files: Vec<_> = root.value_files.iter().map(|file| scalar(file)).collect();
    format!("- {{path: {path}, valueFiles: [{}]}}", files.join(", "))
}

fn foreign_repositories(analysis: &Analysis) -> BTreeSet<String> {
    let url = |remote: &Remote| match remote {
        Remote::Git { url, .. } if !url.contains("${") => Some(without_credentials(url)),
        _ => None,
    };
    analysis.assembly.remotes.iter().filter_map(url).collect()
}

fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.to_owned();
    };
    let host = rest
        .split('/')
        .next()
        .and_then(|authority| authority.rfind('@'))
        .map_or(0, |at| at + 1);
    format!("{scheme}://{}", &rest[host..])
}

/// Only those that hide something: in a path, or in the name of a phase or resource.
fn unknown_variables(analysis: &Analysis) -> BTreeSet<String> {
    let assembly = &analysis.assembly;
    let mut texts = Vec::new();
    for (_, placed) in assembly.objects() {
        texts.extend([
            placed.object.name().to_owned(),
            placed.namespace.to_string(),
        ]);
    }
    texts.extend(
        assembly
            .graph
            .resource_ids()
            .map(|id| assembly.graph.resource(id).to_string()),
    );
    let unread = assembly
        .diagnostics
        .iter()
        .filter(|it| it.kind == DiagnosticKind::Unread);
    texts.extend(unread.map(|it| it.unread_content(analysis.sources())));
    let found = texts.iter().flat_map(|text| VARIABLE.captures_iter(text));
    found
        .filter(|found| &found[0] != hcl::UNKNOWN_TEXT)
        .map(|found| found[1].to_owned())
        .collect()
}

/// A setting in comments, or nothing if it has no entries.
fn proposal(about: &str, key: &str, entries: impl Iterator<Item = String>) -> String {
    let entries: String = entries.map(|entry| format!("#   {entry}\n")).collect();
    if entries.is_empty() {
        return entries;
    }
    format!("# {}\n# {key}:\n{entries}", about.replace('\n', "\n# "))
}

/// `text` as YAML on one line, in quotes unless it is plainly a string.
fn scalar(text: &str) -> String {
    let is_plain = text
        .chars()
        .all(|character| character.is_ascii_alphanumeric() || "./_-".contains(character))
        && serde_yaml::from_str::<serde_yaml::Value>(text)
            .is_ok_and(|value| value.as_str() == Some(text));
    if is_plain {
        return text.to_owned();
    }
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if one_line(&character.to_string()).starts_with(character) => character.to_string(),
        _ => format!("\\u{:04x}", u32::from(character)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
