"""Trains the block classifier, and writes its model into the daemon's source. It prints cross-validated scores."""

from __future__ import annotations

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import lightgbm
import numpy as np
from corpus import HELD_OUT, NEWS, Page, load, scores, words
from labels import label
from scipy.sparse import csr_matrix, vstack
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

MODEL = Path(__file__).parents[2] / "daemon/src/parse/html/classifier/model.json"
# As in `tokens.rs`.
BUCKETS, FAMILIES = 1 << 15, 4
ROUNDS = 220
TREES = {
    "objective": "cross_entropy",
    "learning_rate": 0.07,
    "num_leaves": 63,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.2,
    "extra_trees": True,
    "max_bin": 31,
    "lambda_l2": 20,
    "force_col_wise": True,
    "deterministic": True,
    "seed": 1,
    "verbose": -1,
}
INVERSE_REGULARISATION = 0.5
# A block is drawn for training in proportion to its share of the page's content, and surely from this share on.
SURE_SHARE = 1 / 200
# No block counts for more than this many such shares, so that one mislabelled block cannot steer the model.
MAX_WEIGHT = 8
# A page is left out if its blocks hold less than this of its label, since the label is then of another version.
MIN_COVERAGE = 0.5
# The news articles are few, and their labels are stricter.
NEWS_WEIGHT = 2


@dataclass
class Example:
    page: Page
    texts: list[str]
    values: np.ndarray
    # One matrix for each family of tokens.
    tokens: list[csr_matrix]
    surroundings: np.ndarray
    chars: np.ndarray
    paths: np.ndarray
    labels: np.ndarray
    # 0 for a block that is not trained on.
    weights: np.ndarray


def examples(pages: list[Page], program: Path) -> Iterator[Example]:
    random = np.random.default_rng(1)
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        for page in pages:
            request = {"url": page.url or "https://page.invalid/", "html": page.html.decode(errors="replace")}
            print(json.dumps(request), file=process.stdin, flush=True)
            if not (answer := json.loads(process.stdout.readline())):
                continue
            texts, features = answer["texts"], answer["features"]
            column = {key: [block[key] for block in features] for key in features[0]}
            labels, sizes = np.array(label(page.truth, texts)), np.array([len(words(text)) for text in texts])
            content = labels @ sizes
            shares = sizes / max(content, 50) / SURE_SHARE * (NEWS_WEIGHT if page.kind == NEWS else 1)
            weights = np.where(random.random(len(texts)) < shares, shares.clip(1, MAX_WEIGHT), 0)
            yield Example(
                page,
                texts,
                np.array(column["values"], np.float32),
                [token_matrix([tokens[family] for tokens in column["tokens"]]) for family in range(FAMILIES)],
                np.array([[(it["start"], it["end"]) for it in ranges] for ranges in column["surroundings"]], np.int32),
                np.array(column["weight"]),
                np.unique(column["path"], return_inverse=True)[1],
                labels,
                weights * (content > MIN_COVERAGE * len(words(page.truth)) > 0),
            )


def token_matrix(rows: list[list[int]]) -> csr_matrix:
    counts = np.array([len(row) for row in rows])
    values = np.repeat(1 / np.sqrt(counts.clip(1)), counts).astype(np.float32)
    return csr_matrix((values, [it for row in rows for it in row], np.r_[0, counts.cumsum()]), (len(rows), BUCKETS))


def pooled(example: Example, opinions: np.ndarray) -> np.ndarray:
    """`pooled` in `model.rs` must agree with this."""

    def sums(values: np.ndarray) -> np.ndarray:
        totals = np.r_[0, values.cumsum()]
        over_ranges = totals[example.surroundings[:, :, 1]] - totals[example.surroundings[:, :, 0]]
        return np.c_[np.bincount(example.paths, values)[example.paths], over_ranges]

    content, chars = sums(example.chars * opinions), sums(example.chars)
    means = np.where(chars > 0, content / chars.clip(1), -1)
    return np.stack([means, content / (example.chars @ opinions)], 2).reshape(len(opinions), -1).astype(np.float32)


def out_of_fold(
    data: list[Example], fit: Callable[[list[int]], Any], predict: Callable[[Any, int], Any]
) -> tuple[Any, list[Any]]:
    """Returns a model of all the examples, and for each example the prediction of a model that has not seen its site.

    The trees are trained on those, so they learn how far to trust the words' model on a new site.
    """
    parts = [example.page.part for example in data]
    models = {part: fit([index for index, other in enumerate(parts) if other != part]) for part in set(parts)}
    return fit(list(range(len(data)))), [predict(models[part], index) for index, part in enumerate(parts)]


