ACCOUNTS = "/api/v1/accounts/"


def test_an_admin_invites_a_researcher_who_chooses_a_password(admin, client):
    made = admin.post(ACCOUNTS, {"username": "newcomer"}).json()
    assert (made["admin"], made["active"], made["has_password"]) == (False, True, False)
    link = admin.post(f"{ACCOUNTS}{made['id']}/password-link/").json()["url"]
    assert client.post(link, {"password": "four unrelated words", "again": "four unrelated words"}).url == "/"
    assert admin.get(ACCOUNTS).json()["results"][1]["has_password"]


def test_a_taken_name_and_a_weak_password_are_refused(admin):
    assert "already" in admin.post(ACCOUNTS, {"username": "ADMIN"}).json()["error"]["message"]
    assert admin.post(ACCOUNTS, {"username": "newcomer", "password": "1234"}).status_code == 400
    assert admin.get(ACCOUNTS).json()["count"] == 1


def test_disabling_an_account_ends_its_tokens_for_good(admin, api, researcher):
    assert not admin.patch(f"{ACCOUNTS}{researcher.pk}/", {"active": False}).json()["active"]
    assert api.get(f"{ACCOUNTS}me/").status_code == 401
    assert admin.post(f"{ACCOUNTS}{researcher.pk}/password-link/").status_code == 400
    assert admin.patch(f"{ACCOUNTS}{researcher.pk}/", {"active": True}).json()["active"]
    assert api.get(f"{ACCOUNTS}me/").status_code == 401


def test_the_only_admin_cannot_step_down_until_there_is_another(admin, researcher):
    own = f"{ACCOUNTS}{admin.get(f'{ACCOUNTS}me/').json()['id']}/"
    assert admin.patch(own, {"admin": False}).status_code == 400
    assert admin.patch(f"{ACCOUNTS}{researcher.pk}/", {"admin": True}).json()["admin"]
    assert admin.patch(own, {"admin": False}).status_code == 200
    assert admin.get(ACCOUNTS).status_code == 403
