"""A token for someone who is not signed in, and the passing of their thread once they are."""

from datetime import timedelta

from fastapi import HTTPException, Request
from pydantic import Field

from kefu.server.service import Id, Shared, Subject, router_for
from kefu.server.tokens import TokenError, sign_token
from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.shop.visitors import is_visitor, visitor_id

_LIFE = timedelta(days=1)
_anyone = router_for(None, "/v1/visitors", "customers")
_signed_in = router_for("customer", "/v1/threads", "customers", rate="signing in")
routers = [_anyone, _signed_in]


class VisitorToken(Record):
    token: str
    expires_in: int = Field(description="Seconds.")


class SignIn(Record):
    visitor_token: str = Field(min_length=1, max_length=2000, description="The token that began the thread.")


@_anyone.post("")
def admit_visitor(service: Shared, request: Request) -> VisitorToken:
    """Get a one-day token for someone who is not signed in. Off unless `server.visitors` is true.

    A visitor can use the help articles, products, clock, calculator, weather and web search, and ask for a person. For
    anything else, the reply has `needs_sign_in`.

    Model calls that are under way when `server.visitor_tokens_per_day` runs out still finish, so the cap can be passed
    by that much. It also covers visitors on channels.
    """
    settings = service.agent.settings.server
    if not settings.visitors:
        raise NotFoundError("This shop takes no visitors. The setting is server.visitors.")
    service.clients.count(request, "tokens", settings.visitors_per_client)
    token = sign_token(service.secret, visitor_id(), life=_LIFE, demo=service.demo)
    return VisitorToken(token=token, expires_in=int(_LIFE.total_seconds()))


@_signed_in.post("/{thread}/sign-in", status_code=204)
async def sign_in(thread: Id, proof: SignIn, customer: Subject, service: Shared) -> None:
    """Take a visitor's thread over, as the customer or guest whose token is in the header.

    The thread's tickets move with it, and the visitor's token no longer opens them. Sending this again changes nothing.

    If one of the last three replies had `needs_sign_in`, and nobody has asked for a person since, that question is
    answered in the conversation.
    """
    try:
        claims = service.read_token(proof.visitor_token)
    except TokenError as error:  # A 401 would say that the customer's own token is at fault.
        raise HTTPException(403, f"visitor_token: {error}") from None
    if claims.role != "customer" or not is_visitor(claims.sub):
        raise HTTPException(403, "visitor_token is not a visitor's token.")
    await service.agent.asign_in(claims.sub, customer=customer, thread=thread, answer=False)
    await service.resume(thread, customer)
