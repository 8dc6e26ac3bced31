# Charts that start a GitOps engine, with that engine.

# From github.com/argoproj/argo-helm.
argo-cd: argocd
argocd-apps: argocd

# From github.com/controlplaneio-fluxcd/charts.
flux-instance: flux
flux-operator: flux

# From github.com/fluxcd-community/helm-charts.
flux2: flux
flux2-sync: flux
