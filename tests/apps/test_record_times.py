"""A record's times and intervals, in whatever unit and columns it has them."""

from datetime import datetime, timedelta

import pytest
import record_files

RATES = [6, 12, 36, 18, 0, 24]
ROWS = range(len(RATES))
DAY = "2024-06-21"


def inspect(ombro, header, times, status=0):
    return record_files.inspect(ombro, record_files.table(header, times, RATES), status=status)


def check(facts, length_s, start):
    assert facts["depth_mm"] == pytest.approx(sum(RATES) * length_s / 3600)
    assert facts["start"] == start


@pytest.mark.parametrize(
    ("header", "times", "length_s", "start"),
    [
        ("time_ms,mm/h", [60000 * (i + 1) for i in ROWS], 60, "0:00:00"),
        ("time_ms,mm/h", [180_000_000 + 60000 * i for i in ROWS], 60, "49:59:00"),
        ("time,rain\ns,mm/h", [36000 + i for i in ROWS], 1, "9:59:59"),
        ("time,mm/h", [(1718978400 + 60 * i) * 10**6 for i in ROWS], 60, f"{DAY} 13:59:00"),
        ("time,mm/h", [(1718978400 + 60 * i) * 10**9 for i in ROWS], 60, f"{DAY} 13:59:00"),
        ("time,mm/h", [45464 + i for i in ROWS], 86400, "2024-06-20 00:00:00"),
        ("date,mm/h", [45464 + 40 * i for i in ROWS], 40 * 86400, "2024-05-12 00:00:00"),
        ("time (mm:ss),mm/h", [f"{i:02}:30" for i in range(1, 7)], 60, "0:00:30"),
        ("time (hh:mm:ss),mm/h", [f"{i:02}:30" for i in range(1, 7)], 3600, "0:30:00"),
        ("date,time (min),mm/h", [f"{DAY},{4 * i + 4}" for i in ROWS], 240, f"{DAY} 00:00:00"),
        ("date,time (min),mm/h", [f"{DAY},{610 + 10 * i}" for i in ROWS], 600, f"{DAY} 10:00:00"),
        ("date,time (s),mm/h", [f"{DAY},{36010 + 10 * i}" for i in ROWS], 10, f"{DAY} 10:00:00"),
        ("date,hhmm,mm/h", [f"{DAY},{4 * i + 4}" for i in ROWS], 240, f"{DAY} 00:00:00"),
        ("date,time,mm/h", [f"{DAY},{14.5 + i / 2:.2f}" for i in ROWS], 1800, f"{DAY} 14:00:00"),
    ],
)
def test_times_are_read_in_their_unit(ombro, header, times, length_s, start):
    check(inspect(ombro, header, times), length_s, start)


def test_a_count_without_a_unit_is_not_taken_for_a_spreadsheets_days(ombro):
    times = [36000 + 60 * i for i in ROWS]
    assert "named time_s" in inspect(ombro, "timestamp,rain mm/h", times, status=2)


@pytest.mark.parametrize(
    ("header", "form", "length_s", "start"),
    [
        ("start_min,end_min", "{minute},{later}", 600, "0:00:00"),
        ("start_min,end_weight", "{minute},{later}", 3600, "0:00:00"),
        ("date,start,end", "{day},1{i}:00,1{i}:10", 600, f"{DAY} 10:00:00"),
        ("end_min,start_min", "{later},{minute}", 600, "0:00:00"),
        ("end_min,start_weight", "{later},{minute}", 3600, "-0:50:00"),
        ("end,start,date", "1{i}:10,1{i}:00,{day}", 600, f"{DAY} 10:00:00"),
        ("end,start", "{day} 1{i}:10,{day} 1{i}:00", 600, f"{DAY} 10:00:00"),
        ("date,from,to", "2024-06-2{i},23:50,00:00", 600, "2024-06-20 23:50:00"),
        ("start,end", "{day} 1{i}:00,1{i}:10", 600, f"{DAY} 10:00:00"),
        (
            "start date,start time,end date,end time",
            "{day},1{i}:00,{day},1{i}:10",
            600,
            f"{DAY} 10:00:00",
        ),
        ("date,start time", "{day},1{i}:00", 3600, f"{DAY} 10:00:00"),
        ("time since start (min)", "{later}", 3600, "-0:50:00"),
        ("time,interval_s", "{day} 1{i}:00,600", 600, f"{DAY} 09:50:00"),
        ("time,Interval (min)", "{day} 1{i}:00,10", 600, f"{DAY} 09:50:00"),
        ("start,duration_min", "{day} 1{i}:00,10", 600, f"{DAY} 10:00:00"),
        ("time,interval", "{day} 1{i}:00,{i}", 3600, f"{DAY} 09:00:00"),
        ("time,rain duration (s)", "{day} 1{i}:00,600", 3600, f"{DAY} 09:00:00"),
    ],
)
def test_a_row_lasts_as_its_columns_say(ombro, header, form, length_s, start):
    times = [form.format(day=DAY, i=i, minute=60 * i, later=60 * i + 10) for i in ROWS]
    check(inspect(ombro, f"{header},rain (mm/h)", times), length_s, start)


