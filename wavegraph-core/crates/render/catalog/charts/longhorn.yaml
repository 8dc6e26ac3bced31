# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: longhorn
    source: https://github.com/longhorn/longhorn (chart)
    checked: [1.5.0, 1.8.0, 1.12.1]
    rules:
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: longhorn-role}
          - {crd: longhorn.io/Orphan, served: [v1beta2]}
          - {crd: longhorn.io/Snapshot, served: [v1beta2]}
          - {crd: longhorn.io/SupportBundle, served: [v1beta2]}
          - {crd: longhorn.io/SystemBackup, served: [v1beta2]}
          - {crd: longhorn.io/SystemRestore, served: [v1beta2]}
          - {crd: longhorn.io/VolumeAttachment, served: [v1beta2]}
          - {kind: v1/ServiceAccount, name: longhorn-service-account, namespace: "${namespaceOverride}"}
          - {kind: v1/ServiceAccount, name: longhorn-support-bundle, namespace: "${namespaceOverride}"}
      - until: 1.5.0
        objects:
          - kind: apps/v1/DaemonSet
            name: longhorn-manager
            labels: {app: longhorn-manager}
            image: longhornio/longhorn-manager
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${longhornManager.priorityClass}"]
          - kind: apps/v1/Deployment
            name: longhorn-driver-deployer
            labels: {app: longhorn-driver-deployer}
            image: longhornio/longhorn-manager
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${longhornDriver.priorityClass}"]
          - kind: apps/v1/Deployment
            name: longhorn-ui
            labels: {app: longhorn-ui}
            image: longhornio/longhorn-ui
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${longhornUI.priorityClass}"]
          - kind: v1/Service
            name: longhorn-conversion-webhook
            spec: {selector: {app: longhorn-manager}}
            namespace: "${namespaceOverride}"
      - until: 1.8.0
        objects:
          - {crd: longhorn.io/BackingImageDataSource, served: [v1beta1, v1beta2]}
          - {crd: longhorn.io/BackingImageManager, served: [v1beta1, v1beta2]}
          - crd: longhorn.io/BackingImage
            served: [v1beta1, v1beta2]
            storage: v1beta2
            conversion: {name: longhorn-conversion-webhook, namespace: "${namespaceOverride:-${@namespace}}"}
          - {crd: longhorn.io/Backup, served: [v1beta1, v1beta2]}
          - crd: longhorn.io/BackupTarget
            served: [v1beta1, v1beta2]
            storage: v1beta2
            conversion: {name: longhorn-conversion-webhook, namespace: "${namespaceOverride:-${@namespace}}"}
          - {crd: longhorn.io/BackupVolume, served: [v1beta1, v1beta2]}
          - crd: longhorn.io/EngineImage
            served: [v1beta1, v1beta2]
            storage: v1beta2
            conversion: {name: longhorn-conversion-webhook, namespace: "${namespaceOverride:-${@namespace}}"}
          - {crd: longhorn.io/Engine, served: [v1beta1, v1beta2]}
          - {crd: longhorn.io/InstanceManager, served: [v1beta1, v1beta2]}
          - crd: longhorn.io/Node
            served: [v1beta1, v1beta2]
            storage: v1beta2
            conversion: {name: longhorn-conversion-webhook, namespace: "${namespaceOverride:-${@namespace}}"}
          - {crd: longhorn.io/RecurringJob, served: [v1beta1, v1beta2]}
          - {crd: longhorn.io/Replica, served: [v1beta1, v1beta2]}
          - {crd: longhorn.io/Setting, served: [v1beta1, v1beta2]}
          - {crd: longhorn.io/ShareManager, served: [v1beta1, v1beta2]}
          - crd: longhorn.io/Volume
            served: [v1beta1, v1beta2]
            storage: v1beta2
            conversion: {name: longhorn-conversion-webhook, namespace: "${namespaceOverride:-${@namespace}}"}
      - since: 1.8.0
        objects:
          - {crd: longhorn.io/BackupBackingImage, served: [v1beta2]}
          - {kind: scheduling.k8s.io/v1/PriorityClass, name: longhorn-critical}
          - {kind: v1/ServiceAccount, name: longhorn-ui-service-account, namespace: "${namespaceOverride}"}
      - since: 1.8.0
        until: 1.8.0
        objects:
          - {kind: apps/v1/DaemonSet, name: longhorn-manager, image: longhornio/longhorn-manager, namespace: "${namespaceOverride}"}
          - kind: apps/v1/Deployment
            name: longhorn-driver-deployer
            image: longhornio/longhorn-manager
            namespace: "${namespaceOverride}"
          - {kind: apps/v1/Deployment, name: longhorn-ui, image: longhornio/longhorn-ui, namespace: "${namespaceOverride}"}
          - kind: v1/Service
            name: longhorn-conversion-webhook
            spec: {selector: {longhorn.io/conversion-webhook: longhorn-conversion-webhook}}
            namespace: "${namespaceOverride}"
      - since: 1.12.1
        objects:
          - {crd: longhorn.io/BackingImageDataSource, served: [v1beta2]}
          - {crd: longhorn.io/BackingImageManager, served: [v1beta2]}
          - {crd: longhorn.io/BackingImage, served: [v1beta2]}
          - {crd: longhorn.io/Backup, served: [v1beta2]}
          - {crd: longhorn.io/BackupTarget, served: [v1beta2]}
          - {crd: longhorn.io/BackupVolume, served: [v1beta2]}
          - {crd: longhorn.io/EngineFrontend, served: [v1beta2]}
          - {crd: longhorn.io/EngineImage, served: [v1beta2]}
          - {crd: longhorn.io/Engine, served: [v1beta2]}
          - {crd: longhorn.io/InstanceManager, served: [v1beta2]}
          - {crd: longhorn.io/Node, served: [v1beta2]}
          - {crd: longhorn.io/RecurringJob, served: [v1beta2]}
          - {crd: longhorn.io/Replica, served: [v1beta2]}
          - {crd: longhorn.io/Setting, served: [v1beta2]}
          - {crd: longhorn.io/ShardGroup, served: [v1beta2]}
          - {crd: longhorn.io/Shard, served: [v1beta2]}
          - {crd: longhorn.io/ShareManager, served: [v1beta2]}
          - {crd: longhorn.io/Volume, served: [v1beta2]}
          - kind: apps/v1/DaemonSet
            name: longhorn-manager
            image: docker.io/longhornio/longhorn-manager
            namespace: "${namespaceOverride}"
          - kind: apps/v1/Deployment
            name: longhorn-driver-deployer
            image: docker.io/longhornio/longhorn-manager
            namespace: "${namespaceOverride}"
          - {kind: apps/v1/Deployment, name: longhorn-ui, image: docker.io/longhornio/longhorn-ui, namespace: "${namespaceOverride}"}
      - {since: 1.12.1, objectsFrom: extraObjects}
      - since: 1.12.1
        when: [httproute.enabled]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: longhorn-httproute
            namespace: "${namespaceOverride}"
            annotations: ["${httproute.annotations}"]
      - when: [ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: longhorn-ingress
            namespace: "${namespaceOverride}"
            annotations: ["${ingress.annotations}"]
            spec: {ingressClassName: "${ingress.ingressClassName}"}
      - since: 1.8.0
        when: [metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: longhorn-prometheus-servicemonitor
            namespace: "${namespaceOverride}"
            annotations: ["${metrics.serviceMonitor.annotations}"]
      - since: 1.8.0
        when: [openshift.enabled]
        objects:
          - {kind: route.openshift.io/v1/Route, name: longhorn-ui, namespace: "${namespaceOverride}"}
          - {kind: apps/v1/Deployment, name: longhorn-ui, image: "", namespace: "${namespaceOverride}"}

      # The rules below were written from the source, since probing cannot find them.
      # The manager makes this class from the ConfigMap in templates/storageclass.yaml.
      - unless: [persistence.createStorageClass=false]
        delivery: run-time
        objects: [{kind: storage.k8s.io/v1/StorageClass, name: longhorn, provisioner: driver.longhorn.io}]
