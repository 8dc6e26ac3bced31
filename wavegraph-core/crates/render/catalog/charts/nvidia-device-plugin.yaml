# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: nvidia-device-plugin
    source: https://github.com/NVIDIA/k8s-device-plugin (deployments/helm/nvidia-device-plugin)
    checked: [0.20.0]
    rules:
      - unless: [devicePlugin.enabled=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: nvcr.io/nvidia/k8s-device-plugin
            namespace: "${namespaceOverride}"
            needs: ["RuntimeClass/${runtimeClassName}"]
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-mps-control-daemon"
            image: nvcr.io/nvidia/k8s-device-plugin
            namespace: "${namespaceOverride}"
            needs: ["RuntimeClass/${runtimeClassName}"]
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-role"}
          - {kind: v1/ServiceAccount, name: "${@fullname}-service-account", namespace: "${namespaceOverride}"}
      - when: [gfd.enabled]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-gpu-feature-discovery"
            image: nvcr.io/nvidia/k8s-device-plugin
            namespace: "${namespaceOverride}"
            needs: ["RuntimeClass/${runtimeClassName}"]
      - when: [gfd.enabled]
        unless: [nfd.enabled=false, nfd.master.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-node-feature-discovery-master"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}"]
            env: ["${nfd.master.extraEnvs}"]
      - when: [gfd.enabled]
        unless: [nfd.enabled=false, nfd.gc.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-node-feature-discovery-gc"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}"]
            env: ["${nfd.gc.extraEnvs}"]
      - when: [gfd.enabled]
        unless: [nfd.enabled=false, nfd.master.enable=false, nfd.master.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.master.serviceAccount.name:-node-feature-discovery}"
            namespace: "${nfd.namespaceOverride}"
      - when: [gfd.enabled]
        unless: [nfd.enabled=false, nfd.gc.enable=false, nfd.gc.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.gc.serviceAccount.name:-${@release}-node-feature-discovery-gc}"
            namespace: "${nfd.namespaceOverride}"
      - when: [gfd.enabled]
        unless: [nfd.enabled=false, nfd.worker.enable=false, nfd.worker.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.worker.serviceAccount.name:-${@release}-node-feature-discovery-worker}"
            namespace: "${nfd.namespaceOverride}"
      - when: [gfd.enabled]
        unless: [nfd.enabled=false, nfd.worker.enable=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@release}-node-feature-discovery-worker"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}", "PriorityClass/${nfd.worker.priorityClassName}"]
            env: ["${nfd.worker.extraEnvs}"]
      - when: [gfd.enabled]
        unless: [nfd.enabled=false]
        delivery: crd-directory
        objects:
          - {crd: nfd.k8s-sigs.io/NodeFeature, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureGroup, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureRule, served: [v1alpha1], scope: Cluster}
      - when: [gfd.enabled, nfd.prometheus.enable]
        unless: [nfd.enabled=false]
        objects: [{kind: monitoring.coreos.com/v1/PodMonitor, name: "${@release}-node-feature-discovery"}]
      - when: [gfd.enabled, nfd.topologyUpdater.enable]
        unless: [nfd.enabled=false, nfd.topologyUpdater.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.topologyUpdater.serviceAccount.name:-${@release}-node-feature-discovery-topology-updater}"
            namespace: "${nfd.namespaceOverride}"
      - when: [gfd.enabled, nfd.topologyUpdater.enable]
        unless: [nfd.enabled=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@release}-node-feature-discovery-topology-updater"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}"]
            env: ["${nfd.topologyUpdater.extraEnvs}"]
      - when: [gfd.enabled, nfd.topologyUpdater.createCRDs, nfd.topologyUpdater.enable]
        unless: [nfd.enabled=false]
        objects: [{crd: topology.node.k8s.io/NodeResourceTopology, served: [v1alpha1, v1alpha2], scope: Cluster}]
