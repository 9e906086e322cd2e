"""The two public sets of labelled pages, their division by site, and their own measures."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

PARTS = 5
# The pages of this part are never looked at, trained on or tuned on.
HELD_OUT = 0
# The kind that we give to the pages of the article-extraction-benchmark.
NEWS = "news"


@dataclass(frozen=True)
class Page:
    kind: str
    url: str
    truth: str
    path: Path

    @property
    def html(self) -> bytes:
        return gzip.decompress(self.path.read_bytes())

    @property
    def part(self) -> int:
        """All of a site's pages are in one part, so a model is never scored on a site that it has seen."""
        labels = (urlsplit(self.url).hostname or "").split(".")
        has_long_suffix = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
        site = ".".join(labels[-3 if has_long_suffix else -2 :])
        return hashlib.sha256(site.encode()).digest()[0] % PARTS if site else HELD_OUT + 1


def load(folder: Path) -> list[Page]:
    """Reads `html/KEY.html.gz`, and the labels in `ground-truth.json` or `ground-truth.json.gz`."""
    labels = next(folder.glob("ground-truth.json*"))
    truths = json.loads(gzip.decompress(labels.read_bytes()) if labels.suffix == ".gz" else labels.read_bytes())
    return [
        Page(
            it.get("kind", NEWS), it["url"] or "", it.get("text", it.get("articleBody")), folder / f"html/{key}.html.gz"
        )
        for key, it in truths.items()
    ]


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def without_addresses(markdown: str) -> str:
    """The labels have no images and no link targets."""
    return re.sub(r"!\[[^\]]*\]\(\S*?\)|\[IMAGE[^\]]*\]|(?<=\])\(\S*?\)", "", markdown)


def scores(page: Page, text: str) -> tuple[float, float, float]:
    """Precision, recall and F1: of words for WCXB, and of runs of four words for the news articles."""

    def units(text: str) -> Counter[object]:
        if page.kind != NEWS:
            return Counter(words(text))
        cased = re.findall(r"\w+", text)
        return Counter(zip(cased, cased[1:], cased[2:], cased[3:], strict=False))

    wanted, found = units(page.truth), units(text)
    common = (wanted & found).total()
    if not common:
        return (0.0, 0.0, 0.0) if wanted or found else (1.0, 1.0, 1.0)
    return common / found.total(), common / wanted.total(), 2 * common / (wanted.total() + found.total())