def test_a_disdrometers_interval_is_read_in_its_unit(ombro):
    header = ",".join(["time", "Interval [min]", *(f"n{i}" for i in range(1, 21))])
    facts = inspect(ombro, header, [f"{DAY} 14:0{i},1" + ",0" * 19 for i in ROWS])
    assert (facts["interval_s"], facts["gap_count"]) == (60, 0)


def test_a_range_of_times_is_not_taken_for_a_time_and_its_zone(ombro):
    ranges = [f"{DAY},0{i}:00-0{i + 1}:00" for i in ROWS]
    assert "start and end" in inspect(ombro, "date,time,mm/h", ranges, status=2)
    autumn = [f"2024-11-03T0{i - (i > 1)}:00-0{4 + (i > 1)}:00" for i in ROWS]
    check(inspect(ombro, "time,mm/h", autumn), 3600, "2024-11-02 23:00:00")


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("date,time,", "{day},{hour}:00,{half}M"),
        ("date,time,", "{day},{hour}:00,{half}.m."),
        ("date,time,", "{day},{hour}:00,{half}. m."),
        ("date,time,", "{day},{hour}:00,{half}"),
        ("time,", "{day} {hour}:00,{half}M"),
        ("date,hour,", "{day},{hour},{half}M"),
        ("date,hour,minute,", "{day},{hour},0,{half}M"),
        ("year,month,day,time,", "2024,6,21,{hour}:00,{half}M"),
        ("date,time,site,", "{day},{hour}:00,roof,{half}M"),
    ],
)
def test_the_half_of_the_day_may_have_a_column_of_its_own(ombro, header, form):
    hours = zip([10, 11, 12, 1, 2, 3], "AAPPPP", strict=True)
    times = [form.format(day=DAY, hour=hour, half=half) for hour, half in hours]
    facts = inspect(ombro, f"{header}half,rain (mm/h)", times)
    check(facts, 3600, f"{DAY} 09:00:00")
    assert facts["end"] == f"{DAY} 15:00:00"


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("half,time", "{half},{day} {hour}:00"),
        ("half,time,date", "{half},{hour}:00,{day}"),
        ("date,half,time", "{day},{half},{hour}:00"),
        ("date,half,hour", "{day},{half},{hour}"),
        ("date,time,half", "{day},{full}:00,{half}"),
        ("half,date,time", "{half},{day},{full}:00"),
        ("state,date,time", "AM,{day},{full}:00"),
        ("time,half", "{day} {hour}:00 {half},{half}"),
    ],
)
def test_the_half_of_the_day_counts_wherever_the_hours_need_it(ombro, header, form):
    times = [
        form.format(day=DAY, full=hour, hour=(hour - 1) % 12 + 1, half="AM" if hour < 12 else "PM")
        for hour in range(10, 16)
    ]
    facts = inspect(ombro, f"{header},rain (mm/h)", times)
    check(facts, 3600, f"{DAY} 09:00:00")
    assert facts["end"] == f"{DAY} 15:00:00"


def twelve_hours(minute):
    """The date, time and half of the day, so many minutes into DAY."""
    time = datetime.fromisoformat(DAY) + timedelta(minutes=minute)
    return f"{time:%Y-%m-%d}", f"{time:%-I:%M}", "AM" if time.hour < 12 else "PM"


def starts_and_ends(form, starts_min, length_min):
    return [
        form.format(s=twelve_hours(minute), e=twelve_hours(minute + length_min))
        for minute in starts_min
    ]


@pytest.mark.parametrize("first_hour", [9, 21])
@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("date,start,half,end", "{s[0]},{s[1]},{s[2]},{e[1]}"),
        ("date,half,start,end", "{s[0]},{s[2]},{s[1]},{e[1]}"),
        ("date,start,end,start half", "{s[0]},{s[1]},{e[1]},{s[2]}"),
        ("date,start,end,half", "{s[0]},{s[1]},{e[1]},{e[2]}"),
        ("date,start,half,end,half", "{s[0]},{s[1]},{s[2]},{e[1]},{e[2]}"),
        ("date,start half,start,end half,end", "{s[0]},{s[2]},{s[1]},{e[2]},{e[1]}"),
        ("date,start,end", "{s[0]},{s[1]} {s[2]},{e[1]}"),
        ("date,start,end", "{s[0]},{s[1]},{e[1]} {e[2]}"),
        ("start,half,end", "{s[0]} {s[1]},{s[2]},{e[0]} {e[1]}"),
        ("start,end", "{s[0]} {s[1]},{e[0]} {e[1]} {e[2]}"),
        ("start,end date,end time", "{s[0]} {s[1]} {s[2]},{e[0]},{e[1]} {e[2]}"),
        ("start time,start date,end time,end date", "{s[1]} {s[2]},{s[0]},{e[1]} {e[2]},{e[0]}"),
        ("start date,end date,start time,half,end time", "{s[0]},{e[0]},{s[1]},{s[2]},{e[1]}"),
        ("end time,end date,start time,start date", "{e[1]} {e[2]},{e[0]},{s[1]} {s[2]},{s[0]}"),
        ("end half,end,start half,start,date", "{e[2]},{e[1]},{s[2]},{s[1]},{s[0]}"),
        ("date,start,end weight,end", "{s[0]},{s[1]} {s[2]},7.5,{e[1]} {e[2]}"),
    ],
)
def test_a_row_ends_on_a_clock_of_twelve_hours(ombro, header, form, first_hour):
    """Rows of ten minutes cross noon or midnight, and then one o'clock."""
    times = starts_and_ends(form, [60 * (first_hour + i) + 55 for i in ROWS], 10)
    facts = inspect(ombro, f"{header},rain (mm/h)", times)
    check(facts, 600, f"{DAY} {first_hour:02}:55:00")
    assert facts["end"] == {9: f"{DAY} 15:05:00", 21: "2024-06-22 03:05:00"}[first_hour]


