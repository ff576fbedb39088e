"""Fake secrets, drawn at run time so that none is stored in the repository."""

import random
import string


def random_text(length, seed=0, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def fake_token(seed=0):
    """Shaped like a GitHub token."""
    return "ghp" + "_" + random_text(36, seed)
