# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: postgres-operator
    source: https://github.com/zalando/postgres-operator (charts/postgres-operator)
    checked: [2.0.1]
    onlyFrom: [zalando]
    rules:
      - unless: [rbac.create=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${podServiceAccount.name:-postgres-pod}"}]
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/zalando/postgres-operator
            env: ["${extraEnvs}"]
            needs: ["PriorityClass/${priorityClassName}"]
          - {kind: acid.zalan.do/v1/OperatorConfiguration, name: "${@fullname}"}
      - unless: [podPriorityClassName.create=false]
        objects: [{kind: scheduling.k8s.io/v1/PriorityClass, name: "${podPriorityClassName.name:-${@fullname}-pod}"}]
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - delivery: crd-directory
        objects:
          - {crd: acid.zalan.do/OperatorConfiguration, served: [v1]}
          - {crd: acid.zalan.do/postgresql, served: [v1]}
          - {crd: acid.zalan.do/PostgresTeam, served: [v1]}