def test_an_end_with_its_own_half_of_the_day_may_be_over_twelve_hours_on(ombro):
    form = "{s[0]},{s[1]},{s[2]},{e[1]},{e[2]}"
    times = starts_and_ends(form, [1440 * i + 360 for i in ROWS], 14 * 60)
    facts = inspect(ombro, "date,start,half,end,half,rain (mm/h)", times)
    check(facts, 14 * 3600, f"{DAY} 06:00:00")


def test_a_region_after_an_end_is_no_half_of_the_day(ombro):
    times = [f"{DAY},1{i}:00,1{i}:10,AM" for i in ROWS]
    check(inspect(ombro, "date,start,end,state,rain (mm/h)", times), 600, f"{DAY} 10:00:00")


def test_an_end_that_is_no_time_gets_a_note(ombro):
    times = [f"{DAY},1{i}:00,{'later' if i == 2 else f'1{i}:10'}" for i in ROWS]
    facts = inspect(ombro, "date,start,end,rain (mm/h)", times)
    assert facts["depth_mm"] == pytest.approx((sum(RATES) - RATES[2]) / 6 + RATES[2])
    assert "log.csv:4: a row taken to last a step" in ombro("inspect", "log.csv").stderr


@pytest.mark.parametrize(
    ("header", "form"), [("date,time,flag", "{},P"), ("site,date,time", "PM,{}")]
)
def test_a_long_morning_does_not_make_a_clock_of_twelve_hours(ombro, header, form):
    times = [form.format(f"{DAY},{m // 60:02}:{m % 60:02}") for m in range(6 * 60, 14 * 60)]
    table = record_files.table(f"{header},rain (mm/h)", times, [6] * len(times))
    facts = record_files.inspect(ombro, table)
    assert (facts["start"], facts["end"]) == (f"{DAY} 05:59:00", f"{DAY} 13:59:00")
    assert facts["depth_mm"] == pytest.approx(48)


@pytest.mark.parametrize(("header", "between"), [("time", " "), ("date,time", ",")])
def test_two_rows_or_a_blank_among_them_keep_the_half_of_the_day(ombro, header, between):
    header += ",half,rain (mm/h)"
    table = record_files.table(header, [f"{DAY}{between}{h}:00,PM" for h in (1, 2)], RATES[:2])
    facts = record_files.inspect(ombro, table)
    assert (facts["start"], facts["end"]) == (f"{DAY} 12:00:00", f"{DAY} 14:00:00")
    clocks = ["10:00,AM", "11:00,AM", "12:00,", "1:00,PM", "2:00,PM", "3:00,PM"]
    facts = inspect(ombro, header, [f"{DAY}{between}{clock}" for clock in clocks])
    check(facts, 3600, f"{DAY} 09:00:00")
    assert facts["end"] == f"{DAY} 15:00:00"


@pytest.mark.parametrize(
    ("header", "between", "first"),
    [("time", " ", 1), ("date,time", ",", 10), ("date,time", ",", 0)],
)
def test_a_flag_of_quality_is_no_half_of_the_day(ombro, header, between, first):
    times = [f"{DAY}{between}{first + i:02}:00,P" for i in ROWS]
    facts = inspect(ombro, f"{header},flag,rain (mm/h)", times)
    assert facts["depth_mm"] == pytest.approx(sum(RATES))
    assert facts["end"] == f"{DAY} {first + 5:02}:00:00"


@pytest.mark.parametrize("seconds", ["", "00"])
def test_dates_in_digits_with_short_years_are_not_taken_for_unix_time(ombro, seconds):
    times = [f"24062114{5 * i:02}{seconds}" for i in ROWS]
    assert "four digits" in inspect(ombro, "time,mm/h", times, status=2)
    check(inspect(ombro, "time,mm/h", [f"20{time}" for time in times]), 300, f"{DAY} 13:55:00")


def test_unix_time_that_looks_like_a_date_is_read_if_it_is_named(ombro):
    times = [1701011200 + 5 * i for i in ROWS]
    check(inspect(ombro, "unix_time,mm/h", times), 5, "2023-11-26 15:06:35")
