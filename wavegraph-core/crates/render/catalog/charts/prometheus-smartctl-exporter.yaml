# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: prometheus-smartctl-exporter
    source: https://github.com/prometheus-community/helm-charts (charts/prometheus-smartctl-exporter)
    checked: [0.17.1]
    rules:
      - objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-0"
            image: quay.io/prometheuscommunity/smartctl-exporter
            needs: ["PriorityClass/${priorityClassName}"]
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - when: [prometheusRules.enabled]
        objects: [{kind: monitoring.coreos.com/v1/PrometheusRule, name: "${@fullname}.rules", namespace: "${prometheusRules.namespace}"}]
      - when: [serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${serviceMonitor.namespace}"}]
