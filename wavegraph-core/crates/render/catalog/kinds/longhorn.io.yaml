# From github.com/longhorn/longhorn (longhorn 1.12.1).
version: 1
kinds:
  - group: longhorn.io
    scope: Namespaced
    kinds: [BackingImage, BackingImageDataSource, BackingImageManager, Backup, BackupBackingImage,
      BackupTarget, BackupVolume, Engine, EngineFrontend, EngineImage, InstanceManager, Node, Orphan,
      RecurringJob, Replica, Setting, Shard, ShardGroup, ShareManager, Snapshot, SupportBundle, SystemBackup,
      SystemRestore, Volume, VolumeAttachment]
