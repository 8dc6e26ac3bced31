# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: strimzi-kafka-operator
    source: https://github.com/strimzi/strimzi-kafka-operator (helm-charts/helm3/strimzi-kafka-operator)
    checked: [0.35.1, 0.45.0, 1.2.0]
    rules:
      - objects:
          - {kind: v1/ServiceAccount, name: strimzi-cluster-operator}
          - kind: apps/v1/Deployment
            name: strimzi-cluster-operator
            image: quay.io/strimzi/operator
            env: ["${extraEnvs}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - unless: [createGlobalResources=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: strimzi-cluster-operator-namespaced}]
      - until: 0.45.0
        delivery: crd-directory
        objects:
          - {crd: kafka.strimzi.io/Kafka, served: [v1beta2]}
          - {crd: kafka.strimzi.io/KafkaConnect, served: [v1beta2]}
          - {crd: core.strimzi.io/StrimziPodSet, served: [v1beta2]}
          - {crd: kafka.strimzi.io/KafkaTopic, served: [v1beta2, v1beta1, v1alpha1]}
          - {crd: kafka.strimzi.io/KafkaUser, served: [v1beta2, v1beta1, v1alpha1]}
          - {crd: kafka.strimzi.io/KafkaMirrorMaker, served: [v1beta2]}
          - {crd: kafka.strimzi.io/KafkaBridge, served: [v1beta2]}
          - {crd: kafka.strimzi.io/KafkaConnector, served: [v1beta2]}
          - {crd: kafka.strimzi.io/KafkaMirrorMaker2, served: [v1beta2]}
          - {crd: kafka.strimzi.io/KafkaRebalance, served: [v1beta2]}
      - {since: 0.45.0, until: 0.45.0, delivery: crd-directory, objects: [{crd: kafka.strimzi.io/KafkaNodePool, served: [v1beta2]}]}
      - since: 1.2.0
        delivery: crd-directory
        objects:
          - {crd: kafka.strimzi.io/Kafka, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaConnect, served: [v1]}
          - {crd: core.strimzi.io/StrimziPodSet, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaTopic, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaUser, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaNodePool, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaBridge, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaConnector, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaMirrorMaker2, served: [v1]}
          - {crd: kafka.strimzi.io/KafkaRebalance, served: [v1]}
