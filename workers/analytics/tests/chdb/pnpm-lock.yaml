lockfileVersion: '9.0'

settings:
  autoInstallPeers: true
  excludeLinksFromLockfile: false

importers:

  .:
    dependencies:
      chdb:
        specifier: 3.4.0
        version: 3.4.0

packages:

  '@chdb/lib-linux-x64-gnu@26.7.3-stable.1':
    resolution: {integrity: sha512-XP97mMqnc5tZpKQywR8N7cLTsHNiTmHr30pC5mzo3jWmukjKn2IBa60c2B/gWUNcuFjOMjWoorQICCqBVj5wpw==}
    cpu: [x64]
    os: [linux]
    libc: [glibc]

  '@clickhouse/client-common@1.23.0':
    resolution: {integrity: sha512-OkuxPkQ+ph8CCrt/4DYBvlJ9D9Q9q7FwvP8FdwER+7UDNO3jN4Ee6SZl9iLupKJIvKeuS68+x86ZyqFuHdPK3g==}

  chdb@3.4.0:
    resolution: {integrity: sha512-HMNj4dq3lIrwqxwGSuuEjo9EIlC+k8IjsSQHh1ZStGvV6MRckfvPM2aDqzdW1ti3fldrt9UIntJBm0AbV9nbDQ==}
    engines: {node: '>=18.0.0'}
    hasBin: true
    peerDependencies:
      '@aws-sdk/client-s3': '>=3'
      '@clickhouse/client': '>=1.23.0'
      '@hypequery/clickhouse': '>=2.1.2'
      '@mastra/core': '>=0.10'
      ai: '>=5'
      apache-arrow: '>=14'
      zod: '>=3'
    peerDependenciesMeta:
      '@aws-sdk/client-s3':
        optional: true
      '@clickhouse/client':
        optional: true
      '@hypequery/clickhouse':
        optional: true
      '@mastra/core':
        optional: true
      ai:
        optional: true
      apache-arrow:
        optional: true
      zod:
        optional: true

  node-addon-api@6.1.0:
    resolution: {integrity: sha512-+eawOlIgy680F0kBzPUNFhMZGtJ1YmqM6l4+Crf4IkImjYrO/mqPwRMh352g23uIaQKFItcQ64I7KMaJxHgAVA==}

  node-gyp-build@4.8.4:
    resolution: {integrity: sha512-LA4ZjwlnUblHVgq0oBF3Jl/6h/Nvs5fzBLwdEF4nuxnFdsfajde4WfxtJr3CaiH+F6ewcIB/q4jQ4UzPyid+CQ==}
    hasBin: true

snapshots:

  '@chdb/lib-linux-x64-gnu@26.7.3-stable.1':
    optional: true

  '@clickhouse/client-common@1.23.0': {}

  chdb@3.4.0:
    dependencies:
      '@clickhouse/client-common': 1.23.0
      node-addon-api: 6.1.0
      node-gyp-build: 4.8.4
    optionalDependencies:
      '@chdb/lib-linux-x64-gnu': 26.7.3-stable.1

  node-addon-api@6.1.0: {}

  node-gyp-build@4.8.4: {}
