"""The client of a domain registrar. camelCase, an envelope, and a nested pydantic argument."""
from typing import Literal

from pydantic import BaseModel, Field


class DnsRecord(BaseModel):
    type: Literal["A", "CNAME", "TXT"]
    host: str = Field(description="The subdomain, such as www")
    value: str


_DOMAINS = [
    {"domainName": "fernleaf.org", "client": "Fernleaf Trust", "expiresOn": "2027-11-02", "autoRenew": False, "yearlyFee": 14},
    {"domainName": "bolt-cycles.com", "client": "Bolt Cycles", "expiresOn": "2028-03-19", "autoRenew": True, "yearlyFee": 11},
    {"domainName": "boltrentals.net", "client": "Bolt Cycles", "expiresOn": "2027-12-08", "autoRenew": True, "yearlyFee": 13},
    {"domainName": "ostrabakery.io", "client": "Ostra Bakery", "expiresOn": "2028-06-30", "autoRenew": False, "yearlyFee": 42},
]
_RECORDS = {"fernleaf.org": [{"type": "A", "host": "www", "value": "192.0.2.17"}]}


def _domain(name):
    for each in _DOMAINS:
        if each["domainName"] == name:
            return each
    raise RuntimeError(f"404: {name} is not in this account")


def listDomains() -> dict:
    """The domains in the account."""
    return {"count": len(_DOMAINS), "results": [dict(each) for each in _DOMAINS]}


def getDnsRecords(domainName: str) -> list[dict]:
    """The DNS records of one domain."""
    return _RECORDS.get(_domain(domainName)["domainName"], [])


def addDnsRecord(domainName: str, record: DnsRecord) -> dict:
    """Create a DNS record."""
    _RECORDS.setdefault(_domain(domainName)["domainName"], []).append(record.model_dump())
    return {"status": "created"}


def renewDomain(domainName: str, years: int = 1) -> dict:
    """Pay to keep a domain for longer."""
    domain = _domain(domainName)
    domain["expiresOn"] = f"{int(domain['expiresOn'][:4]) + years}{domain['expiresOn'][4:]}"
    return {"expiresOn": domain["expiresOn"]}


def setAutoRenew(domainName: str, enabled: bool) -> dict:
    """Switch automatic renewal on or off."""
    _domain(domainName)["autoRenew"] = enabled
    return {"status": "ok"}
