"""The signature and the encryption of WeChat's callbacks."""

import base64
import hashlib
import hmac
import re
from collections.abc import Mapping

from kefu.channels.protocol import BadSignatureError

_RANDOM_BYTES = 16
_LENGTH_BYTES = 4


def xml_field(xml: str, name: str) -> str:
    """The text of one element. The outer XML is not yet verified, so no parser is let near it."""
    found = re.search(rf"<{name}>\s*(?:<!\[CDATA\[)?([^<>\]\s]*)", xml)
    return found[1] if found else ""


class CallbackCipher:
    def __init__(self, corp_id: str, token: str, aes_key: str) -> None:
        self._corp_id = corp_id
        self._token = token
        self._key = base64.b64decode(aes_key + "=")

    def open(self, query: Mapping[str, str], ciphertext: str) -> str:
        """Check the signature in the query, and decrypt. Raises `BadSignatureError`, naming the setting at fault."""
        signed = sorted([self._token, query.get("timestamp", ""), query.get("nonce", ""), ciphertext])
        expected = hashlib.sha1("".join(signed).encode()).hexdigest()
        if not hmac.compare_digest(query.get("msg_signature", "").encode(), expected.encode()):
            raise BadSignatureError("msg_signature is missing, or was not made with wechat.token.")
        try:
            message, receiver = self._decrypt(ciphertext)
        except (ValueError, IndexError):
            raise BadSignatureError("The callback was not encrypted with wechat.aes_key.") from None
        if receiver != self._corp_id:
            raise BadSignatureError("The callback is not for wechat.corp_id, or wechat.aes_key is wrong.")
        return message

    def _decrypt(self, ciphertext: str) -> tuple[str, str]:
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

        decryptor = Cipher(algorithms.AES(self._key), modes.CBC(self._key[:16])).decryptor()
        padded = decryptor.update(base64.b64decode(ciphertext)) + decryptor.finalize()
        plain = padded[_RANDOM_BYTES : -padded[-1]]
        end = _LENGTH_BYTES + int.from_bytes(plain[:_LENGTH_BYTES])
        return plain[_LENGTH_BYTES:end].decode(), plain[end:].decode()
