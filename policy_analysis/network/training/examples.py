"""The windows of one epoch, each with its targets."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from torch import Tensor
from torch.nn import functional

from policy_analysis.labels import Passage, TaggedText
from policy_analysis.network.inputs import WINDOW, Role, Tokenizer, Window, plain_text, unit_text
from policy_analysis.network.training.targets import Target, text_target, unit_target

_ANSWERS_SHARE = 0.4  # of a question's vector, which thus leans toward the words of its answers
_unit_target, _text_target = cache(unit_target), cache(text_target)


@dataclass(frozen=True)
class Example:
    window: Window
    targets: list[Target]
    vectors: list[Tensor]


@dataclass(frozen=True)
class TrainingSet:
    passages: Sequence[Passage]
    texts: Sequence[TaggedText]

    def sentences(self) -> Iterator[str]:
        for passage in self.passages:
            yield from (unit_text(passage.section.units[row]) for row in passage.rows)
        yield from (plain_text(one.text) for one in self.texts)

    def epoch(
        self, tokenizer: Tokenizer, vectors: Mapping[str, Tensor], rng: random.Random
    ) -> list[Example]:
        """Shuffled, and with sections cut at other places each time."""
        examples = []
        for passage in self.passages:
            section, size = passage.section, rng.randint(WINDOW // 2, WINDOW)
            if rng.random() < 0.15:  # many policies come with no outer headings
                section = replace(section, parent=None)
            for rows, window in tokenizer.section_windows(
                section, passage.rows, size, rng.getrandbits(31)
            ):
                targets = [_unit_target(passage.labels[row - passage.rows.start]) for row in rows]
                meanings = [vectors[unit_text(section.units[row])] for row in rows]
                examples.append(Example(window, targets, meanings))
        # Wording is short, so it is shown twice at little cost.
        for one in (*self.texts, *(text for text in self.texts if text.role != Role.QUESTION)):
            vector = vectors[plain_text(one.text)]
            for answer in one.answers:
                vector = vector + vectors[unit_text(answer)] * _ANSWERS_SHARE / len(one.answers)
            window = tokenizer.text_window(_retyped(one, rng), one.role)
            meaning = functional.normalize(vector, dim=0)
            examples.append(Example(window, [_text_target(one.tags)], [meaning]))
        rng.shuffle(examples)
        return examples


def _retyped(one: TaggedText, rng: random.Random) -> str:
    """As someone else might type it: in another case, or with a slip of the finger."""
    text = rng.choice([one.text, one.text, one.text.lower().rstrip(".? "), one.text.capitalize()])
    if one.role == Role.QUESTION and len(text) > 12 and rng.random() < 0.25:
        at = rng.randrange(len(text) - 1)
        slip = rng.choice([text[at + 1], text[at + 1] + text[at], text[at] + text[at : at + 2]])
        return text[:at] + slip + text[at + 2 :]
    return text
