# From https://github.com/argoproj/argo-workflows, at the tags of the checked versions.
version: 1
manifests:
  - repository: argoproj/argo-workflows
    paths: [install.yaml, namespace-install.yaml, manifests/cluster-install, manifests/namespace-install]
    checked: [4.1.2]
    rules:
      - objects:
          - {crd: argoproj.io/ClusterWorkflowTemplate, served: [v1alpha1], scope: Cluster, large: true}
          - {crd: argoproj.io/CronWorkflow, served: [v1alpha1], large: true}
          - {crd: argoproj.io/WorkflowArtifactGCTask, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowEventBinding, served: [v1alpha1]}
          - {crd: argoproj.io/Workflow, served: [v1alpha1], large: true}
          - {crd: argoproj.io/WorkflowTaskResult, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowTaskSet, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowTemplate, served: [v1alpha1], large: true}
          - {kind: apps/v1/Deployment, name: argo-server, image: quay.io/argoproj/argocli}
          - {kind: v1/ServiceAccount, name: argo-server}
          - {kind: apps/v1/Deployment, name: workflow-controller, image: quay.io/argoproj/workflow-controller}
          - {kind: scheduling.k8s.io/v1/PriorityClass, name: workflow-controller}
          - {kind: v1/ServiceAccount, name: argo}
      - objects:
          - {kind: v1/Service, name: argo-server}
          - {kind: v1/ConfigMap, name: workflow-controller-configmap}
  - repository: argoproj/argo-workflows
    paths: [manifests/base/crds/minimal, manifests/base/crds/full]
    crdFiles: [manifests/base/crds/*]
    checked: [4.1.2]
    rules:
      - objects:
          - {crd: argoproj.io/ClusterWorkflowTemplate, served: [v1alpha1], scope: Cluster}
          - {crd: argoproj.io/CronWorkflow, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowArtifactGCTask, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowEventBinding, served: [v1alpha1]}
          - {crd: argoproj.io/Workflow, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowTaskResult, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowTaskSet, served: [v1alpha1]}
          - {crd: argoproj.io/WorkflowTemplate, served: [v1alpha1]}
      - when: ["@path=manifests/base/crds/full*"]
        objects:
          - {crd: argoproj.io/ClusterWorkflowTemplate, large: true}
          - {crd: argoproj.io/CronWorkflow, large: true}
          - {crd: argoproj.io/Workflow, large: true}
          - {crd: argoproj.io/WorkflowTemplate, large: true}
