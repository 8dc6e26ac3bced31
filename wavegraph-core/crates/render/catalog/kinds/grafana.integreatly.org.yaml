# From github.com/grafana/grafana-operator (grafana-operator 5.24.0).
version: 1
kinds:
  - group: grafana.integreatly.org
    kinds: [Grafana, GrafanaDashboard, GrafanaDatasource, GrafanaFolder]
    rules: [{ifAwaited: true, uses: [Controller/grafana-operator]}]
  - group: grafana.integreatly.org
    scope: Namespaced
    kinds: [Grafana, GrafanaAlertRuleGroup, GrafanaContactPoint, GrafanaDashboard, GrafanaDatasource,
      GrafanaFolder, GrafanaLibraryPanel, GrafanaManifest, GrafanaMuteTiming, GrafanaNotificationPolicy,
      GrafanaNotificationPolicyRoute, GrafanaNotificationTemplate, GrafanaServiceAccount]
