# The paper's Controller: HoloCine, rank 128, AdamW at 1e-4, one sample on each of 96 GPUs.
# Fewer GPUs accumulate to the same batch. The paper gives no length of run.
kind: controller
dataset: data/film
output: runs/controller
experts:
  high: models/holocine/full_high_noise.safetensors
  low: models/holocine/full_low_noise.safetensors
attention: full # sparse for HoloCine's sparse pair
rope: algorithm_1 # additive leaves the pretrained model unchanged at the start
rank: 128
loop:
  steps: 1000
  batch: 96
  learning_rate: 1e-4
  activations: offload
  save_every: 20
