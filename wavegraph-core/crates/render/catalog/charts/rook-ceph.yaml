# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: rook-ceph
    source: https://github.com/rook/rook (deploy/charts/rook-ceph)
    checked: [1.11.9, 1.16.2, 1.20.6]
    rules:
      - objects:
          - {kind: v1/ServiceAccount, name: rook-ceph-osd}
          - {kind: v1/ServiceAccount, name: rook-ceph-mgr}
          - {kind: v1/ServiceAccount, name: rook-ceph-cmd-reporter}
          - {kind: v1/ServiceAccount, name: rook-ceph-purge-osd}
          - {kind: v1/ServiceAccount, name: rook-ceph-rgw}
          - {kind: v1/ServiceAccount, name: rook-ceph-system}
      - {unless: [rbacEnable=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: rook-ceph-system}]}
      - unless: [crds.enabled=false]
        objects:
          - {crd: ceph.rook.io/CephBlockPoolRadosNamespace, served: [v1]}
          - {crd: ceph.rook.io/CephBlockPool, served: [v1]}
          - {crd: ceph.rook.io/CephBucketNotification, served: [v1]}
          - {crd: ceph.rook.io/CephBucketTopic, served: [v1]}
          - {crd: ceph.rook.io/CephClient, served: [v1]}
          - {crd: ceph.rook.io/CephCluster, served: [v1]}
          - {crd: ceph.rook.io/CephFilesystemMirror, served: [v1]}
          - {crd: ceph.rook.io/CephFilesystem, served: [v1]}
          - {crd: ceph.rook.io/CephFilesystemSubVolumeGroup, served: [v1]}
          - {crd: ceph.rook.io/CephNFS, served: [v1]}
          - {crd: ceph.rook.io/CephObjectRealm, served: [v1]}
          - {crd: ceph.rook.io/CephObjectStore, served: [v1]}
          - {crd: ceph.rook.io/CephObjectStoreUser, served: [v1]}
          - {crd: ceph.rook.io/CephObjectZoneGroup, served: [v1]}
          - {crd: ceph.rook.io/CephObjectZone, served: [v1]}
          - {crd: ceph.rook.io/CephRBDMirror, served: [v1]}
          - {crd: objectbucket.io/ObjectBucketClaim, served: [v1alpha1]}
          - {crd: objectbucket.io/ObjectBucket, served: [v1alpha1], scope: Cluster}
      - until: 1.11.9
        objects: [{kind: apps/v1/Deployment, name: rook-ceph-operator, image: rook/ceph, needs: ["PriorityClass/${priorityClassName}"]}]
      - until: 1.16.2
        objects:
          - {kind: v1/ServiceAccount, name: rook-csi-cephfs-plugin-sa}
          - {kind: v1/ServiceAccount, name: rook-csi-cephfs-provisioner-sa}
          - {kind: v1/ServiceAccount, name: rook-csi-rbd-plugin-sa}
          - {kind: v1/ServiceAccount, name: rook-csi-rbd-provisioner-sa}
      - since: 1.16.2
        objects:
          - {kind: v1/ServiceAccount, name: rook-ceph-default}
          - {kind: apps/v1/Deployment, name: rook-ceph-operator, image: docker.io/rook/ceph, needs: ["PriorityClass/${priorityClassName}"]}
          - {kind: v1/ServiceAccount, name: objectstorage-provisioner}
      - {since: 1.16.2, unless: [crds.enabled=false], objects: [{crd: ceph.rook.io/CephCOSIDriver, served: [v1]}]}
      - since: 1.16.2
        omittedWithout: security.openshift.io/SecurityContextConstraints
        objects:
          - {kind: security.openshift.io/v1/SecurityContextConstraints, name: rook-ceph}
          - {kind: security.openshift.io/v1/SecurityContextConstraints, name: rook-ceph-csi}
      - {since: 1.20.6, objects: [{kind: v1/ServiceAccount, name: rook-ceph-nvmeof}]}
      - since: 1.20.6
        unless: [crds.enabled=false]
        objects: [{crd: ceph.rook.io/CephNVMeOFGateway, served: [v1]}, {crd: ceph.rook.io/CephObjectStoreAccount, served: [v1]}]
      - since: 1.20.6
        unless: [csi.installCsiOperator=false]
        objects:
          - {crd: csi.ceph.io/CephConnection, served: [v1]}
          - {crd: csi.ceph.io/ClientProfile, served: [v1]}
          - {crd: csi.ceph.io/ClientProfileMapping, served: [v1]}
          - kind: apps/v1/Deployment
            name: ceph-csi-controller-manager
            image: quay.io/cephcsi/ceph-csi-operator
            needs: ["PriorityClass/${ceph-csi-operator.controllerManager.priorityClassName}"]
          - {crd: csi.ceph.io/Driver, served: [v1]}
          - {crd: csi.ceph.io/OperatorConfig, served: [v1]}
      - since: 1.20.6
        unless: [csi.installCsiOperator=false, ceph-csi-operator.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${ceph-csi-operator.serviceAccount.name:-ceph-csi}"}]
      - since: 1.20.6
        when: [ceph-csi-operator.openshift.enabled]
        unless: [csi.installCsiOperator=false]
        objects: [{kind: security.openshift.io/v1/SecurityContextConstraints, name: ceph-csi-scc}]
      - until: 1.16.2
        when: [csi.nfs.enabled]
        objects: [{kind: v1/ServiceAccount, name: rook-csi-nfs-plugin-sa}, {kind: v1/ServiceAccount, name: rook-csi-nfs-provisioner-sa}]
      - since: 1.20.6
        when: [monitoring.enabled, csi.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: csi-metrics, namespace: "${csi.serviceMonitor.namespace}"}]
      - until: 1.11.9
        when: [csi.enableGrpcMetrics, monitoring.enabled, csi.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: csi-metrics}]
      - since: 1.16.2
        until: 1.16.2
        when: [csi.enableLiveness, monitoring.enabled, csi.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: csi-metrics, namespace: "${csi.serviceMonitor.namespace}"}]
