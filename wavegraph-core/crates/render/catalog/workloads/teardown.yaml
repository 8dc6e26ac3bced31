# What `runbook --teardown` must not delete, and what each deletion takes with it.
version: 1
teardown:
  foundations:
    # Network plugins, and the proxy that makes Services work.
    - charts: [cilium, tigera-operator, calico, flannel, canal, rke2-cilium, rke2-calico, rke2-canal, rke2-flannel,
        antrea, kube-ovn, kube-ovn-v2, kube-router, aws-vpc-cni, multus, multus-cni, rke2-multus, ovn-kubernetes]
      urls: ["*projectcalico*", "*tigera*", "*flannel*", "*antrea*", "*kube-ovn*", "*kube-router*", "*weave-daemonset*",
        "*amazon-vpc-cni-k8s*", "*multus-cni*", "*/cilium/cilium", "*/cilium/cilium.git"]
      images: [cilium/cilium, cilium/operator-generic, cilium/operator-aws, cilium/operator-azure,
        cilium/operator-alibabacloud, calico/node, calico/typha, calico/kube-controllers, tigera/operator, flannel,
        antrea-agent-ubuntu, antrea-controller-ubuntu, antrea-ubuntu, kube-ovn, kube-router, weave-kube,
        amazon-k8s-cni, multus-cni, kindnetd, kube-proxy]
      kinds: [operator.tigera.io/Installation, "*projectcalico.org/IPPool", "*projectcalico.org/BGP*",
        cilium.io/CiliumPodIPPool, kubeovn.io/Subnet, crd.k8s.amazonaws.com/ENIConfig]
    # k3s and RKE2 install charts from these objects.
    - kinds: [helm.cattle.io/HelmChart]
      if: [spec.chart=*cilium, spec.chart=*tigera-operator, spec.chart=*calico, spec.chart=*flannel, spec.chart=*coredns]

    # The cluster's DNS.
    - charts: [coredns, rke2-coredns, node-local-dns]
      images: [coredns, k8s-dns-node-cache, k8s-dns-kube-dns]

    # The engines.
    - charts: [argo-cd, argocd-operator, flux2, flux2-sync, flux-operator, flux-instance, tofu-controller, tf-controller]
      urls: ["*argoproj/argo-cd*", "*fluxcd/flux2/*", "*fluxcd/flux2", "*fluxcd/flux2.git", "*/flux-operator/*",
        "*/flux-manifests*", "*flux-iac/tofu-controller*", "*weaveworks/tf-controller*"]
      images: [argoproj/argocd, argocd-operator, fluxcd/kustomize-controller, fluxcd/helm-controller,
        fluxcd/source-controller, flux-operator, tofu-controller, tf-controller]
      kinds: [fluxcd.controlplane.io/FluxInstance, argoproj.io/ArgoCD]

    # The settings that those cannot run without.
    - kinds: [/ConfigMap, /Secret]
      if: [metadata.name=argocd-cm, metadata.name=argocd-secret, metadata.name=cilium-config,
        metadata.name=calico-config, metadata.name=kube-flannel-cfg, metadata.name=coredns]

  # The first entry that fits an object counts.
  contents:
    - {kinds: [/PersistentVolumeClaim], what: the volumes and data of, claims: [spec], class: [storageClassName]}
    - kinds: [/PersistentVolume]
      when: [spec.persistentVolumeReclaimPolicy=Delete]
      what: the storage and data behind
    - kinds: [apps/StatefulSet]
      what: the claims, volumes and data of
      claims: ["spec.volumeClaimTemplates[]"]
      class: [spec.storageClassName]
      leftUnless: [spec.persistentVolumeClaimRetentionPolicy.whenDeleted=Delete]
    - kinds: [apps/Deployment, apps/StatefulSet, apps/DaemonSet]
      what: the ephemeral volumes of
      claims: ["spec.template.spec.volumes[].ephemeral"]
      class: [volumeClaimTemplate.spec.storageClassName]
    # Only the snapshot's class can say that its content is retained, so this errs towards "destroys".
    - {kinds: [snapshot.storage.k8s.io/VolumeSnapshot], what: the snapshot behind}
    - kinds: [snapshot.storage.k8s.io/VolumeSnapshotContent]
      what: the snapshot behind
      leftIf: [spec.deletionPolicy=Retain]

    # Databases, queues and stores of metrics.
    - kinds: [postgresql.cnpg.io/Cluster]
      what: the databases, volumes and data of
      claims: [spec.storage, spec.walStorage, "spec.tablespaces[].storage"]
      class: [storageClass, pvcTemplate.storageClassName]
    - {kinds: [postgresql.cnpg.io/Cluster], what: "the databases, volumes and data of"}
    - {kinds: [postgresql.cnpg.io/Database], when: [spec.databaseReclaimPolicy=delete], what: the database and data of}
    - {kinds: [acid.zalan.do/postgresql], what: "the databases, volumes and data of", claims: [spec.volume], class: [storageClass]}
    - kinds: [elasticsearch.k8s.elastic.co/Elasticsearch]
      what: the indices, volumes and data of
      claims: ["spec.nodeSets[]"]
      class: ["volumeClaimTemplates[].spec.storageClassName"]
      leftIf: [spec.volumeClaimDeletePolicy=DeleteOnScaledownOnly]
    - {kinds: [kafka.strimzi.io/KafkaTopic], what: the topic and messages of}
    - {kinds: [kafka.strimzi.io/KafkaNodePool], when: [spec.storage.type=ephemeral], what: the messages of}
    - kinds: [kafka.strimzi.io/KafkaNodePool]
      what: the claims, volumes and data of
      claims: [spec.storage, "spec.storage.volumes[]"]
      class: [class]
      leftUnless: [spec.storage.deleteClaim, "spec.storage.volumes[].deleteClaim", "spec.storage.volumes[].type=ephemeral"]
    - {kinds: [kafka.strimzi.io/Kafka], what: "the topics and messages of"}
    - kinds: [monitoring.coreos.com/Prometheus, monitoring.coreos.com/Alertmanager, monitoring.coreos.com/ThanosRuler]
      what: the claims, volumes and data of
      claims: [spec.storage.volumeClaimTemplate]
      class: [spec.storageClassName]
      leftUnless: [spec.persistentVolumeClaimRetentionPolicy.whenDeleted=Delete]
    - {kinds: [monitoring.coreos.com/Prometheus], what: the metrics of}
    - kinds: [operator.victoriametrics.com/*Single, operator.victoriametrics.com/*Cluster, operator.victoriametrics.com/VLogs]
      what: the stored data of
    - {kinds: [grafana.integreatly.org/Grafana], has: [spec.persistentVolumeClaim], what: the volume and data of}

    # Storage systems, which take even retained volumes with them.
    - kinds: [ceph.rook.io/CephFilesystem]
      what: the file system and data of
      leftIf: [spec.preserveFilesystemOnDelete]
    - {kinds: [ceph.rook.io/CephObjectStore], what: the buckets and data of, leftIf: [spec.preservePoolsOnDelete]}
    - {kinds: [ceph.rook.io/CephCluster, ceph.rook.io/CephBlockPool], what: "all volumes and data, retained ones too, that are stored in"}
    - kinds: [apps/DaemonSet]
      when: ["spec.template.spec.containers[].image=*longhorn-manager*"]
      what: all volumes and data, retained ones too, that are served by
    - {kinds: [longhorn.io/Volume, longhorn.io/Backup, longhorn.io/BackupVolume, longhorn.io/Snapshot], what: the data of}
    - {kinds: [objectbucket.io/ObjectBucketClaim], what: the bucket and data of}
    - {kinds: [volsync.backube/ReplicationDestination], what: the replicated volume of}
    - {kinds: [external-secrets.io/PushSecret], when: [spec.deletionPolicy=Delete], what: the secrets pushed by}

    # Machines, and things in a cloud.
    - {kinds: [karpenter.sh/NodePool, karpenter.sh/NodeClaim, karpenter.sh/Provisioner], what: the machines of}
    - kinds: ["*.upbound.io/*", "*.crossplane.io/*"]
      has: [spec.forProvider]
      unless: ["spec.managementPolicies[]=Delete"]
      what: the cloud resources behind
      leftIf: [spec.deletionPolicy=Orphan, "spec.managementPolicies[]=Observe"]
    - {kinds: ["*.upbound.io/*", "*.crossplane.io/*"], has: [spec.forProvider], what: the cloud resources behind}
    - kinds: ["*.services.k8s.aws/*"]
      what: the cloud resources behind
      leftIf: ["metadata.annotations[services.k8s.aws/deletion-policy]=retain"]
    - kinds: ["*.cnrm.cloud.google.com/*"]
      what: the cloud resources behind
      leftIf: ["metadata.annotations[cnrm.cloud.google.com/deletion-policy]=abandon"]
    - kinds: ["*.azure.com/*"]
      what: the cloud resources behind
      leftIf:
        - metadata.annotations[serviceoperator.azure.com/reconcile-policy]=detach-on-delete
        - metadata.annotations[serviceoperator.azure.com/reconcile-policy]=skip
    - {kinds: ["*cluster.x-k8s.io/*"], unless: [kind=*Template], what: the cloud resources behind}

    # These hold nothing. A kind that no entry lists may hold anything.
    - kinds: ["*cert-manager.io/*", "*external-secrets.io/*", "*cilium.io/*", metallb.io/*, "*traefik.*/*", "*istio.io/*",
        gateway.envoyproxy.io/*, "*kyverno.io/*", "*gatekeeper.sh/*", keda.sh/*, bitnami.com/*, onepassword.com/*,
        opentelemetry.io/*, karpenter.k8s.aws/*, grafana.integreatly.org/*, operator.victoriametrics.com/*,
        snapshot.storage.k8s.io/*Class, volsync.backube/*, nfd.k8s-sigs.io/*, k8s.cni.cncf.io/*, "*.toolkit.fluxcd.io/*",
        source.extensions.fluxcd.io/*, fluxcd.controlplane.io/*, infra.contrib.fluxcd.io/*]

  passive: [monitoring.coreos.com/*, gateway.networking.k8s.io/*, argoproj.io/*, autoscaling.k8s.io/*]

  # As a managed resource uses its ProviderConfig.
  settings: ["*/*Config", "*/*Class", "*/*Store", "*/*Issuer", "*/*Provider"]
