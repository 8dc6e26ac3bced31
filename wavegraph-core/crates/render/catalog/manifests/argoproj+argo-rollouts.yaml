# From https://github.com/argoproj/argo-rollouts, at the tags of the checked versions.
version: 1
manifests:
  - repository: argoproj/argo-rollouts
    paths: [install.yaml, manifests/install.yaml, manifests/cluster-install]
    checked: [1.9.1]
    rules:
      - objects:
          - {crd: argoproj.io/AnalysisRun, served: [v1alpha1]}
          - {crd: argoproj.io/AnalysisTemplate, served: [v1alpha1]}
          - {crd: argoproj.io/ClusterAnalysisTemplate, served: [v1alpha1], scope: Cluster}
          - {crd: argoproj.io/Experiment, served: [v1alpha1]}
          - {crd: argoproj.io/Rollout, served: [v1alpha1]}
          - {kind: v1/ServiceAccount, name: argo-rollouts}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: argo-rollouts}
          - {kind: v1/Secret, name: argo-rollouts-notification-secret}
          - {kind: apps/v1/Deployment, name: argo-rollouts, image: quay.io/argoproj/argo-rollouts}
      - objects:
          - {kind: v1/ConfigMap, name: argo-rollouts-config}
          - {kind: v1/Service, name: argo-rollouts-metrics}
  - repository: argoproj/argo-rollouts
    paths: [manifests/crds]
    checked: [1.9.1]
    rules:
      - objects:
          - {crd: argoproj.io/AnalysisRun, served: [v1alpha1]}
          - {crd: argoproj.io/AnalysisTemplate, served: [v1alpha1]}
          - {crd: argoproj.io/ClusterAnalysisTemplate, served: [v1alpha1], scope: Cluster}
          - {crd: argoproj.io/Experiment, served: [v1alpha1]}
          - {crd: argoproj.io/Rollout, served: [v1alpha1]}
