"""Presidio's operators. Each takes a value, its entity's name and the request's parameters."""

import base64
import hashlib
import os
from collections.abc import Callable
from typing import Final

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

from inkveil.serve.presidio.fields import Fields
from inkveil.serve.refusals import Refusal

Operator = Callable[[str, str, Fields], str]
_BLOCK_BYTES, _LEAST_SALT_BYTES = 16, 16
_PADDING = PKCS7(8 * _BLOCK_BYTES)


def _replace(_value: str, entity: str, parameters: Fields) -> str:
    return parameters.get("new_value", str, "") or f"<{entity}>"


def _redact(_value: str, _entity: str, _parameters: Fields) -> str:
    return ""


def _keep(value: str, _entity: str, _parameters: Fields) -> str:
    return value


def _mask(value: str, _entity: str, parameters: Fields) -> str:
    if len(character := parameters.required("masking_char", str)) > 1:
        parameters.refuse("masking_char must be a character")
    count = min(max(parameters.required("chars_to_mask", int), 0), len(value))
    if parameters.required("from_end", bool):
        return value[: len(value) - count] + character * count
    return character * count + value[count:]


def _hash(value: str, _entity: str, parameters: Fields) -> str:
    if (kind := parameters.get("hash_type", str, "sha256")) not in ("sha256", "sha512"):
        parameters.refuse("hash_type must be sha256 or sha512")
    salt = _bytes(parameters.required("salt", str)) if "salt" in parameters.content else os.urandom(32)
    if len(salt) < _LEAST_SALT_BYTES:
        parameters.refuse(f"salt must be at least {_LEAST_SALT_BYTES} bytes")
    return hashlib.new(kind, _bytes(value) + salt).hexdigest()


def _encrypt(value: str, _entity: str, parameters: Fields) -> str:
    vector, padder = os.urandom(_BLOCK_BYTES), _PADDING.padder()
    encryptor = Cipher(_aes(parameters), modes.CBC(vector)).encryptor()
    sealed = encryptor.update(padder.update(_bytes(value)) + padder.finalize()) + encryptor.finalize()
    return base64.urlsafe_b64encode(vector + sealed).decode()


def _decrypt(value: str, _entity: str, parameters: Fields) -> str:
    aes, unpadder = _aes(parameters), _PADDING.unpadder()
    try:
        sealed = base64.urlsafe_b64decode(value)
        decryptor = Cipher(aes, modes.CBC(sealed[:_BLOCK_BYTES])).decryptor()
        padded = decryptor.update(sealed[_BLOCK_BYTES:]) + decryptor.finalize()
        return (unpadder.update(padded) + unpadder.finalize()).decode(errors="surrogatepass")
    except ValueError:
        raise Refusal(500, "Internal server error") from None


def _aes(parameters: Fields) -> algorithms.AES:
    if len(key := _bytes(parameters.required("key", str))) not in (16, 24, 32):
        parameters.refuse("key must be of length 128, 192 or 256 bits")
    return algorithms.AES(key)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


ANONYMIZERS: Final[dict[str, Operator]] = {
    "encrypt": _encrypt,
    "hash": _hash,
    "keep": _keep,
    "mask": _mask,
    "redact": _redact,
    "replace": _replace,
}
DEANONYMIZERS: Final[dict[str, Operator]] = {"decrypt": _decrypt, "deanonymize_keep": _keep}
