# From github.com/argoproj/argo-helm (argo-cd 10.1.1) and github.com/argoproj/argo-helm
# (argo-rollouts 2.41.0) and github.com/argoproj/argo-helm (argo-workflows 1.0.18).
version: 1
kinds:
  - group: argoproj.io
    kinds: [Rollout]
    controller: argo-rollouts
    awaitedBy: [argocd]
    podSpec: spec.template.spec
    idle: [spec.replicas=0]
  - {group: argoproj.io, scope: Cluster, kinds: [ClusterAnalysisTemplate, ClusterWorkflowTemplate]}
  - group: argoproj.io
    scope: Namespaced
    kinds: [AnalysisRun, AnalysisTemplate, AppProject, Application, ApplicationSet, ArgoCDExtension,
      CronWorkflow, Experiment, Rollout, Workflow, WorkflowArtifactGCTask, WorkflowEventBinding,
      WorkflowTaskResult, WorkflowTaskSet, WorkflowTemplate]
