"""Short files that are full of symbols, which are the hardest to tell from noise."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from physics.reading.decoding import text_of

FILES = (
    'format = 2\n[system]\ncoordinates.x = 1\nkinetic="x_dot^2/2"\npotential="x^2/2"\ndefine.d="{}x"',
    "t,{}\n0,1\n1,2\n",
    "Name;Nr\n{};1\n",
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@settings(max_examples=100)
@given(st.sampled_from(FILES), st.text("√ẋ×−θ°µ²½·Ωω±éüßñÅ陀螺“”–Ж ax", max_size=6))
@example(FILES[0], "√")
@example(FILES[1], "×ÅÅ×")
@example(FILES[2], "°²a°±±")
def test_unicode_is_read_as_it_was_written(encoding, file, symbols):
    assert text_of(file.format(symbols).encode(encoding)) == file.format(symbols)
