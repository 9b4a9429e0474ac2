#!/usr/bin/env python3
"""Measures whether search finds what the assistant answered in a long chat.

Each CHAT is JSON with `conversations`, each with a `start` and `messages`. A question of
`answers/questions.jsonl` names its chat by the file's stem, and scores the share of its key phrases
that `otolith search` shows in 4,000 bytes. The questions are model-written and model-labelled.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

BUDGET = 4000
QUESTIONS = Path(__file__).parent / "answers" / "questions.jsonl"


def transcript(name: str, conversation: dict[str, Any]) -> str:
    """In OpenClaw's format."""
    start = datetime.fromisoformat(conversation["start"])
    rows: list[dict[str, Any]] = [{"type": "session", "id": name, "timestamp": start.isoformat()}]
    for number, message in enumerate(conversation["messages"]):
        time = (start + timedelta(seconds=number)).isoformat()
        said = {"role": message["role"], "content": message["text"]}
        rows.append({"type": "message", "id": str(number), "timestamp": time, "message": said})
    return "".join(json.dumps(row) + "\n" for row in rows)


def scores_of(program: str, chat: Path, questions: list[dict[str, Any]]) -> list[float]:
    with tempfile.TemporaryDirectory() as home:

        def run(now: datetime, *words: str) -> bytes:
            environment = {"HOME": home, "TZ": "UTC", "OTOLITH_NOW": now.isoformat()}
            return subprocess.run([program, *words], env=environment, capture_output=True, check=True).stdout

        for number, conversation in enumerate(json.loads(chat.read_text(encoding="utf-8"))["conversations"]):
            now = datetime.fromisoformat(conversation["start"]) + timedelta(hours=12)
            path = Path(home, f"{number}.jsonl")
            path.write_text(transcript(path.stem, conversation), encoding="utf-8")
            run(now, "scan", "--transcript", str(path))
            run(now, "tick")
        scores = []
        for question in questions:
            shown = run(now, "search", "--", question["query"])[:BUDGET].decode(errors="ignore")
            shown = shown.replace("*", "").casefold()
            scores.append(statistics.fmean(key.casefold() in shown for key in question["keys"]))
        return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chats", nargs="+", type=Path, metavar="CHAT")
    parser.add_argument("--program", default="otolith")
    arguments = parser.parse_args()

    questions = [json.loads(line) for line in QUESTIONS.read_text(encoding="utf-8").splitlines()]
    by_kind: dict[str, list[float]] = defaultdict(list)
    for chat in arguments.chats:
        own = [question for question in questions if question["chat"] == chat.stem]
        for question, score in zip(own, scores_of(arguments.program, chat, own), strict=True):
            by_kind[question["kind"]].append(score)
            by_kind["all"].append(score)
    print(json.dumps({kind: round(statistics.fmean(scores), 3) for kind, scores in by_kind.items()}))


if __name__ == "__main__":
    main()
