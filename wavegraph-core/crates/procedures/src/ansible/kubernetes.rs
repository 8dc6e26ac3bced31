//! The modules of `kubernetes.core`.

use serde_json::json;
use wavegraph_source::{Node, Span};

use super::jinja::{only_expression, printed};
use super::{Ansible, as_list};
use crate::stream::{Piece, Stream};
use crate::{Action, Apply, Content, HelmCall, Values, Wait, holes, manifests};

/// The first of some names for one argument.
fn any_of<'a>(arguments: &'a Node, names: &[&str]) -> &'a Node {
    names
        .iter()
        .find_map(|name| arguments.get(name))
        .unwrap_or(arguments.field(""))
}

fn is_on(node: &Node) -> bool {
    matches!(printed(node).to_lowercase().as_str(), "true" | "yes" | "on")
}

/// Whether a template is one lookup, whose result is at most parsed.
fn only_looks_up(template: &str) -> bool {
    let Some((lookup, rest)) =
        only_expression(template).and_then(|expression| expression.rsplit_once(')'))
    else {
        return false;
    };
    let is_parser = |name: &str| matches!(name.trim(), "" | "from_yaml" | "from_yaml_all" | "list");
    lookup.starts_with("lookup") && !lookup.contains("from_yaml") && rest.split('|').all(is_parser)
}

/// Gives each value that was computed the task's span.
fn fill_spans(node: &mut Node, span: Span) {
    node.span = node.span.or(span);
    let span = node.span;
    node.items_mut()
        .into_iter()
        .flatten()
        .for_each(|item| fill_spans(item, span));
    node.entries_mut()
        .into_iter()
        .flatten()
        .for_each(|entry| fill_spans(&mut entry.value, span));
    if holes::has_hole(node.str()) {
        *node = Node::string(holes::plain(node.str()), span);
    }
}

impl Ansible<'_, '_> {
    /// `written` are the arguments before their templates were rendered.
    pub(super) fn run_cluster_module(
        &mut self,
        task: &Node,
        module: &str,
        written: &Node,
        arguments: &Node,
    ) -> Option<Node> {
        let state = any_of(arguments, &["state", "release_state", "repo_state"]).str();
        let context = any_of(arguments, &["context", "kube_context"]).non_empty();
        let result = match module {
            _ if matches!(state, "absent" | "patched") => return None,
            "k8s" => {
                self.apply(written, arguments, context);
                return None;
            }
            "k8s_info" if is_on(arguments.field("wait")) || task.get("until").is_some() => {
                let wait = Wait {
                    kind: crate::commands::kind_of(arguments.field("kind").str()).to_owned(),
                    name: arguments.field("name").non_empty().map(holes::plain),
                    namespace: arguments.field("namespace").non_empty().map(holes::plain),
                    is_for_existence: !is_on(arguments.field("wait"))
                        && !printed(task.field("until")).contains("status"),
                };
                self.reader.emit(Action::Wait(wait), context);
                return None;
            }
            // The cluster is empty.
            "k8s_info" if arguments.get("name").is_some() && task.get("failed_when").is_none() => {
                json!({"resources": []})
            }
            "helm_repository" => {
                let (name, url) = (
                    any_of(arguments, &["name", "repo_name"]),
                    any_of(arguments, &["repo_url", "url"]),
                );
                self.reader.repositories.insert(printed(name), printed(url));
                return None;
            }
            "helm_template" => {
                let has_crds = is_on(arguments.field("include_crds"));
                let content = self
                    .helm_call(arguments)
                    .map_or_else(manifests::unread, |call| {
                        Content::Chart(HelmCall { has_crds, ..call })
                    });
                json!({"stdout": self.reader.pack(vec![Piece::manifests(content)])})
            }
            "helm" => {
                match self.helm_call(arguments) {
                    Ok(call) => self.reader.emit(Action::HelmInstall(call), context),
                    Err(reason) => self.reader.unread(reason),
                }
                return None;
            }
            _ => return None,
        };
        Some(Node::from_json(&result, Span::NONE))
    }

    fn apply(&mut self, written: &Node, arguments: &Node, context: Option<&str>) {
        const DEFINITION: [&str; 3] = ["definition", "resource_definition", "inline"];
        let looked_up = self
            .looked_up
            .take()
            .filter(|_| only_looks_up(any_of(written, &DEFINITION).str()));
        let stream = if let Some(source) = arguments.field("src").non_empty() {
            self.reader.manifests_at(
                &self.shell.directory,
                &self.script_path("files", source),
                false,
            )
        } else if let Some(templates) = arguments.get("template") {
            as_list(templates)
                .iter()
                .flat_map(|template| self.template(template.get("path").unwrap_or(template).str()))
                .collect()
        } else if let Some(path) = looked_up {
            vec![Piece::File(path)]
        } else {
            self.defined(any_of(arguments, &DEFINITION), arguments)
        };
        let namespace = arguments.field("namespace").non_empty().map(holes::plain);
        let settings = Apply {
            is_server_side: arguments.get("server_side_apply").is_some(),
            ..Apply::in_namespace(namespace.as_deref())
        };
        self.reader.apply(stream, &settings, context);
        if is_on(arguments.field("wait")) {
            self.wait_for_applied(context);
        }
    }

