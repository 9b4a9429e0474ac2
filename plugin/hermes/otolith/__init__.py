"""Long-term memory for Hermes. `otolith setup` writes this file, and replaces any change to it.

Anyone may be speaking to Hermes, so the program decides whose each turn is. The tools work only
in a turn that it has said is the owner's.
"""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .program import FOLDER, Json, ask_server, hook, log

CONTEXT = "<otolith-context"
RECALL = "<otolith-recall"
ONE_SHOT_FLAGS = {"-q", "--query", "-z", "--oneshot"}


@dataclass
class Turn:
    """A turn of the owner's that is under way."""

    folder: str | None
    recall: str
    reply: str = ""


# By Hermes's task ID, which a subagent doesn't share with the turn that started it.
turns: dict[str, Turn] = {}


def register(host: Any) -> None:
    mark_if_scripted()
    # Hermes moves a hook's text to a file past 10,000 characters, so each block has its own hook.
    host.register_hook("pre_llm_call", start_turn)
    host.register_hook("pre_llm_call", give_recall)
    host.register_hook("post_llm_call", note_reply)
    host.register_hook("on_session_end", end_turn)
    try:
        tools = ask_server("tools/list", {}, None)["tools"]
    except OSError as error:
        log.warning("otolith's tools are missing: %s", error)
        return
    for tool in tools:
        name, description = own_names(tool["name"]), own_names(tool["description"])
        schema = {"name": name, "description": description, "parameters": tool["inputSchema"]}
        host.register_tool(name, "otolith", schema, handler_of(tool["name"]))


def mark_if_scripted() -> None:
    """One prompt given at a shell is the owner's, unless an agent gave it.

    Hermes records the source `tool` for a session that a program started.
    """
    variables, own = os.environ, str(os.getpid())
    is_one_shot = any(word.split("=")[0] in ONE_SHOT_FLAGS for word in sys.argv[1:])
    is_in_agent = (
        variables.get("CLAUDECODE")
        or variables.get("CODEX_THREAD_ID")
        or variables.get("OTOLITH_AGENT", own) != own
    )
    is_relayed = variables.get("OPENCLAW_CLI") or variables.get("OTOLITH_JUDGING")
    if is_relayed or (is_one_shot and is_in_agent):
        variables["HERMES_SESSION_SOURCE"] = "tool"
    # A host that this one's tools start inherits the mark.
    variables["OTOLITH_AGENT"] = own


def start_turn(task_id: str = "", session_id: str = "", **event: Any) -> Json | None:
    turns.pop(task_id, None)
    history = event.get("conversation_history") or []
    has_context = any(CONTEXT in str(message.get("api_content")) for message in history)
    extra = {
        "platform": event.get("platform"),
        "sender_id": event.get("sender_id"),
        "session_key": session_key(),
        "user_message": text_of(event.get("user_message")),
        "is_first_turn": not has_context,
    }
    folder = os.environ.get("TERMINAL_CWD") or os.getcwd()
    answer = hook(
        {"hook_event_name": "pre_llm_call", "session_id": session_id, "cwd": folder, "extra": extra}
    )
    if not answer.get("owner"):
        return None
    context, tag, recall = answer.get("context", "").partition(RECALL)
    turns[task_id] = Turn(answer.get("folder"), tag + recall)
    return {"context": context.strip()}


def give_recall(task_id: str = "", **_: Any) -> Json | None:
    turn = turns.get(task_id)
    return {"context": turn.recall} if turn else None


def note_reply(task_id: str = "", assistant_response: str = "", **_: Any) -> None:
    if turn := turns.get(task_id):
        turn.reply = assistant_response


def end_turn(task_id: str = "", session_id: str = "", **_: Any) -> None:
    if turn := turns.pop(task_id, None):
        event = {
            "hook_event_name": "on_session_end",
            "session_id": session_id,
            "cwd": turn.folder,
            "transcript_path": str(FOLDER.parent.parent / "state.db"),
            "last_assistant_message": turn.reply,
        }
        hook(event)


def handler_of(name: str) -> Callable[..., str]:
    def handle(arguments: Json, task_id: str = "", **_: Any) -> str:
        turn = turns.get(task_id)
        if not turn:
            return json.dumps({"error": "Memory is only for the owner, in a direct conversation."})
        result = ask_server("tools/call", {"name": name, "arguments": arguments}, turn.folder)
        text = text_of(result["content"])
        return json.dumps({"error": text}, ensure_ascii=False) if result.get("isError") else text

    return handle


def session_key() -> str:
    """The gateway's name for the chat, which says whether it is a group."""
    try:
        from gateway.session_context import get_session_env  # type: ignore[import-not-found]
    except ImportError:
        return ""
    return str(get_session_env("HERMES_SESSION_KEY"))


def own_names(text: str) -> str:
    """Hermes has a `memory` tool of its own, and its memory providers add more."""
    return re.sub(r"\bmemory_(?=[a-z])", "otolith_", text)


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content if isinstance(part, dict))
    return str(content or "")
