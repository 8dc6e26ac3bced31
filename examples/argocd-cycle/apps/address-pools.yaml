apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: address-pools
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: platform
  source:
    repoURL: https://git.example/platform.git
    path: address-pools
  destination:
    server: https://kubernetes.default.svc
    namespace: metallb
  syncPolicy:
    automated: {}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
