"""`ombro sweep`: resuming, extending, moving and replacing a folder."""

import os

import pytest
import sweeps
from PIL import Image
from sweeps import (
    ADD_ROOF,
    RATES,
    ROOFED,
    column,
    edit_manifest,
    files_of,
    rows_of,
    sweep,
    table_of,
    write_roof,
)

# Fixtures.
yard = sweeps.yard
unbroken = sweeps.unbroken


def test_more_values_and_seeds_extend_a_sweep_and_fewer_lose_nothing(ombro):
    sweep(ombro, "--vary", "rain.rate_mm_h=40")
    assert (
        ombro.json("sweep", "s", "--vary", "rain.rate_mm_h=10,4e1", "--seeds", 2)["done_before"]
        == 1
    )
    assert ombro.json("sweep", "s/manifest.json", "--out", "again")["done_before"] == 0
    assert table_of(ombro) == table_of(ombro, "again")
    before = rows_of(ombro)
    sweep(ombro, "--vary", "rain.rate_mm_h=40", "--seed", 2)
    assert rows_of(ombro)[0] == before[3]
    assert sorted(rows_of(ombro), key=str) == sorted(before, key=str)


def test_the_order_of_the_keys_only_orders_the_table(ombro):
    splash = ("--vary", "splash.model=none,mundo")
    sweep(ombro, *RATES, *splash)
    before = {row["run"]: row for row in rows_of(ombro)}
    assert " took " not in sweep(ombro, *splash, *RATES).stderr
    assert column(ombro, "splash.model") == ["none", "none", "mundo", "mundo"]
    assert {row["run"]: row for row in rows_of(ombro)} == before


def test_a_sweep_that_is_made_again_may_vary_what_was_set_but_not_the_reverse(ombro):
    sweep(ombro, "--set", "rain.rate_mm_h=5")
    ombro("sweep", "s", "--out", "again", *RATES)
    assert column(ombro, "rain.rate_mm_h", "again") == ["10", "40"]
    refusal = ombro("sweep", "again", "--out", "third", "--set", "rain.rate_mm_h=5", status=2)
    assert "give all its values with --vary" in refusal.stderr


def test_a_sweep_keeps_its_pool_and_makes_a_damaged_run_again(ombro):
    sweep(ombro, *RATES)
    edit_manifest(ombro, max_particles=9000)
    (ombro.folder / "s/runs" / column(ombro, "run")[1] / "run.json").write_text("")
    sweep(ombro, *RATES)
    assert column(ombro, "particles.capacity") == ["20000", "9000"]


def test_a_sweep_that_is_made_again_keeps_its_pool_only_for_the_same_reasons(ombro):
    def again(*words):
        result = ombro("sweep", "s", "--out=again", "--force", "--backend=cpu", *words)
        return column(ombro, "particles.capacity", "again"), "settled anew" in result.stderr

    sweep(ombro, "--backend=cpu")
    edit_manifest(ombro, max_particles=9000)
    assert again("--set=rain.rate_mm_h=5") == (["9000"], False)
    assert again("--set=sim.cpu_particles=7000") == (["7000"], False)
    edit_manifest(ombro, backend="cuda")
    assert again() == (["20000"], True)


def test_a_sweep_is_resumed_on_its_own_back_end(ombro):
    sweep(ombro, "--backend=cpu")
    edit_manifest(ombro, backend="cuda")
    before = files_of(ombro)
    for source in ["s", "yard.yaml"]:
        refusal = sweep(ombro, "--device=99", source=source, status=2).stderr
        assert "s was begun with --backend cuda" in refusal
        assert "CUDA cannot be used" in refusal
    refusal = sweep(ombro, "--backend=cpu", status=2).stderr
    assert "give --backend cuda" in refusal
    assert "--force" not in refusal
    assert files_of(ombro) == before


def test_another_sweep_is_refused_until_it_is_forced(ombro):
    write_roof(ombro, "a")
    write_roof(ombro, "b")
    models = (*ADD_ROOF, "--vary", "objects.roof.model=a.obj,b.obj")
    sweep(ombro, *models)
    assert column(ombro, "objects.roof.model") == ["a.obj", "b.obj"]
    assert ombro.json("sweep", "s")["done_before"] == 2
    before = files_of(ombro)

    def refusal(*words):
        message = sweep(ombro, *models, *words, status=2).stderr
        assert "s holds another sweep" in message
        return message

    assert "'duration_s: 0.05' where this one's has 'duration_s: 1'" in refusal("--duration", 1)
    assert "where this one varies objects.roof.model, rain.rate_mm_h" in refusal(*RATES)
    for name, old, new, message in [
        ("yard.yaml", "concrete", "metal", "metal"),
        ("b.obj", "0.8", "0.7", "b.obj was changed"),
        ("a.mtl", "Kd", "Ks", "a.mtl was changed"),
        ("s/manifest.json", '"ombro_version": "', '"ombro_version": "0.0.', "of Ombro 0.0."),
    ]:
        path = ombro.folder / name
        text = path.read_text()
        path.write_text(text.replace(old, new))
        assert message in refusal()
        path.write_text(text)
    assert files_of(ombro) == before
    (ombro.folder / "s/runs/notes.txt").write_text("mine")
    sweep(ombro, "--force")
    assert sorted(os.listdir(ombro.folder / "s/runs")) == [*column(ombro, "run"), "notes.txt"]


