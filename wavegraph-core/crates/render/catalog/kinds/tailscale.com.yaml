# From github.com/tailscale/tailscale (tailscale-operator 1.102.3).
version: 1
kinds:
  - group: tailscale.com
    scope: Cluster
    kinds: [Connector, DNSConfig, PeerRelay, ProxyClass, ProxyGroup, Recorder, Tailnet]
  - {group: tailscale.com, scope: Namespaced, kinds: [ProxyGroupPolicy]}
