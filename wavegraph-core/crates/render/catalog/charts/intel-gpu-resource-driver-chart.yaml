# Derived with `wavegraph catalog learn` from the source of each checked release. Left out, for want
# of their source: the subcharts xpumd.
version: 1
charts:
  - name: intel-gpu-resource-driver-chart
    source: https://github.com/intel/intel-resource-drivers-for-kubernetes (charts/intel-gpu-resource-driver)
    checked: [0.11.0]
    rules:
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: intel-gpu-resource-driver-role}
          - {kind: resource.k8s.io/v1/DeviceClass, name: gpu.intel.com}
          - {kind: resource.k8s.io/v1/DeviceClass, name: gpu-vfio.intel.com}
          - kind: apps/v1/DaemonSet
            name: intel-gpu-resource-driver-kubelet-plugin
            image: ghcr.io/intel/intel-resource-drivers-for-kubernetes/intel-gpu-resource-driver
          - {kind: v1/ServiceAccount, name: "${serviceAccount.name:-intel-gpu-sa}"}
      - when: [nfd.enabled]
        unless: [nfd.master.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-intel-gpu-nfd-master"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}"]
            env: ["${nfd.master.extraEnvs}"]
      - when: [nfd.enabled]
        unless: [nfd.gc.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-intel-gpu-nfd-gc"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}"]
            env: ["${nfd.gc.extraEnvs}"]
      - when: [nfd.enabled]
        unless: [nfd.master.enable=false, nfd.master.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.master.serviceAccount.name:-${@release}-intel-gpu-nfd}"
            namespace: "${nfd.namespaceOverride}"
      - when: [nfd.enabled]
        unless: [nfd.gc.enable=false, nfd.gc.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.gc.serviceAccount.name:-${@release}-intel-gpu-nfd-gc}"
            namespace: "${nfd.namespaceOverride}"
      - when: [nfd.enabled]
        unless: [nfd.worker.enable=false, nfd.worker.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.worker.serviceAccount.name:-${@release}-intel-gpu-nfd-worker}"
            namespace: "${nfd.namespaceOverride}"
      - when: [nfd.enabled]
        unless: [nfd.worker.enable=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@release}-intel-gpu-nfd-worker"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}", "PriorityClass/${nfd.worker.priorityClassName}"]
            env: ["${nfd.worker.extraEnvs}"]
      - when: [nfd.enabled]
        delivery: crd-directory
        objects:
          - {crd: nfd.k8s-sigs.io/NodeFeature, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureGroup, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureRule, served: [v1alpha1], scope: Cluster}
      - when: [nodeFeatureRules.enabled]
        objects:
          - {kind: nfd.k8s-sigs.io/v1alpha1/NodeFeatureRule, name: intel-gpu-device-rule}
          - {kind: nfd.k8s-sigs.io/v1alpha1/NodeFeatureRule, name: intel-gpu-platform-labeling}
      - {when: [openshift.enabled], objects: [{kind: security.openshift.io/v1/SecurityContextConstraints, name: intel-gpu-resource-driver}]}
      - when: [nfd.enabled, nfd.prometheus.enable]
        objects: [{kind: monitoring.coreos.com/v1/PodMonitor, name: "${@release}-intel-gpu-nfd"}]
      - when: [nfd.enabled, nfd.topologyUpdater.enable]
        unless: [nfd.topologyUpdater.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${nfd.topologyUpdater.serviceAccount.name:-${@release}-intel-gpu-nfd-topology-updater}"
            namespace: "${nfd.namespaceOverride}"
      - when: [nfd.enabled, nfd.topologyUpdater.enable]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@release}-intel-gpu-nfd-topology-updater"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${nfd.namespaceOverride}"
            needs: ["PriorityClass/${nfd.priorityClassName}"]
            env: ["${nfd.topologyUpdater.extraEnvs}"]
      - when: [nfd.enabled, nfd.topologyUpdater.createCRDs, nfd.topologyUpdater.enable]
        objects: [{crd: topology.node.k8s.io/NodeResourceTopology, served: [v1alpha1, v1alpha2], scope: Cluster}]
