"""Behind nginx, with TLS and under a sub-path, given nothing but EVALSITE_URL."""

import re
from urllib.parse import urljoin

import pytest
import requests
from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.evalsite.server.load import large_download, stored_clicks, thesauri
from tests.servers import Server, certify, program
from tests.site.stored.make import BACKUP
from tests.stack import ROOT, Stack, Visitor, kill

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        location / {{ return 418; }}
        {location}
    }}
}}
"""

LOCATIONS = {
    "as in the docs": ("/evalsite", None),
    # The worst case: the prefix is also the name of one of our own routes.
    "prefix stripped": ("/comparisons", "location /comparisons/ { proxy_pass http://127.0.0.1:8000/; }"),
    "host passed on": (
        "/lab/eval",
        "location /lab/eval/ { proxy_pass http://127.0.0.1:8000; proxy_set_header Host $host; }",
    ),
}


class Nginx(Server):
    def __init__(self, location):
        self.nginx, self.location = program("nginx"), location
        super().__init__()

    def command(self):
        certify(self.folder)
        (self.folder / "nginx.conf").write_text(CONFIGURATION.format(port=self.port, location=self.location))
        return [self.nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


@pytest.mark.parametrize("case", LOCATIONS)
def test_from_set_up_to_a_saved_vote(case, tmp_path, new_tab):
    prefix, location = LOCATIONS[case]
    location = (
        location or re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)[1]
    )
    with Stack(tmp_path) as stack, Nginx(location.replace(":8000", f":{stack.port}")) as nginx:
        stack.env["EVALSITE_URL"] = public = f"https://localhost:{nginx.port}{prefix}"
        stack.serve(command="web")
        tab, answers = new_tab(ignore_https_errors=True), []
        tab.on("response", lambda response: answers.append(response))

        tab.goto(stack.link("set-up"))
        for label, text in {"User name": "ada", "New password": PASSWORD, "The same again": PASSWORD}.items():
            tab.get_by_label(label).fill(text)
        tab.get_by_role("button", name="Create the account").click()
        tab.get_by_role("link", name="New comparison").click()
        tab.locator("[name=kind][value=thesaurus]").check()
        for side, file in zip("ab", thesauri(tmp_path, 2, 2), strict=True):
            tab.locator(f"[name=files_{side}]").set_input_files(file)
        tab.locator("main form .primary").click()
        tab.locator("[name=open]").click()
        link = tab.locator("input[readonly][value*='/e/']").first.input_value()
        assert link.startswith(f"{public}/e/")
        assert {(cookie["secure"], cookie["path"]) for cookie in tab.context.cookies()} == {(True, prefix)}

        tab.goto(link)
        tab.get_by_role("button", name="Start").click()
        with tab.expect_response("**/save"):
            tab.get_by_role("button", name=re.compile("^Plus: ")).first.click()
        expect(tab.get_by_role("status")).to_have_text("Saved")
        assert len(stored_clicks(stack)) == 1
        for path in ("/api/v1/schema/", "/people", "/healthz"):
            tab.request.get(public + path, fail_on_status_code=True)

        assert [each.url for each in answers if each.status >= 400 or not each.url.startswith(public)] == []
        assert {each.request.headers.get("referer") for each in answers} <= {
            None,
            f"https://localhost:{nginx.port}/",
        }
        assert "max-age" in answers[0].headers["strict-transport-security"]
        assert Visitor(stack.url).get("/healthz", headers={"Host": "stranger.example"}).status_code == 400


def test_under_a_sub_path_no_page_links_out_of_it(tmp_path):
    with Stack(tmp_path) as stack:
        stack.env["EVALSITE_URL"] = f"{stack.url}/lab"
        stack.run("restore", BACKUP)
        stack.serve(command="web")
        admin, seen, waiting = Visitor(stack.url), set(), ["/lab/"]
        admin.submit("/lab/sign-in/", {"username": "admin", "password": PASSWORD})
        while waiting:
            page = admin.get(waiting.pop())
            assert page.ok, page.url
            for link in re.findall(r'(?:href|src|action)="([^"#?]+)', page.text):
                path = urljoin(page.url, link).removeprefix(stack.url)
                assert path.startswith(("/lab/", "data:")), f"{link} on {page.url}"
                if path.endswith("/") and path not in seen and f'action="{link}' not in page.text:
                    seen.add(path)
                    waiting.append(path)
        assert {"/lab/studies/1/", "/lab/comparisons/2/evaluators/", "/lab/people/"} < seen


def test_a_proxy_may_call_the_site_by_a_private_name_and_is_told_what_to_do_about_another(tmp_path):
    with Stack(tmp_path, EVALSITE_URL="https://lab.example.org") as stack:
        stack.serve(command="web")
        hosts = ["evalsite.internal:8000", "web.lab.svc.cluster.local", "host.docker.internal", "app.example"]
        *private, other = (Visitor(stack.url).get("/sign-in/", headers={"Host": host}) for host in hosts)
        assert [answer.status_code for answer in private] == [200] * 3
        assert other.status_code == 400
        assert "proxy_set_header Host" in other.text
        assert "proxy_set_header Host" in stack.log


def test_a_download_that_breaks_off_is_an_error_even_behind_a_proxy_that_speaks_http_1_0(tmp_path):
    location = "location /comparisons/ {{ proxy_pass http://127.0.0.1:{}; proxy_http_version 1.0; }}"
    with Stack(tmp_path) as stack, Nginx(f"proxy_buffering off; {location.format(stack.port)}") as nginx:
        web = stack.serve(command="web")
        path, cookies = large_download(stack, 60), stack.admin().cookies.get_dict()
        with Visitor(f"https://localhost:{nginx.port}") as visitor:
            certificate = str(nginx.folder / "certificate.pem")
            download = visitor.get(path, cookies=cookies, stream=True, verify=certificate)
            assert download.status_code == 200
            kill(web)
            with pytest.raises(requests.exceptions.ChunkedEncodingError, match="IncompleteRead"):
                assert download.content
