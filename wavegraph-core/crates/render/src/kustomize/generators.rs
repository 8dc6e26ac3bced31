//! `configMapGenerator` and `secretGenerator`, and the hash that ends their names.
//!
//! The hash follows kustomize's `api/hasher/hasher.go`.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use sha2::{Digest, Sha256};
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Encoding, Form, Node, Span, Value, path};

use super::build::Build;
use super::directory::Directory;
use super::limits::Cost;
use super::resource::{Resource, describe};

/// One key's content.
enum Content {
    Text(Node),
    Binary(Vec<u8>, Span),
}

/// Adds the ConfigMap or Secret that `entry` describes. `shared` is the `generatorOptions`.
pub(super) fn generate(
    build: &mut Build,
    directory: Directory,
    kind: &str,
    entry: &Node,
    shared: &Node,
) -> Result<(), Problem> {
    let name = entry.field("name");
    if name.non_empty().is_none() {
        return Err(Problem::refused(
            format!("a generated {kind} needs a name"),
            entry.span,
        ));
    }
    let options = [shared, entry.field("options")];
    let is_on = |key| options.iter().any(|options| options.field(key).is_true());
    let text = |text: &str| Node::string(text, name.span);
    let mut node = Node::mapping(
        [("apiVersion", text("v1")), ("kind", text(kind))],
        entry.span,
    );
    let metadata = node.slot("metadata");
    metadata.set("name", name.clone());
    if entry.field("namespace").non_empty().is_some() {
        metadata.set("namespace", entry.field("namespace").clone());
    }
    for key in ["labels", "annotations"] {
        let given = options
            .iter()
            .flat_map(|options| options.field(key).entries());
        given.for_each(|pair| metadata.slot(key).set(&pair.key, pair.value.clone()));
    }
    if kind == "Secret" {
        node.set(
            "type",
            text(entry.field("type").non_empty().unwrap_or("Opaque")),
        );
    }
    if is_on("immutable") {
        node.set("immutable", Node::new(Value::Bool(true), entry.span));
    }
    fill(&mut node, contents(build, directory, entry)?);
    let resource = Resource {
        needs_hash: !is_on("disableNameSuffixHash"),
        ..Resource::new(Object::new(node))
    };
    absorb(build, resource, entry.field("behavior").str())
}

fn fill(node: &mut Node, contents: BTreeMap<String, Content>) {
    let is_secret = node.field("kind").str() == "Secret";
    let mut data = Vec::new();
    let mut binary = Vec::new();
    for (key, content) in contents {
        match content {
            Content::Text(text) if is_secret => {
                data.push((key, encoded(text.str().as_bytes(), text.span)))
            }
            Content::Text(text) => data.push((key, text)),
            Content::Binary(bytes, span) if is_secret => data.push((key, encoded(&bytes, span))),
            Content::Binary(bytes, span) => binary.push((key, encoded(&bytes, span))),
        }
    }
    if is_secret || !data.is_empty() {
        node.set("data", Node::mapping(data, node.span));
    }
    if !binary.is_empty() {
        node.set("binaryData", Node::mapping(binary, node.span));
    }
}

/// Base64 in lines of 70, which count towards the hash.
fn encoded(bytes: &[u8], span: Span) -> Node {
    const LINE: usize = 70;
    let text = BASE64_STANDARD.encode(bytes);
    if text.len() < LINE {
        return Node::string(text, span);
    }
    let lines = (0..text.len())
        .step_by(LINE)
        .flat_map(|start| [&text[start..text.len().min(start + LINE)], "\n"]);
    Node::string(lines.collect::<String>(), span)
}

fn contents(
    build: &mut Build,
    directory: Directory,
    entry: &Node,
) -> Result<BTreeMap<String, Content>, Problem> {
    let mut pairs = Vec::new();
    for name in entry
        .field("envs")
        .items()
        .iter()
        .chain(entry.get("env").filter(|name| name.non_empty().is_some()))
    {
        for pair in build
            .each(|build| environment(build, directory, name))
            .into_iter()
            .flatten()
        {
            pairs.push(paid_for(build, pair, name.span)?);
        }
    }
    for source in entry.field("literals").items() {
        if let Some(pair) = build.attempt(literal(source)) {
            pairs.push(paid_for(build, pair, source.span)?);
        }
    }
    for source in entry.field("files").items() {
        if let Some(pair) = build.attempt(file(directory, source)) {
            pairs.push(paid_for(build, pair, source.span)?);
        }
    }
    let mut contents = BTreeMap::new();
    for (key, content) in pairs {
        if contents.insert(key.clone(), content).is_some() {
            build.report(Problem::refused(
                format!("this generator sets the key `{key}` twice"),
                entry.span,
            ));
        }
    }
    Ok(contents)
}

fn paid_for(
    build: &mut Build,
    pair: (String, Content),
    span: Span,
) -> Result<(String, Content), Problem> {
    let size = match &pair.1 {
        Content::Text(text) => text.str().len(),
        Content::Binary(bytes, _) => bytes.len(),
    };
    build
        .budget
        .spend_on_text(Cost::Written, pair.0.len() + size, span)?;
    Ok(pair)
}

fn environment(
    build: &mut Build,
    directory: Directory,
    name: &Node,
) -> Result<Vec<(String, Content)>, Problem> {
    let file = directory.file(name)?;
    build
        .budget
        .spend_on_text(Cost::Steps, 4 * file.text.len(), name.span)?;
    let mut pairs = Vec::new();
    let mut end = 0;
    for line in file.text.split_inclusive('\n') {
        let span = Span::new(file.id, end..end + line.trim_end().len());
        end += line.len();
        let line = line.trim_start().trim_end_matches(['\n', '\r']);
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        if !key.is_empty() && !key.starts_with('#') {
            pairs.push((key.to_owned(), Content::Text(Node::string(value, span))));
        }
    }
    Ok(pairs)
}

