//! Generators: each yields one set of parameters for each Application.

use indexmap::IndexMap;
use wavegraph_source::manifest::{Problem, Rendered, selects};
use wavegraph_source::{Node, yaml};

use super::git;
use super::template::{Dialect, flatten, normalized};
use crate::engines::argocd::clusters::Known;
use crate::engines::{Context, limits};

/// The generators in `list`, and those that they hold.
fn all_in(list: &Node) -> Vec<&Node> {
    let mut all: Vec<_> = list.items().iter().collect();
    let mut next = 0;
    while let Some(&generator) = all.get(next) {
        all.extend(
            generator
                .at("matrix.generators")
                .items()
                .iter()
                .chain(generator.at("merge.generators").items()),
        );
        next += 1;
    }
    all
}

pub(in crate::engines::argocd) fn lists_clusters(generators: &Node) -> bool {
    all_in(generators)
        .iter()
        .any(|generator| generator.get("clusters").is_some())
}

/// Takes a root's Git generator for this checkout if it finds something here.
pub(in crate::engines::argocd) fn adopt_urls(context: &Context, generators: &Node) {
    for settings in all_in(generators)
        .into_iter()
        .filter_map(|generator| generator.get("git"))
    {
        if git::finds_something_here(context.sources(), settings) {
            context.repositories.adopt(settings.field("repoURL").str());
        }
    }
}

pub(super) struct Generators<'a> {
    pub(super) context: &'a Context,
    pub(super) dialect: &'a Dialect,
    pub(super) clusters: Vec<Known>,
    /// Why some parameters are missing.
    pub(super) outcome: Rendered,
}

