"""The snag list of a building site. Its tools answer in Markdown, as many a chat bot's do."""

SNAGS = {
    41: ["Cracked basin", "Flat 2", "Piers", 1],
    42: ["Door sticks", "Flat 5", "Yusuf", 3],
    44: ["No power to hob", "Flat 2", "Gwen", 1],
    47: ["Scuffed skirting", "Lobby", "Yusuf", 4],
    48: ["Radiator drips", "Flat 7", "Piers", 2],
}


def show_snags() -> str:
    """Show the open snags. Priority 1 is the most urgent."""
    lines = [f"| {number} | {what} | {where} | {who} | {priority} |" for number, (what, where, who, priority) in SNAGS.items()]
    return "\n".join(["| No | Fault | Location | Assignee | Priority |", "|---|---|---|---|---|", *lines])


def raise_snag(fault: str, location: str) -> str:
    """Put a new fault on the list."""
    SNAGS[49] = [fault, location, "nobody", 3]
    return "Raised snag #49"


def assign_snag(snag_id: int, assignee: str) -> str:
    """Say who is to fix it."""
    SNAGS[snag_id][2] = assignee
    return f"Snag #{snag_id} is now with {assignee}"


def prioritise_snag(snag_id: int, priority: int) -> str:
    """Set its priority, from 1 to 4."""
    SNAGS[snag_id][3] = priority
    return f"Snag #{snag_id} has priority {priority}"


def close_snag(snag_id: int) -> str:
    """Take a fixed snag off the list."""
    del SNAGS[snag_id]
    return f"Closed snag #{snag_id}"


def page_worker(worker: str, message: str) -> str:
    """Send a message to someone on site."""
    print(f"{worker}: {message}")
    return "Sent"
