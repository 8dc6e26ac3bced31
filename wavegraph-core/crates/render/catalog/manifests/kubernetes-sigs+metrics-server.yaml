# From https://github.com/kubernetes-sigs/metrics-server, at the tags of the checked versions.
version: 1
manifests:
  - repository: kubernetes-sigs/metrics-server
    paths: [components.yaml]
    checked: [0.9.0]
    rules:
      - objects:
          - kind: apiregistration.k8s.io/v1/APIService
            name: v1beta1.metrics.k8s.io
            spec: {group: metrics.k8s.io, version: v1beta1, service: {name: metrics-server, namespace: kube-system}}
          - kind: apps/v1/Deployment
            name: metrics-server
            namespace: kube-system
            image: gcr.io/k8s-staging-metrics-server/metrics-server
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "system:aggregated-metrics-reader"}
          - {kind: v1/ServiceAccount, name: metrics-server, namespace: kube-system}
