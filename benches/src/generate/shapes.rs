//! Platforms that each strain one part of the analysis as they grow.

use fastrand::Rng;

use super::gitops::{
    application, argocd_root, flux_root, kustomization, object, service, widget, widget_crd,
};
use super::{Files, earlier, terraform};

/// A way for a platform to grow.
pub struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes that are compared.
    pub size: usize,
    /// Takes a size and a seed.
    pub generate: fn(usize, u64) -> Files,
}

const fn shape(name: &'static str, size: usize, generate: fn(usize, u64) -> Files) -> Shape {
    Shape {
        name,
        size,
        generate,
    }
}

/// `docs/performance.md` describes each.
pub const SHAPES: &[Shape] = &[
    shape("argocd", 200, super::argocd),
    shape("kinds", 1000, kinds),
    shape("tangle", 500, tangle),
    shape("late-crds", 300, late_crds),
    shape("cycles", 200, cycles),
    shape("webhooks", 100, webhooks),
    shape("shared-namespace", 300, shared_namespace),
    shape("flux", 100, super::flux),
    shape("chain", 1000, chain),
    shape("reversed", 200, reversed),
    shape("operators", 200, operators),
    shape("awaited", 200, awaited),
    shape("clusters", 10, clusters),
    shape("terraform", 2000, super::root_module),
    shape("one-map", 2000, terraform::one_map),
    shape("terragrunt", 300, super::terragrunt),
];

const IN_DEFAULT: &str = "  namespace: default\n";

fn add_application(files: &mut Files, name: &str, wave: usize, manifests: String) {
    let path = format!("manifests/{name}");
    files.push((format!("apps/{name}.yaml"), application(name, &path, wave)));
    files.push((format!("{path}/all.yaml"), manifests));
}

/// Adds a Kustomization that waits for what it applies, and whose file is in `parent`.
fn add_kustomization(
    files: &mut Files,
    parent: &str,
    name: &str,
    after: Option<String>,
    manifests: String,
) {
    let path = format!("manifests/{name}");
    let order = after.map_or(String::new(), |other| {
        format!("  dependsOn:\n    - name: {other}\n")
    });
    let spec = format!("  wait: true\n{order}");
    files.push((
        format!("{parent}/{name}.yaml"),
        kustomization(name, &path, &spec),
    ));
    files.push((format!("{path}/all.yaml"), manifests));
}

/// A webhook that checks every namespaced object of `groups`, with its backend in the namespace `name`.
fn webhook(name: &str, groups: &str) -> String {
    let settings = format!(
        "webhooks:
  - name: check.example
    clientConfig: {{service: {{namespace: {name}, name: {name}}}}}
    namespaceSelector: {{matchExpressions: [{{key: kubernetes.io/metadata.name, operator: NotIn, values: [{name}]}}]}}
    rules: [{{operations: [CREATE], apiGroups: [{groups}], apiVersions: ['*'], resources: ['*'], scope: Namespaced}}]
"
    );
    let backend = service(name).concat().replace(
        "\nmetadata:\n",
        &format!("\nmetadata:\n  namespace: {name}\n"),
    );
    backend
        + &object(
            "admissionregistration.k8s.io/v1",
            "ValidatingWebhookConfiguration",
            name,
            &settings,
        )
}

/// Each Application defines a kind and uses those of two earlier ones, in ten waves.
fn kinds(applications: usize, seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let mut files = argocd_root();
    for number in 0..applications {
        let mut manifests = widget_crd(number);
        for other in earlier(&mut rng, number, 2) {
            manifests += &widget(other, "");
        }
        add_application(
            &mut files,
            &format!("app-{number}"),
            1 + 10 * number / applications,
            manifests,
        );
    }
    files
}

/// Each Application defines a kind and uses those of any two, in one wave. Most are then in one knot of cycles.
fn tangle(applications: usize, seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let mut files = argocd_root();
    for number in 0..applications {
        let mut manifests = widget_crd(number);
        for other in earlier(&mut rng, applications, 2) {
            manifests += &widget(other, "");
        }
        add_application(&mut files, &format!("app-{number}"), 1, manifests);
    }
    files
}

/// Pairs of Applications, in which the user of a kind comes waves before its CRD.
fn late_crds(pairs: usize, _seed: u64) -> Files {
    let mut files = argocd_root();
    for number in 0..pairs {
        add_application(
            &mut files,
            &format!("user-{number}"),
            1 + number % 3,
            widget(number, ""),
        );
        add_application(
            &mut files,
            &format!("maker-{number}"),
            4 + number % 3,
            widget_crd(number),
        );
    }
    files
}