fn literal(source: &Node) -> Result<(String, Content), Problem> {
    let pair = source
        .str()
        .split_once('=')
        .filter(|(key, _)| !key.is_empty());
    let (key, value) =
        pair.ok_or_else(|| Problem::refused("a literal must be KEY=VALUE", source.span))?;
    let unquoted = ['"', '\'']
        .iter()
        .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Ok((
        key.to_owned(),
        Content::Text(Node::string(unquoted.unwrap_or(value), source.span)),
    ))
}

fn file(directory: Directory, source: &Node) -> Result<(String, Content), Problem> {
    let (key, name) = source
        .str()
        .split_once('=')
        .unwrap_or((path::file_name(source.str()), source.str()));
    let file = directory.file_at(name, source.span)?;
    let whole = Span::new(file.id, 0..file.text.len());
    let content = match file.encoding {
        // As a literal block, YAML in the file keeps its own lines when a reader parses it.
        Encoding::Utf8 => Content::Text(Node {
            form: Form::Literal,
            ..Node::string(&file.text, whole)
        }),
        Encoding::Utf8WithMark => {
            Content::Text(Node::string(["\u{feff}", &file.text].concat(), whole))
        }
        _ => {
            let bytes = directory.sources.bytes(&file.path);
            Content::Binary(
                bytes.map_err(|error| Problem::unreadable(name, &error, source.span))?,
                source.span,
            )
        }
    };
    Ok((key.to_owned(), content))
}

/// Adds a generated object, or merges it into or puts it in place of the one that has its name.
pub(super) fn absorb(build: &mut Build, new: Resource, behavior: &str) -> Result<(), Problem> {
    let id = new.id();
    let span = new.object.name_span();
    build.scan(1, span)?;
    let existing = build
        .resources
        .iter_mut()
        .find(|old| old.answers_to(new.object.api_version(), &id));
    let old = match (existing, behavior) {
        (Some(old), "merge" | "replace") => old,
        (Some(old), _) if !old.is_stand_in() => {
            let message = format!(
                "{} exists already, so `behavior` must be merge or replace",
                describe(&new.object)
            );
            return Err(Problem::refused(message, span));
        }
        (None, "merge" | "replace") => {
            build.report_absent(
                format!("there is no {} to {behavior}", describe(&new.object)),
                span,
            );
            return build.include(
                Resource {
                    needs_hash: false,
                    ..new
                },
                span,
            );
        }
        _ => return build.include(new, span),
    };
    build
        .budget
        .spend_on(Cost::Included, &new.object.node, span)?;
    build.budget.spend(
        Cost::Written,
        old.object
            .node
            .children()
            .map(|it| it.entries().len())
            .sum(),
        span,
    )?;
    let mut node = new.object.node;
    let inherited: &[&str] = if behavior == "merge" {
        &["data", "binaryData"]
    } else {
        &[]
    };
    inherited
        .iter()
        .for_each(|key| inherit(&mut node, &old.object.node, key));
    let metadata = node.slot("metadata");
    for key in ["labels", "annotations"] {
        inherit(metadata, old.object.metadata(), key);
    }
    for key in ["name", "namespace"] {
        match old.object.metadata().get(key) {
            Some(value) => metadata.set(key, value.clone()),
            None => drop(metadata.remove(key)),
        }
    }
    old.object.node = node;
    old.needs_hash &= new.needs_hash;
    Ok(())
}

/// Gives the mapping at `key` the entries that only the old one has.
fn inherit(new: &mut Node, old: &Node, key: &str) {
    let mut merged = old.field(key).clone();
    new.field(key)
        .entries()
        .iter()
        .for_each(|pair| merged.set(&pair.key, pair.value.clone()));
    if merged.entries().is_empty() {
        drop(new.remove(key))
    } else {
        new.set(key, merged)
    }
}

pub(super) fn append_hashes(build: &mut Build, span: Span) -> Result<(), Problem> {
    build.scan(1, span)?;
    for resource in build
        .resources
        .iter_mut()
        .filter(|resource| resource.needs_hash)
    {
        resource.needs_hash = false;
        resource.remember_id();
        let hash = hash(&resource.object);
        let name = resource.object.node.slot("metadata").slot("name");
        *name = Node::string([name.str(), &hash].join("-"), name.span);
    }
    Ok(())
}

/// The start of the SHA-256 of the content as Go writes JSON, in letters that spell no words.
fn hash(object: &Object) -> String {
    let node = &object.node;
    let data = node.get("data").map_or(json!(""), |data| json!(data));
    let mut content = json!({"kind": object.kind(), "name": "", "data": data});
    let extra = if object.kind() == "Secret" {
        content["type"] = json!(node.field("type").str());
        "stringData"
    } else {
        "binaryData"
    };
    if node.field(extra).is_mapping() {
        content[extra] = json!(node.field(extra));
    }
    content.sort_all_objects();
    let escape =
        |text: String, special: char| text.replace(special, &format!("\\u{:04x}", special as u32));
    let text = ['<', '>', '&', '\u{2028}', '\u{2029}']
        .into_iter()
        .fold(content.to_string(), escape);
    let digest = Sha256::digest(text);
    let nibbles = digest[..5].iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles
        .map(|nibble| char::from(b"gh2k456789mbcdtf"[usize::from(nibble)]))
        .collect()
}
