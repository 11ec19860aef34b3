from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFile

from kefu.server.photos import as_jpeg
from kefu_tools.contract.errors import MessageError, NotFoundError
from tests.agent.server.serving import picture

PHOTOS = "/v1/threads/t1/photos"


def upload(site, content=None):
    return site.customer.post(PHOTOS, content=picture() if content is None else content)


def test_a_photo_goes_with_its_message_and_the_model_is_told_of_it(each_database, serve):
    site = serve(["收到。", "Thank you."])
    first, second = (upload(site).json()["id"] for _ in range(2))
    for _ in range(2):
        assert site.say("杯子碎了\n[哭]", photos=[first], message_id="m1").json()["text"] == "收到。"
    site.say("", photos=[second], language="en")
    said = [(each["text"], each["photos"]) for each in site.conversation()["messages"] if each["role"] == "customer"]
    assert said == [("杯子碎了\n[哭]", [first]), ("", [second])]
    told = [request.text for request in site.agent.model.requests]
    assert "我附上了照片" in told[0] and "I attached a photo" in told[1]
    assert site.customer.get(f"{PHOTOS}/{first}").headers["Content-Type"] == "image/jpeg"


def test_a_photo_is_private_to_its_thread_and_erased_with_it(serve):
    site = serve()
    photo, other = upload(site).json()["id"], site.client(site.token("c1002"))
    refusals = [
        site.anyone.get(f"{PHOTOS}/{photo}"),
        other.get(f"{PHOTOS}/{photo}"),
        other.post(PHOTOS, content=picture()),
        other.get(f"/v1/threads/t2/photos/{photo}"),
        other.post("/v1/threads/t2/messages", json={"text": "Look", "photos": [photo]}),
    ]
    assert [response.status_code for response in refusals] == [401, 403, 403, 404, 422]
    site.agent.erase("c1001")
    with pytest.raises(NotFoundError):
        site.server.config.app.state.service.photos.read("t1", photo)


def test_a_photo_past_a_limit_is_refused_with_the_cause(serve):
    site = serve(settings={"server": {"photo_bytes": 50_000, "photos_per_day": 1}})
    for content, status, cause in [
        (b"", 422, "JPEG, PNG or WebP"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', 422, "JPEG, PNG or WebP"),
        (picture("GIF"), 422, "JPEG, PNG or WebP"),
        (picture(size=(900, 900))[:2000], 422, "whole"),
        (picture("PNG", (8000, 8000), "1"), 422, "megapixels"),
        (bytes(50_001), 413, "50000"),
        (picture(), 200, "id"),
        (picture(), 409, "24 hours"),
    ]:
        response = upload(site, content)
        assert response.status_code == status and cause in response.text


def test_a_photo_is_kept_upright_and_smaller_and_without_where_it_was_taken():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Taken at home"
    kept = as_jpeg(picture(size=(4096, 1024), exif=exif, comment="Taken at home"))
    assert Image.open(BytesIO(kept)).size == (512, 2048)
    assert b"home" not in kept


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "CMYK"), ("JPEG", "L"), ("PNG", "P"), ("PNG", "LA"), ("PNG", "I;16"), ("WEBP", "RGBA")]
)
def test_any_colour_mode_is_taken(kind, mode):
    assert Image.open(BytesIO(as_jpeg(picture(kind, (3000, 20), mode)))).mode == "RGB"


@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), st.integers(0, 200), st.binary(min_size=1, max_size=3))
def test_a_damaged_file_gives_a_picture_or_a_refusal(kind, at, damage):
    whole = picture(kind)
    try:
        assert as_jpeg(whole[:at] + damage + whole[at + len(damage) :]).startswith(b"\xff\xd8")
    except MessageError as refusal:
        assert "JPEG" in str(refusal) or "megapixels" in str(refusal)


@pytest.mark.parametrize(
    ("kind", "size", "mode", "options"),
    [
        ("WEBP", (3400, 3400), "RGB", {"lossless": True, "method": 0}),
        ("PNG", (4400, 4400), "LA", {"compress_level": 1}),
        ("JPEG", (7200, 7200), "L", {"progressive": True}),
        ("PNG", (70_000, 1), "1", {}),
    ],
)
def test_a_small_file_that_would_fill_the_memory_is_refused_undecoded(monkeypatch, kind, size, mode, options):
    written = BytesIO()
    Image.new(mode, size).save(written, kind, **options)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("It was decoded."))
    with pytest.raises(MessageError, match="Send a smaller one"):
        as_jpeg(written.getvalue())


def test_a_phones_largest_photo_is_taken():
    written = BytesIO()
    Image.new("L", (8160, 6240)).save(written, "JPEG")
    assert Image.open(BytesIO(as_jpeg(written.getvalue()))).width == 2048
