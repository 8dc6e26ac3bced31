# From https://github.com/mariadb-operator/mariadb-operator, at the tags of the checked versions.
version: 1
manifests:
  - repository: mariadb-operator/mariadb-operator
    paths: [deploy/crds/crds.yaml]
    checked: [26.6.0]
    rules:
      - objects:
          - {crd: k8s.mariadb.com/Backup, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Connection, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Database, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/ExternalMariaDB, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Grant, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/MariaDB, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/MaxScale, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/PhysicalBackup, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/PointInTimeRecovery, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Restore, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/SqlJob, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/User, served: [v1alpha1]}
