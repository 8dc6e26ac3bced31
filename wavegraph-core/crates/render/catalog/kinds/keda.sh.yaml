# From github.com/kedacore/charts (keda 2.20.2).
version: 1
kinds:
  - {group: keda.sh, kinds: [ScaledObject, ScaledJob], controller: keda}
  - group: keda.sh
    kinds: [ScaledObject]
    rules:
      - {each: [spec.scaleTargetRef], ifAwaited: true, uses: ["${kind:-Deployment}/./${name}"]}
  - {group: eventing.keda.sh, scope: Cluster, kinds: [ClusterCloudEventSource]}
  - {group: eventing.keda.sh, scope: Namespaced, kinds: [CloudEventSource]}
  - {group: keda.sh, scope: Cluster, kinds: [ClusterTriggerAuthentication]}
  - {group: keda.sh, scope: Namespaced, kinds: [ScaledJob, ScaledObject, TriggerAuthentication]}
