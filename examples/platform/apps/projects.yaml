# Every later Application belongs to one of these.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: projects
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  project: default
  source:
    repoURL: https://git.example/acme/platform
    path: projects
  destination:
    name: in-cluster
    namespace: argocd
  syncPolicy:
    automated:
      prune: true
