"""A gauge's unit, however its header writes it."""

import pytest
import record_files
from record_files import DEPTHS as VALUES
from record_files import minutes, table

STEP_S = 300


def inspect(ombro, header, *settings, status=0, encoding="utf-8"):
    text = table(f"time,{header}", minutes(step=STEP_S // 60)).encode(encoding)
    found = record_files.inspect(ombro, text, *settings, status=status)
    return found if status else found["depth_mm"]


MINUS, DOT, SLASH = "\N{MINUS SIGN}", "\N{DOT OPERATOR}", "\N{DIVISION SLASH}"
NO_BREAK, NARROW = "\N{NO-BREAK SPACE}", "\N{NARROW NO-BREAK SPACE}"


def wide(text):
    return "".join(chr(ord(letter) + 0xFEE0) for letter in text)


PER_HOUR = [
    *(f"rain (mm{space}h⁻¹)" for space in [" ", "·", NO_BREAK, NARROW, DOT]),
    *(f"rain (mm/{hour})" for hour in ["hora", "heure", "uur", "Stunde", "ч", "時"]),
    f"rain (mm h{MINUS}1)",
    f"rain (mm{SLASH}h)",
    f"rain{NO_BREAK}mm/h",
    "rain (mm hr⁻¹)",
    "rain (millimetres per hour)",
    "rain (L/m²/h)",
    "rain (l/m²h)",
    "rain (l/qm/h)",
    "rain (kg m⁻² h⁻¹)",
    "rain (kg m-2 h^-1)",
    "rain (mm/1h)",
    "Regen in mm pro Stunde",
    "rain intensity (mm/hora)",
    "降水強度" + wide("(") + "mm/h" + wide(")"),
    "rain" + wide("(mm/h)"),
]
PER_ROW = [
    "雨量" + wide("(") + "mm" + wide(")"),
    "rain (l/m²)",
    "rain (mm/m²)",
    "rain (kg m⁻²)",
    "rain (mm/5 min)",
    f"rain (mm/5{NO_BREAK}min)",
    "rain (mm/300s)",
    "rain (mm/interval)",
    "rain (mm per time step)",
    "Niederschlag mm / precipitation mm",
    "rain_mm_5min",
    "rain_mm_site-1",
    "rain_mm_a",
    "rain (l/qm)",
]


@pytest.mark.parametrize(
    ("headers", "mm_in_one"),
    [
        (PER_HOUR, STEP_S / 3600),
        (PER_ROW, 1),
        (["rain (mm min⁻¹)", "rain (mm/minute)", "pluie (mm/mn)"], STEP_S / 60),
        (["rain (mm d⁻¹)", "pluie (mm/jour)", "rain (kg/m²/day)"], STEP_S / 86400),
        (["rain (in·h⁻¹)", "lluvia (inches/hora)"], 25.4 * STEP_S / 3600),
    ],
)
def test_a_unit_is_read_as_it_is_typeset(ombro, headers, mm_in_one):
    depths_mm = {header: inspect(ombro, header) for header in headers}
    assert depths_mm == pytest.approx(dict.fromkeys(headers, sum(VALUES) * mm_in_one))


def test_the_superscripts_of_windows_1252_are_read(ombro):
    for header in ["rain (mm·h-¹)", "rain (l/m²·h)"]:
        assert inspect(ombro, header, encoding="cp1252") == pytest.approx(sum(VALUES) / 12)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("rain (mm/10 min)", "another time than lies between its rows"),
        ("rain (mm/3h)", "another time than lies between its rows"),
        ("rain (mm/week)", "another time than lies between its rows"),
        ("rain (inches/day)", "another time than lies between its rows"),
        ("rain (cm/min)", "another time than lies between its rows"),
        ("rain (mm/tunti)", "something that is not known"),
        ("rain (mm tunti⁻¹)", "something that is not known"),
        ("rain (kg m⁻² s⁻¹)", "does not say its unit"),
        ("rain (mm s⁻¹)", "does not say its unit"),
        ("rain per hour (mm)", "sums more time than lies between its rows"),
        ("rain (mm) per day", "sums more time than lies between its rows"),
    ],
)
def test_a_rate_is_never_taken_for_a_rows_depth_unless_that_is_asked_for(ombro, header, cause):
    refusal = inspect(ombro, header, status=2)
    assert cause in refusal
    assert "rain.record_unit=" in refusal
    assert inspect(ombro, header, "unit=mm") == pytest.approx(sum(VALUES))


SCALED = [
    *["(.1 mm)", "(0.5 mm)", "(0.25mm tips)", "(0.1 in)", "(1/1000 mm)", "(10^-1 mm)", "(1e-1 mm)"],
    *["(mm*10)", "(mm x 10)", "(mm/10)", "(mm) x10", "(inches*100)", "(mm/h*100)"],
    *["(10ths of mm)", "(Zehntel mm)", "(dixièmes de mm)"],
]


@pytest.mark.parametrize("unit", SCALED)
def test_a_multiple_of_a_unit_is_not_taken_for_the_unit(ombro, unit):
    assert "rain.record_tip_mm=0.1" in inspect(ombro, f"rain {unit}", status=2)


def test_other_numbers_in_a_name_are_no_scale(ombro):
    headers = ["rain_1_mm", "rain-2 mm", "rain gauge 10 (mm)", "rain_mm_10m", "rain_mm_10min"]
    depths_mm = {header: inspect(ombro, header) for header in headers}
    assert depths_mm == pytest.approx(dict.fromkeys(headers, sum(VALUES)))
    tenths = inspect(ombro, "rain (mm*10)", "tip_mm=0.1")
    assert tenths == pytest.approx(sum(VALUES) / 10)
