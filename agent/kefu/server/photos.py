"""Customers' photos: what is taken, and where it is kept."""

import math
import secrets
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from io import BytesIO
from typing import TYPE_CHECKING

from fastapi import Response
from sqlalchemy import func, insert, select, update

from kefu_tools.contract.errors import ConflictError, MessageError, NotFoundError
from kefu_tools.store.schema.chat import photos
from kefu_tools.store.store import Store

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "WEBP")
_MOST_PIXELS = 52_000_000
_LONGEST_UPLOADED_SIDE = 65_500
_LONGEST_SIDE = 2048
_DECODING_BYTES = 200_000_000
_START_OF_SCAN = 0xDA


def _is_one_scan(jpeg: bytes, channels: int) -> bool:
    """Whether a JPEG's first scan has all its channels. If not, the decoder holds the whole picture."""
    at = 2
    while at + 4 < len(jpeg) and jpeg[at] == 0xFF and 0xC0 <= jpeg[at + 1] < 0xFF:
        if jpeg[at + 1] == _START_OF_SCAN:
            return jpeg[at + 4] == channels
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return False


def _bytes_per_pixel(photo: "Image", upload: bytes) -> int:
    """The most memory that decoding and shrinking take, going by the file's header. Measured with Pillow 13."""
    if photo.format == "WEBP":
        return 19
    if photo.format == "PNG":
        return 11 if photo.has_transparency_data else 6
    # A JPEG is decoded at a reduced size, but one of several scans keeps two bytes for each sample meanwhile.
    channels = len(photo.getbands())
    if photo.info.get("progressive") or not _is_one_scan(upload, channels):
        return 2 + 2 * channels
    return 2


def _check_size(photo: "Image", upload: bytes) -> None:
    most_pixels = min(_MOST_PIXELS, _DECODING_BYTES // _bytes_per_pixel(photo, upload))
    if photo.width * photo.height > most_pixels:
        raise MessageError(
            f"A photo of this kind can have up to {most_pixels // 10**6} megapixels. Send a smaller one."
        )
    if max(photo.size) > _LONGEST_UPLOADED_SIDE:
        raise MessageError(f"A photo can be up to {_LONGEST_UPLOADED_SIDE:,} pixels long. Send a smaller one.")


def _shrunk(upload: bytes) -> "Image":
    """The picture, upright and at most `_LONGEST_SIDE` long. The decoder's buffers end with this call."""
    from PIL import Image, ImageOps

    with Image.open(BytesIO(upload), formats=FORMATS) as photo:
        _check_size(photo, upload)
        scale = max(photo.size) / _LONGEST_SIDE
        photo.draft(None, (math.ceil(photo.width / scale), math.ceil(photo.height / scale)))
        photo.load()
        photo.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), reducing_gap=1)
        return ImageOps.exif_transpose(photo)


def as_jpeg(upload: bytes) -> bytes:
    """The picture drawn anew, upright and of a moderate size. Nothing else in the file is kept, such as its place.

    Raises MessageError for a damaged file, and, before decoding it, for one that would take over about 200 MB.
    """
    from PIL import Image

    try:
        upright = _shrunk(upload).convert("RGBA")
    except Image.DecompressionBombError:
        raise MessageError(f"A photo can have up to {_MOST_PIXELS // 10**6} megapixels.") from None
    except (OSError, SyntaxError, ValueError):
        raise MessageError("The body must be a whole JPEG, PNG or WebP file.") from None
    picture, written = Image.new("RGB", upright.size, "white"), BytesIO()
    picture.paste(upright, mask=upright)
    picture.save(written, "JPEG", quality=85)
    return written.getvalue()


def photo_response(jpeg: bytes) -> Response:
    return Response(jpeg, media_type="image/jpeg")


class Photos:
    """Only `add` checks whose thread it is."""

    def __init__(self, store: Store, per_day: int) -> None:
        self._store = store
        self._database = store.database
        self._per_day = per_day

    def add(self, thread: str, customer: str, jpeg: bytes) -> str:
        now, photo_id = self._store.now(), secrets.token_hex(12)
        today = select(func.count()).where(photos.c.customer_id == customer, photos.c.at > now - timedelta(days=1))
        with self._database.write(f"photos:{customer}") as connection:
            self._store.threads.claim(thread, customer)
            if connection.execute(today).scalar_one() >= self._per_day:
                raise ConflictError(f"A customer can send up to {self._per_day} photos in 24 hours.")
            row = {"id": photo_id, "thread": thread, "customer_id": customer, "at": now, "jpeg": jpeg}
            connection.execute(insert(photos), row)
        return photo_id

    def attach(self, thread: str, photo_ids: Sequence[str], message_id: str) -> None:
        named = update(photos).where(photos.c.thread == thread, photos.c.id.in_(photo_ids))
        free = named.where(photos.c.message_id.is_(None) | (photos.c.message_id == message_id))
        with self._database.write() as connection:
            if connection.execute(free.values(message_id=message_id)).rowcount < len(set(photo_ids)):
                raise MessageError("Each photo must have been uploaded to this thread, and goes with one message.")

    def by_message(self, thread: str) -> dict[str, list[str]]:
        """The ids of the photos that each message carries."""
        sent = select(photos.c.message_id, photos.c.id).filter_by(thread=thread).order_by(photos.c.at, photos.c.id)
        found = defaultdict(list)
        with self._database.read() as connection:
            for message_id, photo_id in connection.execute(sent.where(photos.c.message_id.is_not(None))):
                found[message_id].append(photo_id)
        return dict(found)

    def read(self, thread: str, photo_id: str) -> bytes:
        with self._database.read() as connection:
            jpeg: bytes | None = connection.scalar(select(photos.c.jpeg).filter_by(thread=thread, id=photo_id))
        if jpeg is None:
            raise NotFoundError("The thread has no such photo.")
        return jpeg
