extend: common.yaml
extend-select: [double-promotion]
ignore: low-parallelism, warp-divergence
exclude: [vendor, "*_generated.cu"]
per-file-ignores:
  legacy/: correctness
arch: sm_90
flags: -Iinclude -DTILE=32
compile-commands: database/commands.json
baseline: baseline.json
launches:
  "unlaunched_*": {block: [32, 8], grid: [4, 4]}
