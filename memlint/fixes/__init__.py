"""The repairs that rules propose. `repair` applies them; it drives the engine, so it is not named here."""

from memlint.fixes.dropping import drop_entries, drop_pointer, drop_section
from memlint.fixes.linking import add_link, can_link
from memlint.fixes.splitting import move_detail

__all__ = ["add_link", "can_link", "drop_entries", "drop_pointer", "drop_section", "move_detail"]
