"""The programme of a walking club, stored as one JSON document."""

import json

_store = {
    "document": json.dumps(
        [
            {"slug": "kinder-scout", "title": "Kinder Scout circular", "km": 16, "leader": "Maureen", "places": 10, "walkers": ["Alf", "Priti", "Sven"]},
            {"slug": "canal-stroll", "title": "Canal stroll", "km": 6, "leader": "Derek", "places": 20, "walkers": ["Alf", "Joan"]},
            {"slug": "edge-by-night", "title": "Stanage Edge by night", "km": 9, "leader": "Maureen", "places": 8, "walkers": ["Sven"]},
            {"slug": "three-reservoirs", "title": "Three reservoirs", "km": 22, "leader": "Hamid", "places": 12, "walkers": ["Priti", "Joan", "Lotte", "Sven"]},
        ]
    )
}


def _edit(slug, change):
    walks = json.loads(_store["document"])
    for walk in walks:
        if walk["slug"] == slug:
            change(walk)
            _store["document"] = json.dumps(walks)
            return {"ok": True}
    return {"ok": False, "error": f"unknown walk {slug}"}


def programme():
    """This season's walks, and who is going on each."""
    return json.loads(_store["document"])


def sign_up(slug, walker):
    """Add someone to a walk."""
    return _edit(slug, lambda walk: walk["walkers"].append(walker))


def drop_out(slug, walker):
    """Take someone off a walk."""
    return _edit(slug, lambda walk: walk["walkers"].remove(walker))


def set_leader(slug, leader):
    """Say who leads a walk."""
    return _edit(slug, lambda walk: walk.update(leader=leader))


def set_places(slug, places: int):
    """Set the most people that a walk takes."""
    return _edit(slug, lambda walk: walk.update(places=places))
