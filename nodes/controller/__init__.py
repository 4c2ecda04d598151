"""The paper's Controller on ComfyUI's own Wan."""
