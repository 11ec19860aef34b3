"""The routes for a load balancer and for Prometheus."""

import hmac
from typing import Annotated

from fastapi import APIRouter, Response, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST

from kefu.server.service import Shared
from kefu.server.tokens import TokenError

router = APIRouter(tags=["operations"])
_bearer = HTTPBearer(scheme_name="metrics", description="`server.metrics_token`, if one is set.", auto_error=False)


@router.get("/healthz")
@router.head("/healthz", include_in_schema=False)
def health(service: Shared) -> dict[str, str]:
    """200 while this worker can read the database and has room to write, else 503."""
    service.agent.home.database.check()
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
def metrics(service: Shared, given: Annotated[HTTPAuthorizationCredentials | None, Security(_bearer)]) -> Response:
    """Metrics in Prometheus's text format, summed over this server's workers, including those that have died.

    A reply that is given again to a retry is counted again, with its tokens.
    """
    wanted = service.agent.settings.server.metrics_token
    if wanted and not (given and hmac.compare_digest(given.credentials.encode(), wanted.get_secret_value().encode())):
        raise TokenError("Send server.metrics_token in the header Authorization: Bearer TOKEN.")
    return Response(service.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
