# Two CPU cores, on the small Wan and the dataset that the controller demo leaves behind.
kind: controller
dataset: runs/demo/dataset
output: runs/controller_tiny
experts:
  single: runs/demo/small_wan.safetensors
encoders: stand-ins
rank: 32
loop:
  steps: 3000
  batch: 8
  micro_batch: 8
  learning_rate: 3e-3
  warmup: 40
  decay: true
  seed: 1
  bf16: false
  activations: keep
  save_every: 1000
  workers: 0
