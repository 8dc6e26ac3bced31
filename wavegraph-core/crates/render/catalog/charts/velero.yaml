# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: velero
    source: https://github.com/vmware-tanzu/helm-charts (charts/velero)
    checked: [6.7.0, 12.1.0]
    notFrom: [bitnami, truecharts]
    rules:
      - {unless: [backupsEnabled=false], objects: [{kind: velero.io/v1/BackupStorageLocation, name: default}]}
      - {objectsFrom: extraObjects}
      - {unless: [credentials.existingSecret, credentials.useSecret=false], objects: [{kind: v1/Secret, name: "${@fullname}"}]}
      - {unless: [serviceAccount.server.create=false], objects: [{kind: v1/ServiceAccount, name: "${@fullname}-server"}]}
      - {unless: [snapshotsEnabled=false], objects: [{kind: velero.io/v1/VolumeSnapshotLocation, name: default}]}
      - delivery: crd-directory
        objects:
          - {crd: velero.io/BackupRepository, served: [v1]}
          - {crd: velero.io/Backup, served: [v1]}
          - {crd: velero.io/BackupStorageLocation, served: [v1]}
          - {crd: velero.io/DataDownload, served: [v2alpha1]}
          - {crd: velero.io/DataUpload, served: [v2alpha1]}
          - {crd: velero.io/DeleteBackupRequest, served: [v1]}
          - {crd: velero.io/DownloadRequest, served: [v1]}
          - {crd: velero.io/PodVolumeBackup, served: [v1]}
          - {crd: velero.io/PodVolumeRestore, served: [v1]}
          - {crd: velero.io/Restore, served: [v1]}
          - {crd: velero.io/Schedule, served: [v1]}
          - {crd: velero.io/ServerStatusRequest, served: [v1]}
          - {crd: velero.io/VolumeSnapshotLocation, served: [v1]}
      - until: 6.7.0
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: velero/velero
            volumes: ["${extraVolumes}"]
            needs: ["PriorityClass/${priorityClassName}", "Secret/./${credentials.extraSecretRef}"]
      - until: 6.7.0
        unless: [credentials.useSecret=false]
        objects: [{kind: apps/v1/Deployment, name: "${@fullname}", needs: ["Secret/./${credentials.existingSecret}"]}]
      - until: 6.7.0
        unless: [upgradeCRDs=false]
        objects:
          - kind: batch/v1/Job
            name: "${@fullname}-upgrade-crds"
            hook: pre-install
            annotations: {helm.sh/hook-weight: "5"}
            volumes: ["${upgradeCRDsJob.extraVolumes}"]
      - since: 12.1.0
        objects:
          - kind: apps/v1/Deployment
            name: velero
            image: docker.io/velero/velero
            volumes: ["${extraVolumes}"]
            needs: ["PriorityClass/${priorityClassName}", "RuntimeClass/${runtimeClassName}", "Secret/./${credentials.extraSecretRef}"]
            env: ["${configuration.extraEnvVars}"]
      - since: 12.1.0
        unless: [credentials.useSecret=false]
        objects: [{kind: apps/v1/Deployment, name: velero, needs: ["Secret/./${credentials.existingSecret}"]}]
      - since: 12.1.0
        unless: [upgradeCRDs=false]
        objects:
          - kind: batch/v1/Job
            name: "${@fullname}-upgrade-crds"
            hook: pre-install
            annotations: {helm.sh/hook-weight: "5"}
            env: ["${upgradeCRDsJob.extraEnvVars}"]
            volumes: ["${upgradeCRDsJob.extraVolumes}"]
      - when: [deployNodeAgent]
        unless: [credentials.useSecret=false]
        objects: [{kind: apps/v1/DaemonSet, name: node-agent, needs: ["Secret/./${credentials.existingSecret}"]}]
      - until: 6.7.0
        when: [deployNodeAgent]
        objects:
          - kind: apps/v1/DaemonSet
            name: node-agent
            image: velero/velero
            needs: ["Secret/./${credentials.extraSecretRef}", "PriorityClass/${nodeAgent.priorityClassName}"]
            volumes: ["${nodeAgent.extraVolumes}"]
      - since: 12.1.0
        when: [deployNodeAgent]
        objects:
          - kind: apps/v1/DaemonSet
            name: node-agent
            image: docker.io/velero/velero
            env: ["${configuration.extraEnvVars}", "${nodeAgent.extraEnvVars}"]
            needs:
              - "Secret/./${credentials.extraSecretRef}"
              - "PriorityClass/${nodeAgent.priorityClassName}"
              - "RuntimeClass/${nodeAgent.runtimeClassName}"
            volumes: ["${nodeAgent.extraVolumes}"]
      - when: [metrics.nodeAgentPodMonitor.enabled]
        unless: [metrics.enabled=false]
        omittedWithout: monitoring.coreos.com/PodMonitor
        objects:
          - kind: monitoring.coreos.com/v1/PodMonitor
            name: node-agent
            annotations: ["${metrics.nodeAgentPodMonitor.annotations}"]
            namespace: "${metrics.nodeAgentPodMonitor.namespace}"
      - when: [metrics.serviceMonitor.enabled]
        unless: [metrics.enabled=false]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${metrics.serviceMonitor.annotations}"]
            namespace: "${metrics.serviceMonitor.namespace}"
      - when: [metrics.nodeAgentPodMonitor.autodetect=false, metrics.nodeAgentPodMonitor.enabled]
        unless: [metrics.enabled=false]
        objects:
          - kind: monitoring.coreos.com/v1/PodMonitor
            name: node-agent
            annotations: ["${metrics.nodeAgentPodMonitor.annotations}"]
            namespace: "${metrics.nodeAgentPodMonitor.namespace}"
      - when: [metrics.serviceMonitor.autodetect=false, metrics.serviceMonitor.enabled]
        unless: [metrics.enabled=false]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${metrics.serviceMonitor.annotations}"]
            namespace: "${metrics.serviceMonitor.namespace}"
