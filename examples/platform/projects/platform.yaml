apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: platform
  namespace: argocd
spec:
  sourceRepos:
    - https://git.example/acme/platform
    - https://argoproj.github.io/argo-helm
    - https://charts.jetstack.io
    - https://prometheus-community.github.io/helm-charts
  destinations:
    - name: in-cluster
      namespace: "*"
  clusterResourceWhitelist:
    - group: "*"
      kind: "*"
