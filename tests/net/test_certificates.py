"""Real TLS on loopback: what curl accepts is accepted, and what it refuses is refused."""

import shutil
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from functools import cache

import certifi
import pytest
import truststore
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.server import Reply, Server
from websearch_cli import Client, WsearchError
from websearch_cli.net import tls

PEM = serialization.Encoding.PEM


def issue(name, issuer=None, *, is_ca=False, days=(-1, 1)):
    """A certificate and key as many company proxies make them, with no key ids or key usage."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    first, last = (datetime.now(UTC) + timedelta(day) for day in days)
    extension = (
        x509.BasicConstraints(True, None)
        if is_ca
        else x509.SubjectAlternativeName([x509.DNSName(name)])
    )
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer[0].subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(first)
        .not_valid_after(last)
        .add_extension(extension, critical=False)
        .sign(issuer[1] if issuer else key, hashes.SHA256())
    )
    return certificate, key


ROOT = issue("Company Root", is_ca=True)
INTERMEDIATE = issue("Company Proxy", ROOT, is_ca=True)
LEAF = issue("localhost", INTERMEDIATE)


@pytest.fixture
def saved(tmp_path):
    def save(pair):
        path = tmp_path / f"{pair[0].serial_number}.pem"
        path.write_bytes(pair[0].public_bytes(PEM))
        return str(path)

    return save


@pytest.fixture
def serving(tmp_path):
    def serve(leaf):
        form = (serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        chain = b"".join(pair[0].public_bytes(PEM) for pair in (leaf, INTERMEDIATE))
        (tmp_path / "server.pem").write_bytes(leaf[1].private_bytes(PEM, *form) + chain)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tmp_path / "server.pem")
        return Server(lambda seen: Reply({"results": []}), context)

    return serve


@pytest.fixture
def machine(monkeypatch, saved):
    """A Mac, given the CA in certifi and the one in its system's store, or None in a sandbox."""

    class Unreachable(ssl.SSLContext):
        def wrap_bio(self, *_, **__):
            error = ssl.SSLCertVerificationError("OSStatus -26276")
            error.verify_code, error.verify_message = -26276, "OSStatus -26276"
            raise error

    def set_up(public, system):
        def system_store(protocol):
            return (
                ssl.create_default_context(cafile=saved(system))
                if system
                else Unreachable(protocol)
            )

        monkeypatch.setattr(certifi, "where", lambda: saved(public))
        monkeypatch.setattr(truststore, "SSLContext", system_store)
        monkeypatch.setattr(tls, "_has_linux_folder", lambda: False)
        monkeypatch.setattr(tls, "_preferred", {})
        for store in ("_certifi", "_system"):
            monkeypatch.setattr(tls, store, cache(vars(tls)[store].__wrapped__))

    return set_up


def refusal(server):
    """Search at the server, and return the error if there is one."""
    with Client({"searxng.base_url": f"https://localhost:{server.server_port}"}) as client:
        try:
            client.search("q")
        except WsearchError as error:
            assert (error.code, server.seen) == ("network", [])  # noqa: PT017
            return f"{error.message} {error.hint}"
    return None


@pytest.mark.parametrize(
    ("trusted", "leaf", "said"),
    [
        (ROOT, LEAF, None),
        (INTERMEDIATE, LEAF, None),
        (ROOT, issue("localhost", INTERMEDIATE, days=(-2, -1)), "clock"),
        (ROOT, issue("other.example", INTERMEDIATE), "Check the host name"),
        (issue("Another Root", is_ca=True), LEAF, "Only the CAs in SSL_CERT_FILE"),
    ],
    ids=["company", "intermediate", "expired", "wrong host", "unknown"],
)
def test_a_named_bundle_is_judged_as_curl_judges_it(env, saved, serving, trusted, leaf, said):
    env(SSL_CERT_FILE=saved(trusted))
    with serving(leaf) as server:
        error = refusal(server)
        assert said in error if said else error is None
        if shutil.which("curl") and sys.platform == "linux":
            url = f"https://localhost:{server.server_port}"
            command = ["curl", "--noproxy", "*", "--cacert", saved(trusted), url]
            assert subprocess.run(command, capture_output=True).returncode == (60 if said else 0)


def test_a_public_ca_needs_no_system_verifier(machine, serving):
    machine(public=ROOT, system=None)
    with serving(LEAF) as server:
        assert refusal(server) is None


def test_a_company_ca_is_found_in_the_systems_store(machine, serving):
    machine(public=issue("Public Root", is_ca=True), system=ROOT)
    with serving(LEAF) as server:
        assert (refusal(server), len(server.seen)) == (None, 1)
    with serving(issue("localhost", INTERMEDIATE, days=(-2, -1))) as server:
        assert "expired" in refusal(server)


def test_an_unknown_ca_is_named_as_the_cause_in_a_sandbox(machine, serving):
    machine(public=issue("Public Root", is_ca=True), system=None)
    with serving(LEAF) as server:
        error = refusal(server)
    assert ("SSL_CERT_FILE" in error, "OSStatus" in error, "PROXY" in error) == (True, False, False)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_linuxs_folder_of_certificates_is_enough(machine, serving, saved, monkeypatch, tmp_path):
    machine(public=issue("Public Root", is_ca=True), system=None)
    saved(ROOT)
    subprocess.run(["openssl", "rehash", tmp_path], check=True)
    monkeypatch.setattr(tls, "_LINUX_FOLDER", str(tmp_path))
    monkeypatch.setattr(tls, "_has_linux_folder", lambda: True)
    monkeypatch.setattr(tls, "_linux_folder", tls._linux_folder.__wrapped__)
    with serving(LEAF) as server:
        assert refusal(server) is None
