"""Open-Meteo and SearXNG on loopback, answering in the forms that they document."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PLACES = {
    ("Beijing", "en"): [{"name": "Beijing", "admin1": "Beijing", "country": "China"}],
    ("北京", "zh"): [
        {"name": "北京", "admin1": "重庆市", "country": "中国"},
        {"name": "北京市", "admin1": "北京市", "country": "中国", "population": 18960744},
    ],
    ("Paris", "en"): [
        {"name": "Paris", "admin1": "Île-de-France", "country": "France", "population": 2138551},
        {"name": "Paris", "admin1": "Texas", "country": "United States", "population": 24782},
    ],
}
CURRENT = {"temperature_2m": 31.4, "weather_code": 2}
DAILY = {
    "weather_code": [2, 63, None],
    "temperature_2m_min": [22.0, 20.5, None],
    "temperature_2m_max": [33.1, 27.0, None],
}
GOLD = {"url": "https://metals.example.org/gold", "title": "Gold today", "content": "Gold is $2,400 an ounce."}


def _geocode(query):
    name, _, region = query["name"].partition(",")
    counted = PLACES.get((name, query.get("language", "en")), [])[: int(query.get("count", 10))]
    places = [place for place in counted if region.strip() in ("", place["admin1"], place["country"])]
    found = {"results": [{"latitude": 39.9075, "longitude": 116.39723, **each} for each in places]} if places else {}
    return 200, {**found, "generationtime_ms": 0.5}


def _forecast(query):
    current, daily = query["current"].split(","), query["daily"].split(",")
    if {"latitude", "longitude"} - set(query) or set(current) - set(CURRENT) or set(daily) - set(DAILY):
        return 400, {"error": True, "reason": "Invalid parameter"}
    return 200, {
        "utc_offset_seconds": 28800,
        "current": {"time": "2026-06-29T14:30", "interval": 900} | {name: CURRENT[name] for name in current},
        "daily": {"time": ["2026-06-29", "2026-06-30", "2026-07-01"]} | {name: DAILY[name] for name in daily},
    }


def _search(query):
    if query.get("format") != "json":
        return 200, b"<html></html>"
    results = [GOLD | {"engine": "bing"}] if "gold" in query["q"] or "金" in query["q"] else []
    return 200, {"query": query["q"], "results": results, "answers": [], "unresponsive_engines": []}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.queries.append(query)
        if self.server.fault == "hang":
            self.server.closing.wait(5)
            return
        routes = {"/v1/search": _geocode, "/v1/forecast": _forecast, "/search": _search}
        status, body = self.server.fault or routes[url.path](query)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


class LookupMocks(ThreadingHTTPServer):
    """`fault` is a status and a body to answer everything with, or "hang". `settings` point kefu here."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        url = f"http://127.0.0.1:{self.server_port}"
        weather = {"enabled": True, "geocoding_url": f"{url}/v1/search", "forecast_url": f"{url}/v1/forecast"}
        self.settings = {"weather": weather, "web": {"searxng_url": url}}
        self.queries, self.fault, self.closing = [], None, threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.005}, daemon=True).start()
        return self

    def __exit__(self, *details):
        self.closing.set()
        self.shutdown()
        super().__exit__(*details)
