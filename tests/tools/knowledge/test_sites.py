"""Importing a shop's help pages, from loopback servers."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from typer.testing import CliRunner

from kefu.cli import app
from kefu_tools.contract.errors import DataError
from kefu_tools.importers import site_client, sites
from kefu_tools.importers.knowledge import import_knowledge
from tests.tools.knowledge.shelves import add, everything


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path, (404, {}, ""))
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(pages):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.pages, server.asked, server.url = pages, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def links(*addresses):
    return "<h1>Help</h1>" + "".join(f'<p><a href="{address}">An article</a></p>' for address in addresses)


def article(title, text):
    return f"<header>Free delivery!</header><h1>{title}</h1><p>{text}</p><footer>© Shop</footer>"


def redirect(address):
    return 302, {"Location": address}, ""


def sitemap(*addresses, index=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    listed = "".join(f"<{entry}><loc> {address} </loc></{entry}>" for address in addresses)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</{root}>'


def texts(knowledge):
    return [text for _, text in everything(knowledge)]


def test_a_help_centre_is_read_under_its_own_path_and_cited_by_address(knowledge, serve):
    site = serve(
        {
            "/help": redirect("/help/"),
            "/help/": links("fees#top", "fees?from=menu", "zh", "staff", "search", "/helpers", "/cart", "gone"),
            "/help/fees": article("Fees", 'Returns are free with <a href="/label">our label</a>.'),
            "/help/fees?from=menu": article("Fees", 'Returns are free with <a href="/label">our label</a>.'),
            "/help/zh": ('<meta charset="gbk">' + article("运费", "每单八元。").replace("©", "")).encode("gbk"),
            "/help/staff": '<meta name="audience" content="staff">' + article("Codes", "Give SORRY50."),
            "/robots.txt": "User-agent: *\nDisallow: /help/search",
        }
    )
    report = import_knowledge(knowledge, [f"{site.url}/help"])
    assert everything(knowledge) == [
        (f"{site.url}/help/fees › Fees", f"Returns are free with our label ({site.url}/label)."),
        (f"{site.url}/help/zh › 运费", "每单八元。"),
    ]
    assert not {"/cart", "/helpers", "/label", "/help/search"} & set(site.asked)
    assert "gone (answers 404)" in report.warnings[0] and "staff (audience: staff)" in report.warnings[1]


def test_a_sitemap_index_is_followed_and_may_be_zipped(knowledge, serve):
    site = serve({"/a": article("Fees", "None."), "/logo": (200, {"Content-Type": "image/png"}, b"\x89PNG")})
    site.pages["/sitemap.xml"] = sitemap(f"{site.url}/pages.xml.gz", index=True)
    site.pages["/pages.xml.gz"] = gzip.compress(sitemap(f"{site.url}/a", f"{site.url}/logo").encode())
    import_knowledge(knowledge, [f"{site.url}/sitemap.xml"])
    assert texts(knowledge) == ["None."]


def test_no_link_redirect_or_sitemap_leads_to_another_site(knowledge, serve):
    other = serve({"/a": article("Other", "Not ours.")})
    away = f"{other.url}/a"
    site = serve({"/": links(away, "/moved", "/a"), "/moved": redirect(away), "/a": article("Fees", "None.")})
    site.pages["/pages.xml"] = sitemap(away, f"{site.url}/moved", f"{site.url}/a")
    site.pages["/index.xml"] = sitemap(away, index=True)
    for start in ("/", "/pages.xml"):
        assert "leads to another site" in import_knowledge(knowledge, [site.url + start]).warnings[0]
    for start in ("/moved", "/index.xml"):
        with pytest.raises(DataError, match="leads to another site"):
            import_knowledge(knowledge, [site.url + start])
    assert (other.asked, texts(knowledge)) == ([], ["None."])


def test_importing_again_drops_a_deleted_page_but_an_outage_drops_nothing(knowledge, serve):
    site = serve({"/": links("/a", "/b"), "/a": article("A", "One."), "/b": article("B", "Two.")})
    import_knowledge(knowledge, [site.url])
    add(knowledge, "hours.md", "Nine to five.")
    site.pages["/b"] = 503, {"Retry-After": "0"}, ""
    with pytest.raises(DataError, match="/b answers 503"):
        import_knowledge(knowledge, [site.url])
    assert len(texts(knowledge)) == 3
    del site.pages["/b"]
    assert import_knowledge(knowledge, [f"{site.url}/"]).removed == 1
    assert sorted(texts(knowledge)) == ["Nine to five.", "One."]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (links(*range(9)), "more than the limit of 5 pages"),
        ("x" * 2000, "larger than the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(9000))), "larger than the limit"),
        (redirect("/"), "redirects more than 5 times"),
        (redirect("/account/login?next=/"), "needs a login"),
        ("<div id=app></div><script>draw()</script>", "need JavaScript"),
    ],
    ids=["pages", "size", "packed", "loop", "login", "script"],
)
def test_a_site_that_cannot_be_read_is_refused_with_the_cause(knowledge, serve, monkeypatch, page, cause):
    monkeypatch.setattr(sites, "MAX_PAGES", 5)
    monkeypatch.setattr(site_client, "MAX_PAGE_BYTES", 1000)
    with pytest.raises(DataError, match=cause):
        import_knowledge(knowledge, [serve({"/": page}).url])


def test_the_command_takes_an_address(serve):
    site = serve({"/faq": article("Fees", "None.")})
    result = CliRunner().invoke(app, ["import", "knowledge", f"{site.url}/faq", "--dry-run"])
    assert "Passages: 1 added" in result.output
