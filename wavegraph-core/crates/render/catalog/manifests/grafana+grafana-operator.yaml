# From https://github.com/grafana/grafana-operator, at the tags of the checked versions.
version: 1
manifests:
  - repository: grafana/grafana-operator
    paths: [crds.yaml, config/crd/bases]
    crdFiles: [config/crd/bases]
    checked: [5.24.0]
    rules:
      - objects:
          - {crd: grafana.integreatly.org/GrafanaAlertRuleGroup, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaContactPoint, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaDashboard, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaDatasource, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaFolder, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaLibraryPanel, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaManifest, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaMuteTiming, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationPolicy, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationPolicyRoute, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationTemplate, served: [v1beta1]}
          - {crd: grafana.integreatly.org/Grafana, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaServiceAccount, served: [v1beta1]}
