"""Signing a bundle with a key, and checking it, through the `model-signing` extra."""

import io
import tempfile
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from flisak_anon.atomic import write_atomically
from flisak_anon.bundle import layout
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.stored import read_text
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import CannotCheckError, fail_on

_CURVES = ("secp256r1", "secp384r1", "secp521r1")
_LARGEST_BYTES = 2**20
_MAKE_KEYS = (
    "Make a pair with `openssl ecparam -name prime256v1 -genkey -noout -out key.pem` "
    "and `openssl ec -in key.pem -pubout -out key.pub`."
)


def sign_bundle(bundle: Path, private_key: Path, password: bytes | None = None) -> Path:
    """Write `model.sig`, which covers every file of the bundle, its manifest included."""
    require_key(private_key, private=True, password=password)
    from model_signing import signing

    config = signing.Config().set_hashing_config(_hashing())
    config.use_elliptic_key_signer(private_key=private_key, password=password)
    with tempfile.TemporaryDirectory() as scratch:
        config.sign(bundle.resolve(), Path(scratch, layout.SIGNATURE))
        write_atomically(bundle / layout.SIGNATURE, Path(scratch, layout.SIGNATURE).read_bytes())
    return bundle / layout.SIGNATURE


def check_signature(context: Context) -> str | None:
    """The files are the ones that the holder of the given key signed."""
    is_signed = layout.SIGNATURE in context.all_files
    if context.public_key is None:
        if is_signed:
            raise CannotCheckError("It is signed; --public-key checks the signature.")
        return None
    if not is_signed:
        raise CheckFailedError(
            f"There is no {layout.SIGNATURE}.", "The maintainer adds it with `flisak-anon sign`."
        )
    if context.all_files - context.local_files - layout.OUTSIDE_MANIFEST:
        raise CannotCheckError("Not every file was downloaded.")
    fail_on([f"{name} is not a plain file" for name in context.unsafe_files])
    signature = context.path(layout.SIGNATURE)
    read_text(signature, _LARGEST_BYTES)
    from model_signing import verifying

    config = verifying.Config().set_hashing_config(_hashing())
    config.use_elliptic_key_verifier(public_key=context.public_key)
    try:
        # The library prints its warnings, and standard output is for the report.
        with redirect_stdout(io.StringIO()):
            config.verify(context.folder, signature)
    except Exception as error:  # A malformed signature can raise anything.
        said = str(error).strip()[:600].removesuffix(".") or "it was not made with this key"
        raise CheckFailedError(
            f"{layout.SIGNATURE} does not hold: {said}.",
            "Check that the key is the maintainer's. If it is, do not use these files.",
        ) from error
    return f"Every file is as the holder of {context.public_key.name} signed it."


def needs_password(private_key: Path) -> bool:
    """Tell whether a private key is encrypted."""
    return "ENCRYPTED" in read_text(private_key, _LARGEST_BYTES)


def require_key(path: Path, *, private: bool = False, password: bytes | None = None) -> None:
    """Refuse, before any long work, a key that cannot be used or an install that cannot use one."""
    if find_spec("model_signing") is None:
        raise BadInputError(
            "Signatures need an extra that is not installed.",
            "In a clone of flisak-anon, run: pip install '.[signing]'",
        )
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.serialization import (
        load_pem_private_key,
        load_pem_public_key,
    )

    read_text(path, _LARGEST_BYTES)
    pem, role = path.read_bytes(), "private" if private else "public"
    try:
        key = load_pem_private_key(pem, password) if private else load_pem_public_key(pem)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        if private and needs_password(path):
            raise BadInputError(f"The password does not open {path}.", "Try it again.") from None
        raise BadInputError(f"{path} is not a {role} key in PEM form.", _MAKE_KEYS) from None
    if getattr(getattr(key, "curve", None), "name", None) not in _CURVES:
        raise BadInputError(f"{path} is not a key on P-256, P-384 or P-521.", _MAKE_KEYS)


def _hashing() -> Any:
    from model_signing import hashing

    # Links are allowed because the Hub's cache is made of them; `files` checks where they lead.
    config = hashing.Config().use_file_serialization(allow_symlinks=True).set_allow_symlinks(True)
    ignored = [layout.SIGNATURE, layout.WITHDRAWN, ".cache"]
    return config.set_ignored_paths(paths=ignored, ignore_git_paths=True)
