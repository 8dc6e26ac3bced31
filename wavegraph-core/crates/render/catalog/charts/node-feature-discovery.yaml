# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: node-feature-discovery
    source: https://github.com/kubernetes-sigs/node-feature-discovery (deployment/helm/node-feature-discovery)
    checked: [0.16.1, 0.19.0]
    notFrom: [bitnami, truecharts]
    rules:
      - unless: [master.enable=false, master.rbac.create=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]
      - unless: [master.enable=false, master.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${master.serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - unless: [worker.enable=false, worker.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${worker.serviceAccount.name:-${@fullname}-worker}", namespace: "${namespaceOverride}"}]
      - delivery: crd-directory
        objects:
          - {crd: nfd.k8s-sigs.io/NodeFeature, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureGroup, served: [v1alpha1]}
          - {crd: nfd.k8s-sigs.io/NodeFeatureRule, served: [v1alpha1], scope: Cluster}
      - until: 0.16.1
        unless: [master.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-master"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
      - until: 0.16.1
        unless: [enableNodeFeatureApi=false, featureGates.NodeFeatureAPI=false, gc.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-gc"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
      - until: 0.16.1
        unless: [enableNodeFeatureApi=false, featureGates.NodeFeatureAPI=false, gc.enable=false, gc.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${gc.serviceAccount.name:-${@fullname}-gc}", namespace: "${namespaceOverride}"}]
      - until: 0.16.1
        unless: [worker.enable=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-worker"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}", "PriorityClass/${worker.priorityClassName}"]
      - since: 0.19.0
        unless: [master.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-master"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
            env: ["${master.extraEnvs}"]
      - since: 0.19.0
        unless: [gc.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-gc"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
            env: ["${gc.extraEnvs}"]
      - since: 0.19.0
        unless: [gc.enable=false, gc.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${gc.serviceAccount.name:-${@fullname}-gc}", namespace: "${namespaceOverride}"}]
      - since: 0.19.0
        unless: [worker.enable=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-worker"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}", "PriorityClass/${worker.priorityClassName}"]
            env: ["${worker.extraEnvs}"]
      - {when: [prometheus.enable], objects: [{kind: monitoring.coreos.com/v1/PodMonitor, name: "${@fullname}"}]}
      - until: 0.16.1
        when: [tls.certManager]
        unless: [master.enable=false]
        objects:
          - kind: cert-manager.io/v1/Certificate
            name: nfd-master-cert
            spec: {secretName: nfd-master-cert}
            namespace: "${namespaceOverride}"
      - until: 0.16.1
        when: [tls.certManager]
        unless: [worker.enable=false]
        objects:
          - kind: cert-manager.io/v1/Certificate
            name: nfd-worker-cert
            spec: {secretName: nfd-worker-cert}
            namespace: "${namespaceOverride}"
      - until: 0.16.1
        when: [tls.certManager]
        objects:
          - {kind: cert-manager.io/v1/Issuer, name: nfd-ca-bootstrap, namespace: "${namespaceOverride}"}
          - {kind: cert-manager.io/v1/Certificate, name: nfd-ca-cert, spec: {secretName: nfd-ca-cert}, namespace: "${namespaceOverride}"}
          - {kind: cert-manager.io/v1/Issuer, name: nfd-ca-issuer, namespace: "${namespaceOverride}"}
      - when: [topologyUpdater.enable]
        unless: [topologyUpdater.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${topologyUpdater.serviceAccount.name:-${@fullname}-topology-updater}"
            namespace: "${namespaceOverride}"
      - until: 0.16.1
        when: [topologyUpdater.enable]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-topology-updater"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
      - since: 0.19.0
        when: [topologyUpdater.enable]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-topology-updater"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
            env: ["${topologyUpdater.extraEnvs}"]
      - until: 0.16.1
        when: [enableNodeFeatureApi=false, topologyUpdater.enable]
        unless: [gc.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-gc"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
      - until: 0.16.1
        when: [enableNodeFeatureApi=false, topologyUpdater.enable]
        unless: [gc.enable=false, gc.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${gc.serviceAccount.name:-${@fullname}-gc}", namespace: "${namespaceOverride}"}]
      - until: 0.16.1
        when: [featureGates.NodeFeatureAPI=false, topologyUpdater.enable]
        unless: [gc.enable=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-gc"
            image: registry.k8s.io/nfd/node-feature-discovery
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
      - until: 0.16.1
        when: [featureGates.NodeFeatureAPI=false, topologyUpdater.enable]
        unless: [gc.enable=false, gc.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${gc.serviceAccount.name:-${@fullname}-gc}", namespace: "${namespaceOverride}"}]
      - until: 0.16.1
        when: [tls.certManager, topologyUpdater.enable]
        objects:
          - kind: cert-manager.io/v1/Certificate
            name: nfd-topology-updater-cert
            spec: {secretName: nfd-topology-updater-cert}
            namespace: "${namespaceOverride}"
      - when: [topologyUpdater.createCRDs, topologyUpdater.enable]
        objects: [{crd: topology.node.k8s.io/NodeResourceTopology, served: [v1alpha1, v1alpha2], scope: Cluster}]
