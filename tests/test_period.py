from hubbub.period import DAY, Period


def test_a_false_date_does_not_stretch_the_period():
    period = Period.of(0, 20_001 * DAY, (20_000 * DAY, 20_001 * DAY), [0, 20_000, 20_001])
    assert (period.start, period.gaps, period.step_name) == (20_000 * DAY, [], "10 minutes")


def test_a_long_silence_does_not_coarsen_the_steps():
    period = Period.of(0, 152 * DAY, (0, 152 * DAY), [0, 1, 150, 151, 152])
    assert (period.gaps, period.step_name) == ([[2 * DAY, 150 * DAY]], "hour")
