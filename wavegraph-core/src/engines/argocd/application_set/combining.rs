//! The generators that combine others (`matrix.go` and `merge.go` in `applicationset/generators/`).

use indexmap::IndexMap;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Entry, Node, Span};

use super::generators::{Generators, Level};
use crate::engines::argocd::model::{Generator, GeneratorKind, MatrixGenerator, MergeGenerator};
use crate::engines::argocd::source::types::is_unknown;
use crate::engines::limits;

impl Generators<'_> {
    /// Runs a generator that lies in a matrix or merge at `outer` (`getParams`).
    fn run_within(&mut self, generator: Generator<'_>, outer: Level) -> Result<Vec<Node>, Problem> {
        let level = if outer == Level::Top {
            Level::Nested
        } else {
            Level::Terminal
        };
        let written = generator.kinds();
        let mut kinds = written.clone();
        kinds.retain(|kind| level != Level::Terminal || !kind.combines());
        let message = match kinds[..] {
            [kind] => return self.run_kind(generator, kind, level),
            [] if !written.is_empty() => "matrices and merges nest only two deep",
            [] => "this entry names no generator that Argo CD knows, or gives it no value",
            _ => "this entry holds more than one generator (give each its own)",
        };
        Err(Problem::refused(message, generator.node.span))
    }

    /// The Cartesian product of two generators, of which the second may use the first's parameters.
    pub(super) fn matrix(
        &mut self,
        matrix: MatrixGenerator<'_>,
        level: Level,
    ) -> Result<Vec<Node>, Problem> {
        let span = matrix.node.span;
        let [first, second] = matrix.generators().iter().collect::<Vec<_>>()[..] else {
            return Err(Problem::refused(
                "a matrix takes exactly two generators",
                span,
            ));
        };
        let mut product = Vec::new();
        // The second generator as it was last run, and what it gave. Most use no parameter of the first.
        let mut last_run = None;
        let mut inner_sets = Vec::new();
        for outer in self.run_within(first, level)? {
            let filled = match outer.entries() {
                [] => second.node.clone(),
                _ => self.fill_generator(second, &outer)?,
            };
            if last_run.as_ref() != Some(&filled) {
                inner_sets = self.run_within(Generator::of(&filled), level)?;
                last_run = Some(filled);
            }
            if product.len() + inner_sets.len() > limits::PHASES {
                let reason = format!(
                    "its matrix passes the limit of {} Applications",
                    limits::PHASES
                );
                return Err(Problem::unread(reason, span));
            }
            for inner in &inner_sets {
                self.pay_for_combining(&outer, inner, span)?;
                product.push(self.combined(&outer, inner, second.node.span)?);
            }
        }
        Ok(product)
    }

    fn pay_for_combining(&self, a: &Node, b: &Node, span: Span) -> Result<(), Problem> {
        let (a, b) = (a.entries().len(), b.entries().len());
        // Each key of one is looked for among those of the other.
        self.dialect.budget.spend(1 + a + b + a * b / 256, span)
    }

    /// With goTemplate the first generator wins. Without, the two must agree (`CombineStringMaps` in
    /// `applicationset/utils/map.go`).
    fn combined(&self, outer: &Node, inner: &Node, span: Span) -> Result<Node, Problem> {
        let mut both = Node::mapping::<&str>([], inner.span);
        if self.dialect.is_go {
            for side in [inner, outer].into_iter().filter(|side| side.is_mapping()) {
                both.merge(side);
            }
            return Ok(both);
        }
        for Entry { key, value, .. } in outer.entries().iter().chain(inner.entries()) {
            let Some(text) = value.text() else { continue };
            match both.get(key) {
                None => both.set(key, Node::string(&*text, value.span)),
                Some(first) if first.str() == text || is_unknown(first) || is_unknown(value) => {}
                Some(_) => {
                    let remedy = match key.split(['.', '[']).next() {
                        Some("path") => "set pathParamPrefix on a Git generator",
                        _ => "rename one, or set goTemplate",
                    };
                    let message = format!(
                        "the two generators of a matrix give `{key}` different values ({remedy})"
                    );
                    return Err(Problem::refused(message, span));
                }
            }
        }
        Ok(both)
    }

    /// Fills a matrix's second generator with the first's parameters (`RenderGeneratorParams` in
    /// `applicationset/utils/utils.go`).
    fn fill_generator(&self, generator: Generator<'_>, parameters: &Node) -> Result<Node, Problem> {
        let mut filled = Node::mapping::<&str>([], generator.node.span);
        for entry in generator.node.entries() {
            let mut settings = entry.value.clone();
            let kind = GeneratorKind::of(entry);
            let values = match kind {
                Some(GeneratorKind::List(_)) | None => None,
                Some(_) => settings.remove(Generator::VALUES),
            };
            let nested = settings.remove(Generator::NESTED);
            let mut settings = self.dialect.fill(&settings, parameters)?;
            for value in values.iter().flat_map(Node::entries) {
                // A value that cannot be filled yet may use this generator's own parameters.
                // `with_values` fills it, or reports the error.
                let early = self.dialect.strict().fill(&value.value, parameters);
                settings
                    .slot(Generator::VALUES)
                    .set(&value.key, early.unwrap_or_else(|_| value.value.clone()));
            }
            if let Some(nested) = nested {
                let fill = |inner| self.fill_generator(Generator::of(inner), parameters);
                let all: Vec<_> = nested.items().iter().map(fill).collect::<Result<_, _>>()?;
                settings.set(Generator::NESTED, Node::sequence(all, nested.span));
            }
            filled.set(&entry.key, settings);
        }
        Ok(filled)
    }

    /// A left join on the merge keys: later generators only amend what the first yields.
    pub(super) fn merge(
        &mut self,
        merge: MergeGenerator<'_>,
        level: Level,
    ) -> Result<Vec<Node>, Problem> {
        let span = merge.node.span;
        if merge.generators().len() < 2 {
            return Err(Problem::refused(
                "a merge takes two generators or more",
                span,
            ));
        }
        if merge.merge_keys().items().is_empty() {
            return Err(Problem::refused("a merge needs `mergeKeys`", span));
        }
        let mut merged: Option<ByKey> = None;
        for generator in merge.generators().iter() {
            let parameter_sets = self.run_within(generator, level)?;
            self.dialect.budget.spend(
                parameter_sets.len() * merge.merge_keys().items().len(),
                span,
            )?;
            let by_key = self.by_merge_key(merge, parameter_sets, generator.node.span)?;
            let Some(base) = &mut merged else {
                merged = Some(by_key);
                continue;
            };
            for (key, amendments) in by_key {
                for parameters in base.get_mut(&key).into_iter().flatten() {
                    for amendment in amendments.iter().filter(|it| it.is_mapping()) {
                        self.pay_for_combining(parameters, amendment, span)?;
                        parameters.merge(amendment);
                    }
                }
            }
        }
        Ok(merged
            .into_iter()
            .flat_map(IndexMap::into_values)
            .flatten()
            .collect())
    }

    /// `getParamSetsByMergeKey`. A key is looked up as it is written, so with goTemplate a dotted one
    /// finds nothing.
    fn by_merge_key(
        &self,
        merge: MergeGenerator<'_>,
        parameter_sets: Vec<Node>,
        span: Span,
    ) -> Result<ByKey, Problem> {
        let keys = merge.merge_keys();
        let mut by_key = ByKey::new();
        for parameters in parameter_sets {
            let values: Vec<&Node> = keys.strings().map(|key| parameters.field(key)).collect();
            // A cluster in the config need not say its server.
            let is_known = values.iter().all(|value| value.as_str() != Some(""));
            let same = by_key
                .entry(serde_json::json!(values).to_string())
                .or_default();
            if is_known && !same.is_empty() {
                let names = keys.strings().collect::<Vec<_>>().join(", ");
                let is_nested = self.dialect.is_go
                    && values.iter().any(|it| it.is_null())
                    && names.contains('.');
                let remedy = if is_nested {
                    "with goTemplate, a key cannot be nested"
                } else {
                    "add a key that tells them apart"
                };
                let message = format!(
                    "this generator's results are not unique by the merge keys {names} ({remedy})"
                );
                return Err(Problem::refused(message, span));
            }
            same.push(parameters);
        }
        Ok(by_key)
    }
}

/// Sets of parameters by the values of their merge keys. Only a value that is not known has several.
type ByKey = IndexMap<String, Vec<Node>>;
