//! `kubectl`, `oc` and `kustomize`.

use super::{Arguments, Flags, imperative, kinds};
use crate::reader::Reader;
use crate::shell::Status;
use crate::stream::{Piece, Stream};
use crate::{Action, Apply, Content, Wait, holes, manifests, masking, paths};

const KUBECTL: Flags = Flags {
    short: &[
        ('n', "namespace"),
        ('f', "filename"),
        ('k', "kustomize"),
        ('R', "recursive"),
        ('o', "output"),
        ('l', "selector"),
        ('A', "all-namespaces"),
        ('w', "watch"),
    ],
    switches: &[
        "all",
        "all-namespaces",
        "append-hash",
        "dry-run",
        "enable-alpha-plugins",
        "enable-exec",
        "enable-helm",
        "force",
        "force-conflicts",
        "ignore-not-found",
        "insecure-skip-tls-verify",
        "no-headers",
        "overwrite",
        "prune",
        "record",
        "recursive",
        "save-config",
        "server-side",
        "validate",
        "wait",
        "watch",
        "current",
        "local",
        "show-labels",
        "warnings-as-errors",
        "skip-config-write",
    ],
};

/// The namespaces that a new cluster has.
const FIRST_NAMESPACES: [&str; 4] = ["default", "kube-system", "kube-public", "kube-node-lease"];

