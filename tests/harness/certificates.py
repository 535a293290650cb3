"""A throw-away certificate authority, for servers on 127.0.0.1."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_PEM = serialization.Encoding.PEM
LOOPBACK = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))


class Authority:
    """A client trusts it by its `file`."""

    def __init__(self, folder):
        self.file, self._key = folder / "authority.pem", ec.generate_private_key(ec.SECP256R1())
        signs_certificates = x509.KeyUsage(*[False] * 5, True, True, False, False)
        is_authority = x509.BasicConstraints(ca=True, path_length=0)
        self.file.write_bytes(self._sign("authority", self._key, is_authority, signs_certificates))

    def issue(self, name=LOOPBACK):
        """A file with a server's key and certificate."""
        key, path = (
            ec.generate_private_key(ec.SECP256R1()),
            self.file.with_name(f"{name.value}.pem"),
        )
        plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        signed = self._sign("server", key, x509.SubjectAlternativeName([name]))
        path.write_bytes(key.private_bytes(_PEM, *plain) + signed)
        return path

    def _sign(self, subject, key, *extensions):
        names = (x509.Name.from_rfc4514_string(f"CN={each}") for each in ("authority", subject))
        now, serial = datetime.now(UTC), x509.random_serial_number()
        draft = x509.CertificateBuilder(*names, key.public_key(), serial, now, now + timedelta(1))
        for each in extensions:
            draft = draft.add_extension(each, critical=True)
        # From Python 3.13, a default context refuses a certificate that lacks these.
        own = x509.SubjectKeyIdentifier.from_public_key(key.public_key())
        ours = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        draft = draft.add_extension(own, critical=False).add_extension(ours, critical=False)
        return draft.sign(self._key, hashes.SHA256()).public_bytes(_PEM)


def server_context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context
