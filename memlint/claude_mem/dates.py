"""The dates that people give as filters."""

from datetime import datetime

from memlint.credentials import redact
from memlint.documents.annotations import annotate
from memlint.errors import MemlintError


def moment(text: str, end_of_day: bool = False) -> str:
    """An ISO time. The worker finds nothing for a bad date, and leaves the last day out of a range."""
    if not (text := text.strip()):
        return ""
    day = annotate(f"[{text}] ").date if len(text) <= 11 else None
    try:
        parsed = datetime.fromisoformat(f"{day}T{'23:59:59.999' if end_of_day else '00:00'}" if day else text)
        return parsed.astimezone().isoformat(timespec="milliseconds")
    except (ValueError, OverflowError, OSError):
        raise MemlintError(f"'{redact(text)[:40]}' is no date; write it as YYYY-MM-DD") from None
