"""From text to JSON data, or to a clear reason why not."""

import json
from typing import Any

from memlint.errors import MemlintError


def parse_json(text: str, what: str, where: str = "stdin") -> Any:
    if not text.strip():
        raise MemlintError(f"expected {what} as JSON, but {where} is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise MemlintError(
            f"{where} is not JSON: {error.msg.removesuffix(' at')} at line {error.lineno}, "
            f"column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise MemlintError(f"{where} is JSON that is nested too deeply, or holds too long a number") from None
