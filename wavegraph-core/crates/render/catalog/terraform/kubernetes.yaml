# The Kubernetes provider's typed resources, without `kubernetes_` and a version suffix.
version: 1

kinds:
  api_service: apiregistration.k8s.io/v1 APIService
  cluster_role: rbac.authorization.k8s.io/v1 ClusterRole
  cluster_role_binding: rbac.authorization.k8s.io/v1 ClusterRoleBinding
  config_map: v1 ConfigMap
  cron_job: batch/v1 CronJob
  csi_driver: storage.k8s.io/v1 CSIDriver
  daemon_set: apps/v1 DaemonSet
  daemonset: apps/v1 DaemonSet
  deployment: apps/v1 Deployment
  endpoints: v1 Endpoints
  horizontal_pod_autoscaler: autoscaling/v2 HorizontalPodAutoscaler
  ingress: networking.k8s.io/v1 Ingress
  ingress_class: networking.k8s.io/v1 IngressClass
  job: batch/v1 Job
  limit_range: v1 LimitRange
  namespace: v1 Namespace
  network_policy: networking.k8s.io/v1 NetworkPolicy
  persistent_volume: v1 PersistentVolume
  persistent_volume_claim: v1 PersistentVolumeClaim
  pod: v1 Pod
  pod_disruption_budget: policy/v1 PodDisruptionBudget
  priority_class: scheduling.k8s.io/v1 PriorityClass
  resource_quota: v1 ResourceQuota
  role: rbac.authorization.k8s.io/v1 Role
  role_binding: rbac.authorization.k8s.io/v1 RoleBinding
  runtime_class: node.k8s.io/v1 RuntimeClass
  secret: v1 Secret
  service: v1 Service
  service_account: v1 ServiceAccount
  stateful_set: apps/v1 StatefulSet
  storage_class: storage.k8s.io/v1 StorageClass

# Nested blocks that are lists in the API, with their name there. Any other block is one object.
lists:
  container: containers
  env: env
  env_from: envFrom
  image_pull_secrets: imagePullSecrets
  init_container: initContainers
  path: paths
  port: ports
  rule: rules
  sources: sources
  subject: subjects
  tls: tls
  toleration: tolerations
  volume: volumes
  volume_claim_template: volumeClaimTemplates
  volume_mount: volumeMounts

# Arguments that the API calls something else.
renamed: {storage_provisioner: provisioner}
