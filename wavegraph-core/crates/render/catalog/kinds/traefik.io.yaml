# From github.com/traefik/traefik-helm-chart (traefik 41.3.0).
version: 1
kinds:
  - {group: hub.traefik.io, scope: Cluster, kinds: [AccessControlPolicy]}
  - group: hub.traefik.io
    scope: Namespaced
    kinds: [AIService, API, APIAccess, APIAuth, APIBundle, APICatalogItem, APIPlan, APIPortal, APIPortalAuth,
      APIRateLimit, APIVersion, ContentItem, ManagedApplication, ManagedSubscription, Uplink]
  - group: traefik.io
    scope: Namespaced
    kinds: [IngressRoute, IngressRouteTCP, IngressRouteUDP, Middleware, MiddlewareTCP, ServersTransport,
      ServersTransportTCP, TLSOption, TLSStore, TraefikService]
