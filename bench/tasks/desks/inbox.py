"""A mail client. A list gives headers only, and a body must be fetched."""
from typing import Literal, TypedDict

Folder = Literal["inbox", "archive", "receipts", "spam"]


class Header(TypedDict):
    uid: int
    sender: str
    subject: str
    received: str
    unread: bool
    folder: Folder


_MAIL = [
    (911, "mireille@oakvale.example", "Lease renewal", "2028-04-03", False, "inbox", "The rent goes up to 940 from June. Please sign by 20 April."),
    (914, "billing@voltgrid.example", "Your March invoice", "2028-04-06", True, "inbox", "Amount due: 73.40. It will be taken on 18 April."),
    (917, "tobias@fernhill.example", "Climbing on Saturday?", "2028-04-09", True, "inbox", "We meet at Raven Crag at ten. Bring the long rope."),
    (918, "deals@shoebarn.example", "Half price boots", "2028-04-10", True, "inbox", "This week only."),
    (922, "deals@shoebarn.example", "Last chance", "2028-04-11", False, "inbox", "The sale ends at midnight."),
]
MAIL = {row[0]: dict(zip([*Header.__annotations__, "body"], row, strict=True)) for row in _MAIL}


def list_messages(folder: Folder = "inbox") -> list[Header]:
    """The headers of the messages in a folder."""
    return [{k: v for k, v in each.items() if k != "body"} for each in MAIL.values() if each["folder"] == folder]


def get_body(uid: int) -> str:
    """The text of one message."""
    return MAIL[uid]["body"]


def move_message(uid: int, folder: Folder) -> None:
    """File a message in another folder."""
    MAIL[uid]["folder"] = folder


def mark_read(uid: int) -> None:
    """Clear a message's unread flag."""
    MAIL[uid]["unread"] = False


def reply(uid: int, text: str) -> None:
    """Answer a message."""
    MAIL[uid]["answered"] = text


def forward(uid: int, to: str) -> None:
    """Pass a message on to an address."""
    MAIL[uid]["forwarded"] = to
