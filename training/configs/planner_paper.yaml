# The paper's Planner. It gives no batch size, length of run, query count or penalty; those are our choice.
kind: planner
datasets: [data/film] # curated, synthetic or DataDoP folders, in any mix
output: runs/planner
backbone: Qwen/Qwen3-VL-2B-Instruct
shape: {rank: 32, queries: 8, layers: 12, width: 1024, heads: 16}
code_penalty: 1e-3
loop:
  steps: 20000
  batch: 64
  micro_batch: 4
  learning_rate: 1e-4
  warmup: 200
  save_every: 1000
