"""Rain records as instruments, loggers and spreadsheets write them."""

import csv
import datetime as dt
import io
import json
import math

import pandas as pd
import pytest
from record_files import DEPTHS, inspect, minutes, table

# ---- The public files ----


def test_each_disdrometer_gives_its_instruments_rate(ombro, public_data):
    rows = pd.read_csv(public_data / "disdrometer/reported_rain_rates.csv")
    assert rows["file"].nunique() == 5
    for name, expected in rows.groupby("file"):
        path = public_data / "disdrometer" / name
        facts = ombro.json("inspect", path)
        for row in expected.itertuples():
            (reading,) = (r for r in facts["readings"] if r["end"].endswith(row.time))
            assert reading["unfiltered_mm_h"] == pytest.approx(row.reported_mm_h, rel=0.02)
            assert reading["particles"] == row.drops_in_spectrum
            assert facts["interval_s"] == row.interval_s
        share = facts["filtered_water_share"]
        assert 0 <= share <= 0.12
        assert facts["depth_mm"] == pytest.approx(facts["unfiltered_mm"] * (1 - share))

        result = ombro("run", path, "--json", "--set=sim.dt_s=0.05", *THIN_SITE)
        report = json.loads(result.stdout)
        assert ("are left out" in result.stderr) == (share > 0)
        drops = report["disdrometers"]["open"]
        assert abs(report["gauges"]["open"]["depth_mm"] / facts["depth_mm"] - 1) < 4 * spread(drops)


# Its gauge lies in its top, so that no rain is still on its way when the record ends.
THIN_SITE = [
    "--set=domain.min_m=-1,0.4,-1",
    "--set=domain.max_m=1,0.501,1",
]


def spread(drops):
    """The relative standard deviation of a Poisson sum of these drops' volumes."""
    sizes = zip(drops["counts"], drops["edges_mm"], drops["edges_mm"][1:], strict=False)
    volumes = [(count, ((low + high) / 2) ** 3) for count, low, high in sizes]
    return math.sqrt(sum(n * v * v for n, v in volumes)) / sum(n * v for n, v in volumes)


def test_a_virtual_parsivel_reads_what_the_real_one_did(ombro, public_data):
    path = public_data / "disdrometer/parsivel_granada_20210208_toa5.dat"
    real = pd.read_csv(path, skiprows=[0, 2, 3]).iloc[2]
    words = ["--set=rain.record_start=20:09", "--set=sim.dt_s=0.05", *THIN_SITE]
    ombro("run", path, *words, "--disdrometers=readings.csv")
    (_, ours), *others = pd.read_csv(ombro.folder / "readings.csv").iterrows()
    assert (ours["time"], others) == (real["TIMESTAMP"], [])
    assert ours["rate_mm_h"] == pytest.approx(real["rainIntensity"], rel=0.02)
    # The real drops fell at speeds of their own, and ours at their terminal ones.
    assert ours["reflectivity_dbz"] == pytest.approx(real["radarReflectivity"], abs=0.5)
    assert ours["kinetic_energy_j_m2_h"] == pytest.approx(real["kineticEnergy"], rel=0.1)
    for size in range(5, 12):
        density = ours.filter(regex="^n_").iloc[size - 1]
        assert math.log10(density) == pytest.approx(real[f"N({size})"], abs=0.1)


def test_numbered_columns_may_be_sorted_by_name(ombro, public_data):
    path = public_data / "disdrometer/rd80_20220101.txt"
    rows = pd.read_csv(path, sep="\t", dtype=str)
    facts = inspect(ombro, rows[sorted(rows.columns)].to_csv(index=False))
    assert facts["readings"] == ombro.json("inspect", path)["readings"]


def test_densities_are_not_taken_for_counts(ombro):
    header = ",".join(["time", *(f"N{size}" for size in range(1, 21))])
    text = table(header, minutes(), ["120.5" + ",0" * 19] * 6)
    assert "log.csv:2: has 120.5 drops" in inspect(ombro, text, status=2)


