"""Publishing a podcast."""
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

Status = Literal["draft", "live", "archived"]

@dataclass
class Episode:
    id: int
    title: str
    host: str
    status: Status
    minutes: int
    downloads: int

class Review(TypedDict):
    listener: str
    stars: int

_EPISODES = {e.id: e for e in [
    Episode(811, "Salt and Empire", "nico", "live", 52, 4310), Episode(814, "The Lost Canal", "adaeze", "live", 38, 920),
    Episode(819, "Bells of Bruges", "nico", "live", 67, 640), Episode(823, "A Winter at Sea", "adaeze", "draft", 44, 0),
    Episode(828, "Paper Money", "finn", "live", 29, 2750), Episode(832, "Maps that Lied", "finn", "draft", 61, 0)]}
_REVIEWS = {811: [("Oda", 5), ("Remy", 4)], 819: [("Lasse", 2)], 828: [("Carmen", 5), ("Yusuf", 3), ("Britt", 4)]}
_SPONSORS = {811: "Northwind Tea", 814: "Pebble Bank", 819: "Larkspur Books", 828: "Copperleaf"}
_LOG: list[tuple] = []

def _episode(episode_id: int) -> Episode:
    if episode_id not in _EPISODES:
        raise KeyError(f"There is no episode {episode_id}")
    return _EPISODES[episode_id]

def list_episodes(status: Status | None = None) -> list[Episode]:
    """List the episodes.

    Args:
        status: Only those in this state.
    """
    return [replace(e) for e in _EPISODES.values() if status in (None, e.status)]

def search_episodes(query: str) -> list[Episode]:
    """Find episodes by words in the title."""
    return [replace(e) for e in _EPISODES.values() if query.lower() in e.title.lower()]

def reviews(episode_id: int) -> list[Review]:
    """What listeners thought of an episode."""
    return [Review(listener=name, stars=stars) for name, stars in _REVIEWS.get(_episode(episode_id).id, [])]

def sponsor_of(episode_id: int) -> str:
    """Who paid for the advert in an episode."""
    return _SPONSORS.get(_episode(episode_id).id, "nobody")

def go_live(episode_id: int) -> Episode:
    """Release an episode to listeners."""
    _episode(episode_id).status = "live"
    return replace(_episode(episode_id))

def retitle(episode_id: int, title: str) -> Episode:
    """Give an episode a new title."""
    _episode(episode_id).title = title
    return replace(_episode(episode_id))

def transcribe(episode_id: int) -> None:
    """Order a transcript."""
    _LOG.append(("transcript", _episode(episode_id).id))

def reserve_studio(day: str, hours: int) -> str:
    """Book the recording studio.

    Args:
        day: As YYYY-MM-DD.
    """
    _LOG.append((day, hours))
    return "reserved"

def toot(text: str) -> None:
    """Post on the show's social account."""
    _LOG.append(("toot", text))
