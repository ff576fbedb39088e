"""Finds secrets in text, and redacts them. Nothing here contacts a provider."""

from memlint.credentials.mask import Mask, find_secrets, redact
from memlint.credentials.secret import REDACTED, Secret, redact_spans

__all__ = ["REDACTED", "Mask", "Secret", "find_secrets", "redact", "redact_spans"]
