//! Seeded platforms of CRDs, namespaces, custom resources, service accounts and pods.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::replay::crd;

const URL: &str = "https://git.example/platform";

/// A repository that declares no order, and what its maker knows about it.
pub(super) struct RandomPlatform {
    pub(super) files: Vec<(String, String)>,
    /// Each phase, with the name of each kind, namespace and account that it needs.
    pub(super) needs: BTreeSet<(String, String)>,
    /// The longest chain of phases that need each other, with the roots that create them.
    pub(super) waves: usize,
}

/// Argo CD for an even seed, and Flux for an odd one.
pub(super) fn platform(seed: u64) -> RandomPlatform {
    let mut maker = Maker {
        rng: Rng::with_seed(seed),
        seed,
        made: Vec::new(),
        needs: Vec::new(),
        depth: 0,
        count: 0,
    };
    let is_argo = seed.is_multiple_of(2);
    let (mut files, mut needs, mut waves) = (Vec::new(), BTreeSet::new(), 0);
    for _ in 0..maker.rng.usize(4..9) {
        let name = maker.name("phase");
        let objects = maker.phase();
        needs.extend(maker.needs.drain(..).map(|needed| (name.clone(), needed)));
        waves = waves.max(maker.depth + 1);
        let unit = if is_argo {
            application(&name)
        } else {
            kustomization(&name)
        };
        files.push((format!("root/{name}.yaml"), documents(&[unit])));
        files.push((format!("{name}/objects.yaml"), documents(&objects)));
    }
    let root = match is_argo {
        true => ("root.yaml".into(), documents(&[application("root")])),
        false => (
            "wavegraph.yaml".into(),
            "{version: 1, roots: [{path: root}]}".into(),
        ),
    };
    files.push(root);
    RandomPlatform {
        files,
        needs,
        waves,
    }
}

struct Maker {
    rng: Rng,
    seed: u64,
    /// What earlier phases made, each with the length of the longest chain that ends in its phase.
    made: Vec<(Value, usize)>,
    /// That length for the current phase.
    depth: usize,
    /// The names that the current phase needs.
    needs: Vec<String>,
    count: usize,
}

impl Maker {
    /// Unique across seeds, and sorting in no useful order.
    fn name(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{}{stem}{}x{}", self.rng.lowercase(), self.seed, self.count)
    }

    fn phase(&mut self) -> Vec<Value> {
        self.depth = 1;
        let objects: Vec<_> = (0..self.rng.usize(1..4)).map(|_| self.object()).collect();
        self.made
            .extend(objects.iter().map(|object| (object.clone(), self.depth)));
        objects
    }

    fn object(&mut self) -> Value {
        let name = self.name("thing");
        let has = |kind: &str| self.made.iter().any(|(object, _)| object["kind"] == kind);
        let (namespace, crds, account) = (
            has("Namespace"),
            has("CustomResourceDefinition"),
            has("ServiceAccount"),
        );
        match self.rng.usize(0..7) {
            0 | 1 if account => self.pod(&name),
            2 | 3 if crds && namespace => self.custom_resource(&name),
            1 | 4 if namespace => {
                let namespace = self.need("Namespace")["metadata"]["name"].take();
                json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": namespace}})
            }
            3 | 5 => crd(
                "rehearsal.example",
                &format!("K{name}"),
                "v1",
                self.rng.bool(),
            ),
            _ => json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}),
        }
    }

    fn custom_resource(&mut self, name: &str) -> Value {
        let spec = self.need("CustomResourceDefinition")["spec"].take();
        let mut metadata = json!({"name": name});
        if spec["scope"] == "Namespaced" {
            metadata["namespace"] = self.need("Namespace")["metadata"]["name"].take();
        }
        json!({"apiVersion": "rehearsal.example/v1", "kind": spec["names"]["kind"], "metadata": metadata})
    }

    fn pod(&mut self, name: &str) -> Value {
        let account = self.need("ServiceAccount")["metadata"].take();
        // It needs the account's namespace too, which comes earlier still.
        self.needs
            .push(account["namespace"].as_str().unwrap().into());
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": name, "namespace": account["namespace"]},
            "spec": {"serviceAccountName": account["name"], "containers": [{"name": "main", "image": "none"}]},
        })
    }

    /// Picks an object of an earlier phase for the current one to need.
    fn need(&mut self, kind: &str) -> Value {
        let candidates: Vec<_> = self
            .made
            .iter()
            .filter(|(object, _)| object["kind"] == kind)
            .collect();
        let (object, depth) = self.rng.choice(candidates).unwrap();
        let name = object["spec"]["names"]["kind"]
            .as_str()
            .or(object["metadata"]["name"].as_str());
        self.needs.push(name.unwrap().into());
        self.depth = self.depth.max(depth + 1);
        object.clone()
    }
}

fn application(name: &str) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": name, "namespace": "argocd"},
        "spec": {
            "project": "default",
            "source": {"repoURL": URL, "path": name},
            "destination": {"name": "in-cluster", "namespace": "default"},
            "syncPolicy": {"automated": {}},
        },
    })
}

fn kustomization(name: &str) -> Value {
    json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"name": name, "namespace": "flux-system"},
        "spec": {
            "interval": "10m",
            "path": name,
            "prune": true,
            "sourceRef": {"kind": "GitRepository", "name": "flux-system"},
        },
    })
}

fn documents(objects: &[Value]) -> String {
    objects
        .iter()
        .map(|object| format!("---\n{}", serde_yaml::to_string(object).unwrap()))
        .collect()
}
