# From .cudalint.yaml
# From common.yaml
select:
  - copy-size
  - data-race
  - divergent-barrier
  - incomplete-coverage
  - index-overflow
  - invalid-launch
  - missing-bounds-check
  - missing-sync
  - out-of-bounds
  - uninitialized-shared
  - warp-mask
  - wrong-memory-space
  - array-of-structs
  - atomic-contention
  - bank-conflict
  - block-size
  - constant-serialization
  - global-accumulation
  - local-memory
  - missing-prefetch
  - transfer-in-loop
  - uncoalesced-access
  - double-promotion
  - not-analyzed
  - unused-suppression
exclude:
  - vendor
  - "*_generated.cu"
per-file-ignores:
  legacy/:
    - correctness
flags:
  - -Iinclude
  - -DTILE=32
arch: sm_90
compile-commands: database/commands.json
baseline: baseline.json
launches:
  unlaunched_*:
    block: [32, 8, 1]
    grid: [4, 4, 1]
