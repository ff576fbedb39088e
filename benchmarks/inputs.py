"""Inputs of any size, made from real memory files."""

import random
import re
import sys
from collections import Counter
from functools import cache, cached_property
from pathlib import Path

# A word or a Chinese character, but no label of a field.
_WORD = re.compile(r"[A-Za-z]{3,}+(?!:)|[\u4e00-\u9fff]")
_KEPT_WORDS = 40
_BAND = 40
_LARGEST_FILE = 250_000
INDEX_LINES = 190


class Texts:
    """The files of a folder, then ever more variants of them.

    In a variant, each word but the commonest stands for another that is about as frequent. So it has the
    shape and vocabulary of real memory, and yet says other things.
    """

    def __init__(self, folder: Path) -> None:
        files = filter(Path.is_file, folder.rglob("*.md"))
        paths = sorted(path for path in files if path.stat().st_size < _LARGEST_FILE)
        if not paths:
            sys.exit(f"{folder} holds no Markdown file")
        random.Random(0).shuffle(paths)
        self.originals = [path.read_text(encoding="utf-8", errors="replace") for path in paths]
        self._swaps = cache(self._compute_swaps)

    def __getitem__(self, number: int) -> str:
        variant, place = divmod(number, len(self.originals))
        return self.varied(self.originals[place], variant)

    def varied(self, text: str, variant: int) -> str:
        swaps = self._swaps(variant)
        return _WORD.sub(lambda word: swaps.get(word[0], word[0]), text) if variant else text

    @cached_property
    def sentences(self) -> list[str]:
        """List items of plain prose."""
        items = (item for text in self.originals for item in re.findall(r"(?m)^- (.{30,160})$", text))
        return list(dict.fromkeys(item for item in items if not re.search(r"[\[\]<|]|passw", item)))

    def sentence(self, number: int) -> str:
        variant, place = divmod(number, len(self.sentences))
        return self.varied(self.sentences[place], variant)

    def _compute_swaps(self, variant: int) -> dict[str, str]:
        swaps, generator = {}, random.Random(variant)
        for words in self._by_frequency:
            for start in range(_KEPT_WORDS, len(words), _BAND):
                band = words[start : start + _BAND]
                swaps |= zip(band, generator.sample(band, len(band)), strict=True)
        return swaps

    @cached_property
    def _by_frequency(self) -> list[list[str]]:
        words = [word for word, _ in Counter(_WORD.findall("\n".join(self.originals))).most_common()]
        kinds = {word: (word.isascii(), word.islower(), word.isupper()) for word in words}
        return [[word for word in words if kinds[word] == kind] for kind in sorted(set(kinds.values()))]


def flat_folder(folder: Path, texts: Texts, files: int) -> Path:
    """One store, with an index that links to its first files."""
    folder.mkdir(parents=True)
    names = [f"note-{number}.md" for number in range(1, files)]
    for number, name in enumerate(names):
        (folder / name).write_text(texts[number], encoding="utf-8")
    links = [f"- [{name[:-3]}]({name}) — {texts.sentence(n)[:80]}\n" for n, name in enumerate(names[:150])]
    alone = min(texts.originals, key=lambda text: abs(len(text.encode()) - 7000))
    (folder / "MEMORY.md").write_text("".join(links) or alone, encoding="utf-8")
    return folder


def dsh_project(folder: Path, texts: Texts, files: int) -> Path:
    """A project whose store has a nearly full index, topic files, and a daily log for each nine of those."""
    store = folder / ".dsh" / "memory"
    (store / "topics").mkdir(parents=True)
    (folder / "src").mkdir()
    (folder / "src" / "app.py").touch()
    (folder / "AGENTS.md").write_text("# Project\n\nRead `.dsh/memory/MEMORY.md` first.\n")
    (store / "routes.tsv").write_text("trigger\tglob\tpath\tsummary\nSQL\t*.sql\ttopics/note-0.md\tNotes\n")
    logs = files // 10
    for number in range(logs):
        day = f"{2020 + number // 336}-{number // 28 % 12 + 1:02}-{number % 28 + 1:02}"
        lines = [entry(texts.sentence(INDEX_LINES + 10 * number + n), day) for n in range(10)]
        (store / f"{day}.md").write_text("".join(lines), encoding="utf-8")
    for number in range(topics := files - logs - 2):
        (store / "topics" / f"note-{number}.md").write_text(texts[number], encoding="utf-8")
    lines = [f"- [Note {number}](topics/note-{number}.md)\n" for number in range(min(topics, 40))]
    lines += [entry(texts.sentence(number)) for number in range(INDEX_LINES - len(lines))]
    (store / "MEMORY.md").write_text("".join(lines), encoding="utf-8")
    return folder


def entry(fact: str, day: str = "2026-03-02") -> str:
    return f"- [{day}] {fact} (source: user; scope: project)\n"


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*.md")) / 1e6
