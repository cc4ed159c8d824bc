"""The Cost tab. Whoever manages the study keeps its prices; a colleague can try others."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from classifier_study.method.cost import ASSUMPTION, Prices, costs_at
from classifier_study.models import Study
from classifier_study.services import outcomes
from classifier_study.views.results import finished, tab
from evalsite.workspace import access
from evalsite.workspace.forms import errors_on


class CostForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None, assessors: list[str], kept: dict[str, Any]) -> None:
        """Ask for each assessor's price, starting from those `kept`, perhaps for a study with other assessors."""
        super().__init__(data, initial=kept)
        self.assessors = assessors
        for place, name in enumerate(assessors):
            label = f"A label by {name}{'' if place else ' (the authority)'}"
            initial = kept.get("label_prices", {}).get(name)
            self.fields[f"price-{place}"] = forms.FloatField(label=label, min_value=0, initial=initial)
        self.fields["review_price"] = forms.FloatField(label="Reviewing one document", min_value=0)
        self.fields["collection_size"] = forms.IntegerField(label="Documents in the collection", min_value=1)

    def prices(self) -> Prices:
        given = self.cleaned_data
        label_prices = {name: given[f"price-{place}"] for place, name in enumerate(self.assessors)}
        prices = Prices(label_prices, given["review_price"], given["collection_size"])
        prices.check(self.assessors)
        return prices


def cost(request: HttpRequest, pk: int) -> HttpResponse:
    study, keeping = finished(request, pk), request.method not in ("GET", "HEAD")
    if keeping:
        access.managed(request, Study, pk)
    data = request.POST if keeping else request.GET or None
    form = CostForm(data, study.report.assessors, study.stored_prices or {})
    prices = None if form.is_bound else outcomes.prices(study)
    if form.is_valid():
        with errors_on(form):
            prices = form.prices()
            if keeping:
                outcomes.keep_prices(study, prices)
                return redirect("classifier_study:cost", pk)
    costs = costs_at(study.report, prices)
    return tab(request, study, "cost", form=form, costs=costs, assumption=ASSUMPTION)
