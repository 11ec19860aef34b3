"""The chat page, the staff inbox and the owner's overview."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kefu.server.service import Service, Shared
from kefu_tools.language import BUILT_IN, Language, Phrasebook
from kefu_tools.shop.demo import DEMO_CUSTOMERS

STATIC = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; frame-ancestors "
)
wording = Phrasebook(Path(__file__).with_name("wording"))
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


@router.get("/embed.js")
async def launcher() -> Response:
    labels = {language: wording(language, "pages.chat.title") for language in BUILT_IN}
    return Response(_templates().get_template("embed.js").render(labels=labels), media_type="text/javascript")


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _language(request: Request, default: Language) -> Language:
    """The `lang` in the address, or else the browser's first choice that kefu speaks."""
    for tag in [request.query_params.get("lang", ""), *request.headers.get("accept-language", "").split(",")]:
        for language in BUILT_IN:
            if tag.strip().lower().startswith(language):
                return language
    return default


async def _page(name: str, request: Request, service: Service, framed_by: list[str]) -> HTMLResponse:
    await service.refuse_real_data()
    settings = service.agent.settings
    language = _language(request, settings.shop.language)
    page = {
        "words": wording.entry(language, "pages") | (wording.entry(language, "staff") if name != "chat" else {}),
        "demo": DEMO_CUSTOMERS if service.demo else None,
        "timeZone": settings.shop.time_zone.key,
        "messageChars": settings.limits.message_chars,
    }
    html = _templates().get_template(f"{name}.html").render(page, page=page, language=language, shop=settings.shop.name)
    return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY + " ".join(framed_by)})
