# Written from the chart's templates, which pass values straight on.
version: 1
charts:
  - name: argocd-apps
    source: https://github.com/argoproj/argo-helm (charts/argocd-apps)
    checked: [2.0.0, 2.0.5]
    rules:
      # Each value is a list before version 2, and a mapping by name from then on.
      - each: ["applications[]"]
        objects:
          - kind: argoproj.io/v1alpha1/Application
            name: ${@key:-${name}}
            namespace: ${namespace}
            labels: ${additionalLabels}
            annotations: ${additionalAnnotations}
            finalizers: ${finalizers}
            spec: ${}
      - each: ["projects[]"]
        objects:
          - kind: argoproj.io/v1alpha1/AppProject
            name: ${@key:-${name}}
            namespace: ${namespace}
            annotations: ${additionalAnnotations}
            finalizers: ${finalizers}
            spec: ${}
      - each: ["applicationsets[]"]
        objects:
          - kind: argoproj.io/v1alpha1/ApplicationSet
            name: ${@key:-${name}}
            namespace: ${namespace}
            labels: ${additionalLabels}
            annotations: ${additionalAnnotations}
            finalizers: ${finalizers}
            spec: ${}
      - {when: [itemTemplates], unread: "itemTemplates holds templates, which only the real chart can render"}
