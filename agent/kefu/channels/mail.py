"""Tell staff of new tickets by e-mail."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from kefu.channels.settings import SmtpSettings
from kefu_tools.contract.errors import NotFoundError, UnavailableError
from kefu_tools.language import say
from kefu_tools.services.outbox import Destination, Event, RetryLater
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket

if TYPE_CHECKING:
    from email.message import EmailMessage
    from smtplib import SMTP

_TIMEOUT_SECONDS = 15
_TLS_PORT = 465


class StaffMail(Destination):
    """Send one notice for each new ticket, in the shop's language, unless somebody has taken the ticket by then.

    A notice has none of the customer's words or details, since nothing can erase an e-mail. The server's certificate
    is checked, and `SSL_CERT_FILE` can name a private authority.
    """

    name = "smtp"
    events = frozenset({"ticket.opened"})
    lease_seconds = 180
    longest_wait = 600

    def __init__(self, store: Store, settings: SmtpSettings) -> None:
        self._store = store
        self._settings = settings

    def wants(self, event: str, payload: Mapping[str, Any]) -> bool:
        return event in self.events and payload["kind"] in self._settings.kinds

    def send(self, event: Event) -> None:
        try:
            ticket = self._store.tickets.get(event.payload["id"])
        except NotFoundError:
            return
        if ticket.status != "open":  # Somebody has seen it meanwhile.
            return
        with self._store.wording.in_use():
            notice = self._notice(event, ticket)
        MailServer(self._settings).send(notice)

    def _notice(self, event: Event, ticket: Ticket) -> "EmailMessage":
        from email.message import EmailMessage
        from email.utils import formatdate

        settings, language = self._settings, self._store.settings.language
        kind = say(language, f"channels.kinds.{ticket.kind}")
        lines = [say(language, "channels.mail.opened", kind=kind, ticket=ticket.id)]
        if ticket.order_id:
            lines.append(say(language, "channels.mail.order", order=ticket.order_id))
        if settings.inbox_url:
            lines += ["", f"{settings.inbox_url}#ticket={ticket.id}"]
        notice = EmailMessage()
        notice["From"], notice["To"] = settings.sender, ", ".join(settings.to)
        notice["Subject"] = " ".join(say(language, "channels.mail.subject", kind=kind, ticket=ticket.id).split())
        notice["Date"] = formatdate(usegmt=True)
        notice["Message-ID"] = f"<{event.id}@{(settings.sender or '').partition('@')[2]}>"
        notice["Auto-Submitted"] = "auto-generated"
        notice.set_content("\n".join(lines), cte="quoted-printable")
        return notice


class MailServer:
    def __init__(self, settings: SmtpSettings) -> None:
        self._settings = settings
        self._security = settings.security or ("tls" if settings.port == _TLS_PORT else "starttls")

    def send(self, mail: "EmailMessage") -> None:
        with self._connection() as server:
            server.send_message(mail)

    def check(self) -> str:
        """Sign in and name the recipients, but send nothing. Raises `UnavailableError`."""
        settings = self._settings
        try:
            with self._connection() as server:
                answers = {settings.sender: server.mail(settings.sender or "")}
                answers |= {address: server.rcpt(address) for address in settings.to}
        except RetryLater as error:
            raise UnavailableError(f"{settings.host} port {settings.port}: {error.cause}.") from None
        for address, (code, _) in answers.items():
            if code >= 400:
                raise UnavailableError(f"{settings.host} refuses the address {address}, with code {code}.")
        return f"{settings.host} takes mail for {', '.join(settings.to)}"

    @contextmanager
    def _connection(self) -> Iterator["SMTP"]:
        """Signed in and ready for mail. Raises `RetryLater`, with a cause that the owner can act on."""
        import smtplib
        import ssl

        try:
            server = self._connect()
            try:
                self._sign_in(server)
                yield server
            finally:
                with suppress(OSError):  # A mail that was accepted must not be sent again for a failed goodbye.
                    server.quit()
                server.close()
        except smtplib.SMTPAuthenticationError:
            raise RetryLater("smtp.username or smtp.password is wrong") from None
        except smtplib.SMTPNotSupportedError:
            raise RetryLater("it offers no STARTTLS or no sign-in; see smtp.security") from None
        except smtplib.SMTPResponseException as error:
            raise RetryLater(f"SMTP code {error.smtp_code}") from None
        except ssl.SSLCertVerificationError as error:
            raise RetryLater(f"its certificate is not trusted: {error.verify_message}") from None
        except OSError as error:
            raise RetryLater(type(error).__name__) from None

    def _connect(self) -> "SMTP":
        import smtplib
        import ssl

        host, port = self._settings.host or "", self._settings.port
        if self._security == "tls":
            return smtplib.SMTP_SSL(host, port, timeout=_TIMEOUT_SECONDS, context=ssl.create_default_context())
        return smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)

    def _sign_in(self, server: "SMTP") -> None:
        import ssl

        if self._security == "starttls":
            server.starttls(context=ssl.create_default_context())
        server.ehlo_or_helo_if_needed()
        if self._settings.username and self._settings.password:
            server.login(self._settings.username, self._settings.password.get_secret_value())
