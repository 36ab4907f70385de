- request: if nobody's on saturday evening put ben on
  program: |
    if not any(x["slot"] == "evening" for x in get_shifts(day="2026-12-12")):
        assign_shift(name="Ben", day="2026-12-12", slot="evening")
- request: Schick Omar eine Nachricht mit seinen Schichten
  program: |
    shifts = get_shifts(name="Omar")
    message_staff(names=["Omar"], text=", ".join(x["day"] + " " + x["slot"] for x in shifts))
