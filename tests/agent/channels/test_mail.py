"""Notices to staff, on a real mail server."""

import socket
import ssl
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from ipaddress import ip_address

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kefu.channels.mail import MailServer
from kefu.channels.settings import SmtpSettings
from kefu.settings import load_settings
from kefu_tools.contract.errors import SettingsError, UnavailableError
from tests.agent.server.serving import wait_until

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")


class Mailbox:
    def __init__(self):
        self.mails, self.refusals = [], []

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        if self.refusals:
            return self.refusals.pop()
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


def sign_in(_server, _session, _envelope, _mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"kefu", b"secret"), handled=False)


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, with a certificate for 127.0.0.1 that this process trusts."""
    key, now, path = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC), tmp_path / "server.pem"
    name = x509.Name.from_rfc4514_string("CN=test")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@pytest.fixture
def mail_server(opened):
    """Returns the mailbox, and the settings that reach it."""

    def start(**options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        server = Controller(mailbox := Mailbox(), "127.0.0.1", port, **options)
        server.start()
        opened.callback(server.stop)
        return mailbox, {"host": "127.0.0.1", "port": port, "sender": "kefu@shop.example", "to": "lin@shop.example"}

    return start


def test_staff_get_one_notice_of_a_ticket_with_a_link_and_none_of_the_customers_words(mail_server, tls, start):
    mailbox, smtp = mail_server(tls_context=tls, require_starttls=True, authenticator=sign_in, auth_required=True)
    smtp |= {"username": "kefu", "password": "secret", "inbox_url": "https://help.shop.example/inbox"}
    agent = start(settings={"smtp": smtp, "shop": {"language": "zh"}})
    for _ in range(2):
        agent.hand_off(text="人工，我的电话是13800001001")
    [ticket] = agent.desk.waiting()
    agent.close()
    [mail] = mailbox.mails
    assert (mail["Subject"], mail["To"]) == (f"[kefu] 转人工：{ticket.id}", "lin@shop.example")
    assert f"https://help.shop.example/inbox#ticket={ticket.id}" in mail.get_content()
    assert [private for private in ("13800001001", "c1001") if private in mail.get_content()] == []


@pytest.mark.slow
def test_a_refused_notice_is_sent_later_unless_its_ticket_has_been_taken_meanwhile(mail_server, start):
    mailbox, smtp = mail_server()
    mailbox.refusals = ["451 Try again later"] * 2
    agent = start(settings={"smtp": smtp | {"security": "none"}})
    for thread in ("t1", "t2"):
        agent.hand_off(thread=thread)
    box = agent.home.outbox
    wait_until(lambda: [event.last_error for event in box.waiting()] == ["SMTP code 451"] * 2)
    taken, waiting = agent.desk.waiting()
    agent.desk.take(taken.id, staff="lin")
    box.deliver_due(retry_now=True)
    assert ([waiting.id in mail["Subject"] for mail in mailbox.mails], list(box.waiting())) == ([True], [])


@pytest.mark.slow
def test_doctor_sends_nothing_and_names_what_is_wrong(mail_server, tls, monkeypatch):
    mailbox, smtp = mail_server(ssl_context=tls, authenticator=sign_in, auth_required=True, auth_require_tls=False)
    smtp |= {"security": "tls", "username": "kefu", "password": "secret"}

    def check(settings):
        try:
            return MailServer(SmtpSettings(**settings)).check()
        except UnavailableError as error:
            return str(error)

    assert check(smtp) == "127.0.0.1 takes mail for lin@shop.example"
    assert "smtp.password is wrong" in check(smtp | {"password": "another"})
    assert "refuses the address nobody@" in check(smtp | {"to": "nobody@shop.example"})
    assert "no STARTTLS" in check(mail_server()[1])
    monkeypatch.delenv("SSL_CERT_FILE")
    assert ("certificate is not trusted" in check(smtp), mailbox.mails) == (True, [])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"to": ()}, "set to too"),
        ({"sender": "a@b.example\nBcc: c@d.example"}, "is not an address"),
        ({"kinds": "handoff"}, "no kind 'handoff'"),
        ({"username": "kefu", "password": "secret", "security": "none"}, "in the clear"),
    ],
)
def test_a_bad_setting_gets_its_cause(change, cause):
    with pytest.raises(SettingsError, match=cause):
        load_settings(smtp={"host": "mail.shop.example", "sender": "a@b.example", "to": "c@d.example"} | change)
