"""Made-up office mail with made-up judgments, for the demo and as a sample of the plain layouts."""

import random
from collections.abc import Sequence

from evalsite.core.writing.tables import Table

AUTHORITY = "senior"
DOCUMENTS = 240

_SUBJECTS = {
    "pricing": "the discount, our price list, the rebate, a rival's quote, the markup, the tariff",
    "safety": "the valve test, the recall, an injury report, the inspection, the leak, the warning label",
    "hiring": "the job offer, the interview, a reference, the salary band, the shortlist, the vacancy",
    "shipping": "the freight bill, the late pallet, customs papers, the carrier, the warehouse",
    "audit": "the ledger, the missing receipts, the write-off, the year-end accounts, the expense claims",
    "patents": "the prior art, the licence fee, the prototype, the filing date, the infringement letter",
}
_CHATTER = (
    "the canteen menu, the car park, the summer party, the printer, the rota, the new chairs, the newsletter"
)
_SENTENCES = (
    "Can we go over {} on Monday?",
    "I have attached my notes on {}.",
    "Nobody has told me about {} yet.",
    "Please keep {} between us for now.",
    "The board asked about {} again.",
    "Sorry for the slow reply on {}.",
    "Who is dealing with {} this week?",
)
# How many of a topic's phrases an assessor needs to see, how erratic they are, and how many they misread.
_ASSESSORS = {AUTHORITY: (0.9, 0.35, 0), "junior": (0.7, 0.45, 3), "contractor": (1.3, 0.55, 1)}


def sample_tables() -> dict[str, Table]:
    """The documents and the judgments, the same on every call."""
    chance = random.Random(1)
    phrases = {topic: text.split(", ") for topic, text in _SUBJECTS.items()}
    everything = [phrase for each in phrases.values() for phrase in each] + _CHATTER.split(", ")
    mail = {}
    for number in range(1, DOCUMENTS + 1):
        subject = chance.choice(list(phrases.values()))
        mail[f"made-up-{number}"] = chance.sample(subject, chance.randint(1, 3)) + chance.sample(
            everything, 2
        )
    documents = [
        [doc_id, " ".join(chance.choice(_SENTENCES).format(phrase) for phrase in mentioned)]
        for doc_id, mentioned in mail.items()
    ]
    judgments: list[Sequence[str | int]] = []
    for topic, own in phrases.items():
        for assessor, (needed, noise, misread) in _ASSESSORS.items():
            cues = {*own, *chance.sample(everything, misread)}
            for doc_id, mentioned in mail.items():
                seen = len(cues.intersection(mentioned)) * 0.8 + chance.gauss(0, noise)
                judgments.append([topic, doc_id, assessor, int(seen > needed)])
    return {
        "documents": Table("documents", ["doc_id", "text"], documents),
        "judgments": Table("judgments", ["topic", "doc_id", "assessor", "label"], judgments),
    }
