import pytest

from comparisons.models import Comparison
from evalsite.workspace.models import Upload
from tests.comparisons.voting import distinct_lists, draft, opened, started, vote

pytestmark = pytest.mark.django_db


def test_any_of_twelve_systems_can_be_renamed(signed_in, researcher):
    path = f"/comparisons/{opened(*distinct_lists(12, 1), owner=researcher).pk}/settings/"
    given = {field.name: field.value() or "" for field in signed_in.get(path).context["form"]}
    assert signed_in.post(path, given | {"system_l": "Last", "system_c": "Third"}).status_code == 302
    names = Comparison.objects.get().system_names
    assert (names[:3], names[11]) == (("alpha", "beta", "Third"), "Last")


def test_duplicating_a_draft_that_is_still_being_read_says_to_wait(signed_in, researcher):
    path = f"/comparisons/{draft(owner=researcher).pk}/settings/"
    Upload.objects.update(state=Upload.State.UNREAD)
    assert "still being read" in signed_in.post(path, {"action": "duplicate"}, follow=True).text
    assert Comparison.objects.count() == 1


def test_someone_who_quit_before_the_check_has_not_finished_and_closing_is_invited_once_they_have(
    signed_in, researcher, api
):
    comparison = opened(*distinct_lists(2, 1), owner=researcher, checks=1)
    path, evaluator = f"/comparisons/{comparison.pk}/evaluators/", started(comparison)
    for page, finished in (1, False), (2, True):
        vote(evaluator, page)
        shown = signed_in.get(path).text
        assert ["Everyone has finished" in shown, ">Yes<" in shown, "1 to do" not in shown] == [finished] * 3
        assert api.get(f"/api/v1{path}1/").json()["earned_code"] == finished
    closed = signed_in.post(path, {"action": "close"}, follow=True).text
    assert "Everyone has finished" not in closed
    assert 'data-confirm="Reopen voting? Any vote' in closed
