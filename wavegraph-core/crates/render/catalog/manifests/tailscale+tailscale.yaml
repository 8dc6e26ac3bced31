# From https://github.com/tailscale/tailscale, at the tags of the checked versions.
version: 1
manifests:
  - repository: tailscale/tailscale
    paths: [cmd/k8s-operator/deploy/crds]
    crdFiles: [cmd/k8s-operator/deploy/crds]
    checked: [1.102.3]
    rules:
      - objects:
          - {crd: tailscale.com/Connector, served: [v1alpha1], scope: Cluster}
          - {crd: tailscale.com/DNSConfig, served: [v1alpha1], scope: Cluster}
          - {crd: tailscale.com/PeerRelay, served: [v1alpha1], scope: Cluster}
          - {crd: tailscale.com/ProxyClass, served: [v1alpha1], scope: Cluster}
          - {crd: tailscale.com/ProxyGroupPolicy, served: [v1alpha1]}
          - {crd: tailscale.com/ProxyGroup, served: [v1alpha1], scope: Cluster}
          - {crd: tailscale.com/Recorder, served: [v1alpha1], scope: Cluster}
          - {crd: tailscale.com/Tailnet, served: [v1alpha1], scope: Cluster}
