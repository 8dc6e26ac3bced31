//! `lookup` and `query`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::value::{Object, Value};
use minijinja::{Error, ErrorKind, State};
use wavegraph_source::{Node, Span};

use super::values::{to_value, weight};
use super::{Ansible, as_list, text_node, unknown};
use crate::stream::Piece;
use crate::{holes, paths};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Question {
    pub(super) plugin: String,
    pub(super) terms: Vec<Node>,
    pub(super) options: Node,
}

#[derive(Debug, Default)]
struct Exchange {
    /// Each with its values, or `None` if they are not known.
    answers: Vec<(Question, Option<Vec<Node>>)>,
    open: Option<Question>,
}

/// The function that a template calls.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookups {
    exchange: Arc<Mutex<Exchange>>,
    wants_list: bool,
}

impl Lookups {
    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn functions(&self) -> [(String, Value); 3] {
        ["lookup", "query", "q"].map(|name| {
            let function = Lookups {
                wants_list: name != "lookup",
                ..self.clone()
            };
            (name.to_owned(), Value::from_object(function))
        })
    }

    pub(super) fn take_question(&self) -> Option<Question> {
        self.exchange().open.take()
    }

    pub(super) fn answer(&self, question: Question, values: Option<Vec<Node>>) {
        self.exchange().answers.push((question, values));
    }

    pub(super) fn has_unknown(&self) -> bool {
        let is_unknown = |values: &Option<Vec<Node>>| {
            values
                .as_ref()
                .is_none_or(|values| values.iter().any(|value| holes::is_hole(value.str())))
        };
        self.exchange()
            .answers
            .iter()
            .any(|(_, values)| is_unknown(values))
    }
}

impl Object for Lookups {
    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, arguments: &[Value]) -> Result<Value, Error> {
        let stop = || Error::from(ErrorKind::InvalidOperation);
        let (mut terms, options) = super::filters::split_arguments(arguments).ok_or_else(stop)?;
        if terms.is_empty() {
            return Err(stop());
        }
        let plugin = terms
            .remove(0)
            .str()
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_owned();
        let wants_list = self.wants_list || options.field("wantlist").is_true();
        let question = Question {
            plugin,
            terms,
            options,
        };
        let mut exchange = self.exchange();
        let Some((_, values)) = exchange
            .answers
            .iter()
            .find(|(asked, _)| *asked == question)
        else {
            exchange.open = Some(question);
            return Err(stop());
        };
        let value = match values.as_deref() {
            None => unknown(),
            Some([one]) if !wants_list => one.clone(),
            Some(all) if !wants_list && all.iter().all(|value| value.as_str().is_some()) => {
                text_node(&all.iter().map(Node::str).collect::<Vec<_>>().join(","))
            }
            Some(all) => Node::sequence(all.to_vec(), Span::NONE),
        };
        weight(&value).map(|_| to_value(&value)).ok_or_else(stop)
    }
}

impl Ansible<'_, '_> {
    pub(super) fn look_up(&mut self, question: &Question) -> Option<Vec<Node>> {
        let terms = question.terms.iter().flat_map(as_list);
        match question.plugin.as_str() {
            "items" | "list" | "flattened" => Some(terms.cloned().collect()),
            "dict" => Some(super::filters::entries_as_items(
                question.terms.first().filter(|term| term.is_mapping())?,
                "key",
                "value",
            )),
            "first_found" => self.first_found(terms.collect()),
            // The cluster is empty.
            "k8s" => Some(Vec::new()),
            "kustomize" => {
                let directory = question
                    .options
                    .get("dir")
                    .or(question.terms.first())
                    .map_or(".", Node::str);
                let piece = self.reader.kustomization(&self.shell.directory, directory);
                Some(vec![text_node(&self.reader.pack(vec![piece]))])
            }
            "fileglob" => {
                let patterns: Vec<&str> = terms.map(Node::str).collect();
                let is_known = !patterns.iter().any(|pattern| holes::has_hole(pattern));
                is_known.then(|| {
                    patterns
                        .iter()
                        .flat_map(|pattern| self.file_glob(pattern))
                        .collect()
                })
            }
            plugin => terms
                .map(|term| self.look_up_one(plugin, term.str(), &question.options))
                .collect(),
        }
    }

