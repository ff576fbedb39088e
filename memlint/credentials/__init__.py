"""Finds secrets in text, and redacts them. Nothing here contacts a provider."""

from memlint.credentials.mask import Mask, find_secrets, redact
from memlint.credentials.secret import REDACTED, Secret, line_before, redact_spans, within

__all__ = ["REDACTED", "Mask", "Secret", "find_secrets", "line_before", "redact", "redact_spans", "within"]
