# Wan 2.1 T2V 1.3B on one 24 GB card. Sparse attention makes a 249-frame step two to three times shorter.
kind: controller
dataset: data/film
output: runs/controller_1.3b
experts:
  single: models/wan2.1_t2v_1.3B_bf16.safetensors
attention: sparse
rank: 128
loop:
  steps: 2000
  batch: 4
  learning_rate: 1e-4
  activations: offload
  save_every: 50
