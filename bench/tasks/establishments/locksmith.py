"""The call-outs of a locksmith. Its tools answer in plain lines of text."""

CALLOUTS = {
    "C-210": {"client": "Mrs Adeyemi", "problem": "snapped key", "fitter": "Colm", "fee": 65, "state": "booked"},
    "C-211": {"client": "Birchwood School", "problem": "gate padlock", "fitter": "Tess", "fee": 120, "state": "booked"},
    "C-214": {"client": "Mr Novak", "problem": "locked out", "fitter": "Colm", "fee": 90, "state": "on the way"},
    "C-215": {"client": "Rialto Cafe", "problem": "new safe", "fitter": "Idris", "fee": 340, "state": "booked"},
}


def list_callouts() -> str:
    """Today's call-outs."""
    return "\n".join(
        f"- {ref}: {c['client']}, {c['problem']} (fitter {c['fitter']}, fee {c['fee']}, {c['state']})"
        for ref, c in CALLOUTS.items()
    )


def take_callout(client: str, problem: str) -> dict:
    """Write down a new call-out."""
    CALLOUTS["C-216"] = {"client": client, "problem": problem, "fitter": "nobody", "fee": 0, "state": "booked"}
    return {"callout_id": "C-216"}


def send_fitter(callout_id: str, fitter: str) -> str:
    """Put a fitter on a call-out."""
    CALLOUTS[callout_id]["fitter"] = fitter
    return "OK"


def change_fee(callout_id: str, fee: int) -> str:
    """Set what a call-out costs, in pounds."""
    CALLOUTS[callout_id]["fee"] = fee
    return "OK"


def finish_callout(callout_id: str) -> str:
    """Mark a call-out as finished."""
    CALLOUTS[callout_id]["state"] = "finished"
    return "OK"


def text_client(callout_id: str, message: str) -> str:
    """Send the client a text."""
    return f"Texted {CALLOUTS[callout_id]['client']}"
