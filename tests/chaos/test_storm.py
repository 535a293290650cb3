"""A short storm. `make chaos` is a long one."""

import pytest

from tests.chaos.storm import faults, weather


@pytest.mark.parametrize(("embedded", "requests", "kills"), [(False, 36, 4), (True, 18, 2)])
def test_nothing_is_lost_and_nothing_happens_twice(tmp_path, embedded, requests, kills):
    summary, evidence = weather(tmp_path, requests, kills, seed=3, embedded=embedded)
    assert list(faults(*evidence)) == []
    assert summary["blows"]["killed"] == kills and summary["states"]["succeeded"] > requests / 3
    assert summary["resumes"]["succeeded"] >= 1 and summary["calls"]["skipped"] >= 3
    assert summary["hangs"] >= 1 and (embedded or summary["blows"]["dropped"] >= kills)

    accepted, stored, received, *records = evidence  # and the check can fail
    assert "lost" in next(faults(accepted, stored[1:], received, *records))
    assert "2 times" in next(faults(accepted, stored, received * 2, *records))
    assert "no receipt" in next(faults(accepted, stored, [*received, "rcp_0-1 x"], *records))
    assert "never happened" in next(faults(accepted, stored, [], *records))
