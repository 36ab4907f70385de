"""Whether a function changes something, from all the evidence that needs no model."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from easy_fnc.toolbox.names import split_name
from easy_fnc.toolbox.source_effects import read_source_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DESTROYS = _words(
    "delete remove drop destroy erase purge wipe truncate clear kill terminate uninstall revoke unlink rm del"
)
CREATES = _words(
    "add append book buy charge create deposit email enqueue insert invite log mail message new notify open order pay "
    "place post publish purchase record register reorder reply request reserve schedule sell send submit transfer "
    "withdraw"
)
_CHANGES = CREATES | _DESTROYS | _words(
    """write update set save put patch refund cancel move rename copy upload edit modify change reschedule assign
    approve reject forward share start stop restart turn switch toggle enable disable lock unlock close run execute
    exec install
    deploy subscribe unsubscribe enroll enrol renew mark archive play reset grant issue store push commit merge make
    apply replace overwrite empty shutdown reboot checkout wire ban unban block unblock mute unmute activate deactivate
    upsert rmtree rmdir mkdir chmod attach detach annotate escalate reassign resolve reopen pause resume skip snooze
    dismiss accept decline confirm complete finish restore revert rollback suspend sync import migrate tag untag pin
    unpin star follow unfollow join leave kick promote demote adjust increase decrease increment decrement dim arm
    disarm launch trigger dispatch ship flush prune evict expire invalidate rotate scale provision configure remind
    queue tweet vote donate lend borrow hire redeem restock trash discard unset unassign unpublish disconnect"""
)  # fmt: skip
_READS = _words(
    """get list find search read show fetch check count is has can look lookup describe calculate compute convert query
    view browse inspect estimate compare validate parse summarize summarise translate preview retrieve which what who
    how when where"""
)
# These are as often nouns or arithmetic, so alone they prove nothing.
_AMBIGUOUS = _words(
    """add log make apply order message email mail record store issue place book set post run start stop change open new
    schedule transfer purchase charge deposit refund reply share switch lock play copy merge join tag pin star queue
    ship scale vote empty block wire import leave complete trigger commit patch replace rotate resolve increase decrease
    increment decrement adjust dim arm skip follow trash archive checkout update upload invite reserve sync request"""
)
_NOUNS_LAST = _words("status history info details count total list summary report stats balance price cost rate log")


@dataclass(frozen=True)
class Verdict:
    effects: bool
    reason: str
    is_sure: bool = True
    is_shown: bool = False  # by a mark or by its whole source, and not only by its words


def destroys(name: str) -> bool:
    return _verbs(name)[0] in _DESTROYS


def reads(name: str) -> bool:
    return _verbs(name)[0] in _READS | {"see", "sum"}


def undoes(name: str) -> bool:
    return _verbs(name)[0] in _DESTROYS | {"cancel", "unassign", "unbook"}


def creates(name: str) -> bool:
    """Whether a second call adds a second thing, where one such as set_limit would replace the first."""
    return _verbs(name)[0] in CREATES | {"report", "file", "note"}  # too often nouns to show an effect


def introduces(name: str) -> bool:
    """Whether it brings the thing that it is given into being, unlike order_dish or add_to_cart."""
    return _verbs(name)[0] in {"add", "create", "insert", "invite", "new", "register"} and "to" not in _verbs(name)


def _verbs(name: str) -> list[str]:
    return split_name(name.rpartition(".")[2]) or [""]


def judge(name: str, description: str = "", function: Any = None) -> Verdict:
    """The source decides where it can be read to its end. A stub, or a call into a library, leaves it to the words."""
    source = read_source_of(function)
    words = _verbs(name)
    is_mute = source.returns_nothing or source.acknowledges
    if source.change and (is_mute or not (source.is_faint and words[0] in _READS and not _joined_verb(words))):
        return Verdict(True, f"its source {source.change}")
    is_computed = source.is_plain and source.uses_arguments
    if verb := _changing_verb(words, is_computed):
        return Verdict(True, f"its name says {verb!r}")
    if words[0] in _READS and (source.is_plain or not is_mute):  # show_alert, which hands its text to a library
        return Verdict(False, f"its name says {words[0]!r}", is_shown=source.is_plain and not source.change)
    first, second, third, *_ = [*split_name(description[:80]), "", "", ""]
    said = next((form for form in (first, first.removesuffix("s"), first.removesuffix("es")) if form in _CHANGES), "")
    is_noun = second == "of" or (second == "and" and third not in _CHANGES | _READS and words[-1] in _NOUNS_LAST)
    if said and not ((is_computed or is_noun) and said in _AMBIGUOUS):
        return Verdict(True, f"its description begins with {first!r}")
    if source.is_plain and "print rows" in source.does:
        return Verdict(False, "its source only reads and prints", is_shown=True)
    if source.returns_nothing:
        return Verdict(True, "it returns nothing, so it is called for what it does")
    if source.acknowledges:
        return Verdict(True, "it only reports that it is done")
    if source.is_plain:
        return Verdict(False, "its source only reads", is_shown=True)
    is_a_report = words[-1] in _NOUNS_LAST and not _CHANGES.intersection(words)  # as budget_status is
    return Verdict(False, "nothing shows a change", is_sure=is_a_report or first.removesuffix("s") in _READS)


def _joined_verb(words: list[str]) -> str:
    """The second verb of a name such as find_and_delete."""
    joined = (word for before, word in pairwise(words) if before in ("and", "or", "then"))
    return next((word for word in joined if word in _CHANGES), "")


def _changing_verb(words: list[str], is_computed: bool) -> str:
    first, last = words[0], words[-1]
    if words[:2] in (["check", "in"], ["check", "out"]) and not is_computed:
        return " ".join(words[:2])
    if first in _READS or _joined_verb(words):
        return _joined_verb(words)
    if sure := next((word for word in words if word in _CHANGES - _AMBIGUOUS), ""):
        return sure
    if glued := next(
        (v for v in _DESTROYS | CREATES if len(v) > 5 and first.startswith(v) and first[len(v) + 3 :]), ""
    ):
        return "" if first.endswith(("ing", "ed", "ment", "ments")) else glued  # deletefile
    if is_computed or (words[1:] and last in _NOUNS_LAST and first not in ("set", "update", "change", "add")):
        return ""
    if first in _CHANGES and (words[1:] or first not in ("add", "log")):
        return first
    return last if words[1:] and last in ("add", "set", "update", "commit", "checkout", "start", "stop") else ""
