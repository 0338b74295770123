"""The manual names only what there is: pages, headings, files, options and keys."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def links(page):
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if not target.startswith("http"):
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), f"{path.name}#{anchor}"


def test_the_readme_lists_every_page_and_some_page_shows_every_picture():
    assert set(PAGES[1:]) <= {path for path, _ in links(PAGES[0])}
    files = {path for path in (ROOT / "docs").rglob("*") if path.is_file()}
    assert files <= {path for page in PAGES for path, _ in links(page)}


def test_the_architecture_page_has_the_folders_of_the_tree():
    folders = {
        str(folder.relative_to(ROOT))
        for top in ("kernels", "sim", "render", "apps")
        for folder in (ROOT / top).iterdir()
        if folder.is_dir() and any(folder.rglob("*.[ch]*"))
    }
    text = prose(ROOT / "docs/architecture.md")
    named = set(re.findall(r"`((?:kernels|sim|render|apps|tests)/[\w/.]+)`", text))
    assert folders - named == set()
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_commands_have_the_options_that_the_manual_gives_them(ombro):
    text = "\n".join(page.read_text("utf-8") for page in PAGES).replace("\\\n", " ")
    commands = re.findall(r"^  (\w+)  ", ombro("--help").stdout, re.MULTILINE)
    assert "run" in commands
    for command in commands:
        lines = re.findall(rf"\bombro {command} ([^`#|\n]*)", text)
        used = {option for line in lines for option in re.findall(r"(?<!\S)--[\w-]+", line)}
        known = set(re.findall(r"^  (--[\w-]+)", ombro(command, "--help").stdout, re.MULTILINE))
        assert used - known == set(), command


def test_the_keys_that_the_manual_names_exist(ombro):
    keys = {parameter["key"] for parameter in ombro.json("params")}
    lists = {key.split(".")[0] for key in keys if ".NAME." in key}
    groups = {key.split(".")[0] for key in keys}
    # The report and the tables of these have names of the same form.
    groups -= {"glass", "ground", "ripples", "collisions", "resolved"}
    groups -= {"gauges", "disdrometers", "panes"}
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    named = re.findall(r"--(?:set|vary) ['\"]?([\w.-]+\.\w+)=", text)
    named += [
        name
        for name in re.findall(r"`(\w+(?:\.[\w-]+)?\.[a-z0-9_]+)[`:]", text)
        if name.split(".")[0] in groups
        and not re.search(r"\.(csv|h|c|png|ply|json|yaml|txt)$", name)
    ]
    assert len(named) > 200
    general = {
        re.sub(r"\..*\.", ".NAME.", name) if name.split(".")[0] in lists else name for name in named
    }
    assert general - keys == set()


def test_the_help_and_the_manual_list_every_built_in_scene(ombro):
    names = [path.stem for path in (ROOT / "sim/scene/builtin").glob("*.yaml")]
    texts = [ombro("--help").stdout, *(prose(ROOT / f"docs/{p}.md") for p in ("scenes", "shapes"))]
    # `photo` is only a base for `ombro augment`.
    for name in set(names) - {"photo"}:
        assert all(re.search(rf"\b{name}\b", text) for text in texts), name
