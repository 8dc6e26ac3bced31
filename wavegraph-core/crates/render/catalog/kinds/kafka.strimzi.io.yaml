# From github.com/strimzi/strimzi-kafka-operator (strimzi-kafka-operator 1.2.0).
version: 1
kinds:
  - {group: kafka.strimzi.io, kinds: [Kafka, KafkaUser, KafkaTopic], controller: strimzi, awaitedBy: [argocd]}
  - group: kafka.strimzi.io
    kinds: [Kafka]
    rules:
      - provides: ["Secret/./${@name}-cluster-ca-cert", "Secret/./${@name}-clients-ca-cert"]
  - {group: kafka.strimzi.io, kinds: [KafkaUser], rules: [{provides: ["Secret/./${@name}"]}]}
  - group: kafka.strimzi.io
    scope: Namespaced
    kinds: [Kafka, KafkaBridge, KafkaConnect, KafkaConnector, KafkaMirrorMaker, KafkaMirrorMaker2,
      KafkaNodePool, KafkaRebalance, KafkaTopic, KafkaUser]
