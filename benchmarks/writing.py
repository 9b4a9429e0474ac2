#!/usr/bin/env python3
"""Times the writing side: a first scan at two sizes, an idle tick, and `add` among few items and many."""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

NOW = datetime(2026, 12, 1, 12, tzinfo=UTC)
MESSAGES_A_SESSION = 200
REPEATS = 30


def run(program: str, home: str, *words: str) -> tuple[float, float]:
    """Its milliseconds, and its peak memory in MB."""
    environment = {"HOME": home, "TZ": "UTC", "OTOLITH_NOW": NOW.isoformat()}
    started = time.perf_counter()
    process = subprocess.Popen([program, *words], env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{words} failed")
    return (time.perf_counter() - started) * 1000, usage.ru_maxrss / 1024


def in_turn(program: str, *jobs: tuple[str, list[str]]) -> list[float]:
    """The median time of each job. They take turns, so that all meet the same noise."""
    rounds = [
        [run(program, home, *(word.format(number) for word in words))[0] for home, words in jobs]
        for number in range(REPEATS)
    ]
    return [round(statistics.median(times), 1) for times in zip(*rounds, strict=True)]


def tool_messages(number: int) -> list[dict[str, object]]:
    """A test that fails, an edit and a commit, each with its result."""
    passed = "".join(f"ok {case} - case {case} passes\n" for case in range(40))
    calls = [
        ("exec", {"command": f"npm test -- part{number}"}, f"{passed}TypeError: part{number} is not a function", True),
        ("edit", {"path": f"src/part{number}.js"}, "Edited.", False),
        ("exec", {"command": f"git commit -am 'Mend part {number}'"}, f"[main {number:07x}] Mend part {number}", False),
    ]
    messages: list[dict[str, object]] = []
    for step, (name, arguments, output, failed) in enumerate(calls):
        call = {"type": "toolCall", "id": str(step), "name": name, "arguments": arguments}
        messages.append({"role": "assistant", "content": [call]})
        messages.append({"role": "toolResult", "toolCallId": str(step), "content": output, "isError": failed})
    return messages


def write_history(home: str, count: int, days: int, tools: bool) -> None:
    """Sentences from the judge's training data, paired at random so that few messages repeat."""
    data = sorted((Path(__file__).parent.parent / "training/data").rglob("*.txt"))
    lines = [re.sub(r"\{\w\}", "", line) for path in data for line in path.read_text("utf-8").splitlines()]
    said = {
        role: [line[2:] for line in lines if line[:2] == mark] for role, mark in [("user", "U "), ("assistant", "A ")]
    }
    rng = random.Random(1)
    folder = Path(home, ".openclaw/agents/main/sessions")
    folder.mkdir(parents=True)
    Path(home, ".openclaw/workspace").mkdir()
    for first in range(0, count, MESSAGES_A_SESSION):
        with (folder / f"{first}.jsonl").open("w", encoding="utf-8") as transcript:
            for number in range(first, first + MESSAGES_A_SESSION):
                role = "assistant" if number % 2 else "user"
                message = {"role": role, "content": f"{' '.join(rng.sample(said[role], 2))} {number}"}
                when = NOW - timedelta(days=days * (count - number) / count)
                event = {"type": "message", "id": str(number), "timestamp": when.isoformat(), "message": message}
                transcript.write(json.dumps(event) + "\n")
                if tools and role == "user":
                    for step, call in enumerate(tool_messages(number)):
                        transcript.write(json.dumps({**event, "id": f"{number}-{step}", "message": call}) + "\n")


def first_scan(program: str, count: int, days: int, tools: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        write_history(home, count, days, tools)
        milliseconds, megabytes = run(program, home, "scan")
        for command in ("tick", "index"):
            run(program, home, command)
        tick, search = in_turn(program, (home, ["tick"]), (home, ["search", "when is the backup due"]))
        scan = {"messages": count, "days": days, "scan_s": round(milliseconds / 1000, 1), "peak_mb": round(megabytes)}
        return {**scan, "idle_tick_ms": tick, "search_ms": search, "tick_over_search": round(tick / search, 2)}


def adding(program: str, items: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        folder = Path(large, "otolith/memory/items/knowledge")
        folder.mkdir(parents=True)
        for number in range(items):
            day = NOW - timedelta(days=number + 1)
            (folder / f"K-{day:%Y%m%d}-001.md").write_text(f"Jar {number} holds plums\n")
            (folder.parent.parent / f"{day:%Y-%m-%d}.md").write_text("- Watered the plums\n" * 30)
        words = ["add", "Shelf {} is free"]
        few, many = in_turn(program, (small, words), (large, words))
        return {"items": items, "add_empty_ms": few, "add_large_ms": many, "large_over_empty": round(many / few, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of a release build")
    parser.add_argument("--days", type=int, default=1000, help="how far back the history goes")
    parser.add_argument("--tools", action="store_true", help="give each exchange three tool calls")
    args = parser.parse_args()
    for count in (10_000, 100_000):
        print(json.dumps(first_scan(args.program, count, args.days * count // 100_000, args.tools)), flush=True)
    print(json.dumps(adding(args.program, 10_000)))


if __name__ == "__main__":
    main()
