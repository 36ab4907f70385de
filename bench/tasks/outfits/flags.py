"""Feature flags, in pydantic."""
from datetime import date

from pydantic import BaseModel


class Flag(BaseModel):
    key: str
    team: str
    enabled: bool
    rollout_percent: int
    created: date


_FLAGS = {
    flag.key: flag
    for flag in [
        Flag(key="new-checkout", team="payments", enabled=True, rollout_percent=25, created=date(2029, 6, 2)),
        Flag(key="dark-mode", team="web", enabled=True, rollout_percent=100, created=date(2028, 11, 20)),
        Flag(key="saved-cards", team="payments", enabled=True, rollout_percent=10, created=date(2029, 8, 14)),
        Flag(key="voice-search", team="search", enabled=False, rollout_percent=0, created=date(2029, 9, 1)),
        Flag(key="lazy-images", team="web", enabled=False, rollout_percent=50, created=date(2029, 3, 9)),
    ]
}
_ERRORS = {"new-checkout": 0.4, "saved-cards": 3.1, "dark-mode": 0.1}


def list_flags() -> list[Flag]:
    """All feature flags."""
    return list(_FLAGS.values())


def error_rate(key: str) -> float:
    """The percentage of requests that fail for users who have the flag."""
    return _ERRORS.get(_FLAGS[key].key, 0.0)


def create_flag(key: str, team: str) -> Flag:
    """Create a flag. It starts disabled."""
    _FLAGS[key] = Flag(key=key, team=team, enabled=False, rollout_percent=0, created=date(2029, 9, 18))
    return _FLAGS[key]


def toggle_flag(key: str, enabled: bool) -> None:
    """Turn a flag on or off."""
    _FLAGS[key].enabled = enabled


def set_rollout(key: str, percent: int) -> None:
    """Choose what share of users get the feature."""
    _FLAGS[key].rollout_percent = percent


def archive_flag(key: str) -> None:
    """Remove a flag that is no longer needed."""
    del _FLAGS[key]


def post_to_team(team: str, text: str) -> None:
    """Post in a team's channel."""
    print(f"#{team}: {text}")
