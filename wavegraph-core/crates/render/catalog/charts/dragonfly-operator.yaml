# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: dragonfly-operator
    source: https://github.com/dragonflydb/dragonfly-operator (charts/dragonfly-operator)
    checked: [1.6.1]
    rules:
      - unless: [createAggregateRoles=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-aggregate-to-view"}]
      - {unless: [crds.install=false], objects: [{crd: dragonflydb.io/Dragonfly, served: [v1alpha1]}]}
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: quay.io/brancz/kube-rbac-proxy
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${manager.priorityClassName}"]
            volumes: ["${manager.volumes}"]
      - unless: [serviceAccount.create=false]
        objects:
          - kind: v1/ServiceAccount
            name: "${serviceAccount.name:-dragonfly-operator-controller-manager}"
            namespace: "${namespaceOverride}"
      - when: [serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}-controller-manager-metrics"}]
      - when: [grafanaDashboard.enabled, grafanaDashboard.grafanaOperator.enabled]
        objects:
          - kind: grafana.integreatly.org/v1beta1/GrafanaDashboard
            name: dragonfly-operator-grafana-dashboard
            namespace: "${namespaceOverride}"
