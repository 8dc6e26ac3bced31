# From https://github.com/argoproj/argo-events, at the tags of the checked versions.
version: 1
manifests:
  - repository: argoproj/argo-events
    paths: [install.yaml, manifests/install.yaml, manifests/cluster-install]
    checked: [1.9.11]
    rules:
      - objects:
          - {crd: argoproj.io/EventBus, served: [v1alpha1], plural: eventbus}
          - {crd: argoproj.io/EventSource, served: [v1alpha1]}
          - {crd: argoproj.io/Sensor, served: [v1alpha1]}
          - {kind: v1/ServiceAccount, name: argo-events-sa, namespace: argo-events}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: argo-events-aggregate-to-admin}
          - {kind: apps/v1/Deployment, name: controller-manager, namespace: argo-events, image: quay.io/argoproj/argo-events}
      - objects:
          - {kind: v1/ConfigMap, name: argo-events-controller-config}
  - repository: argoproj/argo-events
    paths: [namespace-install.yaml, manifests/namespace-install.yaml, manifests/namespace-install]
    checked: [1.9.11]
    rules:
      - objects:
          - {crd: argoproj.io/EventBus, served: [v1alpha1], plural: eventbus}
          - {crd: argoproj.io/EventSource, served: [v1alpha1]}
          - {crd: argoproj.io/Sensor, served: [v1alpha1]}
          - {kind: v1/ServiceAccount, name: argo-events-sa, namespace: argo-events}
          - {kind: apps/v1/Deployment, name: controller-manager, namespace: argo-events, image: quay.io/argoproj/argo-events}
      - objects:
          - {kind: v1/ConfigMap, name: argo-events-controller-config}