    /// Waits for the workloads that the last command has spelt out.
    fn wait_for_applied(&mut self, context: Option<&str>) {
        let Some(Action::Apply(apply)) = self
            .reader
            .commands
            .last()
            .map(|command| command.action.clone())
        else {
            return;
        };
        for content in &apply.content {
            let Content::Objects(objects) = content else {
                continue;
            };
            for object in objects.iter().filter(|object| {
                matches!(
                    object.kind(),
                    "Deployment" | "DaemonSet" | "StatefulSet" | "Pod"
                )
            }) {
                let wait = Wait {
                    kind: object.kind().to_owned(),
                    name: Some(object.name().to_owned()),
                    namespace: object
                        .namespace()
                        .map(str::to_owned)
                        .or(apply.namespace.clone()),
                    is_for_existence: false,
                };
                self.reader.emit(Action::Wait(wait), context);
            }
        }
    }

    fn defined(&mut self, definition: &Node, arguments: &Node) -> Stream {
        let nothing = [Node::mapping::<&str>([], self.reader.span())];
        let definitions = if definition.is_null() {
            &nothing
        } else {
            as_list(definition)
        };
        let mut stream = Stream::new();
        for definition in definitions
            .iter()
            .filter(|definition| !definition.is_null())
        {
            stream.push(match definition.as_str() {
                Some(text) if holes::is_hole(text) && self.reader.packed(text).is_none() => {
                    Piece::Unknown("its definition is not known".to_owned())
                }
                Some(text) => Piece::Text(format!("{text}\n---\n")),
                None => Piece::manifests(manifests::content_of_documents(&[
                    self.completed(definition, arguments)
                ])),
            });
        }
        stream
    }

    /// A definition, with what the module's other arguments say of it.
    fn completed(&self, definition: &Node, arguments: &Node) -> Node {
        let mut object = definition.clone();
        let version = Some(any_of(arguments, &["api_version", "api", "version"]).clone())
            .filter(|version| !version.is_null());
        if object.get("apiVersion").is_none() {
            object.set(
                "apiVersion",
                version.unwrap_or_else(|| super::text_node("v1")),
            );
        }
        if let (None, Some(kind)) = (object.get("kind"), arguments.get("kind")) {
            object.set(
                "kind",
                Node::string(crate::commands::kind_of(kind.str()), kind.span),
            );
        }
        if let (true, Some(name)) = (object.at("metadata.name").is_null(), arguments.get("name")) {
            object.slot("metadata").set("name", name.clone());
        }
        fill_spans(&mut object, self.reader.span());
        object
    }

    fn helm_call(&mut self, arguments: &Node) -> Result<HelmCall, String> {
        let text = |names: &[&str]| {
            any_of(arguments, names)
                .text()
                .map(|text| holes::plain(&text))
                .filter(|text| !text.is_empty())
        };
        let directory = self.shell.directory.clone();
        let chart = text(&["chart_ref"]).ok_or("it names no chart")?;
        let chart = self.reader.chart(
            &directory,
            &chart,
            text(&["chart_repo_url"]).as_deref(),
            text(&["chart_version"]).as_deref(),
        )?;
        let mut values = Vec::new();
        for file in as_list(arguments.field("values_files")) {
            values.extend(
                self.reader
                    .values_at(&directory, &self.script_path("files", file.str())),
            );
        }
        let mut written = any_of(arguments, &["values", "release_values"]).clone();
        fill_spans(&mut written, self.reader.span());
        match written {
            written if written.is_mapping() => values.push(Values::Written(written)),
            written if written.is_null() => {}
            _ => values.push(Values::Unread),
        }
        for setting in arguments.field("set_values").items() {
            let assignment = holes::plain(setting.field("value").str());
            values.push(match setting.field("value_type").str() {
                "" | "raw" => Values::Set {
                    assignment,
                    is_text: false,
                },
                "string" => Values::Set {
                    assignment,
                    is_text: true,
                },
                _ => Values::Unread,
            });
        }
        Ok(HelmCall {
            release: text(&["name", "release_name"]).unwrap_or_else(|| "release-name".to_owned()),
            chart,
            namespace: text(&["release_namespace", "namespace"]),
            creates_namespace: is_on(arguments.field("create_namespace")),
            waits: is_on(arguments.field("wait")) || is_on(arguments.field("atomic")),
            has_crds: !is_on(arguments.field("skip_crds")),
            values,
        })
    }
}
