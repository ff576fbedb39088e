"""The built-in rules: one class a module, imported only when the rule is used."""

import os

BUILT_IN = sorted(
    name[:-3].replace("_", "-")
    for name in os.listdir(os.path.dirname(__file__))
    if name.endswith(".py") and not name.startswith("_")
)
