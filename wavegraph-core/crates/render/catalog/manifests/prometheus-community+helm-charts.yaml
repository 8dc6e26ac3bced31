# From https://github.com/prometheus-community/helm-charts, at the tags of the checked versions.
version: 1
manifests:
  - repository: prometheus-community/helm-charts
    paths: [charts/kube-prometheus-stack/charts/crds/crds, charts/kube-prometheus-stack/charts/crds]
    crdFiles: [charts/kube-prometheus-stack/charts/crds/crds, charts/kube-prometheus-stack/crds]
    checked: [48.0.0, 88.5.3]
    rules:
      - objects:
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
      - since: 88.5.3
        objects:
          - {crd: monitoring.coreos.com/AlertmanagerConfig, large: true}
          - {crd: monitoring.coreos.com/Alertmanager, large: true}
          - {crd: monitoring.coreos.com/ScrapeConfig, large: true}
          - {crd: monitoring.coreos.com/ThanosRuler, large: true}
