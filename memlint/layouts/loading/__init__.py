"""What a host loads when it starts in a folder, what it cuts, and what it skips."""

from memlint.layouts.loading.files import imports_of, is_read_by, right_name
from memlint.layouts.loading.globs import Scope, scope_of
from memlint.layouts.loading.hermes_scan import hermes_refusals
from memlint.layouts.loading.hosts import HOSTS, hosts_in_use, what_loads
from memlint.layouts.loading.mentions import Import, imports_in, looks_like_a_file
from memlint.layouts.loading.model import Item, Loading, estimate_tokens
from memlint.layouts.stranded import why_stranded

__all__ = [
    "HOSTS",
    "Import",
    "Item",
    "Loading",
    "Scope",
    "estimate_tokens",
    "hermes_refusals",
    "hosts_in_use",
    "imports_in",
    "imports_of",
    "is_read_by",
    "looks_like_a_file",
    "right_name",
    "scope_of",
    "what_loads",
    "why_stranded",
]
