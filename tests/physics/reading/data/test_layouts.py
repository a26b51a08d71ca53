"""However a table is laid out and its numbers are written, it gives what a clean file gives."""

import numpy as np
import pytest
from exports import ANGLE, COUNT, ROWS, T, X, lines, text

from physics.reading.data import Ambiguous, is_data, read_contents

PLAIN, TABS, SEMICOLONS = lines(), lines("{t}\t{angle}\t{x}"), lines("{t};{angle};{x}", ",")
SPACED = lines("{t:8.3f} {angle:9.4f} {x:9.4f}")

LAYOUTS = {
    "plain": text("t,angle,x", PLAIN),
    "spaces after commas": text("time, angle, x", lines("{t}, {angle}, {x}")),
    "quoted": text('"Time (s)","angle (rad)","x (m)"', lines('"{t}","{angle}","{x}"')),
    "quoted decimal commas": text("t,angle,x", lines('"{t}","{angle}","{x}"', ",")),
    "Tracker": text("mass_A", "t;angle;x", lines("{t:.9E};{angle:.9E};{x:.9E}", ",")),
    "Tracker's title in a cell": text("\tmass A\t", "t\tangle\tx", TABS),
    "Logger Pro": text(
        "\ufeffVernier Format 2",
        "Pendel.cmbl 05.07.2024 13:17:23 ,",
        "Aktuell",
        "Zeit\tangle\tx",
        "t\tw\ts",
        "s\trad\tm",
        "",
        lines("{t}\t{angle}\t{x}", ","),
        end="\r\n",
    ),
    "Graphical Analysis": text("Data Set 1:Time(s),Data Set 1:angle(rad),Data Set 1:x(m)", PLAIN),
    "a run with a name of its own": text("Latest: Time (s),Latest: angle (rad),Latest: x (m)", PLAIN),
    "a row of units": text("t,angle,x", "[ms],[°],[cm]", lines("{ms},{deg},{cm}")),
    "a row of units with a gap": text("t,angle,x", "ms,,cm", lines("{ms},{angle},{cm}")),
    "a row of units in words": text("t;angle;x", "in ms;in Grad;in cm", lines("{ms};{deg};{cm}", ",")),
    "units after slashes": text("t / ms;angle/°;x in cm", lines("{ms};{deg};{cm}", ",")),
    "units after underscores": text("time_ms,angle_deg,x_cm", lines("{ms},{deg},{cm}")),
    "units in camel case": text("timeMs,angleDeg,xCm", lines("{ms},{deg},{cm}")),
    "units with uncertainties": text("t / ms ± 1,angle (±0.5°),x / (cm) +/- 0.1", lines("{ms},{deg},{cm}")),
    "units spelt out": text("t,angle,x", "milliseconds,degrees,centimetres", lines("{ms},{deg},{cm}")),
    "milliseconds with a capital": text("t (mS),angle,x", lines("{ms},{angle},{x}")),
    "units above the names": text("ms,deg,cm", "t,angle,x", lines("{ms},{deg},{cm}")),
    "a remark below the units": text("t,angle,x", "ms,deg,cm", "timer,encoder,ruler", lines("{ms},{deg},{cm}")),
    "serial lines with units": text(lines("Time: {ms} ms, angle: {deg:.13f} deg | x={cm}cm")),
    "units in the cells": text("t,angle,x", lines("{ms} ms,{deg}°,{cm} cm")),
    "a header on two lines in its cells": text('"t\n(ms)","angle\n(deg)","x\n(cm)"', lines("{ms},{deg},{cm}")),
    "settings above": text("Sample rate,50", "Start time,noon", "Calibration,1.5,2.5", "", "t,angle,x", PLAIN),
    "numbers above": text("2025,3,17", "t,angle,x", PLAIN),
    "a long preamble": text([f"setting {n}: on, since {n}" for n in range(400)], "t,angle,x", PLAIN),
    "an unclosed quotation mark": text('"A 12 inch rod', "t,angle,x", PLAIN),
    "Excel's hint": text("sep=;", "t;angle;x", SEMICOLONS),
    "comments": text("# 3 swings, 2 m", "t,angle,x", "# go", PLAIN[:9], "# was it bumped, or not, here", PLAIN[9:]),
    "a header in a comment": text("# my pendulum data", "# t (s)  angle (rad)  x (m)", SPACED),
    "a header with other delimiters": text("# t, angle, x", SPACED),
    "aligned with spaces": text("Trial of 17 March", "t [s] angle [rad] x [m]", "----- ----- -----", SPACED),
    "a footer": text("t,angle,x", PLAIN, "", "Mean,0.3,0.1", ",1.5,2.5", "Exported at 12:03"),
    "statistics below": text("t,angle,x", PLAIN, "", "least,most,count", "-1.25,1.25,60"),
    "the header on each page": text("t,angle,x", PLAIN[:30], "t,angle,x", PLAIN[30:]),
    "blank lines": text("t,angle,x", PLAIN, end="\n\n"),
    "old Mac line ends": text("t,angle,x", PLAIN, end="\r"),
    "a delimiter at the end": text("t;angle;x;", [line + ";" for line in SEMICOLONS]),
    "away from the corner": text("\t\t\t\t", "\t\tt\tangle\tx", ["\t\t" + line for line in TABS]),
    "sums on the side": text("t\tangle\tx", TABS[0] + "\t\tlength\t0.4\tm", TABS[1] + "\t\tmass\t0.1\tkg", TABS[2:]),
    "a column of text": text("state,t,angle,x", lines("ok,{t},{angle},{x}")),
    "Markdown": text("| t | angle | x |", "|---|---|---|", lines("| {t} | {angle} | {x} |")),
    "true minus signs": text("t,angle,x", PLAIN).replace("-", "−"),
    "a different mark in each column": text("t;angle;x", [line.replace(",", ".", 1) for line in SEMICOLONS]),
    "the time last": text("angle,x,Zeit", lines("{angle},{x},{t}")),
    "serial plotter": text("Starting up", lines("millis:{ms}, angle:{angle}, x:{x}")),
    "serial monitor": text("09:15:00.000 -> t,angle,x", lines("09:15:0{t:.3f} -> {t},{angle},{x}")),
    "a line cut by the serial port": text("t,angle,x", PLAIN[:20], "0.390,0.50.4,0.1,0.2", PLAIN[20:]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_gives_the_clean_table(layout):
    recording = read_contents(LAYOUTS[layout])
    assert list(recording) == ["t", "angle", "x"] and len(recording.runs) == 1
    assert np.array_equal(recording.t, T)
    assert recording["angle"] == pytest.approx(ANGLE, abs=1e-12) and recording["x"] == pytest.approx(X, abs=1e-12)
    assert is_data(LAYOUTS[layout].encode(), "swing.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_an_encoding(encoding):
    recording = read_contents(text("Zeit (s);Größe (°)", lines("{t};{deg}", ",")).encode(encoding))
    assert recording["Größe"] == pytest.approx(ANGLE)


def test_a_comment_that_names_only_some_columns_names_none():
    recording = read_contents(text("% o1 w1", lines("{t} {angle} {x} 7.5")))
    assert list(recording) == ["t", "column 2", "column 3", "column 4"]
    assert "No line names every column" in " ".join(recording.notes)


def test_the_objects_above_equal_names_tell_them_apart():
    recording = read_contents(text(",mass A,,mass B,", "t,x,y,x,y", lines("{t},{x},1.5,{angle},2.5")))
    assert list(recording) == ["t", "mass A x", "mass A y", "mass B x", "mass B y"]


@pytest.mark.parametrize("gap", ["", " ", "NaN", "#N/A", "#DIV/0!", "-", "inf", "1e999", "ovf", "broken"])
def test_a_gap_stays_a_gap_and_is_reported(gap):
    recording = read_contents(text("t,angle,x", PLAIN[:5], f"{T[5]},{gap},{X[5]}", PLAIN[6:]))
    assert np.flatnonzero(np.isnan(recording["angle"])).tolist() == [5] and np.array_equal(recording["x"], X)
    assert "There are gaps: 1 in 'angle'." in recording.notes
    assert ("Cells that are not numbers were taken as gaps: line 7." in recording.notes) == (gap == "broken")


def test_the_notes_give_the_lines_that_were_left_out():
    recording = read_contents(text("Pendulum", "by Group 4", "t,angle,x", PLAIN[:2], ",0.5,0.5", PLAIN[2:], "End"))
    assert "Lines that are not rows of the table were left out: lines 1–2, 65." in recording.notes
    assert "Rows without a time were left out: line 6." in recording.notes


@pytest.mark.parametrize(
    "cells",
    [
        ("999.5", '"1,000.5"', '"1,234,567"', '"2,500"'),
        ('"999,5"', '"1.000,5"', "1.234.567", "2.500"),
        ("999.5", "1 000.5", "1\u202f234\u202f567", "2'500"),
        ("9.995e2", "1.0005D+03", "1.234567×10^6", "２５００"),
    ],
)
def test_thousands_separators_and_exponents(cells):
    recording = read_contents(text("t (s),n", [f"{index},{cell}" for index, cell in enumerate(cells)]))
    assert recording["n"].tolist() == [999.5, 1000.5, 1234567, 2500]


def test_a_mark_that_may_set_off_thousands_is_asked_about():
    table = text("t (s);n", "0;1,250", "1;2,500", "2;3,750")
    with pytest.raises(Ambiguous, match=r"Line 2: The number '1,250' may be 1.250 or 1250") as asked:
        read_contents(table)
    answers = [read_contents(table, **{asked.value.option: choice})["n"][0] for choice in asked.value.choices]
    assert answers == [1250, 1.25]


def test_commas_that_are_also_decimal_marks_are_refused():
    with pytest.raises(ValueError, match="both decimal marks and delimiters"):
        read_contents(text("t,angle", lines("{t:.2f},{angle:.4f}", ",")))


@pytest.mark.parametrize("delimiter", [",", " ", "\t"])
def test_row_numbers_that_the_header_passes_over_do_not_shift_the_names(delimiter):
    rows = [f"{number},{line}" for number, line in enumerate(PLAIN, 1)]
    recording = read_contents(text('"t","angle","x"', rows).replace(",", delimiter))
    assert np.array_equal(recording.t, T) and np.array_equal(recording["angle"], ANGLE)


def test_a_last_column_without_a_name_does_not_shift_the_names():
    recording = read_contents(text("t (s),angle", [f"{n},{angle},7.5" for n, angle in enumerate(ANGLE, 1)]))
    assert recording.t[0] == 1 and np.array_equal(recording["angle"], ANGLE)


def test_a_last_column_without_values_is_reported():
    recording = read_contents(text("t,angle,speed", lines("{t},{angle},")))
    assert "Columns without any values were left out: 'speed'." in recording.notes


def test_milliseconds_with_a_fraction_are_not_taken_for_seconds():
    with pytest.raises(Ambiguous, match="steps of 20"):
        read_contents(text("time,angle", lines("{ms}.25,{angle}")))


def test_decimal_points_that_a_spreadsheet_took_for_thousands_are_refused():
    spoilt = [f"{angle * 1e6:,.0f}".replace(",", ".") if abs(angle) >= 1 else f"{angle:.6f}" for angle in ANGLE]
    with pytest.raises(ValueError, match=r"both 1\.250\.000 and 0\.9561"):
        read_contents(text("t;angle", [f"{t};{cell}" for t, cell in zip(T, spoilt, strict=True)]))


def test_a_transposed_table_is_refused():
    rows = [",".join([name, *map(str, values)]) for name, values in zip("tax", np.transpose(ROWS), strict=True)]
    with pytest.raises(ValueError, match="transpose"):
        read_contents(text(rows))


@pytest.mark.parametrize(
    ("header", "unit", "factor"),
    [
        ("a (g)", "m/s²", 9.80665),
        ("X (g)", "m/s²", 9.80665),
        ("accel_g", "m/s²", 9.80665),
        ("Mass (g)", "kg", 1e-3),
        ("a (m/s^2)", "m/s²", 1),
        ("a [m/s/s]", "m/s²", 1),
        ("w (deg/s)", "rad/s", np.pi / 180),
        ("w (°/s)", "rad/s", np.pi / 180),
        ("w (rpm)", "rad/s", np.pi / 30),
        ("Winkel (Grad)", "rad", np.pi / 180),
        ("v (km/h)", "m/s", 1 / 3.6),
        ("x (in)", "m", 0.0254),
        ("B (µT)", "T", 1e-6),
        ("torque (N m)", "N m", 1),
        ("v (ms^-1)", "m/s", 1),
        ("a / ms⁻²", "m/s²", 1),
        ("v/cm s⁻¹", "m/s", 0.01),
        ("w (rads-1)", "rad/s", 1),
        ("ω/° s^-1", "rad/s", np.pi / 180),
        ("V (CM/S)", "m/s", 0.01),
        ("x(t)/cm", "m", 0.01),
        ("x / cm (±0.1)", "m", 0.01),
        ("x (±0.1 cm)", "m", 0.01),
        ("x (cm) (±1 mm)", "m", 0.01),
        ("Trial 1 (cm)", "m", 0.01),
        ("x (px)", "", 1),
        ("x (left)", "", 1),
        ("gFx", "m/s²", 9.80665),
        ("θ_{r}", "", 1),
        ("F_g", "", 1),
        ("x_min", "", 1),
        ("dx/dt", "", 1),
    ],
)
def test_a_unit(header, unit, factor):
    column = read_contents(text(f"t,{header}", lines("{t},{x}"))).column(header)
    assert column.unit == unit and column.values == pytest.approx(factor * X, rel=1e-12)


def test_a_given_unit_replaces_the_files():
    table = text("t,angle,x (m)", lines("{ms},{deg},{cm}"))
    recording = read_contents(table, units={"1": "ms", "Angle": "deg", "x (m)": "cm"})
    assert np.column_stack(list(recording.values())) == pytest.approx(np.array(ROWS))
    assert "Converted from deg to rad: 'angle'." in recording.notes
    assert "If it is in degrees" in " ".join(read_contents(table, time_unit="ms").notes)
    with pytest.raises(ValueError, match="the unit 'wobbles' of 'angle' is not known"):
        read_contents(table, units={"t": "ms", "angle": "wobbles"})
    with pytest.raises(ValueError, match="names no column"):
        read_contents(table, units="deg")
    with pytest.raises(ValueError, match="did you mean 'angle'"):
        read_contents(table, units={"angel": "deg"})


@pytest.mark.parametrize("key", ["Gyroscope x", "gyroscope_x", "Gyroscope x (rad/s)", "Gyroscope x(rad/s)", 2, "2"])
def test_the_ways_to_name_a_column(key):
    recording = read_contents(text('"Time (s)"\t"Gyroscope x (rad/s)"\t"Gyroscope y (rad/s)"', TABS))
    assert np.array_equal(recording.column(key).values, ANGLE) and len(recording.t) == COUNT
    with pytest.raises(ValueError, match="the time does not count as one"):
        recording.column("Time (s)")
