//! `helm` and `helmfile`.

use super::{Arguments, Flags};
use crate::reader::Reader;
use crate::shell::{Shell, Status};
use crate::stream::Piece;
use crate::{Action, Chart, Content, HelmCall, HelmfileCall, Values, holes, manifests, paths};

const HELM: Flags = Flags {
    short: &[
        ('n', "namespace"),
        ('f', "values"),
        ('i', "install"),
        ('g', "generate-name"),
        ('s', "show-only"),
    ],
    switches: &[
        "atomic",
        "cleanup-on-fail",
        "create-namespace",
        "debug",
        "dependency-update",
        "devel",
        "disable-openapi-validation",
        "dry-run",
        "enable-dns",
        "force",
        "force-conflicts",
        "force-replace",
        "force-update",
        "generate-name",
        "hide-notes",
        "include-crds",
        "insecure-skip-tls-verify",
        "install",
        "is-upgrade",
        "no-hooks",
        "pass-credentials",
        "plain-http",
        "render-subchart-notes",
        "replace",
        "reset-then-reuse-values",
        "reset-values",
        "reuse-values",
        "rollback-on-failure",
        "server-side",
        "skip-crds",
        "skip-schema-validation",
        "skip-tests",
        "take-ownership",
        "validate",
        "verify",
        "wait",
        "wait-for-jobs",
    ],
};

const HELMFILE: Flags = Flags {
    short: &[('f', "file"), ('q', "quiet"), ('i', "interactive")],
    switches: &[
        "allow-no-matching-release",
        "color",
        "debug",
        "disable-force-update",
        "enable-live-output",
        "hide-notes",
        "include-crds",
        "include-needs",
        "interactive",
        "no-color",
        "quiet",
        "skip-deps",
        "skip-diff-on-install",
        "skip-refresh",
        "suppress-diff",
        "suppress-secrets",
        "wait",
    ],
};

