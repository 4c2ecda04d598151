"""The one training loop, which both trainers use."""
