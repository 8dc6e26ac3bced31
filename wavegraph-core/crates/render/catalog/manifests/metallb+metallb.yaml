# From https://github.com/metallb/metallb, at the tags of the checked versions.
version: 1
manifests:
  - repository: metallb/metallb
    paths: [config/manifests/metallb-native.yaml, config/native]
    checked: [0.13.12, 0.16.1]
    rules:
      - objects:
          - {kind: v1/Namespace, name: metallb-system}
          - {crd: metallb.io/BFDProfile, served: [v1beta1]}
          - {crd: metallb.io/BGPAdvertisement, served: [v1beta1]}
          - {crd: metallb.io/Community, served: [v1beta1]}
          - {crd: metallb.io/IPAddressPool, served: [v1beta1]}
          - {crd: metallb.io/L2Advertisement, served: [v1beta1]}
          - {kind: v1/ServiceAccount, name: controller, namespace: metallb-system}
          - {kind: v1/ServiceAccount, name: speaker, namespace: metallb-system}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "metallb-system:controller"}
          - kind: apps/v1/Deployment
            name: controller
            namespace: metallb-system
            labels: {component: controller}
            image: quay.io/metallb/controller
          - kind: apps/v1/DaemonSet
            name: speaker
            namespace: metallb-system
            labels: {component: speaker}
            image: quay.io/metallb/speaker
      - until: 0.13.12
        objects:
          - crd: metallb.io/AddressPool
            served: [v1alpha1, v1beta1]
            storage: v1beta1
            conversion: {name: webhook-service, namespace: metallb-system}
          - crd: metallb.io/BGPPeer
            served: [v1beta1, v1beta2]
            storage: v1beta2
            conversion: {name: webhook-service, namespace: metallb-system}
          - {kind: v1/Secret, name: webhook-server-cert, namespace: metallb-system}
          - {kind: v1/Service, name: webhook-service, namespace: metallb-system, spec: {selector: {component: controller}}}
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: metallb-webhook-configuration
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [bgppeers]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [addresspools]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, DELETE], apiGroups: [metallb.io], resources: [bfdprofiles]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [bgpadvertisements]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [communities]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [ipaddresspools]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [l2advertisements]}]
      - since: 0.16.1
        objects:
          - crd: metallb.io/BGPPeer
            served: [v1beta1, v1beta2]
            storage: v1beta2
            conversion: {name: metallb-webhook-service, namespace: metallb-system}
          - {crd: metallb.io/ConfigurationState, served: [v1beta1]}
          - {crd: metallb.io/ServiceBGPStatus, served: [v1beta1]}
          - {crd: metallb.io/ServiceL2Status, served: [v1beta1]}
          - {kind: v1/Secret, name: metallb-webhook-cert, namespace: metallb-system}
          - {kind: v1/Service, name: metallb-webhook-service, namespace: metallb-system, spec: {selector: {component: controller}}}
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: metallb-webhook-configuration
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: metallb-webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [bgppeers]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: metallb-webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, DELETE], apiGroups: [metallb.io], resources: [bfdprofiles]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: metallb-webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [bgpadvertisements]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: metallb-webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [communities]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: metallb-webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [ipaddresspools]}]
              - failurePolicy: Fail
                clientConfig: {service: {name: metallb-webhook-service, namespace: metallb-system}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [metallb.io], resources: [l2advertisements]}]
