"""A client for a service that issues TLS certificates."""

from enum import Enum

from pydantic import BaseModel


class KeyType(str, Enum):
    rsa = "rsa"
    ecdsa = "ecdsa"


class CertificateOrder(BaseModel):
    hostname: str
    key_type: KeyType = KeyType.rsa
    valid_days: int = 90


_CERTS = [
    {"certId": "crt_a1f", "hostname": "shop.larch.example", "team": "storefront", "expires": "2032-04-02", "autoRenew": True, "alertDays": 14},
    {"certId": "crt_b72", "hostname": "vpn.larch.example", "team": "network", "expires": "2032-03-14", "autoRenew": False, "alertDays": 30},
    {"certId": "crt_c09", "hostname": "wiki.larch.example", "team": "tooling", "expires": "2032-08-21", "autoRenew": False, "alertDays": 7},
    {"certId": "crt_d5e", "hostname": "mail.larch.example", "team": "network", "expires": "2032-05-30", "autoRenew": True, "alertDays": 21},
    {"certId": "crt_e88", "hostname": "staging.larch.example", "team": "tooling", "expires": "2032-03-27", "autoRenew": False, "alertDays": 10},
]


def _update(certId: str, **fields) -> dict:
    cert = {each["certId"]: each for each in _CERTS}[certId]
    cert.update(fields)
    return {"certId": certId, "updated": True}


def listCertificates() -> dict:
    """The active certificates of the account."""
    return {"results": [dict(cert) for cert in _CERTS], "count": len(_CERTS)}


def requestCertificate(order: CertificateOrder) -> dict:
    """Have a new certificate issued."""
    return {"certId": "crt_f13", "state": "pending"}


def renewCertificate(certId: str) -> dict:
    """Reissue one now, for another 90 days."""
    return _update(certId, expires="2032-06-07")


def setAutoRenew(certId: str, enabled: bool) -> dict:
    """Whether it is reissued by itself before it expires."""
    return _update(certId, autoRenew=enabled)


def setAlertDays(certId: str, days: int) -> dict:
    """How long before expiry its team is warned."""
    return _update(certId, alertDays=days)


def transferCertificate(certId: str, team: str) -> dict:
    """Make another team responsible for it."""
    return _update(certId, team=team)
