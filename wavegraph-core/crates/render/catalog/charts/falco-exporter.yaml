# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: falco-exporter
    source: https://github.com/falcosecurity/charts (charts/falco-exporter)
    checked: [0.12.2]
    rules:
      - objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: docker.io/falcosecurity/falco-exporter
            needs: ["PriorityClass/${priorityClassName}"]
      - unless: [scc.create=false]
        omittedWithout: security.openshift.io/SecurityContextConstraints
        objects: [{kind: security.openshift.io/v1/SecurityContextConstraints, name: "${@fullname}"}]
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - when: [serviceMonitor.enabled]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}"}]
      - when: [prometheusRules.enabled, serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/PrometheusRule, name: "${@fullname}", namespace: "${prometheusRules.namespace}"}]
