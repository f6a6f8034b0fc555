"""One tenant's files and settings, in one language and at one size."""

import json
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

from benchmarks.serving.population import SETTINGS

QUERY = "information_type=location AND NOT choice_type=opt_out"
_CATEGORIES = ("functional", "analytics", "personalization", "advertising")


@dataclass(frozen=True)
class Wording:
    purposes: tuple[str, ...]  # one for each category, with a place for a data field and a vendor
    data_fields: tuple[str, ...]
    question: str
    sale: str


WORDING = {
    "en": Wording(
        (
            "Remember your {} with {}",
            "Measure visits by {} with {}",
            "Recommend products by {} with {}",
            "Show you advertising by {} with {}",
        ),
        ("email address", "location", "purchase history", "device type", "pages visited"),
        "do you track where i am",
        "We may sell your location to data brokers.",
    ),
    "de": Wording(
        (
            "{} mit {} speichern",
            "Besuche nach {} mit {} messen",
            "Produkte nach {} mit {} empfehlen",
            "Werbung nach {} mit {} anzeigen",
        ),
        ("E-Mail-Adresse", "Standort", "Kaufverlauf", "Gerätetyp", "besuchte Seiten"),
        "verfolgt ihr meinen Standort",
        "Wir können Ihren Standort an Datenhändler verkaufen.",
    ),
    "fr": Wording(
        (
            "Mémoriser : {}, avec {}",
            "Mesurer l’audience par {} avec {}",
            "Recommander des produits par {} avec {}",
            "Afficher des publicités par {} avec {}",
        ),
        ("adresse e-mail", "localisation", "achats", "type d’appareil", "pages visitées"),
        "suivez-vous ma position",
        "Nous pouvons vendre votre localisation à des courtiers en données.",
    ),
}


@dataclass(frozen=True)
class Case:
    data: Path
    folder: Path
    language: str
    scale: int

    @property
    def wording(self) -> Wording:
        return WORDING[self.language]

    @property
    def is_english(self) -> bool:
        """What reads no wording is measured in English alone."""
        return self.language == "en"

    @property
    def people(self) -> range:
        return range(1000 * self.scale)

    def settings(self, count: int = 0, vendor: str = "Acme") -> list[dict[str, Any]]:
        """20 for each step of the scale, each worded differently."""
        kinds = product(zip(_CATEGORIES, self.wording.purposes, strict=True), range(5))
        copies = product(range(1000), zip(SETTINGS, kinds, strict=True))
        return [
            setting
            | {
                "id": f"{setting['id']}{copy or ''}",
                "purpose": purpose.format(field, f"{vendor} {self.scale}.{copy}"),
                "category": category,
                "data_fields": [field],
            }
            for copy, (setting, ((category, purpose), number)) in islice(
                copies, count or 20 * self.scale
            )
            for field in [self.wording.data_fields[number]]
        ]

    def write_files(self) -> None:
        text, settings, people = self._policy_text(), self.settings(), self.people
        decisions = (
            f'p{n},shop,"{one["purpose"]}",{one["data_fields"][0]},{(n + i) % 3 > 0}'
            for n in people
            for i, one in enumerate(settings[n % 4 : 20 : 4])
        )
        files = {
            "policy.md": [text],
            "edited.md": [text, "", self.wording.sale],
            "draft.md": [self.wording.sale, "", text],
            "answers.csv": ["subject,q1,q2,q3", *(f"p{n},{n % 7 + 1},4,2" for n in people)],
            "log.csv": [
                "subject,setting,decision",
                *(f"p{n},functional-email,yes" for n in people),
            ],
            "decisions.csv": ["subject,site,purpose,data_field,decision", *decisions],
        }
        for name, lines in files.items():
            (self.folder / name).write_text("\n".join(lines), "utf-8")

    def _policy_text(self) -> str:
        """Real policies, end to end. No two cases share one, so that none finds it in a cache."""
        with (self.data / f"policies/corpus/{self.language}.jsonl").open(encoding="utf-8") as file:
            texts = [json.loads(line)["text"] for line in file]
        text = "\n\n".join(texts if self.scale == 1 else reversed(texts))
        return text[: text.index("\n", 20_000 * self.scale)]
