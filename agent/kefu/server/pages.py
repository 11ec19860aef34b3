"""The chat page, and the pages for staff."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kefu.server.photos import FORMATS
from kefu.server.service import Service, Shared
from kefu.server.views import photo_phrase, wording
from kefu_tools.language import BUILT_IN, Language, phrase_languages, shop_languages
from kefu_tools.shop.demo import DEMO_CUSTOMERS
from kefu_tools.shop.records import GUEST
from kefu_tools.shop.visitors import VISITOR
from kefu_tools.teaching.masking import REPLY_MASK

STATIC = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; frame-ancestors "
)
router = APIRouter(include_in_schema=False)


@router.get("/")
async def chat(request: Request, service: Shared) -> HTMLResponse:
    return await _page("chat", request, service, ["'self'", *service.agent.settings.server.allowed_origins])


@router.get("/inbox")
async def inbox(request: Request, service: Shared) -> HTMLResponse:
    return await _page("inbox", request, service, ["'none'"])


@router.get("/overview")
async def overview(request: Request, service: Shared) -> HTMLResponse:
    return await _page("overview", request, service, ["'none'"])


@router.get("/conversations")
async def conversations(request: Request, service: Shared) -> HTMLResponse:
    return await _page("reading", request, service, ["'none'"])


@router.get("/teach")
async def teach(request: Request, service: Shared) -> HTMLResponse:
    return await _page("teach", request, service, ["'none'"])


@router.get("/embed.js")
async def launcher(service: Shared) -> Response:
    with service.agent.shop.wording.in_use():
        words = {
            language: {name: wording(language, f"pages.chat.{name}") for name in ("title", "new_reply")}
            for language in phrase_languages()
        }
    return Response(_templates().get_template("embed.js").render(wording=words), media_type="text/javascript")


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _language(request: Request, spoken: Sequence[Language], default: Language) -> Language:
    """The `lang` in the address, or else the browser's first choice that kefu speaks."""
    for tag in [request.query_params.get("lang", ""), *request.headers.get("accept-language", "").split(",")]:
        for language in spoken:
            if re.split(r"[-_;]", tag.strip().lower())[0] == language:
                return language
    return default


async def _page(name: str, request: Request, service: Service, framed_by: list[str]) -> HTMLResponse:
    await service.refuse_real_data()
    with service.agent.shop.wording.in_use():
        html = await run_in_threadpool(_render, name, request, service)
    return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY + " ".join(framed_by)})


def _render(name: str, request: Request, service: Service) -> str:
    settings = service.agent.settings
    spoken = phrase_languages() if name == "chat" else (*BUILT_IN, *shop_languages())
    language = _language(request, spoken, settings.shop.language if settings.shop.language in spoken else "en")
    page = {
        "words": wording.entry(language, "pages") | (wording.entry(language, "staff") if name != "chat" else {}),
        "demo": DEMO_CUSTOMERS if service.demo else None,
        "timeZone": settings.shop.time_zone.key,
        "messageChars": settings.limits.message_chars,
        "guests": settings.server.guests,
        "guestPrefix": GUEST,
        "visitors": settings.server.visitors,
        "visitorPrefix": VISITOR,
        "signInUrl": settings.server.sign_in_url,
        "photos": {
            "taken": settings.server.photos_per_day > 0,
            "bytes": settings.server.photo_bytes,
            "types": ",".join(f"image/{name.lower()}" for name in FORMATS),
            "phraseChars": len(photo_phrase(language)),
        },
    }
    if name == "teach":
        page |= {"replyMask": REPLY_MASK, "routes": settings.strategy in ("router", "auto")}
    return (
        _templates()
        .get_template(f"{name}.html")
        .render(page, page=page, language=language, shop=service.agent.home.shop_name)
    )
