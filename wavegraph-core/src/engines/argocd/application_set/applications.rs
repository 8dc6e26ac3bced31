//! Fills a set's template with each generator's parameters (`GenerateApplications` in
//! `applicationset/controllers/template/template.go`). If any of that fails, Argo CD creates nothing.

use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem, ProblemKind};

use super::generators::{Generators, Level};
use super::template::{self, Dialect};
use super::validation::Generated;
use crate::engines::argocd::model::{ApplicationSetSpec, Generator, GeneratorKind, Template};
use crate::engines::argocd::source::is_placeholder;
use crate::engines::argocd::source::types::{self, Booleans};
use crate::engines::argocd::{Definition, GROUP, Origin};
use crate::engines::limits;

/// Why Argo CD may fill a template from other parameters than wavegraph has.
#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    /// A generator was not read. Its blind spot is reported already.
    Unread,
    UnknownClusters,
    /// The file is itself a template.
    Placeholders,
}

impl Doubt {
    /// The blind spot that takes the place of a refusal.
    fn instead_of(self, refusal: &Problem) -> Option<Problem> {
        let reason = match self {
            Doubt::Unread => return None,
            Doubt::UnknownClusters => "no file registers its clusters; list them under `clusters`",
            Doubt::Placeholders => "it holds placeholders that another tool fills in",
        };
        Some(Problem::unread(
            format!("{reason} ({})", refusal.message),
            refusal.span,
        ))
    }
}

/// The error is what loses the whole set: a refusal, or a limit. There may be `room` Applications.
pub(super) fn generate(
    generators: &mut Generators<'_>,
    definition: &Definition,
    room: usize,
) -> Result<Vec<Generated>, Problem> {
    let spec = generators.spec;
    let is_template = is_template(definition);
    if !is_template {
        template::check_options(spec)?;
        let booleans = Booleans::in_manifest(generators.context.sources(), spec.node.span);
        types::check_application(spec.template().node, booleans, "its template")?;
    }
    // Labels and annotations are all that a cluster without a Secret lacks.
    let lacks_clusters = generators.clusters.is_empty()
        && spec
            .node
            .strings_within()
            .iter()
            .any(|text| text.contains("metadata") && text.contains("{{"));
    let mut generated = Vec::new();
    for generator in spec.generators().iter() {
        let doubt = if is_template {
            Some(Doubt::Placeholders)
        } else {
            (lacks_clusters && generator.lists_clusters()).then_some(Doubt::UnknownClusters)
        };
        for kind in generator.kinds() {
            let batch = Batch {
                generator,
                kind,
                doubt,
                room: room - generated.len(),
            };
            generated.append(&mut batch.generate(generators)?);
        }
    }
    Ok(generated)
}

/// Whether a file that a person applies is filled in by another tool first. A URL such as
/// `{{ repository }}` shows that, since it is no Go template.
fn is_template(definition: &Definition) -> bool {
    let spec = ApplicationSetSpec::of_object(&definition.object);
    let is_foreign = |url: &str| url.contains("{{") && !url.contains(['.', '$']);
    let mut sources = spec.template().spec().sources();
    matches!(definition.origin, Origin::Root(_))
        && (is_placeholder(definition.object.name())
            || is_placeholder(&definition.namespace)
            || (spec.go_template() && sources.any(|source| is_foreign(source.repo_url().str()))))
}

/// The Applications of one of the set's own generators.
struct Batch<'a> {
    generator: Generator<'a>,
    kind: GeneratorKind<'a>,
    doubt: Option<Doubt>,
    room: usize,
}

impl Batch<'_> {
    fn generate(mut self, generators: &mut Generators<'_>) -> Result<Vec<Generated>, Problem> {
        let blind_spots = generators.unread_count;
        let result = generators.run_kind(self.generator, self.kind, Level::Top);
        if generators.unread_count > blind_spots {
            self.doubt = Some(Doubt::Unread);
        }
        let parameter_sets = match result {
            Ok(parameter_sets) => parameter_sets,
            Err(problem) => {
                self.excuse(generators, problem)?;
                return Ok(Vec::new());
            }
        };
        if parameter_sets.len() > self.room {
            let reason = format!(
                "it would make more than {} phases, the limit",
                limits::PHASES
            );
            return Err(Problem::unread(reason, self.generator.node.span));
        }
        let spec = generators.spec;
        let mut template = spec.template().node.clone();
        if let Some(own) = self.kind.template() {
            template::overlay(&mut template, own);
        }
        let mut generated = Vec::new();
        for parameters in parameter_sets {
            match application(
                generators.dialect,
                &template,
                spec.template_patch(),
                &parameters,
            ) {
                Ok(object) => generated.push(Generated {
                    object,
                    is_uncertain: self.doubt.is_some(),
                }),
                Err(problem) => self.excuse(generators, problem)?,
            }
        }
        Ok(generated)
    }

    /// Lets the set go on past a refusal that is in doubt.
    fn excuse(&self, generators: &mut Generators<'_>, problem: Problem) -> Result<(), Problem> {
        match self.doubt {
            Some(doubt) if problem.kind == ProblemKind::Refused => {
                if let Some(blind_spot) = doubt.instead_of(&problem) {
                    generators.unread(blind_spot);
                }
                Ok(())
            }
            _ => Err(problem),
        }
    }
}

fn application(
    dialect: Dialect<'_>,
    template: &Node,
    patch: &Node,
    parameters: &Node,
) -> Result<Object, Problem> {
    let mut node = dialect.fill_template(template, parameters)?;
    if patch.non_empty().is_some() {
        let changes = dialect.fill_patch(patch, parameters)?;
        types::check_application(&changes, Booleans::Old, "its templatePatch")?;
        // A patch may not change the project (`applicationset/controllers/template/patch.go`).
        let project = Template::of(&node).spec().written_project().clone();
        template::patch(&mut node, &changes);
        node.slot("spec").set("project", project);
    }
    let span = Template::of(&node).metadata().name().span.or(template.span);
    node.set(
        "apiVersion",
        Node::string(format!("{GROUP}/v1alpha1"), span),
    );
    node.set("kind", Node::string("Application", span));
    Ok(Object::new(node))
}
