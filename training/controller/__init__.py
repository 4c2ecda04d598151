"""Flow matching for the Controller, on diffusers' Wan."""
