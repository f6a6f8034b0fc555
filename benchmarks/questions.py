"""Quality and speed of answers: `python -m benchmarks.questions --data DIR`."""

import csv
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import click
import numpy as np
from policy_analysis.questions.labelled import labelled_questions
from policy_analysis.questions.wording import stems

from policy_analysis.analysis import Evidence
from policy_analysis.extract import extract
from policy_analysis.load import load
from policy_analysis.questions import Answer, Answerer, PolicyIndex, Reply
from policy_analysis.questions.passages import best_passages
from policy_analysis.questions.training import RememberingEncoder, fit_questions, without
from policy_analysis.reader import ReaderPage

# The columns of categories.csv.
CATEGORIES = {
    "first_party_collection": "first",
    "third_party_sharing": "third",
    "data_security": "datasecurity",
    "data_retention": "dataretention",
    "user_access": "user_access",
    "user_choice": "user_choice",
}


@dataclass(frozen=True)
class Case:
    question: str
    index: PolicyIndex
    evidence: np.ndarray  # for each sentence
    on_subject: np.ndarray  # what is removed to make the policy silent

    def hits(self, reply: Reply) -> list[bool]:
        return [(self.evidence & rows(self.index, [answer])).any() for answer in reply.answers]


def rows(index: PolicyIndex, quotes: Iterable[Answer | Evidence]) -> np.ndarray:
    found = np.zeros(len(index), bool)
    for quote in quotes:
        found |= (index.spans[:, 0] < quote.end) & (index.spans[:, 1] > quote.start)
    return found


def find(index: PolicyIndex, quotes: Iterable[str]) -> np.ndarray:
    text = index.text.replace("\n", " ")
    starts = {quote: text.find(quote) for quote in {" ".join(quote.split()) for quote in quotes}}
    return rows(index, (Evidence(q, at, at + len(q)) for q, at in starts.items() if at >= 0))


def privacyqa(data: Path, answerer: Answerer, realign: bool) -> Iterator[Case]:
    folder = data / "questions/privacyqa"
    for path in sorted((folder / "policies").glob("*.txt")):
        index, lines = answerer.index(load(path)), path.read_text("utf-8").split("\n")
        for item in json.loads((folder / "answered.json").read_bytes()):
            if item["policy"].replace(":", "") != path.name:
                continue
            quotes = [line for quote in item["evidence"] for line in quote.split("\n")]
            if realign and path.stem == "Keep":
                # From line 21 on, this policy's evidence points two or three lines too early.
                numbers = [[line.strip() for line in lines].index(q.strip()) for q in quotes]
                quotes = [lines[n + 2 * (n >= 20) + (n >= 37)] for n in numbers]
            yield Case(item["question"], index, find(index, quotes), find(index, quotes))


def policyqa(data: Path, answerer: Answerer, count: int) -> Iterator[Case]:
    for policy in json.loads((data / "questions/policyqa/dev.json").read_bytes())["data"][:count]:
        text = "\n\n".join(paragraph["context"] for paragraph in policy["paragraphs"])
        index = answerer.index(extract(text.encode(), "text/plain; charset=utf-8"))
        # Spans may be one common word, so the paragraph that holds them stands in.
        paragraphs, categories = defaultdict(list), {}
        for paragraph in policy["paragraphs"]:
            for item in paragraph["qas"]:
                categories[item["question"]] = category = item["type"].partition("|||")[0]
                for key in (item["question"], category):
                    paragraphs[key].append(paragraph["context"])
        found = {key: find(index, quotes) for key, quotes in paragraphs.items()}
        for question, category in categories.items():
            yield Case(question, index, found[question], found[category])


def bm25(case: Case) -> np.ndarray:
    index, scores = case.index, np.zeros(len(case.index))
    for stem in stems(case.question):
        for row in (held := index.postings.get(stem, [])):
            count = Counter(stems(index.sentences[row]))[stem]
            length = 0.25 + 0.75 * index.lengths[row] / index.lengths.mean()
            rarity = np.log((len(index) + 1) / (len(held) + 0.5))
            scores[row] += rarity * count * 2.2 / (count + 1.2 * length)
    return scores


