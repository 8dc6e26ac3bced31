# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: gpu-operator
    source: https://github.com/NVIDIA/gpu-operator (deployments/gpu-operator)
    checked: [26.7.0]
    rules:
      - {unless: [clusterPolicy.deployCR=false], objects: [{kind: nvidia.com/v1/ClusterPolicy, name: cluster-policy}]}
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: gpu-operator}
          - {kind: apps/v1/Deployment, name: gpu-operator, image: nvcr.io/nvidia/gpu-operator, env: ["${operator.env}"]}
          - {kind: v1/ServiceAccount, name: gpu-operator}
      - {objectsFrom: extraObjects}
      - delivery: crd-directory
        objects:
          - {crd: nvidia.com/ClusterPolicy, served: [v1], scope: Cluster}
          - {crd: nvidia.com/GPUCluster, served: [v1alpha1], scope: Cluster}
          - {crd: nvidia.com/NVIDIADriver, served: [v1alpha1], scope: Cluster}
          - {crd: resource.nvidia.com/ComputeDomainClique, served: [v1beta1]}
          - {crd: resource.nvidia.com/ComputeDomain, served: [v1beta1]}
      - unless: [nfd.enabled=false, node-feature-discovery.master.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-node-feature-discovery-master"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${node-feature-discovery.namespaceOverride}"
            env: ["${node-feature-discovery.master.extraEnvs}"]
      - unless: [nfd.enabled=false, node-feature-discovery.gc.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-node-feature-discovery-gc"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${node-feature-discovery.namespaceOverride}"
            env: ["${node-feature-discovery.gc.extraEnvs}"]
      - unless: [nfd.enabled=false, node-feature-discovery.master.enable=false, node-feature-discovery.master.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${node-feature-discovery.master.serviceAccount.name:-node-feature-discovery}"
            namespace: "${node-feature-discovery.namespaceOverride}"
      - unless: [nfd.enabled=false, node-feature-discovery.worker.enable=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@release}-node-feature-discovery-worker"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${node-feature-discovery.namespaceOverride}"
            env: ["${node-feature-discovery.worker.extraEnvs}"]
            needs: ["PriorityClass/${node-feature-discovery.worker.priorityClassName}"]
      - unless: [nfd.enabled=false]
        delivery: crd-directory
        objects:
          - {crd: nfd.k8s-sigs.io/NodeFeature, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureGroup, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureRule, served: [v1alpha1], scope: Cluster}
      - when: [driver.nvidiaDriverCRD.enabled]
        unless: [driver.enabled=false, driver.nvidiaDriverCRD.deployDefaultCR=false]
        objects: [{kind: nvidia.com/v1alpha1/NVIDIADriver, name: default}]
      - {when: [gpuCluster.deployCR], objects: [{kind: nvidia.com/v1alpha1/GPUCluster, name: gpu-cluster}]}
      - {when: [nfd.nodefeaturerules], objects: [{kind: nfd.k8s-sigs.io/v1alpha1/NodeFeatureRule, name: nvidia-kernel-modules}]}
      - when: [node-feature-discovery.prometheus.enable]
        unless: [nfd.enabled=false]
        objects: [{kind: monitoring.coreos.com/v1/PodMonitor, name: "${@release}-node-feature-discovery"}]
      - when: [node-feature-discovery.topologyUpdater.enable]
        unless: [nfd.enabled=false, node-feature-discovery.topologyUpdater.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${node-feature-discovery.topologyUpdater.serviceAccount.name:-${@release}-node-feature-discovery-topology-updater}"
            namespace: "${node-feature-discovery.namespaceOverride}"
      - when: [node-feature-discovery.topologyUpdater.enable]
        unless: [nfd.enabled=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@release}-node-feature-discovery-topology-updater"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${node-feature-discovery.namespaceOverride}"
            env: ["${node-feature-discovery.topologyUpdater.extraEnvs}"]
      - {when: [platform.openshift], objects: [{kind: security.openshift.io/v1/SecurityContextConstraints, name: restricted-readonly}]}
      - when: [node-feature-discovery.master.enable=false, node-feature-discovery.gc.serviceAccount.create]
        unless: [nfd.enabled=false, node-feature-discovery.gc.enable=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${node-feature-discovery.gc.serviceAccount.name:-node-feature-discovery}"
            namespace: "${node-feature-discovery.namespaceOverride}"
      - when: [node-feature-discovery.master.serviceAccount.create=false, node-feature-discovery.gc.serviceAccount.create]
        unless: [nfd.enabled=false, node-feature-discovery.gc.enable=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${node-feature-discovery.gc.serviceAccount.name:-node-feature-discovery}"
            namespace: "${node-feature-discovery.namespaceOverride}"
      - when: [node-feature-discovery.topologyUpdater.createCRDs, node-feature-discovery.topologyUpdater.enable]
        unless: [nfd.enabled=false]
        objects: [{crd: topology.node.k8s.io/NodeResourceTopology, served: [v1alpha1, v1alpha2], scope: Cluster}]
