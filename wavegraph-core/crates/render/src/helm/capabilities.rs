//! `.Capabilities`, and which APIs a chart asks about.
//!
//! Its counterpart is Helm's `pkg/chart/common/capabilities.go`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use wavegraph_gotemplate::{Object, Result, Value};

use crate::catalog::Catalog;

const KUBERNETES_MINOR: &str = "34";
const HELM_VERSION: &str = "v4.2.0";

/// What a new cluster of that version serves.
const BUILT_IN: [&str; 22] = [
    "v1",
    "admissionregistration.k8s.io/v1",
    "apiextensions.k8s.io/v1",
    "apiregistration.k8s.io/v1",
    "apps/v1",
    "authentication.k8s.io/v1",
    "authorization.k8s.io/v1",
    "autoscaling/v1",
    "autoscaling/v2",
    "batch/v1",
    "certificates.k8s.io/v1",
    "coordination.k8s.io/v1",
    "discovery.k8s.io/v1",
    "events.k8s.io/v1",
    "flowcontrol.apiserver.k8s.io/v1",
    "networking.k8s.io/v1",
    "node.k8s.io/v1",
    "policy/v1",
    "rbac.authorization.k8s.io/v1",
    "resource.k8s.io/v1",
    "scheduling.k8s.io/v1",
    "storage.k8s.io/v1",
];

/// What the cluster serves.
#[derive(Clone)]
pub(super) enum Apis {
    /// Kubernetes' own, and every version and kind of these groups.
    BuiltInAnd(BTreeSet<String>),
    Exactly(Vec<String>),
}

/// A question about an API that a CRD could add.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Question {
    pub(super) group: String,
    pub(super) kind: Option<String>,
}

pub(super) type Questions = Rc<RefCell<BTreeSet<Question>>>;

/// `.Capabilities`, which notes its questions in `asked`.
pub(super) fn value(apis: &Apis, catalog: &Arc<Catalog>, asked: &Questions) -> Value {
    let versions = ApiVersions {
        apis: apis.clone(),
        catalog: catalog.clone(),
        asked: asked.clone(),
    };
    Value::dict([
        ("APIVersions", Value::object(versions)),
        ("KubeVersion", Value::object(KubeVersion)),
        ("HelmVersion", Value::object(HelmVersion)),
    ])
}

struct ApiVersions {
    apis: Apis,
    catalog: Arc<Catalog>,
    asked: Questions,
}

impl ApiVersions {
    /// `api` is `version` or `group/version`, perhaps with `/Kind`.
    fn has(&self, api: &str) -> bool {
        let groups = match &self.apis {
            Apis::Exactly(served) => return served.iter().any(|served| served == api),
            Apis::BuiltInAnd(groups) => groups,
        };
        let with_kind = api
            .rsplit_once('/')
            .filter(|(_, kind)| kind.starts_with(char::is_uppercase));
        let (group_version, kind) =
            with_kind.map_or((api, None), |(rest, kind)| (rest, Some(kind)));
        let group = group_version.split_once('/').map_or("", |(group, _)| group);
        if !group.contains('.')
            || BUILT_IN
                .iter()
                .any(|served| served.split('/').next() == Some(group))
        {
            return BUILT_IN.contains(&group_version)
                && kind.is_none_or(|kind| self.is_served(group, kind));
        }
        self.asked.borrow_mut().insert(Question {
            group: group.to_owned(),
            kind: kind.map(str::to_owned),
        });
        groups.contains(group)
    }

    fn is_served(&self, group: &str, kind: &str) -> bool {
        kind != "PodSecurityPolicy" && self.catalog.is_built_in(group, kind)
    }
}

impl Object for ApiVersions {
    fn member(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        (name == "Has").then(|| Ok(self.has(arguments.first().map_or("", Value::str)).into()))
    }

    fn plain(&self) -> Value {
        match &self.apis {
            Apis::Exactly(served) => Value::list(served.iter().map(String::as_str)),
            Apis::BuiltInAnd(_) => Value::list(BUILT_IN),
        }
    }
}

struct KubeVersion;

impl Object for KubeVersion {
    fn member(&self, name: &str, _: &[Value]) -> Option<Result<Value>> {
        let field = if matches!(name, "GitVersion" | "String") {
            "Version"
        } else {
            name
        };
        self.plain().as_dict()?.get(field).map(Ok)
    }

    fn plain(&self) -> Value {
        Value::dict([
            ("Major", "1".into()),
            ("Minor", KUBERNETES_MINOR.into()),
            ("Version", self.printed().into()),
        ])
    }

    fn printed(&self) -> String {
        format!("v1.{KUBERNETES_MINOR}.0")
    }
}

struct HelmVersion;

impl Object for HelmVersion {
    fn member(&self, name: &str, _: &[Value]) -> Option<Result<Value>> {
        match name {
            "Version" => Some(Ok(HELM_VERSION.into())),
            "GitCommit" | "GitTreeState" | "GoVersion" | "KubeClientVersion" => Some(Ok("".into())),
            _ => None,
        }
    }

    fn plain(&self) -> Value {
        Value::dict([("version", HELM_VERSION.into())])
    }

    fn printed(&self) -> String {
        format!("{{{HELM_VERSION}    }}")
    }
}
