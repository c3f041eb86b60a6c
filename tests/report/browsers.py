"""A headless Chromium, or with FIREFOX=1 a Firefox."""

import base64
import contextlib
import itertools
import json
import os
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

IS_FIREFOX = bool(os.environ.get("FIREFOX"))
NAMES = ("firefox", "firefox-esr") if IS_FIREFOX else ("chromium", "chromium-browser")
PROGRAM = next(filter(None, map(shutil.which, NAMES)), None)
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
    """Driven through the DevTools protocol."""

    LOADED = "Page.loadEventFired"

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

    def faults(self):
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded")

    def requests(self):
        return {each["request"]["url"] for each in self.seen("Network.requestWillBeSent")}

    def wait_for_loads(self, count):
        while len(self.seen(self.LOADED)) < count:
            self.receive()

    def resize(self, width):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def emulate(self, **media):
        self.call("Emulation.setEmulatedMedia", **media)

    def open(self, path, width, address=""):
        self.resize(width)
        if address or "#" in self.evaluate("location.href"):  # that alone would load nothing
            self._go_to("about:blank")
        self._go_to((path if isinstance(path, str) else path.absolute().as_uri()) + address)

    def _go_to(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        self.wait_for_loads(1)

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

    def press(self, *keys, shift=False):
        for key in keys:
            code = {"Tab": 9, "Enter": 13, "Escape": 27}.get(key, 0)
            text = {"Enter": "\r"}.get(key, key * (len(key) == 1))
            for kind in "keyDown", "keyUp":
                event = {"key": key, "windowsVirtualKeyCode": code, "text": text}
                self.call("Input.dispatchKeyEvent", type=kind, modifiers=8 * shift, **event)

    def click(self, x, y):
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def print_to_pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])


class FirefoxTab(Tab):
    """Driven through WebDriver BiDi."""

    LOADED = "browsingContext.load"
    KEYS = dict(zip(
        ["Tab", "Enter", "Shift", "Escape", "End", "Home", "ArrowLeft", "ArrowRight"],
        "\ue004\ue007\ue008\ue00c\ue010\ue011\ue012\ue014", strict=True,
    ))  # fmt: skip

    def __init__(self, socket):
        self._socket, self._numbers, self._session, self.events = socket, itertools.count(1), {}, []
        self.call("session.new", capabilities={})
        self._tab = {"context": self.call("browsingContext.create", type="tab")["context"]}
        self.call("session.subscribe", events=[self.LOADED, "log", "network.beforeRequestSent"])

    def faults(self):
        return self.seen("log.entryAdded")

    def requests(self):
        """Firefox tells of no file that it opens."""
        sent = {each["request"]["url"] for each in self.seen("network.beforeRequestSent")}
        return {url for url in sent if not url.startswith("data:")} | {
            self.evaluate("location.href.split('#')[0]")
        }

    def resize(self, width):
        size = {"width": width, "height": 800}
        self.call("browsingContext.setViewport", viewport=size, **self._tab)

    def emulate(self, **media):
        pytest.skip("Firefox cannot be told the medium")

    def _go_to(self, url):
        self.events.clear()
        self.call("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def evaluate(self, script):
        answer = self.call(
            "script.evaluate", expression=script, target=self._tab, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return _plain(answer["result"])

    wait_for = evaluate

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.call("input.performActions", actions=[source], **self._tab)

    def press(self, *keys, shift=False):
        for key in keys:
            held = [self.KEYS.get(each, each) for each in ["Shift"] * shift + [key]]
            kinds = "keyDown", "keyUp"
            self._act("key", [{"type": kind, "value": each} for kind in kinds for each in held])

    def click(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses])

    def print_to_pdf(self):
        return base64.b64decode(self.call("browsingContext.print", **self._tab)["data"])


def _plain(remote):
    if remote["type"] == "object":
        return {key: _plain(each) for key, each in remote.get("value", ())}
    return list(map(_plain, remote["value"])) if remote["type"] == "array" else remote.get("value")


@contextlib.contextmanager
def open_tab(profile):
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    flags = [*FLAGS, *as_root, f"--user-data-dir={profile}"]
    if IS_FIREFOX:
        flags = ["--headless", "--remote-debugging-port=0", "--profile", profile]
    command = [PROGRAM, *flags, "about:blank"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with connect(_address(process, profile), max_size=None, proxy=None) as socket:
            yield FirefoxTab(socket) if IS_FIREFOX else Tab(socket)
    finally:
        process.terminate()
        process.wait()


def _address(process, profile):
    note = profile / ("WebDriverBiDiServer.json" if IS_FIREFOX else "DevToolsActivePort")
    deadline = time.monotonic() + PATIENCE
    while not note.exists() or len(note.read_text().split()) < 2:
        assert process.poll() is None, "The browser ended at once"
        assert time.monotonic() < deadline, "The browser did not start"
        time.sleep(0.05)
    text = note.read_text()
    port, path = (json.loads(text)["ws_port"], "/session") if IS_FIREFOX else text.split()
    return f"ws://127.0.0.1:{port}{path}"
