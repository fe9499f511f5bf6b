import numpy as np
import pytest

from annotations import arrays


@pytest.mark.parametrize("places", [[], [0, 1, 3, 4], [0, 5]])
def test_only_the_units_asked_for_are_loaded_however_their_ids_lie(lab, places):
    units = [lab.days(1, f"Channel {place}", [place] * 1440)[0] for place in range(6)]
    ids = np.array([units[place].pk for place in places], np.int64)
    assert [watts[0] for watts in arrays.watts(ids)] == places