/// Pairs of Applications that each hold the other's CRD.
fn cycles(pairs: usize, _seed: u64) -> Files {
    let mut files = argocd_root();
    for number in 0..2 * pairs {
        let manifests = widget_crd(number) + &widget(number ^ 1, "");
        add_application(
            &mut files,
            &format!("app-{number}"),
            1 + number % 2,
            manifests,
        );
    }
    files
}

/// Ten webhooks that check everything, in one wave with the Applications that they check.
fn webhooks(applications: usize, _seed: u64) -> Files {
    let mut files = argocd_root();
    for number in 0..10 {
        let name = format!("policy-{number}");
        add_application(&mut files, &name, 1, webhook(&name, "'*'"));
    }
    for number in 0..applications {
        add_application(
            &mut files,
            &format!("app-{number}"),
            1,
            service("main").concat(),
        );
    }
    files
}

/// Every second Application applies the one CRD and namespace that all of them use.
fn shared_namespace(applications: usize, _seed: u64) -> Files {
    let mut files = argocd_root();
    files.truncate(1);
    for number in 0..applications {
        let mut manifests =
            widget(0, "  namespace: shared\n").replace("main", &format!("of-{number}"));
        if number % 2 == 1 {
            manifests += &(widget_crd(0) + &object("v1", "Namespace", "shared", ""));
        }
        add_application(&mut files, &format!("app-{number}"), 0, manifests);
    }
    files
}

/// Each Kustomization depends on the one before, and uses its kind.
fn chain(length: usize, _seed: u64) -> Files {
    let mut files = vec![flux_root("cluster")];
    for number in 0..length {
        let before = number.checked_sub(1);
        let manifests = widget_crd(number) + &widget(before.unwrap_or(0), IN_DEFAULT);
        let after = before.map(|other| format!("app-{other}"));
        add_kustomization(
            &mut files,
            "cluster",
            &format!("app-{number}"),
            after,
            manifests,
        );
    }
    files
}

/// Pairs of Kustomizations, in which the CRD depends on its user.
fn reversed(pairs: usize, _seed: u64) -> Files {
    let mut files = vec![flux_root("cluster")];
    for number in 0..pairs {
        let user = format!("user-{number}");
        add_kustomization(
            &mut files,
            "cluster",
            &user,
            None,
            widget(number, IN_DEFAULT),
        );
        add_kustomization(
            &mut files,
            "cluster",
            &format!("maker-{number}"),
            Some(user),
            widget_crd(number),
        );
    }
    files
}

/// Operators, each with a kind, a webhook and one user.
fn operators(count: usize, _seed: u64) -> Files {
    let mut files = vec![flux_root("cluster")];
    for number in 0..count {
        let name = format!("operator-{number}");
        let manifests = object("v1", "Namespace", &name, "")
            + &widget_crd(number)
            + &webhook(&name, &format!("{name}.example"));
        add_kustomization(&mut files, "cluster", &name, None, manifests);
        add_kustomization(
            &mut files,
            "cluster",
            &format!("user-{number}"),
            Some(name),
            widget(number, IN_DEFAULT),
        );
    }
    files
}

/// Half of the Kustomizations depend on one that waits for the other half.
fn awaited(half: usize, _seed: u64) -> Files {
    let mut files = vec![flux_root("cluster")];
    add_kustomization(&mut files, "cluster", "base", None, String::new());
    for number in 0..half {
        add_kustomization(
            &mut files,
            "manifests/base",
            &format!("maker-{number}"),
            None,
            widget_crd(number),
        );
        add_kustomization(
            &mut files,
            "cluster",
            &format!("user-{number}"),
            Some("base".into()),
            widget(number, IN_DEFAULT),
        );
    }
    files
}

/// Clusters that all apply the same fifty directories, in no order.
fn clusters(count: usize, _seed: u64) -> Files {
    let mut files = Files::new();
    let mut units = String::new();
    for number in 0..50 {
        let path = format!("manifests/app-{number}");
        units += &kustomization(&format!("app-{number}"), &path, "");
        files.push((
            format!("{path}/all.yaml"),
            widget_crd(number) + &widget(number / 2, IN_DEFAULT),
        ));
    }
    for number in 0..count {
        let directory = format!("clusters/c{number}");
        files.push(flux_root(&directory));
        files.push((format!("{directory}/apps.yaml"), units.clone()));
    }
    files
}
