"""A headless Chromium, driven through the DevTools protocol."""

import base64
import contextlib
import itertools
import json
import os
import shutil
import subprocess
import time

from websockets.sync.client import connect

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-port=0",
)
PATIENCE = 90  # seconds


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers, self._session = socket, itertools.count(1), {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Network", "Runtime", "Log":
            self.call(f"{domain}.enable")

    def receive(self):
        message = json.loads(self._socket.recv(PATIENCE))
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        number = next(self._numbers)
        request = {"id": number, "method": method, "params": params, **self._session}
        self._socket.send(json.dumps(request))
        while (answer := self.receive()).get("id") != number:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, width, address=""):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        if address or "#" in self.evaluate("location.href"):  # that alone would load nothing
            self._go_to("about:blank")
        self._go_to((path if isinstance(path, str) else path.absolute().as_uri()) + address)

    def _go_to(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_for(self, promise):
        answer = self.call(
            "Runtime.evaluate", expression=promise, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_until(self, condition):
        self.wait_for(f"""new Promise((done) => {{
            const look = () => ({condition}) ? done() : setTimeout(look, 5); look(); }})""")

    def press(self, *keys):
        for key in keys:
            code = {"Tab": 9, "Enter": 13, "Escape": 27}.get(key, 0)
            text = {"Enter": "\r"}.get(key, key * (len(key) == 1))
            for kind in "keyDown", "keyUp":
                event = {"key": key, "windowsVirtualKeyCode": code, "text": text}
                self.call("Input.dispatchKeyEvent", type=kind, **event)

    def print_to_pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])


@contextlib.contextmanager
def open_tab(profile):
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [PROGRAM, *FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with connect(_address(process, profile), max_size=None, proxy=None) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()


def _address(process, profile):
    note, deadline = profile / "DevToolsActivePort", time.monotonic() + PATIENCE
    while not note.exists() or len(note.read_text().split()) < 2:
        assert process.poll() is None, "Chromium ended at once"
        assert time.monotonic() < deadline, "Chromium did not start"
        time.sleep(0.05)
    port, path = note.read_text().split()
    return f"ws://127.0.0.1:{port}{path}"