impl Reader<'_> {
    pub(super) fn helm(&mut self, shell: &Shell, words: &[String]) -> Option<Status> {
        let arguments = Arguments::parse(words, &HELM);
        let mut command = arguments.command();
        // The helm-secrets plugin only decrypts the values.
        if command.first() == Some(&"secrets") {
            command.remove(0);
        }
        match command.as_slice() {
            ["repo", "add", name, url, ..] => {
                self.repositories
                    .insert((*name).to_owned(), (*url).to_owned());
            }
            ["status" | "list" | "ls" | "get" | "history", ..] => return self.finds_nothing(),
            ["template", operands @ ..] => {
                let content = match self.helm_call(shell, operands, &arguments) {
                    Ok(_) if arguments.has("show-only") => {
                        manifests::unread("it applies only some of a chart's templates")
                    }
                    Ok(call) => Content::Chart(HelmCall {
                        has_crds: arguments.has("include-crds"),
                        ..call
                    }),
                    Err(reason) => manifests::unread(reason),
                };
                self.write(vec![Piece::manifests(content)]);
            }
            _ if arguments.has("dry-run") => return None,
            [verb, operands @ ..]
                if *verb == "install" || *verb == "upgrade" && arguments.has("install") =>
            {
                match self.helm_call(shell, operands, &arguments) {
                    Ok(call) => {
                        self.emit(Action::HelmInstall(call), arguments.value("kube-context"))
                    }
                    Err(reason) => self.unread(reason),
                }
            }
            _ => return None,
        }
        Some(Status::Success)
    }

    fn helm_call(
        &mut self,
        shell: &Shell,
        operands: &[&str],
        arguments: &Arguments,
    ) -> Result<HelmCall, String> {
        // Holes beyond the release and the chart stand for flags.
        let mut operands: Vec<&str> = operands
            .iter()
            .copied()
            .filter(|word| !word.is_empty())
            .collect();
        let mut values = Vec::new();
        while let Some(at) = operands
            .iter()
            .rposition(|word| holes::is_hole(word))
            .filter(|_| operands.len() > 2)
        {
            operands.remove(at);
            values = vec![Values::Unread];
        }
        let (release, chart) = match operands.as_slice() {
            [release, chart, ..] => (*release, *chart),
            [chart] => (
                arguments
                    .value("name-template")
                    .or(arguments.value("name"))
                    .unwrap_or("release-name"),
                *chart,
            ),
            [] => return Err("it names no chart".to_owned()),
        };
        let directory = &shell.directory;
        for file in arguments
            .values("values")
            .into_iter()
            .flat_map(|list| list.split(','))
        {
            values.extend(self.values_at(directory, file));
        }
        for (flag, value) in arguments.flags() {
            match flag {
                "set" | "set-string" | "set-literal" => {
                    values.push(Values::Set {
                        assignment: value.to_owned(),
                        is_text: flag != "set",
                    });
                }
                "set-json" | "set-file" => values.push(Values::Unread),
                _ => {}
            }
        }
        let namespace = arguments
            .value("namespace")
            .or(shell.get("HELM_NAMESPACE"))
            .or(self.namespace.as_deref());
        Ok(HelmCall {
            release: release.to_owned(),
            chart: self.chart(
                directory,
                chart,
                arguments.value("repo"),
                arguments.value("version"),
            )?,
            namespace: namespace.map(str::to_owned),
            creates_namespace: arguments.has("create-namespace"),
            waits: ["wait", "atomic", "rollback-on-failure"]
                .iter()
                .any(|flag| arguments.has(flag)),
            has_crds: !arguments.has("skip-crds"),
            values,
        })
    }

    pub(crate) fn values_at(&mut self, directory: &str, file: &str) -> Vec<Values> {
        let file = file.trim_start_matches("secrets://");
        if paths::is_url(file) {
            return vec![Values::Unread];
        }
        let stream = self.open(directory, file);
        let values = |piece| match piece {
            Piece::File(path) | Piece::Manifests(Content::Path { path, .. }, _) => {
                vec![Values::File(path)]
            }
            Piece::Text(text) => match manifests::documents(&text, self.span()) {
                Some(documents) if documents.iter().all(wavegraph_source::Node::is_mapping) => {
                    documents.into_iter().map(Values::Written).collect()
                }
                _ => vec![Values::Unread],
            },
            _ => vec![Values::Unread],
        };
        stream.into_iter().flat_map(values).collect()
    }

    pub(crate) fn chart(
        &self,
        directory: &str,
        word: &str,
        repository: Option<&str>,
        version: Option<&str>,
    ) -> Result<Chart, String> {
        let remote = |repository: &str, name: &str, version: Option<&str>| Chart::Remote {
            repository: repository.to_owned(),
            name: name.to_owned(),
            version: version.map(str::to_owned),
        };
        let (prefix, name) = word.rsplit_once('/').unwrap_or(("", word));
        if let Some(repository) = repository {
            return Ok(remote(repository, name, version));
        }
        if word.starts_with("oci://") {
            let name = name.split('@').next().unwrap_or(name);
            let (name, tag) = name
                .split_once(':')
                .map_or((name, None), |(name, tag)| (name, Some(tag)));
            return Ok(remote(prefix, name, version.or(tag)));
        }
        if paths::is_url(word) || word.ends_with(".tgz") {
            return Err(format!(
                "its chart is the archive `{}`",
                wavegraph_source::path::file_name(word)
            ));
        }
        if matches!(word, "." | "./") {
            return self
                .directory_with(directory, |name| name == "Chart.yaml")
                .map(Chart::Directory);
        }
        let is_repository = !prefix.is_empty() && !prefix.contains(['/', '.', '$']);
        let local = self.resolve_directory(directory, word).filter(|found| {
            !self.repositories.contains_key(prefix)
                || self
                    .sources
                    .is_file(&wavegraph_source::path::child(found, "Chart.yaml"))
        });
        match (local, self.repositories.get(prefix)) {
            (Some(found), _) => Ok(Chart::Directory(found)),
            (None, Some(url)) => Ok(remote(url, name, version)),
            (None, None)
                if is_repository
                    && !(holes::has_hole(name)
                        && self.resolve_directory(directory, prefix).is_some()) =>
            {
                Ok(remote("", name, version))
            }
            (None, None) => self.locate(directory, word).map(Chart::Directory),
        }
    }

    pub(super) fn helmfile(&mut self, directory: &str, words: &[String]) -> Option<Status> {
        let arguments = Arguments::parse(words, &HELMFILE);
        let verb = *arguments.command().first()?;
        let call = match arguments.value("file") {
            Some("-") => Err("it reads its releases from its input".to_owned()),
            Some(file) => self.locate(directory, file),
            None => self.directory_with(directory, |name| name.starts_with("helmfile.")),
        };
        match (verb, call.map(|path| HelmfileCall { path })) {
            ("apply" | "sync", Ok(call)) => {
                self.emit(Action::Helmfile(call), arguments.value("kube-context"))
            }
            ("apply" | "sync", Err(reason)) => self.unread(reason),
            ("template", Ok(call)) => self.write(vec![Piece::manifests(Content::Helmfile(call))]),
            _ => return None,
        }
        Some(Status::Success)
    }

    /// The working directory. Where that is not known, it is the likely one that holds such a file.
    pub(crate) fn directory_with(
        &self,
        directory: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<String, String> {
        let holds_one = |start: &&String| {
            self.sources
                .list(start)
                .iter()
                .any(|entry| is_wanted(&entry.name))
        };
        let start = self
            .starts
            .iter()
            .filter(|_| directory == paths::START)
            .find(holds_one);
        let found = start.cloned().or_else(|| self.resolve(directory, "."));
        found.ok_or_else(|| "it runs outside the repository".to_owned())
    }
}
