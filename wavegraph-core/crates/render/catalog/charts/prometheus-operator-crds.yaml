# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: prometheus-operator-crds
    source: https://github.com/prometheus-community/helm-charts (charts/prometheus-operator-crds)
    checked: [5.0.0, 13.0.1, 22.0.1, 31.0.1]
    rules:
      - until: 13.0.1
        objects:
          - {crd: monitoring.coreos.com/AlertmanagerConfig, served: [v1alpha1]}
          - {crd: monitoring.coreos.com/Alertmanager, served: [v1]}
          - {crd: monitoring.coreos.com/PodMonitor, served: [v1]}
          - {crd: monitoring.coreos.com/Probe, served: [v1]}
          - {crd: monitoring.coreos.com/PrometheusAgent, served: [v1alpha1], large: true}
          - {crd: monitoring.coreos.com/Prometheus, served: [v1], large: true}
          - {crd: monitoring.coreos.com/PrometheusRule, served: [v1]}
          - {crd: monitoring.coreos.com/ScrapeConfig, served: [v1alpha1]}
          - {crd: monitoring.coreos.com/ServiceMonitor, served: [v1]}
          - {crd: monitoring.coreos.com/ThanosRuler, served: [v1]}
      - since: 13.0.1
        until: 13.0.1
        objects:
          - {crd: monitoring.coreos.com/Alertmanager, large: true}
          - {crd: monitoring.coreos.com/ThanosRuler, large: true}
      - since: 22.0.1
        unless: [crds.alertmanagerconfigs.enabled=false]
        objects: [{crd: monitoring.coreos.com/AlertmanagerConfig, served: [v1alpha1], large: true}]
      - {since: 22.0.1, unless: [crds.alertmanagers.enabled=false], objects: [{crd: monitoring.coreos.com/Alertmanager, served: [v1], large: true}]}
      - {since: 22.0.1, unless: [crds.podmonitors.enabled=false], objects: [{crd: monitoring.coreos.com/PodMonitor, served: [v1]}]}
      - {since: 22.0.1, unless: [crds.probes.enabled=false], objects: [{crd: monitoring.coreos.com/Probe, served: [v1]}]}
      - since: 22.0.1
        unless: [crds.prometheusagents.enabled=false]
        objects: [{crd: monitoring.coreos.com/PrometheusAgent, served: [v1alpha1], large: true}]
      - {since: 22.0.1, unless: [crds.prometheuses.enabled=false], objects: [{crd: monitoring.coreos.com/Prometheus, served: [v1], large: true}]}
      - {since: 22.0.1, unless: [crds.prometheusrules.enabled=false], objects: [{crd: monitoring.coreos.com/PrometheusRule, served: [v1]}]}
      - since: 22.0.1
        unless: [crds.scrapeconfigs.enabled=false]
        objects: [{crd: monitoring.coreos.com/ScrapeConfig, served: [v1alpha1], large: true}]
      - {since: 22.0.1, unless: [crds.servicemonitors.enabled=false], objects: [{crd: monitoring.coreos.com/ServiceMonitor, served: [v1]}]}
      - {since: 22.0.1, unless: [crds.thanosrulers.enabled=false], objects: [{crd: monitoring.coreos.com/ThanosRuler, served: [v1], large: true}]}
