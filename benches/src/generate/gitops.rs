//! Argo CD and Flux platforms. Every tenth unit is an operator, and the others use one's kind.

use fastrand::Rng;

use super::Files;

const URL: &str = "https://git.example/platform";
const WAVES: usize = 10;

fn object(api: &str, kind: &str, name: &str, rest: &str) -> String {
    format!("---\napiVersion: {api}\nkind: {kind}\nmetadata:\n  name: {name}\n{rest}")
}

fn service(name: &str) -> [String; 4] {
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

/// Twenty objects.
fn manifests(unit: usize, operator: Option<usize>) -> String {
    let mut objects: Vec<_> = (0..5)
        .flat_map(|part| service(&format!("part-{part}")))
        .collect();
    objects[19] = match operator {
        Some(operator) => object(
            &format!("operator-{operator}.example/v1"),
            "Widget",
            "main",
            "spec:\n  size: 3\n",
        ),
        None => {
            let names = "names: {kind: Widget, plural: widgets}\n  versions: [{name: v1, served: true, storage: true}]";
            let spec = format!(
                "spec:\n  group: operator-{unit}.example\n  scope: Namespaced\n  {names}\n"
            );
            object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                &format!("widgets.operator-{unit}.example"),
                &spec,
            )
        }
    };
    objects.concat()
}

fn application(name: &str, path: &str, wave: usize) -> String {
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

/// An app of apps in ten gated waves. One Application in a hundred comes before its operator.
pub fn argocd(applications: usize, seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let script = "if obj.status.sync.status == 'Synced' then return obj.status.health end";
    let settings = format!(
        "  namespace: argocd\ndata:\n  resource.customizations.health.argoproj.io_Application: {script}\n"
    );
    let mut files = vec![
        ("root.yaml".into(), application("root", "apps", 0)),
        (
            "apps/settings.yaml".into(),
            object("v1", "ConfigMap", "argocd-cm", &settings),
        ),
    ];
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
    let unit = |name: &str, path: &str, more: &str| {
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
    };
    let source = object(
        "source.toolkit.fluxcd.io/v1",
        "GitRepository",
        "flux-system",
        &format!("  namespace: flux-system\nspec:\n  url: {URL}\n  interval: 1m\n"),
    );
    let component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations:\n  team: platform\n";
    let mut files = vec![
        (
            "cluster/flux-system/gotk-sync.yaml".into(),
            source + &unit("flux-system", "cluster", ""),
        ),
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
                unit(&name, &format!("apps/{name}/overlay"), &order),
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
