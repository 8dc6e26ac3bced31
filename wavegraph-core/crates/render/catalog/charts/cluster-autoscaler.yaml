# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: cluster-autoscaler
    source: https://github.com/kubernetes/autoscaler (cluster-autoscaler/charts/cluster-autoscaler)
    checked: [9.59.0]
    rules:
      - unless: [rbac.clusterScoped=false, rbac.create=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@release}-aws-cluster-autoscaler"}]
      - {objectsFrom: extraObjects}
      - unless: [rbac.create=false, rbac.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${rbac.serviceAccount.name:-${@release}-aws-cluster-autoscaler}"}]
      - when: [prometheusRule.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/PrometheusRule
            name: "${@release}-aws-cluster-autoscaler"
            namespace: "${prometheusRule.namespace:-monitoring}"
      - when: [serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@release}-aws-cluster-autoscaler"
            namespace: "${serviceMonitor.namespace:-monitoring}"
            annotations: ["${serviceMonitor.annotations}"]
