"""`precess data` writes plain CSV on standard output, and its notes on standard error."""

import csv

import numpy as np
import pytest
from exports import ROWS, lines, text

from scenes.cli import main


@pytest.fixture
def data(tmp_path, capsys):
    """Runs the command on a file with this text, and returns its exit code, its output and its messages."""

    def call(contents, *flags):
        (tmp_path / "swing.csv").write_text(contents, "utf-8")
        return main(["data", str(tmp_path / "swing.csv"), *flags]), *capsys.readouterr()

    return call


def test_the_output_is_in_si_with_the_time_first_and_reads_back_the_same(data):
    table = text("Pendulum", "angle;x (cm);Zeit (ms)", lines("{deg};{cm};{ms}", ","), ";1;2000")
    code, out, err = data(table, "--unit", "angle=deg")
    header, *rows, last = out.splitlines()
    assert code == 0 and header == "t (s),angle (rad),x (m)" and last == "2.0,,0.01"
    assert np.loadtxt(rows, delimiter=",") == pytest.approx(np.array(ROWS))
    assert "The time is 'Zeit', in ms." in err and "Converted from cm to m: 'x'." in err and "line 1." in err
    assert data(out)[1] == out


def test_it_says_how_to_choose_another_run(data):
    table = text("t,x", lines("{t},{x}"), lines("{t},7"))
    assert "Choose another run with --run N: 1 for 'Run 1', 2 for 'Run 2'." in data(table)[2]
    assert data(table, "--run", "2")[1].splitlines()[1] == "0.0,7.0"


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        (text("frame,x", lines("{i},{x}")), "--rate 25"),
        (text("time,x", lines("{ms},{x}")), "--time-unit ms"),
        (text("t (s);x", "0;1,250", "1;1,500"), "--decimal comma"),
        (text("x,a,b", lines("{x},1{t},{t}")), "--time b"),
    ],
)
def test_a_question_names_the_flag_that_answers_it(data, table, flags):
    code, out, err = data(table)
    assert (code, out, err.count("\n")) == (2, "", 1) and flags in err
    assert data(table, *flags.split())[0] == 0


def test_a_header_stays_text(data):
    _, out, err = data(text('t,"=SUM(A1,A2)+1",@x,"a;=1+1",\x1b[2Jb', lines("{t},1,2,3,4")))
    assert next(csv.reader(out.splitlines())) == ["t (s)", "'=SUM(A1,A2)+1", "'@x", "a;=1+1", "[2Jb"]
    assert '"a;=1+1"' in out and "\x1b" not in out + err


def test_a_unit_without_its_column_is_refused(data):
    code, _, err = data(text("t,x", lines("{t},{x}")), "--unit", "cm")
    assert code == 2 and "COLUMN=UNIT" in err
