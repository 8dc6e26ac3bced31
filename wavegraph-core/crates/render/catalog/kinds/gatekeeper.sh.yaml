# From github.com/open-policy-agent/gatekeeper (gatekeeper 3.23.0).
version: 1
kinds:
  - group: templates.gatekeeper.sh
    kinds: [ConstraintTemplate]
    controller: gatekeeper
    rules:
      - objects:
          - crd: constraints.gatekeeper.sh/${spec.crd.spec.names.kind}
            plural: ${@name}
            scope: Cluster
            served: [v1alpha1, v1beta1]
  - {group: constraints.gatekeeper.sh, kinds: ["*"], scope: Cluster}
  - {group: config.gatekeeper.sh, scope: Namespaced, kinds: [Config]}
  - {group: connection.gatekeeper.sh, scope: Namespaced, kinds: [Connection]}
  - {group: expansion.gatekeeper.sh, scope: Cluster, kinds: [ExpansionTemplate]}
  - {group: externaldata.gatekeeper.sh, scope: Cluster, kinds: [Provider]}
  - {group: mutations.gatekeeper.sh, scope: Cluster, kinds: [Assign, AssignImage, AssignMetadata, ModifySet]}
  - group: status.gatekeeper.sh
    scope: Namespaced
    kinds: [ConfigPodStatus, ConnectionPodStatus, ConstraintPodStatus, ConstraintTemplatePodStatus,
      ExpansionTemplatePodStatus, MutatorPodStatus, ProviderPodStatus]
  - {group: syncset.gatekeeper.sh, scope: Cluster, kinds: [SyncSet]}
  - {group: templates.gatekeeper.sh, scope: Cluster, kinds: [ConstraintTemplate]}
