# Two CPU cores. The dataset comes from: synthesise data/scripts --count 6000 --no-video
kind: planner
datasets: [data/scripts]
output: runs/planner_tiny
backbone: HuggingFaceTB/SmolLM2-135M-Instruct
shape: {rank: 16, queries: 2, layers: 3, width: 192, heads: 4, positions: 2048}
loop:
  steps: 2000
  batch: 6
  micro_batch: 6
  learning_rate: 1e-3
  warmup: 50
  decay: true
  activations: keep
  save_every: 500
  workers: 0
