# From https://github.com/cloudnative-pg/cloudnative-pg, at the tags of the checked versions.
version: 1
manifests:
  - repository: cloudnative-pg/cloudnative-pg
    paths: [config/crd/bases, config/crd]
    crdFiles: [config/crd/bases]
    checked: [1.30.0]
    rules:
      - objects:
          - {crd: postgresql.cnpg.io/Backup, served: [v1]}
          - {crd: postgresql.cnpg.io/ClusterImageCatalog, served: [v1], scope: Cluster}
          - {crd: postgresql.cnpg.io/Cluster, served: [v1], large: true}
          - {crd: postgresql.cnpg.io/DatabaseRole, served: [v1]}
          - {crd: postgresql.cnpg.io/Database, served: [v1]}
          - {crd: postgresql.cnpg.io/FailoverQuorum, served: [v1]}
          - {crd: postgresql.cnpg.io/ImageCatalog, served: [v1]}
          - {crd: postgresql.cnpg.io/Pooler, served: [v1], large: true}
          - {crd: postgresql.cnpg.io/Publication, served: [v1]}
          - {crd: postgresql.cnpg.io/ScheduledBackup, served: [v1]}
          - {crd: postgresql.cnpg.io/Subscription, served: [v1]}
