//! How a checkout lies on disk must not change a verdict, and what cannot be read is never fine.

mod errors;
mod git;
mod stand_ins;
mod text;
#[cfg(unix)]
mod unreadable;

const URL: &str = "https://git.example/team/infra.git";

/// An Argo CD Application that reads `path` of this repository.
fn application(name: &str, path: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {{name: {name}, namespace: argocd}}
spec:
  project: default
  source: {{repoURL: '{URL}', path: {path}}}
  destination: {{server: 'https://kubernetes.default.svc', namespace: default}}
  syncPolicy: {{automated: {{}}}}
"
    )
}
