//! The generated Applications that never come to exist. Each is lost alone, and makes its set Degraded.
//!
//! It follows `validateGeneratedApplications` and `createOrUpdateInCluster` in
//! `applicationset/controllers/applicationset_controller.go`.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use wavegraph_gotemplate::NO_VALUE;
use wavegraph_source::Span;
use wavegraph_source::manifest::Object;

use super::syntax;
use crate::config::Release;
use crate::engines::Context;
use crate::engines::argocd::model::{ApplicationSpec, ObjectMeta};
use crate::engines::argocd::source::is_placeholder;

/// The first release that refuses every Application of a repeated name. Older ones create the first.
const REFUSES_ALL_NAMESAKES_SINCE: Release = Release(3, 2);

pub(super) struct Generated {
    pub(super) object: Object,
    /// Argo CD may have parameters for it that wavegraph lacks, so nothing in it is a fault.
    pub(super) is_uncertain: bool,
}

/// Why an Application is lost.
pub(super) struct Rejection {
    /// The rest of a sentence that starts with the set's name.
    pub(super) message: String,
    pub(super) help: &'static str,
    pub(super) span: Span,
}

/// The Applications that are created, and one rejection for each line that loses any.
pub(super) fn sift(context: &Context, generated: Vec<Generated>) -> (Vec<Object>, Vec<Rejection>) {
    let release = context.config.versions.argocd;
    let keeps_first = release.is_some_and(|release| release < REFUSES_ALL_NAMESAKES_SINCE);
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for application in generated.iter().filter(|it| it.is_judged()) {
        *counts
            .entry(application.object.name().to_owned())
            .or_default() += 1;
    }
    let mut created = Vec::new();
    let mut rejections = IndexMap::new();
    for application in generated {
        if !application.is_judged() {
            created.push(application.object);
            continue;
        }
        let object = application.object;
        let count = counts[object.name()];
        let rejection = match invalid_metadata(&object).or_else(|| invalid_destination(&object)) {
            Some(rejection) => rejection,
            None if count > 1 => {
                // Later namesakes get no phase of their own.
                created.extend(keeps_first.then(|| object.clone()));
                repeated_name(&object, count, keeps_first)
            }
            None => {
                created.push(object);
                continue;
            }
        };
        rejections
            .entry((rejection.span, rejection.help))
            .or_insert(rejection);
    }
    (created, rejections.into_values().collect())
}

impl Generated {
    /// A URL that still holds a placeholder shows that another tool fills the file in first.
    fn is_judged(&self) -> bool {
        let mut sources = ApplicationSpec::of_object(&self.object).sources();
        !self.is_uncertain && !sources.any(|source| is_placeholder(source.repo_url().str()))
    }
}

fn repeated_name(application: &Object, count: usize, keeps_first: bool) -> Rejection {
    let created = if keeps_first {
        "only the first"
    } else {
        "none"
    };
    Rejection {
        message: format!(
            "generates {count} Applications called {}, and Argo CD creates {created} of them",
            application.name()
        ),
        help: "put a parameter that tells them apart in the template's name",
        span: application.name_span(),
    }
}

/// Whether text holds something that is filled in before Argo CD sees it. What Argo CD's own templates
/// leave behind is known.
fn is_unknown(text: &str) -> bool {
    is_placeholder(&text.replace(NO_VALUE, "").replace("{{", ""))
}

fn invalid_metadata(application: &Object) -> Option<Rejection> {
    let metadata = ObjectMeta::of_object(application);
    let name = application.name();
    if name.is_empty() {
        return Some(Rejection {
            message: "generates an Application without a name, which Argo CD does not create"
                .into(),
            help: "set metadata.name in the template; generateName does not work here",
            span: application.name_span(),
        });
    }
    let refused = |what: String, text: &str, help, span| {
        let lacks_parameter = text.contains("{{") || text.contains(NO_VALUE);
        Some(Rejection {
            message: format!(
                "generates the Application {name}, which Kubernetes refuses for {what}"
            ),
            help: if lacks_parameter {
                "use a parameter that the generator has: `{{.name}}` with goTemplate, and `{{name}}` without"
            } else {
                help
            },
            span,
        })
    };
    if !syntax::is_name(name) && !is_unknown(name) {
        let help = "a name takes only lower-case letters, digits, `-` and `.`; use `normalize`, or a parameter that ends in Normalized";
        return refused("its name".into(), name, help, application.name_span());
    }
    for entry in metadata.labels().entries() {
        let (key, value) = (entry.key.as_str(), entry.value.str());
        let is_valid = (syntax::is_label_key(key) || is_unknown(key))
            && (syntax::is_label_value(value) || is_unknown(value));
        if !is_valid {
            let label = format!("{key}: {value}");
            let help = "a label takes at most 63 letters, digits, `-`, `_` and `.`; use an annotation for other text";
            return refused(
                format!("its label `{label}`"),
                &label,
                help,
                entry.value.span,
            );
        }
    }
    for entry in metadata.annotations().entries() {
        if !syntax::is_label_key(&entry.key.to_lowercase()) && !is_unknown(&entry.key) {
            let help = "after its prefix, a key takes at most 63 letters, digits, `-`, `_` and `.`";
            return refused(
                format!("the key of its annotation `{}`", entry.key),
                &entry.key,
                help,
                entry.value.span,
            );
        }
    }
    None
}

/// `GetDestinationServer` in `util/argo/argo.go`.
fn invalid_destination(application: &Object) -> Option<Rejection> {
    let destination = ApplicationSpec::of_object(application).destination();
    let is_set = |text: &str| !text.is_empty() && !is_unknown(text);
    (is_set(destination.name()) && is_set(destination.server())).then(|| Rejection {
        message: format!(
            "generates the Application {}, which Argo CD does not create, since its destination has both `name` and `server`",
            application.name()
        ),
        help: "keep one of the two",
        span: destination.node.span,
    })
}
