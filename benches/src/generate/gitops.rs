//! Argo CD and Flux platforms. Every tenth unit is an operator, and the others use one's kind.

use fastrand::Rng;

use super::Files;

const URL: &str = "https://git.example/platform";
const WAVES: usize = 10;

pub(super) fn object(api: &str, kind: &str, name: &str, rest: &str) -> String {
    format!("---\napiVersion: {api}\nkind: {kind}\nmetadata:\n  name: {name}\n{rest}")
}

pub(super) fn service(name: &str) -> [String; 4] {
    let deployment = format!(
        "spec:
  replicas: 2
  selector:
    matchLabels:
      app: {name}
  template:
    metadata:
      labels:
        app: {name}
    spec:
      serviceAccountName: {name}
      containers:
        - name: main
          image: registry.example/{name}:1.0.0
          envFrom:
            - configMapRef:
                name: {name}
          ports:
            - containerPort: 8080
"
    );
    [
        object("v1", "ServiceAccount", name, ""),
        object(
            "v1",
            "ConfigMap",
            name,
            "data:\n  LOG_LEVEL: info\n  REGION: north\n",
        ),
        object("apps/v1", "Deployment", name, &deployment),
        object(
            "v1",
            "Service",
            name,
            &format!(
                "spec:\n  selector:\n    app: {name}\n  ports:\n    - port: 80\n      targetPort: 8080\n"
            ),
        ),
    ]
}

/// The operator that a unit uses, or `None` if it is one.
fn operator_of(rng: &mut Rng, unit: usize) -> Option<usize> {
    (!unit.is_multiple_of(10)).then(|| rng.usize(..=unit / 10) * 10)
}

/// An object of the kind that `operator` defines. `more` holds further lines of its metadata.
pub(super) fn widget(operator: usize, more: &str) -> String {
    object(
        &format!("operator-{operator}.example/v1"),
        "Widget",
        "main",
        &format!("{more}spec:\n  size: 3\n"),
    )
}

pub(super) fn widget_crd(operator: usize) -> String {
    let names = "names: {kind: Widget, plural: widgets}\n  versions: [{name: v1, served: true, storage: true}]";
    let spec =
        format!("spec:\n  group: operator-{operator}.example\n  scope: Namespaced\n  {names}\n");
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        &format!("widgets.operator-{operator}.example"),
        &spec,
    )
}

/// Twenty objects.
fn manifests(unit: usize, operator: Option<usize>) -> String {
    let mut objects: Vec<_> = (0..5)
        .flat_map(|part| service(&format!("part-{part}")))
        .collect();
    objects[19] = match operator {
        Some(operator) => widget(operator, ""),
        None => widget_crd(unit),
    };
    objects.concat()
}

pub(super) fn application(name: &str, path: &str, wave: usize) -> String {
    let rest = format!(
        "  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: \"{wave}\"
spec:
  project: default
  source:
    repoURL: {URL}
    path: {path}
  destination:
    name: in-cluster
    namespace: {name}
  syncPolicy:
    automated: {{}}
    syncOptions: [CreateNamespace=true]
"
    );
    object("argoproj.io/v1alpha1", "Application", name, &rest)
}

/// A root that applies `apps`, with a health check that makes its waves wait.
pub(super) fn argocd_root() -> Files {
    let script = "if obj.status ~= nil and obj.status.sync.status == 'Synced' then return obj.status.health end \
        return {status = 'Progressing'}";
    let settings = format!(
        "  namespace: argocd\ndata:\n  resource.customizations.health.argoproj.io_Application: {script}\n"
    );
    vec![
        ("root.yaml".into(), application("root", "apps", 0)),
        (
            "apps/settings.yaml".into(),
            object("v1", "ConfigMap", "argocd-cm", &settings),
        ),
    ]
}

/// `more` holds further lines of its spec.
pub(super) fn kustomization(name: &str, path: &str, more: &str) -> String {
    let source = "sourceRef: {kind: GitRepository, name: flux-system}";
    let spec = format!(
        "  namespace: flux-system\nspec:\n  interval: 10m\n  prune: true\n  path: ./{path}\n  {source}\n{more}"
    );
    object(
        "kustomize.toolkit.fluxcd.io/v1",
        "Kustomization",
        name,
        &spec,
    )
}

/// The file that bootstraps a cluster from `directory`.
pub(super) fn flux_root(directory: &str) -> (String, String) {
    let spec = format!("  namespace: flux-system\nspec:\n  url: {URL}\n  interval: 1m\n");
    let source = object(
        "source.toolkit.fluxcd.io/v1",
        "GitRepository",
        "flux-system",
        &spec,
    );
    (
        format!("{directory}/flux-system/gotk-sync.yaml"),
        source + &kustomization("flux-system", directory, ""),
    )
}

/// An app of apps in ten gated waves. One Application in a hundred comes before its operator.
pub fn argocd(applications: usize, seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let mut files = argocd_root();
    for unit in 0..applications {
        let (name, operator) = (format!("app-{unit}"), operator_of(&mut rng, unit));
        let wave = match operator {
            None => rng.usize(1..WAVES / 2),
            Some(_) if unit % 100 == 55 => 0,
            Some(_) => rng.usize(WAVES / 2..WAVES),
        };
        files.push((
            format!("apps/{name}.yaml"),
            application(&name, &format!("manifests/{name}"), wave),
        ));
        files.push((
            format!("manifests/{name}/all.yaml"),
            manifests(unit, operator),
        ));
    }
    files
}

/// One cluster of Kustomizations, each an overlay with a patch, a generator and a shared component.
pub fn flux(kustomizations: usize, seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations:\n  team: platform\n";
    let mut files = vec![
        flux_root("cluster"),
        (
            "components/owner/kustomization.yaml".into(),
            component.into(),
        ),
    ];
    for number in 0..kustomizations {
        let (name, operator) = (format!("app-{number}"), operator_of(&mut rng, number));
        let order = operator
            .map(|operator| format!("  dependsOn:\n    - name: app-{operator}\n"))
            .unwrap_or_default();
        let overlay = format!(
            "namespace: {name}
resources: [namespace.yaml, ../base]
components: [../../../components/owner]
configMapGenerator:
  - name: release
    literals: [CHANNEL=stable]
patches:
  - target: {{kind: Deployment}}
    patch: |
      - op: replace
        path: /spec/replicas
        value: 3
"
        );
        files.extend([
            (
                format!("cluster/{name}.yaml"),
                kustomization(&name, &format!("apps/{name}/overlay"), &order),
            ),
            (
                format!("apps/{name}/base/kustomization.yaml"),
                "resources: [all.yaml]\n".into(),
            ),
            (
                format!("apps/{name}/base/all.yaml"),
                manifests(number, operator),
            ),
            (
                format!("apps/{name}/overlay/namespace.yaml"),
                object("v1", "Namespace", &name, ""),
            ),
            (format!("apps/{name}/overlay/kustomization.yaml"), overlay),
        ]);
    }
    files
}
