"""apps/quickstart.sh on a pretend machine, whose tools only record how they are called."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "apps/quickstart.sh"


class Machine:
    def __init__(self, folder):
        self.folder = folder
        self.tools = folder / "tools"
        self.build = folder / "the build"
        self.tools.mkdir()
        (self.build / "bin").mkdir(parents=True)
        for name in ["bash", "dirname", "env", "nproc", "realpath"]:
            (self.tools / name).symlink_to(shutil.which(name))
        for name in ["apt-get", "cmake", "g++", "gcc", "ninja", "pkg-config"]:
            self.add(self.tools / name)
        self.add(self.tools / "sudo", '"$@"')
        self.add(self.tools / "id", 'echo "${USER_ID:-0}"')
        self.add(self.tools / "dpkg-query", '[[ $3 != "$ABSENT" ]] && echo "<installed>"')
        self.add(self.build / "bin/ombro", '[[ $1 != view ]] || exit "${VIEW_STATUS:-0}"')

    def add(self, path, body=""):
        record = '(IFS="|"; echo "${0##*/}|$*") >> "$CALLS"'
        path.write_text(f"#!/usr/bin/env bash\n{record}\n{body}\n", encoding="utf-8")
        path.chmod(0o755)

    def quickstart(self, *words, status=0, **variables):
        fixed = {"PATH": self.tools, "CALLS": self.folder / "calls", "OMBRO_BUILD_DIR": "the build"}
        result = subprocess.run(
            [SCRIPT, *words],
            cwd=self.folder,
            env=fixed | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
            check=False,
        )
        assert result.returncode == status, result.stderr
        return result.stderr

    def calls(self, name):
        lines = (self.folder / "calls").read_text(encoding="utf-8").splitlines()
        return [line.split("|")[1:] for line in lines if line.startswith(name + "|")]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve())


def test_nothing_is_installed_when_nothing_is_missing(machine):
    assert "installing" not in machine.quickstart(USER_ID="1000")
    assert machine.calls("apt-get") == machine.calls("sudo") == []
    assert machine.calls("cmake")[-1][:2] == ["--build", str(machine.build)]


@pytest.mark.parametrize(("user", "sudo_count"), [("0", 0), ("1000", 2)])
def test_only_what_is_missing_is_named_and_installed(machine, user, sudo_count):
    (machine.tools / "ninja").unlink()
    said = machine.quickstart(ABSENT="libyaml-dev", USER_ID=user)
    assert "installing ninja-build libyaml-dev\n" in said
    words = [word for word in machine.calls("apt-get")[-1] if not word.startswith("-")]
    assert words == ["install", "ninja-build", "libyaml-dev"]
    assert len(machine.calls("sudo")) == sudo_count


def test_without_sudo_it_says_what_to_ask_for(machine):
    (machine.tools / "sudo").unlink()
    said = machine.quickstart(status=1, ABSENT="libyaml-dev", USER_ID="1000")
    assert "apt-get install libyaml-dev" in said
    assert machine.calls("cmake") == []


@pytest.mark.parametrize(
    ("variables", "status", "commands"),
    [
        ({}, 0, ["render"]),
        ({"DISPLAY": ":7"}, 0, ["view"]),
        ({"DISPLAY": ":7", "VIEW_STATUS": "1"}, 0, ["view", "render"]),
        ({"DISPLAY": ":7", "VIEW_STATUS": "2"}, 2, ["view"]),
    ],
)
def test_it_opens_the_viewer_or_draws_a_picture(machine, variables, status, commands):
    model = "my $(model) *.glb"
    machine.quickstart(model, status=status, **variables)
    assert [call[:2] for call in machine.calls("ombro")] == [[name, model] for name in commands]
