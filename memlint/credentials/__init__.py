"""Finds secrets in text, and redacts them. Nothing here contacts a provider."""

from memlint.credentials.finder import REDACTED, find_secrets, redact, redact_spans
from memlint.credentials.secret import Secret

__all__ = ["REDACTED", "Secret", "find_secrets", "redact", "redact_spans"]
