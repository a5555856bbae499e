import pytest

from tests.assembled import edit_json

pytest.importorskip("model_signing")


def make_keys(folder, name, password=None):
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    lock = pem.BestAvailableEncryption(password) if password else pem.NoEncryption()
    private, public = folder / f"{name}.pem", folder / f"{name}.pub"
    private.write_bytes(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, lock))
    public.write_bytes(
        key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    )
    return private, public


def test_a_signature_holds_only_for_its_key_and_its_files(bundle, cli, tmp_path):
    (private, public), (_, other) = make_keys(tmp_path, "ours"), make_keys(tmp_path, "other")

    def status(key):
        return cli("verify", bundle, "--quick", "--public-key", key).status

    assert status(public) == 1
    for _ in range(2):
        assert cli("sign", bundle, "--key", private).status == 0
    (bundle / ".gitattributes").write_text("*.bin filter=lfs\n")
    assert (status(public), status(other), status(private)) == (0, 1, 2)
    edit_json(bundle / "release.json", accepted_misses=["f1"])
    assert status(public) == 1


def test_an_encrypted_key_needs_its_password(bundle, cli, tmp_path, monkeypatch):
    private, _ = make_keys(tmp_path, "locked", b"sesame")
    for password, status in (("", 2), ("wrong", 2), ("sesame", 0)):
        monkeypatch.setenv("FLISAK_KEY_PASSWORD", password)
        assert cli("sign", bundle, "--key", private).status == status


def test_a_changed_bundle_is_not_signed(bundle, cli, tmp_path):
    (bundle / "LICENSE").write_text("Mine.")
    assert cli("sign", bundle, "--key", make_keys(tmp_path, "ours")[0]).status == 1
    assert not (bundle / "model.sig").exists()
