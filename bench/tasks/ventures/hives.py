# bee stuff

_HIVES = {h[0]: dict(zip(("id", "name", "site", "honey_kg", "mites", "inspected"), h)) for h in [
    ("h2", "Old Blue", "meadow", 14, 2, "2025-05-30"), ("h5", "Crooked Lid", "meadow", 6, 11, "2025-04-18"),
    ("h6", "Duchess", "rooftop", 21, 1, "2025-06-02"), ("h9", "Little Swarm", "woods", 3, 8, "2025-05-11"),
    ("h12", "Thunder Box", "rooftop", 9, 4, "2025-05-24"), ("h15", "Marigold", "woods", 17, 0, "2025-06-05")]}
_QUEENS = {"h2": "Buckfast", "h5": "Carniolan", "h6": "Italian", "h9": "Caucasian"}
_SITES = ["meadow", "rooftop", "woods", "allotment"]
_log = []

def _hive(hive_id):
    if hive_id not in _HIVES:
        raise ValueError(f"no hive with id {hive_id!r}")
    return _HIVES[hive_id]

def _site(site):
    if site.lower() not in _SITES:
        raise ValueError(f"bad site {site!r} (have: {', '.join(_SITES)})")
    return site.lower()

def all_hives(site=None):
    return [dict(h) for h in _HIVES.values() if not site or h["site"] == _site(site)]

def hive_named(name):
    return [dict(h) for h in _HIVES.values() if name.lower() in h["name"].lower()]

def queen_breed(hive_id):
    return _QUEENS.get(_hive(hive_id)["id"], "unknown")

def forecast():
    """tomorrow"""
    return {"high": 24, "rain_mm": 0}

def treat(hive_id):
    """mite treatment"""
    _hive(hive_id)["mites"] = 0

def harvest(hive_id):
    kg, _hive(hive_id)["honey_kg"] = _hive(hive_id)["honey_kg"], 0
    return f"{kg} kg taken"

def feed(hive_id, litres):
    """give syrup"""
    _log.append((_hive(hive_id)["id"], float(litres)))

def transport(hive_id, site):
    _hive(hive_id)["site"] = _site(site)

def signal_msg(name, msg):
    _log.append((name, msg))
    return "ok"
