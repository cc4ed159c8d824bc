"""The set-up form's question of what a label means."""

from django import forms

from classifier_study.method.design.plan_records import LabelCount, Plan
from evalsite.core.wording import counted

_MEANINGS = {"": "Choose", "relevant": "Relevant", "irrelevant": "Irrelevant", "unjudged": "Not judged"}
UNLESS_CLASSES = "unless-classes"


def meaning_field(label: LabelCount, plan: Plan | None, *, required: bool) -> forms.ChoiceField:
    """Ask what a label means, starting from what it does in the plan, or else by default."""
    either = {UNLESS_CLASSES: "Not judged, unless the labels are classes"} if _may_be_class(label) else {}
    return forms.ChoiceField(
        label=f"Label “{label.name}” ({counted(label.judgments, 'judgment')})",
        choices=_MEANINGS | either,
        initial=_saved_meaning(label, plan),
        required=required,
        error_messages={"required": "Say what this label means."},
    )


def _may_be_class(label: LabelCount) -> bool:
    """Tell whether this is a -1 beside a 0: TREC's mark for not judged, but among classes one like the rest."""
    return (label.name, label.meaning) == ("-1", "unjudged")


def _saved_meaning(label: LabelCount, plan: Plan | None) -> str | None:
    if not (plan and plan.settings.classes_as_topics):
        meaning = plan.labels.get(label.name, label.meaning) if plan else label.meaning
        return UNLESS_CLASSES if meaning == "unjudged" and _may_be_class(label) else meaning
    unjudged = plan.settings.unjudged_labels
    if label.name in (unjudged or ()):
        return "unjudged"
    if _may_be_class(label):
        return UNLESS_CLASSES
    # A word such as "skip" is a class, once the settings list what is not judged and leave it out.
    return None if label.meaning == "unjudged" and unjudged is not None else label.meaning