impl Generators<'_> {
    pub(super) fn run(&mut self, generator: &Node) -> Vec<Node> {
        let Some(entry) = generator
            .entries()
            .iter()
            .find(|entry| entry.key != "selector")
        else {
            return Vec::new();
        };
        let settings = &entry.value;
        let found = match entry.key.as_str() {
            "list" => self.list(settings),
            "git" => self.git(settings),
            "clusters" => self.clusters(settings, generator),
            "matrix" => self.matrix(settings),
            "merge" => Ok(self.merge(settings)),
            other => Err(Problem::unread(
                format!("its {other} generator needs live data"),
                generator.span,
            )),
        };
        let mut found = found
            .map_err(|problem| self.outcome.problems.push(problem))
            .unwrap_or_default();
        if let Some(selector) = generator.get("selector") {
            found.retain(|parameters| {
                let flat = flatten(parameters);
                selects(selector, |key| flat.field(key).as_str())
            });
        }
        found
    }

    fn list(&self, settings: &Node) -> Result<Vec<Node>, Problem> {
        let more = yaml::parse_embedded(self.context.sources(), settings.field("elementsYaml"))
            .single()?;
        Ok(settings
            .field("elements")
            .items()
            .iter()
            .chain(more.items())
            .map(|element| self.dialect.shape(element.clone()))
            .collect())
    }

    fn git(&mut self, settings: &Node) -> Result<Vec<Node>, Problem> {
        let url = settings.field("repoURL");
        let revision = settings.field("revision").text().unwrap_or_default();
        let top = self
            .context
            .repositories
            .find(&self.context.renderer, url.str(), &revision)
            .map_err(|remote| {
                self.outcome.remotes.push(remote);
                Problem::unread(
                    format!(
                        "its generator reads another repository, {}",
                        crate::engines::repositories::normalize(url.str())
                    ),
                    url.span,
                )
            })?;
        let found = git::parameters(self.context.sources(), self.dialect, &top, settings)?;
        found
            .into_iter()
            .map(|parameters| self.with_values(parameters, settings))
            .collect()
    }

    fn clusters(&self, settings: &Node, generator: &Node) -> Result<Vec<Node>, Problem> {
        let selector = settings.field("selector");
        let is_filtered = !selector.field("matchLabels").entries().is_empty()
            || !selector.field("matchExpressions").items().is_empty();
        let implicit = (!is_filtered && !self.clusters.iter().any(Known::is_own)).then(Known::own);
        if is_filtered && self.clusters.is_empty() {
            return Err(Problem::unread(
                "its generator selects among clusters that no file registers; list them under `clusters`",
                generator.span,
            ));
        }
        let selected = self.clusters.iter().filter(|cluster| {
            selects(selector, |key| {
                cluster.metadata.field("labels").field(key).as_str()
            })
        });
        let parameters = |cluster: &Known| {
            let span = cluster.metadata.span.or(generator.span);
            let texts = [
                ("name", cluster.name.clone()),
                ("nameNormalized", normalized(&cluster.name)),
                ("server", cluster.server.clone()),
                ("project", cluster.project.clone()),
            ];
            let mut parameters = Node::mapping(
                texts.map(|(key, text)| (key, Node::string(text, span))),
                span,
            );
            for key in ["labels", "annotations"] {
                let pairs = cluster.metadata.field(key).entries().iter().map(|entry| {
                    (
                        entry.key.clone(),
                        Node::string(&*entry.value.text().unwrap_or_default(), span),
                    )
                });
                parameters
                    .slot("metadata")
                    .set(key, Node::mapping(pairs, span));
            }
            self.with_values(self.dialect.shape(parameters), settings)
        };
        let all = implicit
            .iter()
            .chain(selected)
            .map(parameters)
            .collect::<Result<Vec<_>, _>>()?;
        if settings.field("flatList").is_true() {
            return Ok(vec![Node::mapping(
                [("clusters", Node::sequence(all, generator.span))],
                generator.span,
            )]);
        }
        Ok(all)
    }

    /// Adds a generator's `values`, which may use its other parameters.
    fn with_values(&self, mut parameters: Node, settings: &Node) -> Result<Node, Problem> {
        if settings.field("values").is_mapping() {
            let values = self.dialect.fill(settings.field("values"), &parameters)?;
            parameters.merge(
                &self
                    .dialect
                    .shape(Node::mapping([("values", values)], settings.span)),
            );
        }
        Ok(parameters)
    }

    fn matrix(&mut self, settings: &Node) -> Result<Vec<Node>, Problem> {
        let [first, second] = settings.field("generators").items() else {
            return Err(Problem::refused(
                "a matrix takes exactly two generators",
                settings.span,
            ));
        };
        let mut combined = Vec::new();
        for outer in self.run(first) {
            for mut parameters in self.run(&self.fill_generator(second, &outer)?) {
                parameters.merge(&outer);
                combined.push(parameters);
            }
            if combined.len() > limits::PHASES {
                return Err(Problem::unread(
                    format!(
                        "its matrix passes the limit of {} Applications",
                        limits::PHASES
                    ),
                    settings.span,
                ));
            }
        }
        Ok(combined)
    }

    /// Fills a matrix's second generator. Its `values` may also use its own parameters, so any that
    /// cannot be filled yet are left for later.
    fn fill_generator(&self, generator: &Node, parameters: &Node) -> Result<Node, Problem> {
        let mut bare = generator.clone();
        let held: Vec<_> = ["git", "clusters"]
            .into_iter()
            .filter_map(|key| Some((key, bare.get_mut(key)?.remove("values")?)))
            .collect();
        let mut filled = self.dialect.fill(&bare, parameters)?;
        for (key, values) in held {
            for entry in values.entries() {
                let early = self.dialect.strict().fill(&entry.value, parameters).ok();
                filled
                    .slot(key)
                    .slot("values")
                    .set(&entry.key, early.unwrap_or_else(|| entry.value.clone()));
            }
        }
        Ok(filled)
    }

    fn merge(&mut self, settings: &Node) -> Vec<Node> {
        let key = |parameters: &Node| {
            let flat = flatten(parameters);
            settings
                .field("mergeKeys")
                .strings()
                .map(|key| flat.field(key).str().to_owned())
                .collect::<Vec<_>>()
        };
        let Some((base, others)) = settings.field("generators").items().split_first() else {
            return Vec::new();
        };
        let mut merged: IndexMap<_, _> = self
            .run(base)
            .into_iter()
            .map(|parameters| (key(&parameters), parameters))
            .collect();
        for parameters in others.iter().flat_map(|generator| self.run(generator)) {
            if let Some(matching) = merged.get_mut(&key(&parameters)) {
                matching.merge(&parameters);
            }
        }
        merged.into_values().collect()
    }
}
