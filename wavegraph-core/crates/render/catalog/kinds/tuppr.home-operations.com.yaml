# From github.com/home-operations/tuppr (tuppr 0.5.0).
version: 1
kinds:
  - {group: tuppr.home-operations.com, scope: Cluster, kinds: [KubernetesUpgrade, TalosUpgrade]}