def test_a_sweep_grows_by_the_scenes_own_model_and_minds_no_texture(ombro):
    for name in "ab":
        write_roof(ombro, name)
    (ombro.folder / "b.mtl").write_text("newmtl top\nmap_Kd b.png\n")
    Image.new("RGB", (2, 2), "red").save(ombro.folder / "b.png")
    (ombro.folder / "roofed.yaml").write_text(ROOFED)
    sweep(ombro, "--vary", "objects.roof.model=b.obj", source="roofed.yaml")
    Image.new("RGB", (4, 4), "blue").save(ombro.folder / "b.png")
    sweep(ombro, "--vary", "objects.roof.model=b.obj,a.obj", source="roofed.yaml")
    assert column(ombro, "status") == ["done", "done"]
    (ombro.folder / "a.mtl").write_text("newmtl top\nKd 0 1 0\n")
    assert "a.mtl: has changed" in ombro("sweep", "s", status=2).stderr


def test_a_sweep_moves_with_its_project_or_without(ombro):
    top = ombro.folder
    ombro.folder = top / "first"
    (ombro.folder / "models").mkdir(parents=True)
    (top / "yard.yaml").rename(ombro.folder / "yard.yaml")
    (ombro.folder / "roofed.yaml").write_text(ROOFED)
    for name in "ab":
        write_roof(ombro, name)
    for path in ombro.folder.glob("b.*"):
        path.rename(ombro.folder / "models" / path.name)
    words = ["sweep", "roofed.yaml", "--vary=objects.roof.model=models/b.obj", "--out=s"]
    ombro(*words)
    table = table_of(ombro)
    for name, command in [("second", ["sweep", "s"]), ("third", words)]:
        ombro.folder = ombro.folder.rename(top / name)
        assert ombro.json(*command)["done_before"] == 1
        assert table_of(ombro) == table
    ombro.folder = ombro.folder.rename(top / "fourth")
    ombro("sweep", "s", "--out", "again")
    assert table_of(ombro, "again") == table
    (ombro.folder / "again").rename(top / "alone")
    assert ombro.json("sweep", "../alone")["done_before"] == 1

    (ombro.folder / "models/b.mtl").write_text("newmtl top\n")
    assert "fourth/models/b.mtl was changed" in ombro(*words, status=2).stderr
    refusal = ombro("sweep", "s", status=2).stderr
    assert "fourth/models/b.mtl: has changed" in refusal
    assert "start from the scene instead of the manifest, with another --out" in refusal
    ombro(*words, "--out=other")
    (ombro.folder / "models/b.obj").unlink()
    assert "b.obj: has gone" in ombro("sweep", "other", status=2).stderr


def test_a_sweep_of_a_bare_model_moves_too(ombro):
    ombro.folder /= 'a "wet" é ' + "and long " * 12
    ombro.folder.mkdir()
    write_roof(ombro, "a")
    words = ["sweep", "a.obj", "--set=sim.max_particles=3000", "--duration=0", "--out=s"]
    ombro(*words)
    for command in [["sweep", "s"], words]:
        ombro.folder = ombro.folder.rename(f"{ombro.folder}+")
        assert ombro.json(*command)["done_before"] == 1


@pytest.mark.parametrize("name", ["results.csv", "manifest.json"])
def test_files_that_are_no_sweeps_are_left_alone(ombro, name):
    path = ombro.folder / "s" / name
    path.parent.mkdir()
    path.write_text("{}")
    assert name in sweep(ombro, status=2).stderr
    assert files_of(ombro) == {path: b"{}"}


def test_force_spares_the_manifest_of_other_work(ombro):
    sweep(ombro)
    edit_manifest(ombro, format="ombro-set")
    before = files_of(ombro)
    assert "is no manifest of a sweep" in sweep(ombro, "--force", status=2).stderr
    assert files_of(ombro) == before
    (ombro.folder / "s/manifest.json").write_text('{"format": "ombro-sw')
    sweep(ombro, "--force")


def test_a_folder_that_is_named_as_a_built_in_scene_is_pointed_to(ombro):
    sweep(ombro, "--out", "gauge")
    for words in [[], ["--out", "gauge"]]:
        assert "`ombro sweep ./gauge`" in ombro("sweep", "gauge", *words, status=2).stderr
    assert ombro.json("sweep", "./gauge")["done_before"] == 1
