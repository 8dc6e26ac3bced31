# From github.com/VictoriaMetrics/helm-charts (victoria-metrics-operator-crds 0.14.0).
version: 1
kinds:
  - group: operator.victoriametrics.com
    kinds: ["*"]
    rules: [{ifAwaited: true, uses: [Controller/victoria-metrics-operator]}]
  - group: operator.victoriametrics.com
    scope: Namespaced
    kinds: [VLAgent, VLCluster, VLDistributed, VLSingle, VLogs, VMAgent, VMAlert, VMAlertmanager,
      VMAlertmanagerConfig, VMAnomaly, VMAnomalyConfig, VMAuth, VMCluster, VMDistributed, VMNodeScrape,
      VMPodScrape, VMProbe, VMRule, VMScrapeConfig, VMServiceScrape, VMSingle, VMStaticScrape, VMUser,
      VTCluster, VTSingle]
