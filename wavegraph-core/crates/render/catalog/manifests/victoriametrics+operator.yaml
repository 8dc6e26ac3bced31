# From https://github.com/VictoriaMetrics/operator, at the tags of the checked versions.
version: 1
manifests:
  - repository: victoriametrics/operator
    paths: [crd.yaml, config/crd/overlay, config/crd/overlay/crd.yaml]
    checked: [0.74.1]
    rules:
      - objects:
          - {crd: operator.victoriametrics.com/VLAgent, served: [v1]}
          - {crd: operator.victoriametrics.com/VLCluster, served: [v1]}
          - {crd: operator.victoriametrics.com/VLDistributed, served: [v1alpha1], plural: vldistributed}
          - {crd: operator.victoriametrics.com/VLogs, served: [v1beta1], plural: vlogs}
          - {crd: operator.victoriametrics.com/VLSingle, served: [v1]}
          - {crd: operator.victoriametrics.com/VMAgent, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlertmanagerConfig, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlertmanager, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlert, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAnomaly, served: [v1]}
          - {crd: operator.victoriametrics.com/VMAnomalyConfig, served: [v1]}
          - {crd: operator.victoriametrics.com/VMAuth, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMCluster, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMDistributed, served: [v1alpha1], plural: vmdistributed}
          - {crd: operator.victoriametrics.com/VMNodeScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMPodScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMProbe, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMRule, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMScrapeConfig, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMServiceScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMSingle, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMStaticScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMUser, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VTCluster, served: [v1]}
          - {crd: operator.victoriametrics.com/VTSingle, served: [v1]}
