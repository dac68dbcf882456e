packages:
  - packages/*
  - workers/*
  - wasm

allowBuilds:
  esbuild: true
  workerd: true
  sharp: false
  usearch: false

# `./run` installs when a manifest changes, so scripts need not check again.
verifyDepsBeforeRun: false
minimumReleaseAge: 0

catalog:
  hono: ^5.0.3
  quick-lru: ^8.0.0
  zod: ^4.6.7

# Tests and benchmarks may import any package of this workspace.
publicHoistPattern:
  - "@selvedge/*"
