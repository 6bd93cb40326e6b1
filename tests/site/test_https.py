"""The manual's own nginx block, in a real nginx in front of `wikirel serve`."""

import os
import random
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
import requests

from tests.site.sites import CHECKOUT, Site, eventually, free_port
from tests.wikis import TINY, write_dump

AROUND = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    %s
}
"""
CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"


@pytest.fixture
def proxied(tmp_path):
    """The site, its public address, and the certificate to trust."""
    if not (nginx := shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    site, port, certificate = Site(tmp_path / "home"), free_port(), tmp_path / "certificate.pem"
    files = ["-out", certificate, "-keyout", tmp_path / "key.pem"]
    subprocess.run(["openssl", *CERTIFICATE.split(), *files], check=True, capture_output=True)
    block = re.search(r"```nginx\n(.*?)```", (CHECKOUT / "docs/deployment.md").read_text(), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{site.port}")
    (tmp_path / "nginx.conf").write_text(AROUND % block.replace("/etc/ssl/wikirel", str(tmp_path)))
    with ExitStack() as stack:
        proxy = stack.enter_context(subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf"]))
        stack.callback(proxy.terminate)
        stack.callback(lambda: (site.process.terminate(), site.process.wait()))
        site.start(WIKIREL_URL=f"https://localhost:{port}")
        yield site, f"https://localhost:{port}", str(certificate)


def test_signing_in_and_uploading_a_dump(proxied, tmp_path):
    site, address, certificate = proxied
    browser = requests.Session()
    browser.trust_env, browser.verify, browser.headers["Origin"] = False, certificate, address

    def submit(page, files=None, **fields):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        answer = browser.post(page.url, {"csrfmiddlewaretoken": token, **fields}, files=files)
        assert answer.ok and answer.history and answer.url.startswith(address), answer.text
        return answer

    assert site.link.startswith(address)
    assert "max-age" in browser.get(site.link).headers["Strict-Transport-Security"]
    assert {cookie.name for cookie in browser.cookies if cookie.secure} >= {"sessionid", "csrftoken"}

    # Far more than nginx lets through by default.
    dump = write_dump(tmp_path / "dump.xml", TINY | {"Talk:Cat": random.Random(0).randbytes(3_000_000).hex()})
    form = browser.get(f"{address}/admin/relatedness/build/add/")
    job = submit(submit(form, {"upload": ("dump.xml", dump.read_bytes())}, links_only="on"), name="zoo")
    eventually(lambda: "Loaded 16 articles" in browser.get(job.url).text)
    assert browser.get(f"{address}/api/v1/compare", params={"a": "cat", "b": "dog", "wiki": "zoo"}).ok
    assert browser.get(f"{address}/static/wikirel/site.css").headers["Content-Encoding"] == "gzip"
    assert requests.get(site.url, allow_redirects=False).headers["Location"].startswith("https://")
