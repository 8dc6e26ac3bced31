# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: vault-secrets-operator
    source: https://github.com/hashicorp/vault-secrets-operator (chart)
    checked: [1.4.1]
    onlyFrom: [hashicorp]
    rules:
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-csisecrets-editor-role"}
          - {kind: v1/ServiceAccount, name: "${@fullname}-controller-manager"}
          - kind: apps/v1/Deployment
            name: "${@fullname}-controller-manager"
            image: quay.io/brancz/kube-rbac-proxy
            needs: ["PriorityClass/${controller.priorityClassName}"]
            volumes: ["${controller.manager.volumes}"]
      - delivery: crd-directory
        objects:
          - {crd: secrets.hashicorp.com/CSISecrets, served: [v1beta1], plural: csisecrets}
          - {crd: secrets.hashicorp.com/HCPAuth, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/HCPVaultSecretsApp, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/SecretTransformation, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/VaultAuthGlobal, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/VaultAuth, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/VaultConnection, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/VaultDynamicSecret, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/VaultPKISecret, served: [v1beta1]}
          - {crd: secrets.hashicorp.com/VaultStaticSecret, served: [v1beta1]}
      - when: [csi.enabled]
        objects:
          - {kind: v1/ServiceAccount, name: "${@fullname}-csi"}
          - {kind: apps/v1/DaemonSet, name: "${@fullname}-csi-node", image: registry.k8s.io/sig-storage/csi-node-driver-registrar}
      - {when: [defaultAuthMethod.enabled], objects: [{kind: secrets.hashicorp.com/v1beta1/VaultAuth, name: default}]}
      - {when: [defaultVaultConnection.enabled], objects: [{kind: secrets.hashicorp.com/v1beta1/VaultConnection, name: default}]}
      - when: [telemetry.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}-controller-manager-metrics-monitor"}]
