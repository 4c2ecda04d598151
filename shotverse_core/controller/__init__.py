"""Cameras and shots as a video model takes them: tensor functions that know nothing of ComfyUI."""
