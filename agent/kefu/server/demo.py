"""Routes that exist only under `kefu serve --demo`: tokens for the asking, and the trace of one's own thread."""

from datetime import timedelta
from typing import Literal

from fastapi import APIRouter, Response

from kefu.reply import ModelCall, Turn
from kefu.server.customers import NewMessage, progress, take_turn
from kefu.server.events import stream_turn
from kefu.server.service import Id, Shared, Subject, router_for
from kefu.server.tokens import Role, sign_token
from kefu_tools.contract.errors import NotFoundError
from kefu_tools.shop.demo import DEMO_CUSTOMERS

_traced = router_for("customer", "/demo/threads/{thread}", "demo")


@_traced.post("/messages")
async def send_traced(thread: Id, message: NewMessage, customer: Subject, service: Shared) -> Response:
    turn = take_turn(service, thread, customer, message)
    return await stream_turn(service, turn, lambda step: [progress(service, message, step), ("step", step)])


class TracedTurn(Turn):
    """A turn with its reply's model calls, which no other route gives out."""

    model_calls: list[ModelCall]


@_traced.get("/turns")
def read_turns(thread: Id, customer: Subject, service: Shared) -> list[TracedTurn]:
    turns = service.agent.turns(thread, customer=customer)
    return [TracedTurn(**dict(turn), model_calls=turn.reply.model_calls if turn.reply else []) for turn in turns]


router = APIRouter(include_in_schema=False)
router.include_router(_traced)


@router.post("/demo/tokens/{who}")
async def give_token(who: str, service: Shared) -> dict[Literal["token"], str]:
    await service.refuse_real_data()
    if who not in (*DEMO_CUSTOMERS, "staff"):
        raise NotFoundError(f"The demo has {', '.join(DEMO_CUSTOMERS)} and staff.")
    role: Role = "staff" if who == "staff" else "customer"
    return {"token": sign_token(service.secret, who, role=role, life=timedelta(hours=12), demo=True)}
