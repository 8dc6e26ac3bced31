# From github.com/metallb/metallb (metallb 0.16.1).
version: 1
kinds:
  - group: metallb.io
    scope: Namespaced
    kinds: [AddressPool, BFDProfile, BGPAdvertisement, BGPPeer, Community, ConfigurationState, IPAddressPool,
      L2Advertisement, ServiceBGPStatus, ServiceL2Status]
