# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: argo-events
    source: https://github.com/argoproj/argo-helm (charts/argo-events)
    checked: [2.4.22]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-controller-manager"
            image: quay.io/argoproj/argo-events
            namespace: "${namespaceOverride}"
            env: ["${controller.env}"]
            envFrom: ["${controller.envFrom}"]
            needs: ["PriorityClass/${controller.priorityClassName}"]
            volumes: ["${controller.volumes}"]
      - unless: [controller.rbac.enabled=false, controller.rbac.namespaced]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-controller-manager"}]
      - unless: [controller.serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${controller.serviceAccount.name:-${@fullname}-controller-manager}"
            namespace: "${namespaceOverride}"
      - unless: [webhook.serviceAccount.create=false, controller.rbac.namespaced]
        objects:
          - kind: v1/ServiceAccount
            name: "${webhook.serviceAccount.name:-${@fullname}-events-webhook}"
            namespace: "${namespaceOverride}"
      - unless: [crds.install=false]
        objects:
          - {crd: argoproj.io/EventBus, served: [v1alpha1], plural: eventbus}
          - {crd: argoproj.io/EventSource, served: [v1alpha1]}
          - {crd: argoproj.io/Sensor, served: [v1alpha1]}
      - {objectsFrom: extraObjects}
      - when: [webhook.enabled]
        unless: [controller.rbac.namespaced]
        objects:
          - kind: apps/v1/Deployment
            name: events-webhook
            image: quay.io/argoproj/argo-events
            namespace: "${namespaceOverride}"
            env: ["${webhook.env}"]
            envFrom: ["${webhook.envFrom}"]
            needs: ["PriorityClass/${webhook.priorityClassName}"]
            volumes: ["${webhook.volumes}"]
      - when: [controller.metrics.enabled, controller.metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}-controller-manager"
            namespace: "${controller.metrics.serviceMonitor.namespace:-${namespaceOverride}}"
