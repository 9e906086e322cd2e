"""Turns a page's labelled text into a label for each of its blocks."""

from __future__ import annotations

from collections import defaultdict

from corpus import words

RUN = 4
NEIGHBOURS = 3


def label(truth: str, texts: list[str]) -> list[float]:
    """For each block, the share of its words that are in the labelled text."""
    wanted, blocks = words(truth), [words(text) for text in texts]
    runs = {tuple(wanted[at : at + RUN]) for at in range(len(wanted))}
    lines = {tuple(words(line)) for line in truth.splitlines()}
    # Runs may cross from one block to the next, which is how a short block is told from the same word in a menu.
    page = [word for block in blocks for word in block]
    is_covered = [False] * len(page)
    for at in range(len(page) - RUN + 1):
        if tuple(page[at : at + RUN]) in runs:
            is_covered[at : at + RUN] = [True] * RUN
    shares, at = [], 0
    for block in blocks:
        shares.append(
            1.0 if block and tuple(block) in lines else sum(is_covered[at : at + len(block)]) / (len(block) or 1)
        )
        at += len(block)

    # A text that the page has more often than the label does counts where its neighbours do.
    places = defaultdict(list)
    for index, block in enumerate(blocks):
        if shares[index] > 0.5:
            places[" ".join(block)].append(index)
    joined, labels = f" {' '.join(wanted)} ", shares.copy()
    for text, indexes in places.items():
        if len(indexes) > 1:
            indexes.sort(key=lambda index: -sum(shares[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]))
            for index in indexes[max(joined.count(f" {text} "), 1) :]:
                labels[index] = 0.0
    return labels
