# From github.com/controlplaneio-fluxcd/charts (flux-operator 0.49.0).
version: 1
kinds:
  - group: fluxcd.controlplane.io
    scope: Namespaced
    kinds: [FluxInstance, FluxReport, ResourceSet, ResourceSetInputProvider]
