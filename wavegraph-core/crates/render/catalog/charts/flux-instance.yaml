# Written from the chart's templates, which pass values straight on.
version: 1
charts:
  - name: flux-instance
    source: https://github.com/controlplaneio-fluxcd/charts (charts/flux-instance)
    checked: [0.49.0]
    rules:
      - objects:
          - kind: fluxcd.controlplane.io/v1/FluxInstance
            name: ${fullnameOverride:-flux}
            spec:
              distribution: {version: "${instance.distribution.version:-2.x}", registry: "${instance.distribution.registry}"}
              components: ${instance.components}
              cluster: ${instance.cluster}
              kustomize: ${instance.kustomize}
      - when: [instance.sync.url]
        objects:
          - kind: fluxcd.controlplane.io/v1/FluxInstance
            name: ${fullnameOverride:-flux}
            spec:
              distribution: {version: "${instance.distribution.version:-2.x}", registry: "${instance.distribution.registry}"}
              components: ${instance.components}
              cluster: ${instance.cluster}
              kustomize: ${instance.kustomize}
              sync:
                kind: ${instance.sync.kind:-GitRepository}
                url: ${instance.sync.url}
                ref: ${instance.sync.ref}
                path: ${instance.sync.path}
                name: ${instance.sync.name}
                pullSecret: ${instance.sync.pullSecret}
