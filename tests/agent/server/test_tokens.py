import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from kefu.home import Home
from kefu.server.tokens import TokenError, read_token, sign_token, signing_secret
from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError
from tests.agent.server.serving import MESSAGES

SECRET = "s" * 64


def signed(secret=SECRET, algorithm="HS256", lasts=60, **claims):
    claims = {"sub": "c1001", "exp": int(time.time()) + lasts} | claims
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, secret, algorithm)


def secret_of(**settings):
    with Home(load_settings(**settings), empty=True) as home:
        return signing_secret(home)


def test_a_backend_needs_only_sub_and_exp_and_its_clock_may_run_ahead():
    claims = read_token(SECRET, signed(iat=int(time.time()) + 30, iss="shop"))
    assert (claims.sub, claims.role) == ("c1001", "customer")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lasts": -1}, "expired"),
        ({"exp": None}, "needs sub"),
        ({"sub": None}, "needs sub"),
        ({"sub": ""}, "needs sub"),
        ({"sub": 1001}, "a string"),
        ({"role": "admin"}, "customer or staff"),
        ({"exp": 1_900_000_000_000}, "milliseconds"),
        ({"secret": "x" * 64}, "this shop's secret"),
        ({"algorithm": "HS512"}, "HS256"),
        ({"algorithm": "none", "secret": None}, "HS256"),
    ],
)
def test_a_bad_token_is_refused_with_its_cause(options, cause):
    with pytest.raises(TokenError, match=cause):
        read_token(SECRET, signed(**options))


def test_a_subject_may_be_in_any_script():
    assert read_token(SECRET, sign_token(SECRET, "小 林", role="staff")).sub == "小 林"


def test_every_api_route_wants_a_token_before_it_reads_the_body(serve):
    site = serve()
    paths = site.anyone.get("/openapi.json").json()["paths"]
    public = ("/healthz", "/metrics", "/v1/guests", "/v1/visitors", "/v1/channels/")
    routes = [(method, path) for path in paths for method in paths[path] if not path.startswith(public)]
    assert ("post", "/v1/threads/{thread}/photos") in routes
    for method, path in routes:
        refused = site.anyone.request(method, path, content="{", headers={"Content-Type": "application/json"})
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer"), path
        wrong_role = site.customer if "/staff/" in path else site.staff
        assert wrong_role.request(method, path).status_code == 403, path


def test_tokens_expire_in_real_time_though_the_shops_clock_is_frozen(serve):
    site = serve()
    assert site.client(signed(site.secret)).get(MESSAGES).status_code == 200
    assert site.client(signed(site.secret, lasts=-1)).get(MESSAGES).status_code == 401


def test_each_home_makes_its_own_secret_that_only_its_owner_reads(tmp_path):
    first, second = secret_of(home=tmp_path / "a"), secret_of(home=tmp_path / "b")
    assert first != second
    assert secret_of(home=tmp_path / "a") == first
    assert (tmp_path / "a" / "token-secret").stat().st_mode & 0o777 == 0o600


def test_workers_that_start_together_agree_on_the_secret(each_database, home):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(signing_secret, [home] * 8))) == 1


@pytest.mark.parametrize("each_database", [pytest.param("postgres", marks=pytest.mark.postgres)], indirect=True)
def test_workers_with_different_homes_share_the_secret_on_postgres(each_database, tmp_path):
    assert secret_of(home=tmp_path / "a") == secret_of(home=tmp_path / "b")


def test_a_setting_replaces_the_secret_but_not_with_a_weak_one(monkeypatch):
    monkeypatch.setenv("KEFU_SERVER__SECRET", SECRET)
    assert secret_of() == SECRET
    monkeypatch.setenv("KEFU_SERVER__SECRET", "hunter2")
    with pytest.raises(SettingsError, match="at least 32"):
        secret_of()


def test_an_emptied_secret_file_signs_nothing(home):
    (home.settings.home / "token-secret").write_text("\n")
    with pytest.raises(SettingsError, match="Delete it"):
        signing_secret(home)
