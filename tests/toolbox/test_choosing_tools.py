import pytest
from support import call

from easy_fnc import PlanError, Toolbox, ToolboxError, run_plan


class Repository:
    @property
    def broken(self):
        raise AssertionError("no property is read")

    def status(self, path: str, depth: int = 1) -> str:
        return f"{path}:{depth}"

    def stash(self, path: str, **more: str) -> dict:
        return {"path": path, **more}

    def delete_branch(self, name: str) -> None:
        pass

    def _private(self):
        pass


BOX = Toolbox.from_object(Repository())


def test_patterns_and_prefixes_give_new_toolboxes():
    assert BOX.only("sta*").without("stash").prefixed("git").names == ["git_status"]
    assert BOX.prefixed("git")["git_delete_branch"].confirm
    assert BOX.names == ["status", "stash", "delete_branch"]


def test_a_bound_argument_is_hidden_and_cannot_be_set():
    box = BOX.bind(path="mine", depth="3")
    assert "path" not in str(box.openai())
    assert [step.result for step in run_plan([call("status"), call("stash")], box).steps] == [
        "mine:3",
        {"path": "mine"},
    ]
    for name in ("status", "stash"):
        with pytest.raises(PlanError):
            run_plan([call(name, path="yours")], box)


@pytest.mark.parametrize(
    "typo", [lambda: BOX.without("delte_*"), lambda: BOX.bind(pth="."), lambda: BOX.bind(depth="x")]
)
def test_a_typo_is_an_error(typo):
    with pytest.raises(ToolboxError):
        typo()
