import pytest

RIGHT = [[600, 660]]


@pytest.fixture
def units(lab):
    """Four benchmarks whose gold is minutes 600 to 660."""
    days = lab.days(4)
    lab.benchmark(days, RIGHT, note="One boil.")
    return days


@pytest.fixture
def set_up(lab, units):
    """Asks for a study with all its phases: rounds on the first two units, and practice on the others."""

    def ask(**changes):
        ids = [unit.pk for unit in units]
        body = {"name": "Pilot", "consent": "We keep your answers.", "survey": "Age?\n- Young\n- Old", "lessons": True}
        body |= {"template": lab.template.pk, "units": ids[:2], "practice": ids[2:]}
        return lab.api().post(lab.api_url("studies/"), body | changes)

    return ask
