"""A ComfyUI server on a free local port, driven through its HTTP API."""

import json
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass

import numpy as np
import requests

from host import COMFYUI, PACK, tiny_models
from shotverse_core.video import read_video


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


@dataclass
class Run:
    server: "Server"
    history: dict
    forwards: list

    @property
    def error(self):
        messages = dict(self.history["status"]["messages"])
        if "execution_interrupted" in messages:
            return "cancelled"
        return messages["execution_error"]["exception_message"].strip() if "execution_error" in messages else None

    def output(self, node):
        assert self.error is None, self.error
        return self.history["outputs"][node]

    def report(self, node):
        return self.output(node)["shotverse_report"][0]

    def file(self, node, index=0):
        saved = self.output(node)["images"][index]
        return self.server.base / saved["type"] / saved["subfolder"] / saved["filename"]

    def frames(self, node):
        return np.stack(list(read_video(self.file(node))))


class Server:
    def __init__(self, base, *options, pack=PACK, python=sys.executable):
        self.base, self.options, self.python = base, options, python
        (base / "custom_nodes").mkdir(parents=True)
        (base / "input").mkdir()
        (base / "custom_nodes/ShotVerse").symlink_to(pack, target_is_directory=True)
        (base / "custom_nodes/test_nodes").symlink_to(PACK / "tests/host/test_nodes", target_is_directory=True)
        tiny_models.write_models(base / "models")
        configs = {"umt5xxl_model_config": tiny_models.TEXT_CONFIG, "qwen3_4b_model_config": tiny_models.WRITER_CONFIG}
        (base / "tiny.json").write_text(json.dumps(configs))
        self.start()

    def start(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        options = f"--listen 127.0.0.1 --port {port} --disable-api-nodes --database-url sqlite:///:memory:"
        with (self.base / "log.txt").open("w") as log:
            command = [self.python, "main.py", *options.split(), "--base-directory", self.base, *self.options]
            command += os.environ.get("COMFYUI_OPTIONS", "--cpu").split()
            self.process = subprocess.Popen(command, cwd=COMFYUI, stdout=log, stderr=log)
        wait_until(self._is_up)
        self.nodes = requests.get(f"{self.url}/object_info").json()
        assert "ShotVersePlanTrajectory" in self.nodes, self.log

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return (self.base / "log.txt").read_text()

    @property
    def forwards(self):
        log = self.base / "forwards.jsonl"
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []

    def break_at(self, kind, forward):
        (self.base / "fault.json").write_text(json.dumps([kind, forward]))

    def queue(self, graph):
        """`graph` maps ids to (class, inputs). Inputs left out take their defaults, as in the frontend."""
        prompt = {
            id_: {"class_type": kind, "inputs": self.defaults(kind) | inputs} for id_, (kind, inputs) in graph.items()
        }
        (self.base / "forwards.jsonl").unlink(missing_ok=True)
        answer = requests.post(f"{self.url}/prompt", json={"prompt": prompt, "client_id": "test"}).json()
        assert "prompt_id" in answer and not answer["node_errors"], answer
        return answer["prompt_id"]

    def result(self, prompt_id):
        history = wait_until(lambda: requests.get(f"{self.url}/history/{prompt_id}").json(), 600)
        return Run(self, history[prompt_id], self.forwards)

    def run(self, graph):
        return self.result(self.queue(graph))

    def defaults(self, kind):
        defaults = {}
        for name, (type_, *rest) in self.nodes[kind]["input"]["required"].items():
            options = rest[0] if rest else {}
            choices = type_ if isinstance(type_, list) else options.get("options")
            if "default" in options or choices:
                defaults[name] = options["default"] if "default" in options else choices[0]
        return defaults

    def _is_up(self):
        assert self.process.poll() is None, self.log
        try:
            return requests.get(f"{self.url}/system_stats").ok
        except requests.ConnectionError:
            return False
