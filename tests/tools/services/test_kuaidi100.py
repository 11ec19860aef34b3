import hashlib
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from kefu_tools.contract.errors import UnavailableError
from kefu_tools.services.kuaidi100 import Kuaidi100
from kefu_tools.services.shop_settings import Kuaidi100Settings
from kefu_tools.shop.records import Order, Parcel

PARCEL = Parcel(number="SF123", order_id="A1", carrier="顺丰速运")
ORDER = Order(id="A1", customer_id="c1", status="shipped", total=5, currency="CNY", phone="138 0000 0001")
SCANS = [
    {"ftime": "2026-06-23 09:00:00", "context": "感谢使用", "status": "签收", "areaName": "北京,海淀区"},
    {"ftime": "2026-06-22 14:30:00", "context": "已签收", "status": "签收", "areaName": None},
    {"ftime": "2026-06-21 08:00:00", "context": "已揽收", "status": "揽收"},
]


def answer(state="3", **changes):
    return {"message": "ok", "nu": "SF123", "status": "200", "state": state, "data": SCANS} | changes


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.asked.append(json.loads(form["param"]))
        sign = hashlib.md5(f"{form['param']}the-key{form['customer']}".encode()).hexdigest().upper()
        body = self.server.answer if form["sign"] == sign else {"result": False, "returnCode": "503"}
        time.sleep(self.server.delay)
        if body is not None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def api():
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.asked, server.answer, server.delay, server.now = [], answer(), 0, 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def tracker(api, key="the-key", **settings):
    url = f"http://127.0.0.1:{api.server_port}/poll/query.do"
    return Kuaidi100(Kuaidi100Settings(customer="C1", key=key, url=url, **settings), lambda: api.now)


def test_a_signed_parcel_has_the_time_of_the_signature_and_is_not_asked_about_again(api):
    parcel = tracker(api).track(PARCEL, ORDER)
    assert (parcel.status, parcel.signed_at) == ("signed", datetime.fromisoformat("2026-06-22T14:30+08:00"))
    assert (parcel.location, parcel.scans[0].text) == ("北京,海淀区", "已揽收")
    assert tracker(api).track(parcel, ORDER) == parcel
    assert api.asked == [{"com": "shunfeng", "num": "SF123", "resultv2": "1", "phone": "13800000001"}]


@pytest.mark.parametrize(
    ("state", "status"),
    [
        ("0", "in_transit"),
        ("1002", "in_transit"),
        ("501", "out_for_delivery"),
        ("13", "problem"),
        ("4", "returned"),
        ("99", "unknown"),
    ],
)
def test_no_other_state_counts_as_a_signature(api, state, status):
    api.answer = answer(state)
    parcel = tracker(api).track(PARCEL, ORDER)
    assert (parcel.status, parcel.signed_at) == (status, None)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (answer(result=False, returnCode="500"), "no scans"),
        (answer(status="201"), "code 201"),
        (answer(data=[]), "no scans"),
        (answer(data=[{"ftime": "2026-06-22 14:30:00", "context": "查无结果"}]), "no scans"),
        ({"result": False, "returnCode": "408", "message": "13800000001"}, "phone number does not match"),
        (answer(nu="SF999"), "another parcel"),
        (answer(data=[{"ftime": "soon"}]), "could not be read"),
        (b"<html>", "could not be read"),
        (None, "did not answer"),
    ],
)
def test_a_failure_is_an_outage_even_if_it_carries_a_state(api, caplog, body, cause):
    api.answer = body
    with pytest.raises(UnavailableError, match=cause):
        tracker(api).track(PARCEL, ORDER)
    assert cause in caplog.text
    assert "13800000001" not in caplog.text
    assert "the-key" not in caplog.text


def test_a_wrong_key_names_the_setting(api):
    with pytest.raises(UnavailableError, match=r"check kuaidi100\.customer"):
        tracker(api, "wrong").track(PARCEL, ORDER)


def test_a_parcel_is_asked_about_once_in_half_an_hour_however_many_ask(api):
    api.answer, api.delay, live = answer("0"), 0.05, tracker(api)
    with ThreadPoolExecutor(4) as pool:
        for api.now, expected in ((0, 1), (1799, 1), (1801, 2)):
            assert len(set(pool.map(lambda _: live.track(PARCEL, ORDER), range(4)))) == 1
            assert len(api.asked) == expected


@pytest.mark.parametrize(("body", "requests"), [(None, 2), (answer(data=[]), 1)])
def test_only_a_request_that_got_no_answer_is_repeated_after_a_minute(api, body, requests):
    api.answer, live = body, tracker(api)
    for api.now in (0, 30, 61):
        with pytest.raises(UnavailableError):
            live.track(PARCEL, ORDER)
    assert len(api.asked) == requests


@pytest.mark.parametrize(
    ("carrier", "code", "phone"),
    [
        ("", "shunfeng", "0003"),
        ("中通快递", "zhongtong", "0003"),
        ("YTO Express", "yuantong", None),
        ("Own Van", "van", None),
    ],
)
def test_the_carrier_is_named_by_its_code_and_gets_a_phone_only_if_it_needs_one(api, carrier, code, phone):
    parcel, order = PARCEL.model_copy(update={"carrier": carrier}), ORDER.model_copy(update={"phone": "1******0003"})
    tracker(api, carriers={"own van": "van"}).track(parcel, order)
    assert (api.asked[0]["com"], api.asked[0].get("phone")) == (code, phone)


def test_an_unknown_carrier_is_not_guessed(api):
    with pytest.raises(UnavailableError, match="Own Van"):
        tracker(api).track(PARCEL.model_copy(update={"carrier": "Own Van"}), ORDER)
    assert api.asked == []


@pytest.mark.parametrize(
    ("phone", "sent"),
    [
        ("18412345678-1234", "1234"),
        ("+86 18412345678 转 1234", "1234"),
        ("184****5678-1234", "1234"),
        ("184-1234-5678", "18412345678"),
        ("+86-184-1234-5678", "18412345678"),
    ],
)
def test_a_stand_in_number_is_checked_by_its_extension(api, phone, sent):
    tracker(api).track(PARCEL, ORDER.model_copy(update={"phone": phone}))
    assert api.asked[0]["phone"] == sent
