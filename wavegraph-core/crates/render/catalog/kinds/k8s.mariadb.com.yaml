# The kinds of github.com/mariadb-operator/mariadb-operator that Argo CD has a health check for.
version: 1
kinds:
  - group: k8s.mariadb.com
    kinds: [Backup, Database, Grant, MariaDB, SqlJob, User]
    rules:
      - {ifAwaited: true, uses: [Controller/mariadb-operator]}
      - {each: [spec.mariaDbRef], ifAwaited: true, uses: ["${kind:-MariaDB}/${namespace:-.}/${name}"]}
