#!/usr/bin/env python3
"""Makes an export of ChatGPT's or Claude's of any size, and times its import and the first search."""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
import uuid
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

NOW = datetime(2026, 12, 1, 12, tzinfo=UTC)
SECONDS = 3 * 365 * 86400
MESSAGES = 20
NEEDLE = "The lighthouse keeper's cat is called Zabaglione."
Turn = tuple[str, str, float, str]


def sentences() -> list[str]:
    """The judge's training data, which is English and Chinese."""
    data = sorted((Path(__file__).parent.parent / "training/data").rglob("*.txt"))
    return [re.sub(r"\{\w\}", "", line) for path in data for line in path.read_text("utf-8").splitlines() if line]


def turns(chance: random.Random, lines: list[str], start: float, length: int) -> Iterator[Turn]:
    """Each message's ID, parent, time and text. A reply has `length` sentences."""
    parent = "root"
    for number in range(MESSAGES):
        own = str(uuid.UUID(int=chance.getrandbits(128)))
        picked = chance.choices(lines, k=length if number % 2 else 2)
        text = "\n\n".join(" ".join(picked[at : at + 4]) for at in range(0, len(picked), 4))
        yield own, parent, start + 40 * number, text
        parent = own


def chatgpt(said: list[Turn]) -> dict[str, object]:
    mapping: dict[str, object] = {"root": {"id": "root", "parent": None, "message": None}}
    for number, (own, parent, moment, text) in enumerate(said):
        message = {
            "id": own,
            "author": {"role": "assistant" if number % 2 else "user", "name": None, "metadata": {}},
            "create_time": moment,
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "metadata": {"request_id": own, "citations": [], "content_references": []},
            "recipient": "all",
        }
        mapping[own] = {"id": own, "parent": parent, "message": message}
    return {"id": said[0][0], "create_time": said[0][2], "mapping": mapping, "current_node": said[-1][0]}


def claude(said: list[Turn]) -> dict[str, object]:
    messages = [
        {
            "uuid": own,
            "parent_message_uuid": parent,
            "sender": "assistant" if number % 2 else "human",
            "created_at": datetime.fromtimestamp(moment, UTC).isoformat(),
            "text": text,
            "content": [{"type": "text", "text": text, "citations": []}],
            "attachments": [],
        }
        for number, (own, parent, moment, text) in enumerate(said)
    ]
    return {"uuid": said[0][0], "account": {"uuid": "owner"}, "chat_messages": messages}


def write_export(path: Path, service: str, size: int, length: int) -> None:
    """Three years, newest first, in one `conversations.json` of `size` bytes."""
    chance, lines, written = random.Random(1), sentences(), 0
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as file,
    ):
        while written < size:
            said = list(turns(chance, lines, NOW.timestamp() - 3600 - SECONDS * written / size, length))
            if not written:
                said[0] = (*said[0][:3], NEEDLE)
            conversation = chatgpt(said) if service == "chatgpt" else claude(said)
            written += file.write((("," if written else "[") + json.dumps(conversation)).encode())
        file.write(b"]")


def run(program: str, home: str, *words: str) -> str:
    """Prints what a command took, and returns its output."""
    environment = {"HOME": home, "TZ": "UTC", "OTOLITH_NOW": NOW.isoformat()}
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen([program, "--json", *words], env=environment, cwd=home, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{words} failed")
        seconds, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        print(f"{' '.join(words)}: {seconds:.2f} s, {processor:.2f} s of processor, {usage.ru_maxrss // 1024} MB")
        output.seek(0)
        return output.read()


def megabytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) >> 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("--megabytes", type=int, default=1024)
    parser.add_argument("--service", choices=["chatgpt", "claude"], default="chatgpt")
    parser.add_argument("--sentences", type=int, default=20, help="in each reply")
    parser.add_argument("--import-only", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        write_export(Path(home, "export.zip"), args.service, args.megabytes << 20, args.sentences)
        imported = json.loads(run(args.program, home, "import", "export.zip"))
        print(f"{imported['messages']} messages, {megabytes(Path(home, 'otolith/vault/raw'))} MB of raw layer")
        if args.import_only:
            return
        if json.loads(run(args.program, home, "import", "export.zip"))["messages"]:
            raise SystemExit("the second import found something new")
        for _ in range(2):
            if "Zabaglione" not in run(args.program, home, "search", "lighthouse keeper's cat"):
                raise SystemExit("the search missed")
        print(f"{megabytes(Path(home, 'otolith/.otolith'))} MB of index and state")


if __name__ == "__main__":
    main()
