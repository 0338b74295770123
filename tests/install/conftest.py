import shutil

import pytest
from commands import ROOT, run
from tested_build import BUILD, IS_SANITIZED


@pytest.fixture(scope="session")
def build():
    if not BUILD:
        pytest.skip("the program is not in a build folder")
    if IS_SANITIZED:
        pytest.skip("a build with sanitizers is not for installing")
    return BUILD


@pytest.fixture(scope="session")
def repository(build, tmp_path_factory):
    """A git URL of the sources as they stand, committed or not."""
    if not (ROOT / ".git").exists():
        pytest.skip("the sources are not a git checkout")
    folder = tmp_path_factory.mktemp("repository").resolve()
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Sources")
    return folder.as_uri()
