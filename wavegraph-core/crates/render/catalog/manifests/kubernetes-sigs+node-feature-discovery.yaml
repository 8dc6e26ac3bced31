# From https://github.com/kubernetes-sigs/node-feature-discovery, at the tags of the checked
# versions.
version: 1
manifests:
  - repository: kubernetes-sigs/node-feature-discovery
    paths: [deployment/base/nfd-crds, deployment/base/nfd-crds/nfd-api-crds.yaml]
    checked: [0.19.0]
    rules:
      - objects:
          - {crd: nfd.k8s-sigs.io/NodeFeature, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureGroup, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureRule, served: [v1alpha1], scope: Cluster}
