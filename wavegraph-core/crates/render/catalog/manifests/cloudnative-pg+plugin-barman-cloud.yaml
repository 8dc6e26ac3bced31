# From https://github.com/cloudnative-pg/plugin-barman-cloud, at the tags of the checked versions.
version: 1
manifests:
  - repository: cloudnative-pg/plugin-barman-cloud
    paths: [config/crd/bases, config/crd]
    crdFiles: [config/crd/bases]
    checked: [0.14.0]
    rules:
      - objects:
          - {crd: barmancloud.cnpg.io/ObjectStore, served: [v1]}
  - repository: cloudnative-pg/plugin-barman-cloud
    paths: [manifest.yaml]
    checked: [0.14.0]
    rules:
      - objects:
          - {crd: barmancloud.cnpg.io/ObjectStore, served: [v1]}
          - {kind: v1/ServiceAccount, name: plugin-barman-cloud, namespace: cnpg-system}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: barman-plugin-metrics-auth-role}
          - {kind: v1/Secret, name: plugin-barman-cloud-8tfddg42gf, namespace: cnpg-system}
          - kind: apps/v1/Deployment
            name: barman-cloud
            namespace: cnpg-system
            image: ghcr.io/cloudnative-pg/plugin-barman-cloud-testing
          - kind: cert-manager.io/v1/Certificate
            name: barman-cloud-client
            namespace: cnpg-system
            spec: {secretName: barman-cloud-client-tls}
          - kind: cert-manager.io/v1/Certificate
            name: barman-cloud-server
            namespace: cnpg-system
            spec: {secretName: barman-cloud-server-tls}
          - {kind: cert-manager.io/v1/Issuer, name: selfsigned-issuer, namespace: cnpg-system}
