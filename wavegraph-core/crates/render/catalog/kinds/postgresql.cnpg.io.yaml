# From github.com/cloudnative-pg/charts (cloudnative-pg 0.29.0).
# The Secrets' names are from github.com/cloudnative-pg/cloudnative-pg 1.30.0.
version: 1
kinds:
  - group: postgresql.cnpg.io
    kinds: [Cluster]
    controller: cloudnative-pg
    awaitedBy: [argocd]
    rules:
      - needs: ["StorageClass/${spec.storage.storageClass}", "StorageClass/${spec.walStorage.storageClass}"]
      # The operator writes these before it starts a pod.
      - moment: applied
        provides: ["Secret/./${@name}-ca", "Secret/./${@name}-server", "Secret/./${@name}-replication"]
      - {moment: applied, unless: [spec.bootstrap.initdb.secret.name], provides: ["Secret/./${@name}-app"]}
      - {moment: applied, unless: [spec.superuserSecret.name], provides: ["Secret/./${@name}-superuser"]}
  - {group: postgresql.cnpg.io, scope: Cluster, kinds: [ClusterImageCatalog]}
  - group: postgresql.cnpg.io
    scope: Namespaced
    kinds: [Backup, Cluster, Database, DatabaseRole, FailoverQuorum, ImageCatalog, Pooler, Publication,
      ScheduledBackup, Subscription]
