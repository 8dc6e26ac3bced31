# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: ceph-csi-operator
    source: https://github.com/ceph/ceph-csi-operator (deploy/charts/ceph-csi-operator)
    checked: [1.0.4]
    rules:
      - objects:
          - {crd: csi.ceph.io/CephConnection, served: [v1]}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-cephconnection-viewer-role"}
          - {crd: csi.ceph.io/ClientProfile, served: [v1]}
          - {crd: csi.ceph.io/ClientProfileMapping, served: [v1]}
          - kind: apps/v1/Deployment
            name: "${@fullname}-controller-manager"
            image: quay.io/cephcsi/ceph-csi-operator
            needs: ["PriorityClass/${controllerManager.priorityClassName}"]
          - {crd: csi.ceph.io/Driver, served: [v1], large: true}
          - {crd: csi.ceph.io/OperatorConfig, served: [v1], large: true}
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - {when: [openshift.enabled], objects: [{kind: security.openshift.io/v1/SecurityContextConstraints, name: "${@fullname}-scc"}]}
