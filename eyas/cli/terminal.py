"""Shows a turn's frames in a terminal: the answer on stdout, everything else on stderr."""

import sys
from collections import defaultdict
from typing import Any

_NOTICES = {
    "race": "God Mode: {reason}",
    "embedded_download": "Downloading {model}: {doneMegabytes} of {totalMegabytes} MB",
    "embedded_convert": "Converting {model}",
    "embedded_load": "Loading {model}",
    "embedded_fallback": "{wanted} could not be fetched, so the smaller {model} answers.",
    "provider_busy": "Waiting for {provider} to be free",
    "retrying": "The provider failed ({kind}). Attempt {attempt} of {maxAttempts} follows in {waitMs} ms.",
    "model_fallback": "{provider} / {model} is not available, so the default model answers.",
    "failover": "{failedProvider} / {failedModel} failed ({kind}), so {provider} / {model} answers.",
    "budget_warning": "${spent} of the {period} budget of ${limit} is spent.",
    "budget_downgrade": "The {period} budget is used up, so the Quick tier answers.",
    "privacy_masked": "Masked for the model: {types}.",
    "privacy_warning": "Sent unmasked: {types}.",
    "context_compacted": "To fit the model's window, {messages} earlier messages were sent shortened.",
    "mcp_unavailable": "The MCP server {server} is not connected, so its tools are missing.",
    "tools_on_demand": "The model loads the {count} MCP tools as it needs them.",
    "tools_unsupported": "{model} cannot use tools, so it answers without them.",
    "tools_do_not_fit": "The tools do not fit the window of {model}, so it answers without them.",
    "folder_skipped": "The folder {path} can no longer be used, and was left out.",
    "cli_no_sandbox": "{provider} runs without a sandbox on this host.",
    "not_saved": "The reply is not saved yet: {cause}.",
}
# A model's text must not move the cursor, retitle the window or write to the clipboard.
_CONTROLS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0)} - {ord("\n"), ord("\t")})


class Terminal:
    def __init__(self) -> None:
        self._answer_line_is_open = False
        self._progress_is_shown = False
        self._last_remark: object = None

    def show(self, frame: dict[str, Any]) -> None:
        match frame["type"]:
            case "text":
                self._clear_progress()
                text = frame["text"].translate(_CONTROLS) if sys.stdout.isatty() else frame["text"]
                print(text, end="", flush=True)
                self._answer_line_is_open = not text.endswith("\n")
            case "thinking" if not self._answer_line_is_open:
                self._progress("Thinking…", "thinking")
            # Also of a call that the gate has yet to judge.
            case "tool" if frame["status"] == "running":
                self._end_lines()
                self._progress(f"{frame['name']}…", (frame["name"], frame["status"]))
            case "tool":
                self.remark(f"{frame['name']}: {frame['status'].replace('_', ' ')}")
            case "reset":
                self.remark("The answer starts over.")
            case "notice" if frame["code"] != "step":
                self._notice(frame)

    def show_ending(self, meta: dict[str, Any], link: str) -> None:
        self._end_lines()
        if error := meta["error"]:
            self.remark(f"The turn failed ({error['kind']}, {error['code']}): {error['detail']}")
        elif meta.get("card"):
            self.remark(f"A card waits for your answer at {link}")
        elif meta["outcome"] == "waiting_approval":
            self.remark(f"A tool call waits for your approval at {link}")
        elif meta["outcome"] != "completed":
            self.remark(f"The turn ended early: {meta['outcome'].replace('_', ' ')}.")

    def remark(self, text: str) -> None:
        self._end_lines()
        print(text.translate(_CONTROLS), file=sys.stderr, flush=True)

    def _notice(self, notice: dict[str, Any]) -> None:
        done, total = notice.get("doneBytes", 0), notice.get("totalBytes", 0)
        values = defaultdict(str, notice, doneMegabytes=done // 10**6, totalMegabytes=total // 10**6)
        values["types"] = ", ".join(notice.get("types", ()))
        text = _NOTICES.get(notice["code"], notice["code"].replace("_", " ").capitalize()).format_map(values)
        if notice.get("transient"):
            self._progress(text, (notice["code"], done * 10 // (total or 1)))
        else:
            self.remark(text)

    def _progress(self, text: str, stage: object) -> None:
        """One line that is written over; in a file, one line for each stage."""
        if sys.stderr.isatty():
            print(f"\r\x1b[K{text.translate(_CONTROLS)}", end="", file=sys.stderr, flush=True)
            self._progress_is_shown = True
        elif stage != self._last_remark:
            self._last_remark = stage
            self.remark(text)

    def _end_lines(self) -> None:
        self._clear_progress()
        if self._answer_line_is_open:
            self._answer_line_is_open = False
            print(flush=True)

    def _clear_progress(self) -> None:
        if self._progress_is_shown:
            self._progress_is_shown = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