    fn look_up_one(&mut self, plugin: &str, term: &str, options: &Node) -> Option<Node> {
        let text = match plugin {
            "vars" => return self.variable(term).or(options.get("default").cloned()),
            "env" => self
                .shell
                .get(term)
                .or(options.field("default").as_str())
                .map_or_else(|| holes::named(term), str::to_owned),
            "file" | "sops" | "unvault" => {
                let stream = self
                    .reader
                    .open(&self.shell.directory, &self.script_path("files", term));
                if let [Piece::File(path)] = stream.as_slice() {
                    self.looked_up = Some(path.clone());
                }
                let text = self.reader.text_of(stream);
                Some(text.trim_end().to_owned())
                    .filter(|text| !text.contains("ENC[") && !text.starts_with("$ANSIBLE_VAULT"))?
            }
            "template" => {
                let stream = self.template(term);
                self.reader.text_of(stream)
            }
            "url" => self
                .reader
                .pack(vec![Piece::manifests(crate::Content::Url(holes::plain(
                    term,
                )))]),
            "pipe"
                if term.contains("git rev-parse")
                    || term.contains("kustomize")
                    || term.contains("helm ")
                    || term == "pwd" =>
            {
                self.reader.output_of(&self.shell, term)
            }
            _ => return None,
        };
        Some(text_node(&text))
    }

    /// What the template `name` renders to. A file without expressions keeps its path.
    pub(super) fn template(&mut self, name: &str) -> Vec<Piece> {
        match self.find_file("templates", name) {
            Some(file) if !file.text.contains("{{") && !file.text.contains("{%") => {
                self.looked_up = Some(file.path.clone());
                vec![Piece::File(file.path.clone())]
            }
            Some(file) => {
                let text = self.render(&file.text);
                self.looked_up = None;
                vec![Piece::Text(text)]
            }
            None => vec![Piece::Unknown(format!(
                "the template `{}` is not in the repository",
                holes::plain(name)
            ))],
        }
    }

    fn file_glob(&mut self, pattern: &str) -> Vec<Node> {
        let (directory, names) = pattern.rsplit_once('/').unwrap_or((".", pattern));
        let Some(directory) = self.find_path("files", directory) else {
            return Vec::new();
        };
        let found = self.reader.glob(
            paths::TOP,
            &format!("{}/{names}", paths::absolute(&directory)),
        );
        found
            .iter()
            .filter(|file| self.reader.resolve_file(paths::TOP, file).is_some())
            .map(|file| text_node(file))
            .collect()
    }

    fn first_found(&mut self, terms: Vec<&Node>) -> Option<Vec<Node>> {
        for term in terms {
            let directories = term.get("paths").cloned().unwrap_or_else(|| text_node("."));
            for file in as_list(term.get("files").unwrap_or(term))
                .iter()
                .map(Node::str)
            {
                if holes::is_hole(file) || !self.reader.spend(as_list(&directories).len()) {
                    return None;
                }
                let named = |directory: &Node| {
                    if file.starts_with('/') {
                        file.to_owned()
                    } else {
                        format!("{}/{file}", directory.str())
                    }
                };
                let find = |name: String| {
                    ["tasks", "files", "vars", "templates"]
                        .iter()
                        .find_map(|kind| self.find_path(kind, &name))
                };
                if let Some(found) = as_list(&directories).iter().map(named).find_map(find) {
                    return Some(vec![text_node(&paths::absolute(&found))]);
                }
            }
        }
        Some(Vec::new())
    }
}
