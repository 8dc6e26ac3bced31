# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: miroir
    source: https://github.com/home-operations/miroir (charts/miroir)
    checked: [0.11.22]
    rules:
      - objects:
          - {kind: apps/v1/DaemonSet, name: "${@fullname}-agent", image: ghcr.io/home-operations/miroir-agent, env: ["${agent.extraEnv}"]}
          - kind: apps/v1/Deployment
            name: "${@fullname}-controller"
            image: ghcr.io/home-operations/miroir-controller
            env: ["${extraEnv}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-controller"}
          - {kind: v1/ServiceAccount, name: "${@fullname}-agent"}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-controller"}
      - delivery: crd-directory
        objects:
          - {crd: miroir.home-operations.com/MiroirNodeGroup, served: [v1alpha1], scope: Cluster}
          - {crd: miroir.home-operations.com/MiroirNode, served: [v1alpha1], scope: Cluster}
          - {crd: miroir.home-operations.com/MiroirSnapshotGroup, served: [v1alpha1], scope: Cluster}
          - {crd: miroir.home-operations.com/MiroirSnapshot, served: [v1alpha1], scope: Cluster}
          - {crd: miroir.home-operations.com/MiroirVolume, served: [v1alpha1], scope: Cluster}
      - {when: [gateway.enabled], objects: [{kind: v1/ServiceAccount, name: "${@fullname}-gateway"}]}
      - when: [monitoring.podMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/PodMonitor, name: "${@fullname}", annotations: ["${monitoring.podMonitor.annotations}"]}]
      - when: [monitoring.prometheusRule.enabled]
        objects:
          - {kind: monitoring.coreos.com/v1/PrometheusRule, name: "${@fullname}", annotations: ["${monitoring.prometheusRule.annotations}"]}
      - when: [gateway.enabled, monitoring.podMonitor.enabled]
        objects:
          - {kind: monitoring.coreos.com/v1/PodMonitor, name: "${@fullname}-gateway", annotations: ["${monitoring.podMonitor.annotations}"]}
