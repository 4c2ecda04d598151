"""Graphs that several tests queue."""


def plan(script, width=64, height=48, **inputs):
    return {"plan": ("ShotVersePlanTrajectory", {"script": script, "width": width, "height": height, **inputs})}


def previz(script, plan_inputs=None, **inputs):
    return plan(script, **plan_inputs or {}) | {
        "previz": ("ShotVerseRenderPreviz", {"trajectory": ["plan", 0], **inputs})
    }


def picture(colour, count=1):
    return "EmptyImage", {"width": 40, "height": 56, "batch_size": count, "color": colour}


def render(script, checkpoint="vace", low=None, extra=None, **inputs):
    """Text to MP4. One step at cfg 1 is one forward a window, so forwards count what was sampled."""
    graph = plan(script) | {
        "unet": ("UNETLoader", {"unet_name": f"{checkpoint}.safetensors"}),
        "probe": ("Probe", {"model": ["unet", 0]}),
        "clip": ("TinyClipLoader", {"clip_name": "umt5.safetensors"}),
        "vae": ("VAELoader", {"vae_name": "vae.safetensors"}),
        "save": ("SaveVideo", {"video": ["render", 0], "format": "auto", "codec": "auto"}),
    }
    own = {
        "trajectory": ["plan", 0],
        "model": ["probe", 0],
        "clip": ["clip", 0],
        "vae": ["vae", 0],
        "steps": 1,
        "cfg": 1,
        "sampler": "euler",
    }
    if low:
        graph["low"] = "UNETLoader", {"unet_name": f"{low}.safetensors"}
        graph["low_probe"] = "Probe", {"model": ["low", 0], "expert": 1}
        own |= {"low_noise_model": ["low_probe", 0], "steps": 4}
    return graph | {"render": ("ShotVerseRenderMultiShot", own | inputs)} | (extra or {})
