# Argo CD takes over its own installation.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: argocd
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: platform
  source:
    repoURL: https://argoproj.github.io/argo-helm
    chart: argo-cd
    targetRevision: 10.1.1
    helm:
      valuesObject:
        configs:
          cm:
            # Makes each wave wait for the Applications of the one before.
            resource.customizations.health.argoproj.io_Application: |
              local seen = obj.status
              if seen and seen.sync and seen.sync.status == "Synced" and seen.health then
                return { status = seen.health.status }
              end
              return { status = "Progressing" }
  destination:
    name: in-cluster
    namespace: argocd
  syncPolicy:
    automated:
      prune: true
    syncOptions: [ServerSideApply=true]
