# The kinds that Argo CD waits for, from the health checks bundled with github.com/argoproj/argo-cd 3.5.1.
# docs/catalog.md says how they were derived. The first entry that matches decides, as in util/lua/lua.go.
version: 1
kinds:
  # Written in Go: gitops-engine/pkg/health.
  - {group: "", kinds: [PersistentVolumeClaim, Pod, Service], awaitedBy: [argocd]}
  - {group: apiregistration.k8s.io, kinds: [APIService], awaitedBy: [argocd]}
  - group: apps
    kinds: [DaemonSet]
    awaitedBy: [argocd]
    argocdHealthyIf: [spec.updateStrategy.type=OnDelete]
  - group: apps
    kinds: [Deployment]
    awaitedBy: [argocd]
    argocdSuspendedIf: [{when: spec.paused}]
  # A StatefulSet's pods must be ready whatever its update strategy.
  - {group: apps, kinds: [ReplicaSet, StatefulSet], awaitedBy: [argocd]}
  - {group: argoproj.io, kinds: [Workflow], awaitedBy: [argocd]}
  - {group: autoscaling, kinds: [HorizontalPodAutoscaler], awaitedBy: [argocd]}
  - group: batch
    kinds: [Job]
    awaitedBy: [argocd]
    # Kueue resumes the Jobs of its queues.
    argocdSuspendedIf: [{when: spec.suspend, unless: ["metadata.labels[kueue.x-k8s.io/queue-name]"], since: 2.6.0}]
  - {group: extensions, kinds: [Ingress], awaitedBy: [argocd]}
  - {group: networking.k8s.io, kinds: [Ingress], awaitedBy: [argocd]}

  # Written in Lua: resource_customizations/GROUP/KIND/health.lua. Left out, since they pass before any
  # controller has acted: batch/CronJob, argoproj.io/CronWorkflow, astra.netapp.io/Schedule,
  # datadoghq.com/DatadogMetric and spot.io/SpotDeployment.
  - {group: acid.zalan.do, kinds: [postgresql], awaitedBy: [argocd], argocdSince: 2.14.0}
  - {group: addons.cluster.x-k8s.io, kinds: [ClusterResourceSet], awaitedBy: [argocd], argocdSince: 2.14.0}
  - {group: apiextensions.k8s.io, kinds: [CustomResourceDefinition], awaitedBy: [argocd], argocdSince: 3.0.0}
  - {group: apps.3scale.net, kinds: [APIManager], awaitedBy: [argocd], argocdSince: 3.2.0}
  - group: apps.kruise.io
    kinds: [AdvancedCronJob, BroadcastJob]
    awaitedBy: [argocd]
    argocdSince: 2.10.0
    argocdSuspendedIf: [{when: spec.paused}]
  - group: apps.kruise.io
    kinds: [CloneSet]
    awaitedBy: [argocd]
    argocdSince: 2.10.0
    argocdSuspendedIf: [{when: spec.updateStrategy.paused}]
  - group: apps.kruise.io
    kinds: [DaemonSet, StatefulSet]
    awaitedBy: [argocd]
    argocdSince: 2.10.0
    argocdSuspendedIf: [{when: spec.updateStrategy.rollingUpdate.paused}]
  - {group: apps.openshift.io, kinds: [DeploymentConfig], awaitedBy: [argocd], argocdSince: 2.2.0}
  - {group: argoproj.io, kinds: [AnalysisRun, Experiment], awaitedBy: [argocd]}
  - group: argoproj.io
    kinds: [Rollout]
    awaitedBy: [argocd]
    argocdSuspendedIf: [{when: spec.paused}]
  - {group: argoproj.io, kinds: [ApplicationSet], awaitedBy: [argocd], argocdSince: 2.3.0}
  - {group: argoproj.io, kinds: [EventBus], awaitedBy: [argocd], argocdSince: 2.8.0}
  - group: astra.netapp.io
    kinds: [AppVault, Application, Backup, ExecHook, ExecHooksRun, ResourceBackup, ResticVolumeBackup, Snapshot]
    awaitedBy: [argocd]
    argocdSince: 2.12.0
  - {group: beat.k8s.elastic.co, kinds: [Beat], awaitedBy: [argocd], argocdSince: 2.11.0}
  - {group: bitnami.com, kinds: [SealedSecret], awaitedBy: [argocd]}
  - {group: camel.apache.org, kinds: [Integration], awaitedBy: [argocd], argocdSince: 2.12.0}
  - group: capabilities.3scale.net
    kinds: [ActiveDoc, Application, ApplicationAuth, Backend, CustomPolicyDefinition, DeveloperAccount, DeveloperUser,
      OpenAPI, Product, ProxyConfigPromote, Tenant]
    awaitedBy: [argocd]
    argocdSince: 3.2.0
  - {group: cassandra.rook.io, kinds: [Cluster], awaitedBy: [argocd], argocdSince: 2.2.0}
  - {group: cdi.kubevirt.io, kinds: [DataVolume], awaitedBy: [argocd], argocdSince: 2.2.0}
  - {group: ceph.rook.io, kinds: [CephCluster, CephObjectStore], awaitedBy: [argocd], argocdSince: 3.3.0}
  - {group: cert-manager.io, kinds: [Certificate, Issuer], awaitedBy: [argocd]}
  - {group: cert-manager.io, kinds: [ClusterIssuer], awaitedBy: [argocd], argocdSince: 2.8.0}
  - {group: certmanager.k8s.io, kinds: [Certificate, Issuer], awaitedBy: [argocd]}
  - group: clickhouse-keeper.altinity.com
    kinds: [ClickHouseKeeperInstallation]
    awaitedBy: [argocd]
    argocdSince: 3.2.0
  - {group: clickhouse.altinity.com, kinds: [ClickHouseInstallation], awaitedBy: [argocd], argocdSince: 3.2.0}
  - {group: cloudfront.aws.crossplane.io, kinds: [Distribution], awaitedBy: [argocd], argocdSince: 2.11.0}
  - group: cluster.x-k8s.io
    kinds: [Cluster, MachineDeployment]
    awaitedBy: [argocd]
    argocdSince: 2.1.0
    argocdSuspendedIf: [{when: spec.paused, since: 2.4.0}]
  - {group: cluster.x-k8s.io, kinds: [Machine], awaitedBy: [argocd], argocdSince: 2.1.0}
  - {group: cluster.x-k8s.io, kinds: [MachineHealthCheck], awaitedBy: [argocd], argocdSince: 2.6.0}
  - {group: cluster.x-k8s.io, kinds: [MachinePool], awaitedBy: [argocd], argocdSince: 2.13.0}
  - {group: controlplane.cluster.x-k8s.io, kinds: [AWSManagedControlPlane], awaitedBy: [argocd], argocdSince: 2.12.0}
  - {group: coralogix.com, kinds: [Alert, RecordingRuleGroupSet], awaitedBy: [argocd], argocdSince: 3.2.0}
  - {group: core.gardener.cloud, kinds: [Shoot], awaitedBy: [argocd], argocdSince: 3.5.0}
  - group: core.humio.com
    kinds: [HumioAction, HumioAlert, HumioCluster, HumioIngestToken, HumioParser, HumioRepository, HumioView]
    awaitedBy: [argocd]
    argocdSince: 2.12.0
  - {group: core.spinkube.dev, kinds: [SpinApp], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: db.atlasgo.io, kinds: [AtlasMigration, AtlasSchema], awaitedBy: [argocd], argocdSince: 2.10.0}
  - {group: elasticsearch.k8s.elastic.co, kinds: [Elasticsearch], awaitedBy: [argocd], argocdSince: 2.1.0}
  - {group: external-secrets.io, kinds: [ExternalSecret], awaitedBy: [argocd], argocdSince: 2.3.0}
  - {group: external-secrets.io, kinds: [SecretStore], awaitedBy: [argocd], argocdSince: 2.6.0}
  - group: external-secrets.io
    kinds: [ClusterExternalSecret, ClusterSecretStore]
    awaitedBy: [argocd]
    argocdSince: 2.8.0
  - {group: external-secrets.io, kinds: [PushSecret], awaitedBy: [argocd], argocdSince: 2.9.0}
  - {group: flagger.app, kinds: [Canary], awaitedBy: [argocd]}
  - {group: flink.apache.org, kinds: [FlinkDeployment], awaitedBy: [argocd], argocdSince: 2.5.0}
  - {group: game.kruise.io, kinds: [GameServer, GameServerSet], awaitedBy: [argocd], argocdSince: 3.2.0}
  - {group: gateway.networking.k8s.io, kinds: [GRPCRoute, Gateway, HTTPRoute], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: gateway.networking.k8s.io, kinds: [BackendTLSPolicy, GatewayClass], awaitedBy: [argocd], argocdSince: 3.5.0}
  - group: gateway.solo.io
    kinds: [Gateway, MatchableHttpGateway, RouteOption, RouteTable, VirtualHostOption, VirtualService]
    awaitedBy: [argocd]
    argocdSince: 2.14.0
  - {group: gloo.solo.io, kinds: [Proxy, Settings, Upstream, UpstreamGroup], awaitedBy: [argocd], argocdSince: 2.14.0}
  - {group: grafana.integreatly.org, kinds: [Grafana, GrafanaDatasource], awaitedBy: [argocd], argocdSince: 2.14.0}
  - {group: grafana.integreatly.org, kinds: [GrafanaDashboard, GrafanaFolder], awaitedBy: [argocd], argocdSince: 3.1.0}
  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
    argocdSuspendedIf: [{when: spec.suspend}]
  - group: iam.aws.crossplane.io
    kinds: [Policy, Role, RolePolicyAttachment]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
  - {group: iammanager.keikoproj.io, kinds: [Iamrole], awaitedBy: [argocd], argocdSince: 2.10.0}
  - {group: image.toolkit.fluxcd.io, kinds: [ImagePolicy], awaitedBy: [argocd], argocdSince: 2.13.0}
  - group: image.toolkit.fluxcd.io
    kinds: [ImageRepository, ImageUpdateAutomation]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
    argocdSuspendedIf: [{when: spec.suspend}]
  - {group: install.istio.io, kinds: [IstioOperator], awaitedBy: [argocd]}
  - {group: jaegertracing.io, kinds: [Jaeger], awaitedBy: [argocd]}
  - {group: k8s.keycloak.org, kinds: [Keycloak], awaitedBy: [argocd], argocdSince: 2.14.0}
  - group: k8s.mariadb.com
    kinds: [Backup, Database, Grant, MariaDB, SqlJob, User]
    awaitedBy: [argocd]
    argocdSince: 2.12.0
  - {group: kafka.banzaicloud.io, kinds: [KafkaCluster], awaitedBy: [argocd]}
  - {group: kafka.strimzi.io, kinds: [Kafka, KafkaConnect, KafkaTopic, KafkaUser], awaitedBy: [argocd]}
  - {group: kafka.strimzi.io, kinds: [KafkaBridge, KafkaConnector], awaitedBy: [argocd], argocdSince: 2.12.0}
  - {group: karpenter.k8s.aws, kinds: [EC2NodeClass], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: karpenter.sh, kinds: [NodePool], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: karpenter.sh, kinds: [NodeClaim], awaitedBy: [argocd], argocdSince: 3.5.0}
  - group: keda.sh
    kinds: [ScaledObject]
    awaitedBy: [argocd]
    argocdSince: 2.12.0
    argocdSuspendedIf:
      - when: "metadata.annotations[autoscaling.keda.sh/paused]=true"
      - when: "metadata.annotations[autoscaling.keda.sh/paused-replicas]"
  - group: keda.sh
    kinds: [ScaledJob]
    awaitedBy: [argocd]
    argocdSince: 3.3.0
    argocdSuspendedIf: [{when: "metadata.annotations[autoscaling.keda.sh/paused]=true"}]
  - {group: kiali.io, kinds: [Kiali], awaitedBy: [argocd]}
  - {group: kubernetes-client.io, kinds: [ExternalSecret], awaitedBy: [argocd]}
  - group: kubevirt.io
    kinds: [VirtualMachine]
    awaitedBy: [argocd]
    argocdSince: 2.2.0
    argocdSuspendedIf: [{when: spec.running=false}, {when: spec.runStrategy=Halted}, {when: spec.runStrategy=Manual}]
  - {group: kubevirt.io, kinds: [VirtualMachineInstance], awaitedBy: [argocd], argocdSince: 2.2.0}
  - group: kustomize.toolkit.fluxcd.io
    kinds: [Kustomization]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
    argocdSuspendedIf: [{when: spec.suspend}]
  - {group: kyverno.io, kinds: [Policy], awaitedBy: [argocd], argocdSince: 3.1.0}
  - group: lifecycle.keptn.sh
    kinds: [KeptnAppVersion, KeptnEvaluation, KeptnTask, KeptnWorkloadInstance]
    awaitedBy: [argocd]
    argocdSince: 2.6.0
  - {group: lifecycle.keptn.sh, kinds: [KeptnWorkloadVersion], awaitedBy: [argocd], argocdSince: 2.13.0}
  - {group: logstash.k8s.elastic.co, kinds: [Logstash], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: mariadb.mmontes.io, kinds: [MariaDB], awaitedBy: [argocd], argocdSince: 2.8.0}
  - {group: metrics.keptn.sh, kinds: [Analysis, KeptnMetric], awaitedBy: [argocd], argocdSince: 2.13.0}
  - {group: minio.min.io, kinds: [Tenant], awaitedBy: [argocd], argocdSince: 2.1.0}
  - {group: monitoring.coreos.com, kinds: [Prometheus], awaitedBy: [argocd], argocdSince: 2.5.0}
  - {group: networking.gke.io, kinds: [ManagedCertificate], awaitedBy: [argocd]}
  - {group: nmstate.io, kinds: [NodeNetworkConfigurationPolicy], awaitedBy: [argocd], argocdSince: 3.4.0}
  - group: notification.toolkit.fluxcd.io
    kinds: [Receiver]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
    argocdSuspendedIf: [{when: spec.suspend}]
  - group: numaflow.numaproj.io
    kinds: [InterStepBufferService, MonoVertex, Pipeline, Vertex]
    awaitedBy: [argocd]
    argocdSince: 2.14.0
  - group: numaplane.numaproj.io
    kinds: [ISBServiceRollout, MonoVertexRollout, NumaflowControllerRollout, PipelineRollout]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
  - {group: objectbucket.io, kinds: [ObjectBucketClaim], awaitedBy: [argocd], argocdSince: 3.3.0}
  - {group: ocs.openshift.io, kinds: [StorageCluster], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: onepassword.com, kinds: [OnePasswordItem], awaitedBy: [argocd], argocdSince: 2.5.0}
  - {group: openfaas.com, kinds: [Function], awaitedBy: [argocd], argocdSince: 2.12.0}
  - {group: opentelemetry.io, kinds: [OpenTelemetryCollector], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: operator.knative.dev, kinds: [KnativeEventing, KnativeServing], awaitedBy: [argocd]}
  - {group: operator.openshift.io, kinds: [IngressController], awaitedBy: [argocd], argocdSince: 2.8.0}
  - {group: operators.coreos.com, kinds: [Subscription], awaitedBy: [argocd], argocdSince: 2.2.0}
  - {group: pkg.crossplane.io, kinds: [Provider], awaitedBy: [argocd]}
  - group: platform.confluent.io
    kinds: [Connect, ControlCenter, Kafka, KsqlDB, SchemaRegistry, Zookeeper]
    awaitedBy: [argocd]
    argocdSince: 2.2.0
  - {group: platform.confluent.io, kinds: [Connector], awaitedBy: [argocd], argocdSince: 2.14.0}
  - {group: policy, kinds: [PodDisruptionBudget], awaitedBy: [argocd], argocdSince: 2.13.0}
  - group: policy.open-cluster-management.io
    kinds: [CertificatePolicy, ConfigurationPolicy, OperatorPolicy, Policy]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
  - group: postgresql.cnpg.io
    kinds: [Cluster]
    awaitedBy: [argocd]
    argocdSince: 3.1.0
    argocdSuspendedIf: [{when: "metadata.annotations[cnpg.io/reconciliationLoop]=disabled", since: 3.4.0}]
  - {group: proclaim.dogmatiq.io, kinds: [DNSSDServiceInstance], awaitedBy: [argocd], argocdSince: 2.8.0}
  - {group: projectcontour.io, kinds: [HTTPProxy], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: projectcontour.io, kinds: [ExtensionService], awaitedBy: [argocd], argocdSince: 3.2.0}
  - group: promoter.argoproj.io
    kinds: [ArgoCDCommitStatus, ChangeTransferPolicy, CommitStatus, PromotionStrategy, PullRequest]
    awaitedBy: [argocd]
    argocdSince: 3.2.0
  - group: promoter.argoproj.io
    kinds: [ClusterScmProvider, GitCommitStatus, GitRepository, ScmProvider, TimedCommitStatus,
      WebRequestCommitStatus]
    awaitedBy: [argocd]
    argocdSince: 3.5.0
  - {group: psmdb.percona.com, kinds: [PerconaServerMongoDB], awaitedBy: [argocd], argocdSince: 2.14.0}
  - {group: pxc.percona.com, kinds: [PerconaXtraDBCluster], awaitedBy: [argocd], argocdSince: 2.8.0}
  - {group: rabbitmq.com, kinds: [RabbitmqCluster], awaitedBy: [argocd], argocdSince: 2.14.0}
  - group: rabbitmq.com
    kinds: [Binding, Exchange, Permission, Policy, Queue, Shovel, User, Vhost]
    awaitedBy: [argocd]
    argocdSince: 3.1.0
  - {group: rds.aws.crossplane.io, kinds: [DBCluster, DBInstance], awaitedBy: [argocd], argocdSince: 2.13.0}
  - {group: rollouts.kruise.io, kinds: [Rollout], awaitedBy: [argocd], argocdSince: 2.10.0}
  - {group: route.openshift.io, kinds: [Route], awaitedBy: [argocd], argocdSince: 2.2.0}
  - {group: route53.aws.crossplane.io, kinds: [ResourceRecordSet], awaitedBy: [argocd], argocdSince: 2.13.0}
  - {group: s3.aws.crossplane.io, kinds: [Bucket], awaitedBy: [argocd], argocdSince: 2.13.0}
  - {group: services.cloud.sap.com, kinds: [ServiceBinding, ServiceInstance], awaitedBy: [argocd], argocdSince: 3.3.0}
  - {group: serving.knative.dev, kinds: [Service], awaitedBy: [argocd], argocdSince: 2.6.0}
  - {group: serving.kserve.io, kinds: [InferenceService], awaitedBy: [argocd], argocdSince: 2.8.0}
  - group: snapshot.storage.k8s.io
    kinds: [VolumeSnapshot, VolumeSnapshotContent]
    awaitedBy: [argocd]
    argocdSince: 2.8.0
  - {group: solr.apache.org, kinds: [SolrCloud], awaitedBy: [argocd], argocdSince: 2.14.0}
  - group: source.toolkit.fluxcd.io
    kinds: [Bucket, GitRepository, HelmChart, HelmRepository, OCIRepository]
    awaitedBy: [argocd]
    argocdSince: 2.13.0
    argocdSuspendedIf: [{when: spec.suspend}]
  - {group: sparkoperator.k8s.io, kinds: [SparkApplication], awaitedBy: [argocd]}
  - {group: stacks.crossplane.io, kinds: [ClusterStackInstall], awaitedBy: [argocd]}
  - {group: tower.ansible.com, kinds: [AnsibleJob], awaitedBy: [argocd], argocdSince: 2.9.0}
  - group: trident.netapp.io
    kinds: [TridentBackendConfig, TridentOrchestrator]
    awaitedBy: [argocd]
    argocdSince: 2.1.0
  - {group: work.karmada.io, kinds: [ClusterResourceBinding, ResourceBinding], awaitedBy: [argocd], argocdSince: 2.6.0}
  - {group: zookeeper.pravega.io, kinds: [ZookeeperCluster], awaitedBy: [argocd]}

  # Wildcard directories. Crossplane's two checks pass an object without status. But its controller
  # installs the CRD and so runs already, and the first status that it writes is Progressing or Degraded.
  # Only the kinds that the checks list as having no status are not waited for.
  - group: "*.crossplane.io"
    kinds: [ClusterProviderConfig, Composition, CompositionRevision, ControllerConfig, DeploymentRuntimeConfig,
      ProviderConfig, ProviderConfigUsage]
  - {group: "*.upbound.io", kinds: [ClusterProviderConfig, ProviderConfig, ProviderConfigUsage]}
  - {group: "*.cnrm.cloud.google.com", kinds: ["*"], awaitedBy: [argocd], argocdSince: 3.3.0}
  - {group: "*.crossplane.io", kinds: ["*"], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: "*.upbound.io", kinds: ["*"], awaitedBy: [argocd], argocdSince: 3.1.0}
  - {group: grafana-org-operator.kubitus-project.gitlab.io, kinds: ["*"], awaitedBy: [argocd], argocdSince: 3.3.0}
  - {group: operator.victoriametrics.com, kinds: ["*"], awaitedBy: [argocd], argocdSince: 3.5.0}