def report_ranking(name: str, cases: list[Case], answerer: Answerer, embed: Callable) -> None:
    baselines = {
        "BM25": lambda case: np.exp(bm25(case)),
        "MiniLM": lambda case: np.exp(15 * case.index.embeddings @ embed([case.question])[0]),
    }
    hits = {
        baseline: [
            [case.evidence[run].any() for run in islice(best_passages(case.index, rank(case)), 3)]
            for case in cases
        ]
        for baseline, rank in baselines.items()
    }
    replies = [answerer.ask(case.index, case.question) for case in cases]
    hits["ours"] = [case.hits(reply) for case, reply in zip(cases, replies, strict=True)]
    click.echo(f"{name}, {len(cases)} questions")
    for method, found in hits.items():
        first, any_three = np.mean([(row[0], any(row)) for row in found], axis=0)
        click.echo(f"  {method:7} first {first:.3f}  first three {any_three:.3f}")
    scores = []
    for case, reply in zip(cases, replies, strict=True):
        shown = [a for a in reply.answers if a.confidence >= reply.answers[0].confidence / 2]
        marked = rows(case.index, (quote for answer in shown for quote in answer.highlights))
        scores.append(2 * (marked & case.evidence).sum() / (marked.sum() + case.evidence.sum()))
    everything = np.mean([2 * c.evidence.sum() / (len(c.index) + c.evidence.sum()) for c in cases])
    click.echo(f"  sentence F1 {np.mean(scores):.3f} (marking everything {everything:.3f})")
    confidence = np.array([answer.confidence for reply in replies for answer in reply.answers])
    gaps = np.bincount((confidence * 4.999).astype(int), confidence - np.concatenate(hits["ours"]))
    click.echo(f"  calibration error {np.abs(gaps).sum() / len(confidence):.3f}")
    silenced = [answerer.ask(without(c.index, c.on_subject), c.question) for c in cases]
    click.echo(
        f"  answerable {np.mean([reply.answerable for reply in replies]):.3f};"
        f" with the evidence removed {np.mean([reply.answerable for reply in silenced]):.3f}"
    )


def report_categories(data: Path, indexes: list[PolicyIndex], encoder: RememberingEncoder) -> None:
    """Cross-validated, since the shipped model has seen these questions."""
    with (data / "questions/privacyqa/categories.csv").open(encoding="utf-8") as file:
        asked = list(csv.DictReader(file))
    right, declined = [], {True: [], False: []}
    for fold in range(3):
        held = asked[fold::3]
        classifier = fit_questions(labelled_questions(data, [r["Query"] for r in held]), encoder)
        answerer = Answerer(encoder, replace(Answerer(encoder).model, questions=classifier))
        for n, row in enumerate(held):
            reply = answerer.ask(indexes[n % len(indexes)], row["Query"])
            has_category = "1" in row.values()
            declined[has_category].append(
                (not reply.answerable, reply.outcome == "not_about_privacy")
            )
            if has_category:
                right.append(
                    (row[CATEGORIES.get(reply.category, "other")] == "1", row["first"] == "1")
                )
    ours, commonest = np.mean(right, axis=0)
    click.echo(f"category among the experts' {ours:.3f} (always the commonest {commonest:.3f})")
    for has_category, name in ((False, "no category"), (True, "a category")):
        shares = np.mean(declined[has_category], axis=0)
        click.echo(f"questions with {name}: declined {shares[0]:.3f}, as off-topic {shares[1]:.3f}")


def report_speed(data: Path, questions: list[str]) -> None:
    answerer = Answerer()
    document = load(data / "pages/policies/raw/hily.html")
    started = time.process_time()
    index = answerer.index(document)
    click.echo(f"indexing {len(document.text.split())} words {time.process_time() - started:.2f} s")
    started = time.process_time()
    ReaderPage(document).html()
    click.echo(f"its reader page {time.process_time() - started:.2f} s")
    times = []
    for question in questions:
        started = time.process_time()
        answerer.ask(index, question)
        times.append(1000 * (time.process_time() - started))
    click.echo(
        "a question: median {:.1f} ms, p99 {:.1f} ms".format(*np.percentile(times, [50, 99]))
    )


@click.command()
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--policyqa", "policies", default=4, help="How many PolicyQA policies, up to 20.")
def main(data: Path, policies: int) -> None:
    encoder = RememberingEncoder()
    answerer = Answerer(encoder)
    cases = list(privacyqa(data, answerer, realign=False))
    report_ranking("PrivacyQA as published", cases, answerer, encoder.embed)
    realigned = list(privacyqa(data, answerer, realign=True))
    report_ranking("PrivacyQA with Keep's evidence realigned", realigned, answerer, encoder.embed)
    if policies:
        report_ranking(
            "PolicyQA", list(policyqa(data, answerer, policies)), answerer, encoder.embed
        )
    report_categories(data, list(dict.fromkeys(case.index for case in cases)), encoder)
    report_speed(data, [case.question for case in cases])


if __name__ == "__main__":
    main()
