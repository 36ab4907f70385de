"""The client of a code host, for one repository."""
from dataclasses import dataclass, field


@dataclass
class PullRequest:
    number: int
    title: str
    author: str
    checks: str
    changed_lines: int
    opened: str
    reviewers: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


PULLS = {
    pull.number: pull
    for pull in [
        PullRequest(412, "Cache the avatar lookups", "ines", "passing", 84, "2028-05-29", ["kofi"], ["performance"]),
        PullRequest(415, "Fix a typo in the install guide", "wendell", "passing", 2, "2028-06-02", [], ["docs"]),
        PullRequest(416, "Rewrite the CSV exporter", "kofi", "failing", 1310, "2028-06-03", ["ines", "yara"]),
        PullRequest(421, "Add a dark theme", "yara", "failing", 356, "2028-06-05", [], ["ui"]),
        PullRequest(423, "Bump the image library", "ines", "passing", 6, "2028-06-06"),
    ]
}


def list_pull_requests() -> list[PullRequest]:
    """The open pull requests."""
    return list(PULLS.values())


def get_check_log(number: int) -> str:
    """The end of the log of a pull request's latest checks."""
    logs = {416: "FAILED test_quoting - UnicodeEncodeError", 421: "FAILED test_contrast - ratio too low"}
    return logs.get(PULLS[number].number, "All checks passed")


def merge_pull_request(number: int) -> None:
    """Merge it into main."""
    del PULLS[number]


def request_review(number: int, login: str) -> None:
    """Ask someone to review a pull request."""
    PULLS[number].reviewers.append(login)


def add_label(number: int, label: str) -> None:
    """Put a label on a pull request."""
    PULLS[number].labels.append(label)


def post_comment(number: int, body: str) -> None:
    """Comment on a pull request."""


def rerun_checks(number: int) -> None:
    """Run a pull request's checks again."""
    PULLS[number].checks = "pending"
