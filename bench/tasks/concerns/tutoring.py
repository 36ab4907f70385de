"""The web API of a tutoring agency."""

_STUDENTS = [
    {"studentId": "st-204", "name": "Anaya Bose", "subject": "chemistry", "tutorId": "tu-2", "hoursLeft": 6, "active": True},
    {"studentId": "st-209", "name": "Finlay Roche", "subject": "maths", "tutorId": "tu-1", "hoursLeft": 1, "active": True},
    {"studentId": "st-215", "name": "Zofia Maj", "subject": "French", "tutorId": "tu-3", "hoursLeft": 12, "active": True},
    {"studentId": "st-218", "name": "Caleb Otieno", "subject": "maths", "tutorId": "tu-1", "hoursLeft": 9, "active": True},
    {"studentId": "st-223", "name": "Hattie Lowe", "subject": "physics", "tutorId": "tu-2", "hoursLeft": 2, "active": True},
]
_TUTORS = [
    {"tutorId": "tu-1", "name": "Gordon Pike", "hourlyRate": 38},
    {"tutorId": "tu-2", "name": "Samira Haddou", "hourlyRate": 45},
    {"tutorId": "tu-3", "name": "Elodie Marchand", "hourlyRate": 32},
]


def _patch(studentId: str, **changes) -> dict:
    matches = [each for each in _STUDENTS if each["studentId"] == studentId]
    if not matches:
        raise LookupError(f"404: student {studentId}")
    matches[0] |= changes
    return {"status": 200}


def getStudents() -> dict:
    """All enrolled students."""
    return {"students": [dict(each) for each in _STUDENTS], "page": 1}


def getTutors() -> dict:
    """All tutors."""
    return {"tutors": [dict(each) for each in _TUTORS], "page": 1}


def enrolStudent(name: str, subject: str) -> dict:
    """Take on a student, as yet without a tutor or any hours."""
    _STUDENTS.append({"studentId": "st-224", "name": name, "subject": subject, "tutorId": None, "hoursLeft": 0, "active": True})
    return {"status": 201, "studentId": "st-224"}


def matchTutor(studentId: str, tutorId: str) -> dict:
    """Pair a student with a tutor."""
    return _patch(studentId, tutorId=tutorId)


def setHoursLeft(studentId: str, hoursLeft: int) -> dict:
    """Correct a student's balance of prepaid hours."""
    return _patch(studentId, hoursLeft=hoursLeft)


def pauseLessons(studentId: str) -> dict:
    """Stop a student's lessons for now."""
    return _patch(studentId, active=False)


def emailFamily(studentId: str, body: str) -> dict:
    """Write to a student's parents."""
    return _patch(studentId)