impl Reader<'_> {
    pub(super) fn kubectl(&mut self, directory: &str, words: &[String]) -> Option<Status> {
        let arguments = Arguments::parse(words, &KUBECTL);
        match arguments.command().as_slice() {
            ["apply", "view-last-applied" | "edit-last-applied", ..] | ["create", "token", ..] => {
                return None;
            }
            ["create", operands @ ..]
                if !arguments.has("filename") && !arguments.has("kustomize") =>
            {
                self.create(operands, &arguments);
            }
            ["apply" | "create" | "replace", more @ ..] => {
                let stream = self.named_manifests(directory, &arguments, more);
                self.apply_or_print(stream, &arguments);
            }
            ["new-project", name, ..] | ["adm", "new-project", name, ..] => {
                self.create(&["namespace", name], &arguments);
                self.namespace = Some((*name).to_owned());
            }
            ["kustomize", operands @ ..] => self.build(directory, operands, &arguments),
            ["wait", operands @ ..] => {
                let condition = arguments.value("for").unwrap_or_default();
                if condition != "delete" {
                    self.wait(directory, operands, &arguments, condition == "create");
                }
                return Some(Status::Presumed);
            }
            ["rollout", "status", operands @ ..] => {
                self.wait(directory, operands, &arguments, false);
                return Some(Status::Presumed);
            }
            ["config", "use-context" | "use", name] => self.context = Some((*name).to_owned()),
            ["config", "set-context", ..] if arguments.has("namespace") => {
                self.namespace = arguments.value("namespace").map(str::to_owned);
            }
            ["project", name] => self.namespace = Some((*name).to_owned()),
            ["get" | "describe", operands @ ..] => {
                return self.query(directory, operands, &arguments);
            }
            ["diff", ..] => return Some(Status::Failure),
            ["label" | "annotate", ..]
                if arguments.has("local") && arguments.value("filename") == Some("-") =>
            {
                let input = self.take_input();
                self.write(input);
            }
            _ => return None,
        }
        Some(Status::Success)
    }

    pub(super) fn kustomize(&mut self, directory: &str, words: &[String]) -> Option<Status> {
        let arguments = Arguments::parse(words, &KUBECTL);
        let ["build", operands @ ..] = &arguments.command()[..] else {
            return None;
        };
        self.build(directory, operands, &arguments);
        Some(Status::Success)
    }

    fn build(&mut self, directory: &str, operands: &[&str], arguments: &Arguments) {
        let target = operands
            .iter()
            .find(|word| !holes::is_hole(word))
            .or(operands.first());
        let stream = vec![self.kustomization(directory, target.unwrap_or(&"."))];
        match arguments.value("output") {
            Some(file) => self.write_file(directory, file, stream),
            None => self.write(stream),
        }
    }

    pub(crate) fn kustomization(&self, directory: &str, word: &str) -> Piece {
        let found = match word {
            "." | "./" => self.directory_with(directory, |name| {
                name.to_lowercase().starts_with("kustomization")
            }),
            _ => self.locate(directory, word),
        };
        Piece::manifests(match found {
            _ if paths::is_url(word) => Content::Url(word.to_owned()),
            Ok(path) => Content::Kustomization(path),
            Err(reason) => manifests::unread(reason),
        })
    }

    /// What `-f` names.
    pub(crate) fn manifests_at(
        &mut self,
        directory: &str,
        word: &str,
        is_recursive: bool,
    ) -> Stream {
        if paths::is_url(word) {
            return vec![Piece::manifests(Content::Url(word.to_owned()))];
        }
        let with_depth = |piece| match piece {
            Piece::File(path) => Piece::manifests(Content::Path { path, is_recursive }),
            other => other,
        };
        self.open(directory, word)
            .into_iter()
            .map(with_depth)
            .collect()
    }

    /// `more` are the operands, which are files where a pattern after `-f` has matched several.
    fn named_manifests(&mut self, directory: &str, arguments: &Arguments, more: &[&str]) -> Stream {
        let mut stream = Stream::new();
        let files = arguments
            .values("filename")
            .into_iter()
            .flat_map(|list| list.split(','));
        for file in files.chain(
            more.iter()
                .copied()
                .filter(|word| !holes::is_hole(word) && !word.is_empty()),
        ) {
            let is_pattern = crate::pattern::is_pattern(file) && !paths::is_url(file);
            let found = if is_pattern {
                self.glob(directory, file)
            } else {
                Vec::new()
            };
            for file in if found.is_empty() {
                vec![file.to_owned()]
            } else {
                found
            } {
                stream.extend(self.manifests_at(directory, &file, arguments.has("recursive")));
            }
        }
        stream.extend(
            arguments
                .value("kustomize")
                .map(|word| self.kustomization(directory, word)),
        );
        if !arguments.has("filename") && !arguments.has("kustomize") {
            return vec![Piece::Unknown("its arguments are not known".to_owned())];
        }
        stream
    }

    fn namespace_of(&self, arguments: &Arguments) -> Option<String> {
        arguments
            .value("namespace")
            .map(str::to_owned)
            .or_else(|| self.namespace.clone())
    }

    fn apply_or_print(&mut self, stream: Stream, arguments: &Arguments) {
        if arguments.has("dry-run") {
            return self.write(stream);
        }
        let settings = Apply {
            is_server_side: arguments.has("server-side"),
            ..Apply::in_namespace(self.namespace_of(arguments).as_deref())
        };
        self.apply(stream, &settings, arguments.value("context"));
    }

    fn create(&mut self, operands: &[&str], arguments: &Arguments) {
        let piece = match imperative::object(operands, arguments) {
            Some(object) => self.made(&object),
            None => Piece::Unknown("what it creates is not known".to_owned()),
        };
        self.apply_or_print(vec![piece], arguments);
    }

    /// An object that the command spells out.
    pub(super) fn made(&self, object: &serde_json::Value) -> Piece {
        let node = wavegraph_source::Node::from_json(object, self.span());
        Piece::manifests(Content::Objects(masking::objects_in(&node)))
    }

    fn wait(
        &mut self,
        directory: &str,
        operands: &[&str],
        arguments: &Arguments,
        is_for_existence: bool,
    ) {
        let mut targets = targets(operands);
        for file in arguments.values("filename") {
            let file = self
                .resolve_file(directory, file)
                .and_then(|path| self.sources.file(&path).ok());
            let objects = file
                .iter()
                .flat_map(|file| &file.yaml().documents)
                .flat_map(masking::objects_in);
            targets.extend(
                objects.map(|object| (object.kind().to_owned(), Some(object.name().to_owned()))),
            );
        }
        for (kind, name) in targets {
            let namespace = self.namespace_of(arguments);
            let wait = Wait {
                kind,
                name,
                namespace,
                is_for_existence,
            };
            self.emit(Action::Wait(wait), arguments.value("context"));
        }
    }

    fn query(
        &mut self,
        directory: &str,
        operands: &[&str],
        arguments: &Arguments,
    ) -> Option<Status> {
        let targets = targets(operands);
        let (kind, name) = targets.first()?;
        let is_there = kind == "Node"
            || kind == "Namespace"
                && name
                    .as_deref()
                    .is_some_and(|name| FIRST_NAMESPACES.contains(&name));
        if is_there {
            return None;
        }
        if self.is_polling {
            self.wait(directory, operands, arguments, true);
        }
        // A list succeeds even when it is empty, and may hold what earlier commands have made.
        match name {
            Some(name) if self.has_created(kind, name, arguments) => {
                self.write(vec![Piece::output_of("kubectl get")]);
                Some(Status::Success)
            }
            Some(_) => self.finds_nothing(),
            None => self.finds_nothing().map(|_| Status::Presumed),
        }
    }

    fn has_created(&mut self, kind: &str, name: &str, arguments: &Arguments) -> bool {
        self.spend(self.commands.len() / 64);
        let namespace = self.namespace_of(arguments);
        let context = arguments.value("context").or(self.context.as_deref());
        let mut certain = self
            .commands
            .iter()
            .filter(|command| !command.is_conditional && command.context.as_deref() == context);
        !holes::has_hole(name)
            && certain.any(|command| {
                let Action::Apply(apply) = &command.action else {
                    return false;
                };
                let is_it = |object: &wavegraph_source::manifest::Object| {
                    let is_beside =
                        object.namespace().or(apply.namespace.as_deref()) == namespace.as_deref();
                    object.kind() == kind
                        && object.name() == name
                        && (is_beside || kind == "Namespace")
                };
                apply.content.iter().any(
                |content| matches!(content, Content::Objects(objects) if objects.iter().any(is_it)),
            )
            })
    }
}

/// The kinds and names in `deploy/a deploy/b`, `deploy a b` or `deploy`.
fn targets(operands: &[&str]) -> Vec<(String, Option<String>)> {
    let target =
        |kind: &str, name: Option<&str>| (kinds::kind_of(kind).to_owned(), name.map(str::to_owned));
    match operands {
        [] => Vec::new(),
        [first, ..] if first.contains('/') => {
            let pairs = operands.iter().filter_map(|word| word.split_once('/'));
            pairs.map(|(kind, name)| target(kind, Some(name))).collect()
        }
        [kinds] => kinds.split(',').map(|kind| target(kind, None)).collect(),
        [kind, names @ ..] => names.iter().map(|name| target(kind, Some(name))).collect(),
    }
}
