#!/usr/bin/env python3
"""Measures recall before a prompt through `otolith hook`: its silence, its evidence and its time.

Each SET is JSON with `files` (path to text) and `questions` (`query`, and `evidence` as pairs of
path and line). Each --chatter names one measure and its files. A file is JSON Lines of
conversations, of which those in the group `chatter` count, or text as in training/data, of which the
owner's unlabelled messages count.
"""

import argparse
import itertools
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from typing import Any

SESSIONS = itertools.count()
LINES_A_DAY = 30


class Workspace:
    def __init__(self, program: str, home: str, files: dict[str, str]) -> None:
        self.program, self.home = program, home
        for name, text in files.items():
            path = Path(home, "otolith", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        self.run("index")

    def run(self, *words: str, stdin: str = "") -> str:
        command, environment = [self.program, *words], {"HOME": self.home}
        return subprocess.run(
            command, input=stdin, env=environment, encoding="utf-8", capture_output=True, check=True
        ).stdout

    def recall(self, prompt: str) -> str:
        """What a new conversation is told."""
        event = {"hook_event_name": "UserPromptSubmit", "session_id": str(next(SESSIONS)), "prompt": prompt}
        answer = self.run("hook", "claude-code", stdin=json.dumps(event))
        return json.loads(answer)["hookSpecificOutput"]["additionalContext"] if answer else ""


def lines_given(recall: str) -> set[tuple[str, int]]:
    given: set[tuple[str, int]] = set()
    path = ""
    for line in recall.splitlines():
        if span := re.match(r"  (\d+)(?:-(\d+))?: ", line):
            given.update((path, number) for number in range(int(span[1]), int(span[2] or span[1]) + 1))
        elif not line.startswith(" "):
            path = line.split(" (")[0]
    return given


def messages_in(path: Path) -> list[str]:
    lines = [line for line in path.read_text(encoding="utf-8").split("\n") if line]
    if path.suffix != ".jsonl":
        said = [line[2:] for line in lines if line.startswith("U ") and not re.search(r"\{[a-z]\}", line)]
        return [text.replace("\\n", "\n") for text in said]
    talks = [talk for talk in map(json.loads, lines) if talk["group"] == "chatter"]
    return [message["text"] for talk in talks for message in talk["messages"] if message["role"] == "user"]


def quality(program: str, case: dict[str, Any], chatter: dict[str, list[str]]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(program, home, case["files"])
        spoken = {name: [bool(workspace.recall(text)) for text in texts] for name, texts in chatter.items()}
        recalls = [workspace.recall(question["query"]) for question in case["questions"]]
    shares = [
        statistics.fmean(tuple(line) in lines_given(recall) for line in question["evidence"])
        for question, recall in zip(case["questions"], recalls)
    ]
    return {
        **{f"speaks_on_{name}": statistics.fmean(answers) for name, answers in spoken.items()},
        "speaks_on_questions": statistics.fmean(map(bool, recalls)),
        "brings_evidence": statistics.fmean(share > 0 for share in shares),
        "share_of_evidence": statistics.fmean(shares),
        "median_bytes": statistics.median(len(recall.encode()) for recall in recalls),
    }


def speed(program: str, cases: list[dict[str, Any]], lines: int) -> dict[str, float]:
    """Daily notes made of the sets' lines, cut in two and joined at random."""
    chance = random.Random(0)
    pool = [line for case in cases for text in case["files"].values() for line in text.splitlines()]
    pool = [line for line in pool if line.startswith("- ")]

    def note() -> str:
        pairs = (chance.sample(pool, 2) for _ in range(LINES_A_DAY))
        return "".join(f"{start[: len(start) // 2]}{end[len(end) // 2 :]}\n" for start, end in pairs)

    files = {f"memory/{date.today() - timedelta(days)}.md": note() for days in range(lines // LINES_A_DAY)}
    queries = chance.sample([question["query"] for case in cases for question in case["questions"]], 60)
    searches, hooks = [], []
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(program, home, files)
        for query in queries:
            start = time.perf_counter()
            workspace.run("search", "--json", "--", query)
            middle = time.perf_counter()
            workspace.recall(query)
            hooks.append(time.perf_counter() - middle)
            searches.append(middle - start)
    search, hook = statistics.median(searches), statistics.median(hooks)
    return {"search_ms": search * 1000, "hook_ms": hook * 1000, "hook_over_search": hook / search}


def show(name: str, figures: dict[str, float]) -> None:
    print(name, *(f"{label}={value:.3f}" for label, value in figures.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path)
    parser.add_argument("--program", required=True, help="the path of a release build")
    parser.add_argument("--chatter", required=True, action="append", nargs="+", metavar=("NAME", "FILE"))
    parser.add_argument("--lines", type=int, default=100_000, help="of the timed workspace; 0 skips it")
    args = parser.parse_args()

    chatter = {name: [text for file in files for text in messages_in(Path(file))] for name, *files in args.chatter}
    cases = [json.loads(path.read_text(encoding="utf-8")) for path in args.sets]
    for path, case in zip(args.sets, cases):
        show(path.stem, quality(args.program, case, chatter))
    if args.lines:
        show(f"{args.lines} lines", speed(args.program, cases, args.lines))


if __name__ == "__main__":
    main()
