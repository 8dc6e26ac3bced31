# From github.com/open-telemetry/opentelemetry-helm-charts (opentelemetry-operator 0.122.0).
version: 1
kinds:
  - {group: opentelemetry.io, kinds: [OpenTelemetryCollector], controller: opentelemetry-operator, awaitedBy: [argocd]}
  - group: opentelemetry.io
    scope: Namespaced
    kinds: [ClusterObservability, Instrumentation, OpAMPBridge, OpenTelemetryCollector, TargetAllocator]