def test_densities_alone_give_the_rate_too(ombro, public_data):
    text = (public_data / "disdrometer/parsivel_bucharest_20231025_op4a.txt").read_bytes()
    without = b"\n".join(line for line in text.split(b"\n") if not line.startswith(b"93:"))
    assert inspect(ombro, without, name="a.txt")["peak_mm_h"] == pytest.approx(2.356, rel=0.02)
    rows = pd.read_csv(
        public_data / "disdrometer/parsivel_granada_20210208_toa5.dat", skiprows=[0, 2, 3]
    )
    facts = inspect(ombro, rows.iloc[:, :83].to_csv(index=False))
    assert facts["readings"][2]["unfiltered_mm_h"] == pytest.approx(4.58, rel=0.02)


def as_spreadsheet(rows, time_column, form, separator, encoding):
    """With its own dates, every row as wide as the widest, and only the quotes that it needs."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\r\n")
    for row in rows:
        cells = [*row, *[""] * (9 - len(row))]
        if isinstance(time := cells[time_column], dt.datetime):
            days = (time - dt.datetime(1899, 12, 30)) / dt.timedelta(days=1)
            cells[time_column] = time.strftime(form) if form else round(days, 6)
        numbers = (f"{cell:.12g}" if isinstance(cell, float) else None for cell in cells)
        mark = "," if separator == ";" else "."
        writer.writerow(
            n.replace(".", mark) if n else c for n, c in zip(numbers, cells, strict=True)
        )
    return text.getvalue().encode(encoding)


def read_cells(path, time_column, form):
    def convert(cell, column):
        try:
            return dt.datetime.strptime(cell, form) if column == time_column else float(cell)
        except ValueError:
            return cell

    with path.open(encoding="utf-8-sig") as file:
        return [[convert(cell, i) for i, cell in enumerate(row)] for row in csv.reader(file)]


@pytest.mark.parametrize(
    ("name", "time_column", "form", "settings"),
    [
        ("usgs_05408480_15min.csv", 2, "%Y-%m-%d %H:%M:%S", []),
        ("hobo_event_logger.csv", 1, "%m/%d/%y %H:%M:%S", ["tip_mm=0.254"]),
    ],
)
def test_a_gauge_log_keeps_its_total_in_a_spreadsheet(
    ombro, public_data, name, time_column, form, settings
):
    path = public_data / "inputs/rain" / name
    rows = read_cells(path, time_column, form)
    values = [r[time_column + 1] for r in rows[2 if settings else 1 :] if r[time_column + 1] != ""]
    total_mm = 0.254 * (values[-1] - values[0]) if settings else 25.4 * sum(values)
    saved = [
        path.read_bytes(),
        as_spreadsheet(rows, time_column, "%-m/%-d/%Y %-H:%M", ",", "cp1252"),
        as_spreadsheet(rows, time_column, "%d.%m.%Y %H:%M", ";", "cp1252"),
        as_spreadsheet(rows, time_column, "%d/%m/%Y %I:%M:%S %p", "\t", "utf-16"),
        as_spreadsheet(rows, time_column, None, ";", "utf-8-sig"),
    ]
    for text in saved:
        facts = inspect(ombro, text, *settings)
        assert facts["depth_mm"] == pytest.approx(total_mm, rel=1e-9)
        assert facts["records"] == len(values)
        assert (facts["gap_count"] > 20) == (not settings)


# ---- Forms ----


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (table("time,rain_mm", minutes()), "2024-06-21 13:55:00"),
        (table("start,rain_mm", minutes()), "2024-06-21 14:00:00"),
        (table("# time,rain_mm", minutes()), "2024-06-21 13:55:00"),
        (table("Time,Rain\n,mm", minutes("21 Juni 2024 14:{:02}")), "2024-06-21 13:55:00"),
        (
            table("Printed,2025-01-03\n\nDate,Time,mm", minutes("6/21/24,2:{:02} PM")),
            "2024-06-21 13:55:00",
        ),
        (
            table("Year,Month,Day,Hour,Minute,RR (l/m²)", minutes("2024,6,21,14,{}")),
            "2024-06-21 13:55:00",
        ),
        (table("time rain_mm", minutes()).replace(",", "  "), "2024-06-21 13:55:00"),
        (table("time_min,depth_mm", minutes("{}")), "0:00:00"),
        (table("time,depth_mm", ["23:50", "23:55", *minutes("0:{:02}", count=4)]), "23:45:00"),
        (table("time,mm/h", minutes(), [12 * depth for depth in DEPTHS]), "2024-06-21 13:55:00"),
        (table("time,cumulative_mm", minutes(), [7, 7.4, 8.6, 0.2, 0.2, 0.8]), None),
        *(
            (table(header + ",rain_mm", times), "2024-06-21 13:55:00")
            for header, times in [
                ("Date,Time", minutes("2024-06-21,14{:02}")),
                ("Date,Time", minutes("21.06.2024,14.{:02}")),
                ("Date,Time", minutes("6/21/24,2:{:02}p")),
                ("Date,Time", minutes("6/21/24,2:{:02} p")),
                ("Date,Hour (UTC),Minute", minutes("20240621,14,{}")),
                ("Year,DOY,HHMM", minutes("2024,173,14{:02}")),
                ("Year,Month,Day,Time", minutes("2024,6,21,14:{:02}")),
                ("time", [f"{row},{time}" for row, time in enumerate(minutes())]),  # as R does
            ]
        ),
        (table("time,rain_mm", minutes()).replace(".", ","), "2024-06-21 13:55:00"),
        (
            table("time,mm/min", minutes("2024-06-21 14:{:02}:00"), [d / 5 for d in DEPTHS]),
            "2024-06-21 13:55:00",
        ),
        (table("time,rain_mm", minutes()) + "\nTotal,2.4\n", "2024-06-21 13:55:00"),
        (
            table("time,rain_mm", minutes() + minutes()[1:3], DEPTHS + DEPTHS[1:3]),
            "2024-06-21 13:55:00",
        ),
    ],
)
def test_a_table_is_read_in_any_usual_form(ombro, text, start):
    facts = inspect(ombro, text, *([] if start else ["cumulative=true"]))
    assert facts["depth_mm"] == pytest.approx(sum(DEPTHS))
    assert facts["peak_mm_h"] == pytest.approx(12 * max(DEPTHS))
    assert (facts["start"], facts["gap_count"]) == (start or "2024-06-21 14:00:00", 0)


@pytest.mark.parametrize(
    ("header", "value", "depth_mm"),
    [
        ("time,rain_mm_h", 150, 75),
        ("time,gauge,rain (mm/h)", "10384,150", 75),
        ("time,rain gauge,rain (mm/h)", "10384,150", 75),
        ("time,height_cm,mm/h", "120,150", 75),
        ("time,accumulated_rain_mm", 250, 0),
    ],
)
def test_a_steady_large_value_with_a_unit_is_no_stations_number(ombro, header, value, depth_mm):
    facts = inspect(ombro, table(header, minutes(), [value] * 6))
    assert facts["depth_mm"] == pytest.approx(depth_mm)


def test_a_whole_number_after_seconds_is_no_fraction_of_one(ombro):
    text = table("time,tips", minutes("2024-06-21 14:{:02}:00"), [0, 2, 6, 1, 0, 3])
    assert inspect(ombro, text, "tip_mm=0.2")["depth_mm"] == pytest.approx(2.4)


def test_a_tips_size_leaves_millimetres_alone(ombro):
    facts = inspect(ombro, table("time,rain_mm", minutes()), "tip_mm=0.2")
    assert facts["depth_mm"] == pytest.approx(2.4)
    assert "rain.record_tip_mm has no effect" in facts["notes"][0]


def test_a_row_with_a_start_and_an_end_lasts_that_long(ombro):
    spans = [("14:00", "14:10"), ("14:10", "15:10"), ("16:00", "16:30")]
    text = table(
        "start,end,rain_mm", [f"2024-06-21 {a},2024-06-21 {b}" for a, b in spans], [3, 1, 2]
    )
    facts = inspect(ombro, text)
    assert [row["rate_mm_h"] for row in facts["readings"]] == pytest.approx([18, 1, 4])
    assert facts["gap_s"] == 50 * 60


@pytest.mark.parametrize(
    ("totals", "depth_mm"),
    [
        ([250, 250.4, 230.4, 231.6, 231.8, 231.8], 1.8),  # partly emptied
        ([250, 250.4, 0, 0, 251.8, 252.4], 2.4),  # fails for a while
        ([50, 49.98, 50.02, 49.99, 52.01, 52.0], 2.01),  # trembles
        ([0.2, 0.4, 0, 0.2, 0.6, 0.6], 0.8),  # starts anew
    ],
)
def test_a_running_total_gives_what_fell(ombro, totals, depth_mm):
    facts = inspect(ombro, table("time,rain_mm", minutes(), totals), "cumulative=true")
    assert facts["depth_mm"] == pytest.approx(depth_mm)


def test_evaporation_hides_no_more_than_a_days_loss(ombro):
    totals = [300 - 0.01 * hour + 5 * (hour > 400) for hour in range(480)]
    facts = inspect(ombro, table("time_h,accumulated_mm", range(480), totals))
    assert 5 - 0.01 * 32 < facts["depth_mm"] < 5
    assert "evaporation" in facts["notes"][0]


def test_tips_are_spread_since_the_last_but_for_an_hour_at_most(ombro):
    text = "time\n2024-06-21 02:00\n2024-06-21 14:00\n2024-06-21 14:06\n"
    rates = [row["rate_mm_h"] for row in inspect(ombro, text, "tip_mm=0.2")["readings"]]
    assert rates == pytest.approx([0.2, 0.2, 2])


@pytest.mark.parametrize("missing", [("NA", -999), (999, 99.99)])
def test_gaps_are_reported_and_stay_dry(ombro, missing):
    facts = inspect(ombro, table("time,rain_mm", minutes(), [0, 0.4, *missing, 0.2, 0]))
    assert facts["gaps"] == [{"start": "2024-06-21 14:05:00", "end": "2024-06-21 14:15:00"}]
    assert (facts["depth_mm"], facts["peak_mm_h"]) == pytest.approx((0.6, 4.8))
    assert "1 gap of 0.1667 h" in facts["notes"][-1]


@pytest.mark.parametrize("code", [8888, 9998, 32700, 32766, 65535, 6553.5, 99999.9, 999999])
def test_a_code_for_missing_is_no_days_rain(ombro, code):
    days = [f"2024-06-2{day}" for day in range(6)]
    facts = inspect(ombro, table("date,rain_mm", days, [0, 4, code, 2, 0, 6]))
    assert (facts["depth_mm"], facts["gap_count"]) == (12, 1)


def test_the_hour_that_comes_twice_is_kept(ombro):
    times = [
        f"2024-10-27 {time}" for time in ["01:30", "02:00", "02:30", "02:00", "02:30", "03:00"]
    ]
    text = table("time,rain_mm", times, [0, 1, 2, 1, 2, 0.5])
    facts = inspect(ombro, text)
    assert (facts["depth_mm"], facts["peak_mm_h"], facts["end"]) == (6.5, 4, "2024-10-27 03:00:00")
    assert inspect(ombro, text, "start=02:00", "end=03:00")["depth_mm"] == 5.5


def test_a_range_takes_its_share_of_each_reading(ombro):
    text = table("time,rain_mm", minutes())
    for start, end in [("14:02:30", "14:11"), ("21.06.2024 14:02:30", "2024-06-21T14:11")]:
        facts = inspect(ombro, text, f"start={start}", f"end={end}")
        assert facts["depth_mm"] == pytest.approx(0.2 + 1.2 + 0.04)
    early = inspect(ombro, text, "start=12:00")
    assert early["start"] == "2024-06-21 13:55:00"
    assert "outside the record" in early["notes"][0]


# ---- Questions and refusals ----


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        (table("time,rain", minutes()), "unit=in", {"depth_mm": 2.4 * 25.4}),
        (table("time,rain (0.1 mm)", minutes()), "unit=mm", {"depth_mm": 2.4}),
        (table("time,rain rate (mm)", minutes()), "unit=mm/h", {"depth_mm": 0.2}),
        (table("time,tips", minutes()), "tip_mm=0.5", {"depth_mm": 1.2}),
        (
            table("time,rain_mm", minutes("03/04/2024 14:{:02}")),
            "date_order=mdy",
            {"end": "2024-03-04 14:25:00"},
        ),
        (
            table("time,rain_mm", [f"24-06-{day}" for day in range(13, 19)]),
            "date_order=ymd",
            {"start": "2024-06-13 00:00:00", "end": "2024-06-19 00:00:00"},
        ),
        (
            table("time,rain_a_mm,rain_b_mm", [f"{t},0" for t in minutes()]),
            "column=rain_b",
            {"depth_mm": 2.4},
        ),
        (table("time,rain_mm", minutes(), [0, 1, 2, 3, 5, 6]), "cumulative=true", {"depth_mm": 6}),
        (
            table("time,total_mm", minutes(), [50, 49.98, 50.02, 49.99, 52.01, 52]),
            "cumulative=true",
            {"depth_mm": 2.01},
        ),
        (
            table("time_min,depth_mm", range(1, 27), [*range(1, 25), 12, 0]),
            "cumulative=false",
            {"depth_mm": 312},
        ),
        (
            table("time,rain_mm", minutes(count=8), [1, 1, 1, 2, 2, 2, 4, 4]),
            "cumulative=false",
            {"depth_mm": 17},
        ),
        (table("time,Water level (mm)", minutes()), "column=2", {"depth_mm": 2.4}),
        (table("time,Rain last hour (mm)", minutes()), "unit=mm/h", {"depth_mm": 0.2}),
        (
            table("site,time,rain_mm", [f"{s},{t}" for t in minutes() for s in "AB"], DEPTHS * 2),
            "station=B",
            {"depth_mm": 2.4},
        ),
        (
            table("time_min,mm/h", [0, 10, 15, 20, 40, 60], [10, 50, 100, 30, 5, 0]),
            "interval_s=1200",
            {"depth_mm": (100 + 250 + 500 + 600 + 100) / 60},
        ),
        (
            table("time_min,mm/h", [10, 20, 60, 100, 170, 210], [6, 12, 6, 18, 6, 12]),
            "interval_s=600",
            {"depth_mm": 10},
        ),
        (table("time,rain_mm", minutes(count=1), [2]), "interval_s=600", {"peak_mm_h": 12}),
    ],
)
def test_what_is_ambiguous_is_asked_by_the_options_name(ombro, text, answer, expected):
    assert f"--set rain.record_{answer.split('=')[0]}=" in inspect(ombro, text, status=2)
    facts = inspect(ombro, text, answer)
    assert {key: facts[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "settings", "complaint"),
    [
        ("", [], "has no rows with times"),
        (b"PK\3\4" + bytes(200), [], "is not text"),
        (
            table("time,rain_mm", minutes(), [0, 1, "2 mm", 0, 0, 0]),
            [],
            "log.csv:4: column 'rain_mm' has '2 mm'",
        ),
        (
            table("time,rain_mm", minutes("2024-02-30 14:{:02}")),
            [],
            "log.csv:2: the date 2024/02/30 does not exist",
        ),
        (table("time,rain_mm", minutes(), [0, "x" + "é" * 30, 0, 0, 0, 0]), [], "has 'xéé"),
        (table("time,rain_mm", minutes() * 2, [*DEPTHS, *range(6)]), [], "the time of another row"),
        (table("time,mm/h", ["2001-06-21", "9001-06-21"], [1, 0]), [], "which is too far"),
        (table("time,rain_mm", minutes()), ["station=A"], "has no station 'A'"),
        (table("time,rain_mm", minutes(), ["NA"] * 6), [], "has no values"),
        (table("time,rain_mm", minutes()), ["column=snow"], "no column 'snow'"),
        (table("time,mm/h", minutes()), ["cumulative=true"], "is a rate"),
        (table("time,rain_mm", minutes()), ["start=noon"], "rain.record_start is 'noon'"),
        (table("time,rain_mm", minutes()), ["start=15:00"], "leaves nothing"),
        (table("time,rain_mm", minutes()), ["end=2024-06-20"], "leaves nothing"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(ombro, text, settings, complaint):
    assert complaint in inspect(ombro, text, *settings, status=2)


def test_a_row_past_the_limit_is_refused_only_within_the_range(ombro):
    inspect(ombro, table("time,rain_mm", minutes(), [0, 0.4, 500, 0, 0.2, 0]))
    assert "log.csv:4: gives 6000 mm/h" in ombro("run", "log.csv", status=2).stderr
    assert "log.csv:4: gives 6000 mm/h" in ombro("catch", "log.csv", status=2).stderr
    ombro("run", "log.csv", "--set=rain.record_start=14:15", "--duration=0.1")


def test_a_scene_saved_as_text_is_still_a_scene(ombro):
    text = "# mine\nrain: {rate_mm_h: 7}\n"
    assert inspect(ombro, text, name="scene.yaml.txt")["rate_mm_h"] == 7
    titled = "station: Uccle\n" + table("time,rain_mm", minutes())
    assert inspect(ombro, titled, name="log.txt")["depth_mm"] == pytest.approx(2.4)
