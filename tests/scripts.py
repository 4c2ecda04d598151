"""One scene in each form of script. Every one has a wide shot, a push in and a pan left."""

import json

A, B, C = (
    "Wide shot of Nora on the pier.",
    "Close-up of Nora, slow push in.",
    "Medium shot of Nora, the camera pans left.",
)
SCENE = "A foggy harbour at dawn."

FORMS = {
    "holocine": f"[global caption] {SCENE} This scene contains 3 shots. [per shot caption] {A} [shot cut] {B} [shot cut] {C}",
    "shot headings": f"{SCENE}\n\nShot 1 (2s): {A}\nShot 2 (1s): {B}\nShot 3 (3s): {C}",
    "headings on one line": f"{SCENE} Shot 1: {A} Shot 2: {B} Shot 3: {C}",
    "markdown": f"# {SCENE}\n\n### **Shot 1 - 2s**\n{A}\n\n### **Shot 2 - 1s**\n{B}\n\n### **Shot 3 - 3s**\n{C}",
    "scenes": f"{SCENE}\nScene one: {A}\nScene two: {B}\nScene three: {C}",
    "numbered": f"{SCENE}\n1. {A}\n2) {B}\n3. {C}",
    "numbered on one line": f"{SCENE} 1. {A} 2. {B} 3. {C}",
    "bullets": f"{SCENE}\n- {A}\n- {B}\n- {C}",
    "timecodes": f"{SCENE}\n[0-2s] {A}\n[2-3s]: {B}\n(3–6s) {C}",
    "clock timecodes": f"{SCENE}\n00:00 - 00:02 {A}\n00:02 - 00:03 {B}\n00:03 - 00:06 {C}",
    "timecodes and headings": f"{SCENE}\n[00:00-00:02] Shot 1: {A}\nShot 2 [2-3s]: {B}\nShot 3: 3s-6s {C}",
    "start times": f"{SCENE}\n0:00 {A}\n0:02 {B}\n0:03 {C}",
    "chinese": "清晨多雾的港口。\n镜头一（2秒）：远景，女孩站在码头。\n镜头二（1秒）：女孩的特写，镜头缓慢推近。\n镜头三（3秒）：中景，镜头向左摇。",
    "chinese timecodes": "清晨多雾的港口。\n0–2 秒：远景，女孩站在码头。\n2–3秒：女孩的特写，镜头缓慢推近。\n3～6秒：中景，镜头向左摇。",
    "json": json.dumps({
        "scene": SCENE,
        "shots": [{"shot": 1, "caption": A, "duration": 2}, {"description": "Nora.", "camera": {"size": "close-up", "movement": "slow push in"}, "duration": "1s"}, {"prompt": C, "start": 3, "end": 6}],
    }),
    "json list": json.dumps([A, B, C]),
    "screenplay": 'FADE IN:\n\nEXT. HARBOUR - DAWN\n\nWIDE SHOT\n\nNORA waits on the pier.\n\nCLOSE ON NORA - SLOW PUSH IN\n\n   NORA\n  (softly)\n Pan right, he said.\n\nCUT TO:\n\nMedium shot. The camera pans left as Nora sighs.\n',
    "paragraph": f"{SCENE} {A} {B} {C}",
    "paragraph with cuts": "A wide shot of Nora on a foggy pier. Cut to a close-up of her, slow push in, then we cut to a medium shot as the camera pans left.",
}  # fmt: skip
TIMED = [
    "shot headings",
    "markdown",
    "timecodes",
    "clock timecodes",
    "timecodes and headings",
    "start times",
    "chinese",
    "chinese timecodes",
    "json",
]
