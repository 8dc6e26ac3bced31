# From https://github.com/prometheus-operator/prometheus-operator, at the tags of the checked
# versions.
version: 1
manifests:
  - repository: prometheus-operator/prometheus-operator
    paths: [stripped-down-crds.yaml, example/prometheus-operator-crd, example/prometheus-operator-crd-full]
    crdFiles: [example/prometheus-operator-crd*]
    checked: [0.60.0, 0.66.0, 0.93.0]
    rules:
      - objects:
          - {crd: monitoring.coreos.com/AlertmanagerConfig, served: [v1alpha1]}
          - {crd: monitoring.coreos.com/Alertmanager, served: [v1]}
          - {crd: monitoring.coreos.com/PodMonitor, served: [v1]}
          - {crd: monitoring.coreos.com/Probe, served: [v1]}
          - {crd: monitoring.coreos.com/Prometheus, served: [v1]}
          - {crd: monitoring.coreos.com/PrometheusRule, served: [v1]}
          - {crd: monitoring.coreos.com/ServiceMonitor, served: [v1]}
          - {crd: monitoring.coreos.com/ThanosRuler, served: [v1]}
      - since: 0.93.0
        unless: ["@path=stripped-down-crds.yaml"]
        objects:
          - {crd: monitoring.coreos.com/AlertmanagerConfig, large: true}
          - {crd: monitoring.coreos.com/Alertmanager, large: true}
          - {crd: monitoring.coreos.com/ThanosRuler, large: true}
      - unless: ["@path=stripped-down-crds.yaml"]
        objects: [{crd: monitoring.coreos.com/Prometheus, large: true}]
      - since: 0.66.0
        objects:
          - {crd: monitoring.coreos.com/PrometheusAgent, served: [v1alpha1]}
          - {crd: monitoring.coreos.com/ScrapeConfig, served: [v1alpha1]}
      - since: 0.66.0
        unless: ["@path=stripped-down-crds.yaml"]
        objects: [{crd: monitoring.coreos.com/PrometheusAgent, large: true}]
      - since: 0.93.0
        unless: ["@path=stripped-down-crds.yaml"]
        objects: [{crd: monitoring.coreos.com/ScrapeConfig, large: true}]
  - repository: prometheus-operator/prometheus-operator
    paths: [bundle.yaml, ""]
    checked: [0.60.0, 0.66.0, 0.93.0]
    rules:
      - objects:
          - {crd: monitoring.coreos.com/AlertmanagerConfig, served: [v1alpha1]}
          - {crd: monitoring.coreos.com/Alertmanager, served: [v1]}
          - {crd: monitoring.coreos.com/PodMonitor, served: [v1]}
          - {crd: monitoring.coreos.com/Probe, served: [v1]}
          - {crd: monitoring.coreos.com/Prometheus, served: [v1], large: true}
          - {crd: monitoring.coreos.com/PrometheusRule, served: [v1]}
          - {crd: monitoring.coreos.com/ServiceMonitor, served: [v1]}
          - {crd: monitoring.coreos.com/ThanosRuler, served: [v1]}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: prometheus-operator}
          - kind: apps/v1/Deployment
            name: prometheus-operator
            namespace: default
            image: quay.io/prometheus-operator/prometheus-operator
          - {kind: v1/ServiceAccount, name: prometheus-operator, namespace: default}
      - since: 0.93.0
        objects:
          - {crd: monitoring.coreos.com/AlertmanagerConfig, large: true}
          - {crd: monitoring.coreos.com/Alertmanager, large: true}
          - {crd: monitoring.coreos.com/ThanosRuler, large: true}
      - since: 0.66.0
        objects:
          - {crd: monitoring.coreos.com/PrometheusAgent, served: [v1alpha1], large: true}
          - {crd: monitoring.coreos.com/ScrapeConfig, served: [v1alpha1]}
      - since: 0.93.0
        objects: [{crd: monitoring.coreos.com/ScrapeConfig, large: true}]