def targets(data: list[Example], chosen: list[int]) -> tuple[np.ndarray, np.ndarray]:
    labels, weights = (np.concatenate([getattr(data[at], name) for at in chosen]) for name in ("labels", "weights"))
    return labels[weights > 0], weights[weights > 0]


def train_words(data: list[Example]) -> tuple[dict[str, Any], list[tuple[np.ndarray, np.ndarray]]]:
    """Returns the linear model, and each example's scores by family and its first opinions."""
    drawn = [sum(example.tokens[1:], example.tokens[0])[example.weights > 0] for example in data]

    def fit(chosen: list[int]) -> LogisticRegression:
        labels, weights = targets(data, chosen)
        model = LogisticRegression(C=INVERSE_REGULARISATION / weights.mean(), solver="liblinear", dual=True, tol=0.1)
        return model.set_params(random_state=1).fit(vstack([drawn[at] for at in chosen]), labels > 0.5, weights)

    def predict(model: LogisticRegression, index: int) -> tuple[np.ndarray, np.ndarray]:
        by_family = np.stack([tokens @ model.coef_[0] for tokens in data[index].tokens], 1)
        return by_family.astype(np.float32), expit(by_family.sum(1) + model.intercept_[0])

    model, predictions = out_of_fold(data, fit, predict)
    unit = float(abs(model.coef_).max() / 127)
    weights = (model.coef_[0] / unit).round().astype(int).tolist()
    return {"bias": float(model.intercept_[0]), "unit": unit, "weights": weights}, predictions


def train_trees(data: list[Example], inputs: list[np.ndarray]) -> tuple[list[Any], list[np.ndarray]]:
    def fit(chosen: list[int]) -> lightgbm.Booster:
        labels, weights = targets(data, chosen)
        rows = np.concatenate([inputs[at][data[at].weights > 0] for at in chosen])
        return lightgbm.train(TREES, lightgbm.Dataset(rows, labels, weight=weights), ROUNDS)

    model, opinions = out_of_fold(data, fit, lambda model, index: model.predict(inputs[index]))
    return [flattened(tree["tree_structure"]) for tree in model.dump_model()["tree_info"]], opinions


def flattened(root: dict[str, Any]) -> dict[str, Any]:
    """In the form of `DecisionTree` in `model.rs`."""
    splits: list[list[float]] = []
    leaves: list[float] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            leaves.append(round(node["leaf_value"], 3))
            return -len(leaves)
        index, split = len(splits), [node["split_feature"], float(f"{node['threshold']:.4g}")]
        splits.append(split)
        split += [add(node["left_child"]), add(node["right_child"])]
        return index

    add(root)
    return {"splits": splits, "leaves": leaves}


def report(name: str, data: list[Example], opinions: list[np.ndarray]) -> None:
    kinds = defaultdict(list)
    for example, opinion in zip(data, opinions, strict=True):
        text = " ".join(text for text, it in zip(example.texts, opinion, strict=True) if it > 0.45)
        kinds[example.page.kind].append(scores(example.page, text)[2])
    kinds["WCXB"] = [score for kind, rows in kinds.items() if kind != NEWS for score in rows]
    print(f"{name:8}", *(f"{kind} {mean(rows):.3f}" for kind, rows in sorted(kinds.items())), sep="  ", flush=True)


def train(data: list[Example]) -> tuple[dict[str, Any], list[np.ndarray]]:
    model, predictions = train_words(data)
    report("Words", data, [first for _, first in predictions])
    inputs = [np.c_[it.values, words, pooled(it, first)] for it, (words, first) in zip(data, predictions, strict=True)]
    trees, opinions = train_trees(data, inputs)
    report("Trees", data, opinions)
    return model | {"inputs": inputs[0].shape[1], "trees": trees}, opinions


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the `training_examples` example of the daemon, built")
    parser.add_argument("corpora", type=Path, nargs="+")
    options = parser.parse_args()
    pages = [page for folder in options.corpora for page in load(folder) if page.part != HELD_OUT]
    trained, _ = train(list(examples(pages, options.program)))
    MODEL.write_text(json.dumps(trained, separators=(",", ":")) + "\n")
