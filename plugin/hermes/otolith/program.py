"""Running the otolith program: no shell, and users' text only ever on stdin."""

import json
import logging
import os
import subprocess
import threading
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FOLDER = Path(__file__).parent
SETTINGS = json.loads((FOLDER / "settings.json").read_text(encoding="utf-8"))
# The program gives up by itself before this.
HOOK_SECONDS = float(os.environ.get("OTOLITH_HOOK_SECONDS") or 3) + 3
TOOL_SECONDS = 30
GREETING = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "hermes", "version": "1"},
}

log = logging.getLogger(__name__)


def start(words: list[str], folder: str | None) -> "subprocess.Popen[bytes]":
    """The program takes a conversation's project from its folder, and the home folder is none."""
    return subprocess.Popen(
        [SETTINGS["program"], *words, *SETTINGS["options"]],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder if folder and os.path.isdir(folder) else Path.home(),
        env={**os.environ, "HERMES_HOME": str(FOLDER.parent.parent)},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def hook(event: Json) -> Json:
    """The program's answer, which is empty if it fails. The agent then answers without memory."""
    try:
        with start(["hook", "hermes"], None) as child:
            try:
                output, complaint = child.communicate(json.dumps(event).encode(), HOOK_SECONDS)
            finally:
                child.kill()
        if complaint:
            log.warning("otolith: %s", complaint.decode(errors="replace").strip())
        return dict(json.loads(output.strip() or b"{}"))
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        log.warning("otolith failed (%s); run `otolith setup hermes`", error)
        return {}


def ask_server(method: str, parameters: Json, folder: str | None) -> Json:
    """Makes one request of the MCP server, so that every host gets the same checks and wording."""
    messages: list[Json] = [
        {"id": "greeting", "method": "initialize", "params": GREETING},
        {"method": "notifications/initialized"},
        {"id": "request", "method": method, "params": parameters},
    ]
    with start(["mcp"], folder) as child:
        assert child.stdin and child.stdout
        deadline = threading.Timer(TOOL_SECONDS, child.kill)
        deadline.start()
        try:
            for message in messages:
                child.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            child.stdin.flush()
            for answer in map(json.loads, child.stdout):
                if "error" in answer:
                    raise OSError(answer["error"]["message"])
                if answer.get("id") == "request":
                    return dict(answer["result"])
        finally:
            deadline.cancel()
    raise OSError("otolith gave no answer; run `otolith setup hermes`")
