# From github.com/prometheus-community/helm-charts (prometheus-operator-crds 31.0.1).
version: 1
kinds:
  - {group: monitoring.coreos.com, kinds: [Prometheus], controller: prometheus-operator, awaitedBy: [argocd]}
  - {group: monitoring.coreos.com, kinds: [Alertmanager, PrometheusAgent, ThanosRuler], controller: prometheus-operator}
  - group: monitoring.coreos.com
    scope: Namespaced
    kinds: [Alertmanager, AlertmanagerConfig, PodMonitor, Probe, Prometheus, PrometheusAgent, PrometheusRule,
      ScrapeConfig, ServiceMonitor, ThanosRuler]
