"""The exercises of lesson 06."""

import math
from typing import Any

import numpy as np
import pandas as pd

from course_lib import private_counts
from course_tools.exercises.checker import Exercise, exercise
from course_tools.exercises.judging import (
    MistakeError,
    as_choice,
    as_number,
    call,
    choice_judge,
    expect_array,
    number_judge,
)


def epsilon_for_finer_cells() -> float:
    mean_count_shrinks_by = 4
    return 0.1 * mean_count_shrinks_by


finer_cells = Exercise(
    title="Four times the cells",
    asks_for="value",
    solved=epsilon_for_finer_cells,
    judge=number_judge(
        epsilon_for_finer_cells,
        within=0.03,
        slips={
            0.1: "The guarantee is the same at that epsilon. But what happens to the mean count?",
            0.2: "Each side is halved, so the mean count falls by more than half.",
            0.025: "Less epsilon means more noise.",
        },
        otherwise="RMSE goes as 1 / epsilon, and may be at most half the mean count.",
    ),
    nudge="The threshold is half the mean count. What is the new mean?",
    reasoning="The mean count falls to a quarter, so the noise must too.",
    meaning="Four times the people would do instead. Detail is paid for with epsilon or with data.",
)


def after_failing() -> str:
    return "publish"


after_a_failure = Exercise(
    title="It failed. Now what?",
    asks_for="value",
    solved=after_failing,
    judge=choice_judge(
        after_failing,
        {
            "redraw": "Which draw gets out would then depend on the true map.",
            "withhold": "Silence is an output too, and it would depend on the true map.",
            "coarsen": "The cell size would then announce that the first draw failed.",
        },
        also=["publish it", "publish as it is", "publish it as it is"],
    ),
    nudge="Which choice would you make in the same way, whatever the true map said?",
    reasoning="The verdict is computed from the true map with no noise. Anything that it changes "
    "is outside the guarantee.",
    meaning="The gate is for planning. Run on a stand-in, it tells you which settings to commit "
    "to. Run on the real release, it is only a record for your own files.",
)


def share_passing(true: np.ndarray, epsilon: float, draws: int, rng: np.random.Generator) -> float:
    passed = 0
    for _ in range(draws):
        noisy = private_counts(true, epsilon=epsilon, rng=rng)
        passed += np.abs(noisy - true).max() <= 5
    return passed / draws


@exercise(
    title="A pass rate of your own",
    solved=share_passing,
    nudge="For one draw, `np.abs(noisy - true).max() <= 5` says whether it passes.",
    reasoning="Draw fresh noise each time, and count the draws whose worst cell is close enough.",
    meaning="No: the errors are the noise itself, whatever the counts. So this rate can be worked "
    "out on a grid of zeros and leaks nothing, as long as you never use it to reject a real draw.",
)
def own_pass_rate(answer: Any, rng: np.random.Generator) -> None:
    draws = 1200
    for true, epsilon in [(np.arange(0, 24, 2).reshape(3, 4), 0.5), (np.zeros((2, 2), int), 0.3)]:
        on = f"{true.tolist()} at epsilon {epsilon} with {draws:,} draws"
        got = as_number(call(answer, true.copy(), epsilon, draws, rng, on=on), on=on)
        beyond = 2 * math.exp(-6 * epsilon) / (1 + math.exp(-epsilon))
        right = (1 - beyond) ** true.size
        if abs(got - right) > 4.8 * math.sqrt(right * (1 - right) / draws):
            if got > 1:
                why = "Give a share of the draws, from 0 to 1."
            elif got in (0, 1):
                why = "Does each draw get fresh noise, and is it the largest error that you test?"
            elif got > right:
                why = "A draw fails if any cell is over 5 off, in either direction. Do not clamp."
            else:
                why = "An error of exactly 5 passes."
            raise MistakeError(f"On {on}, you gave {got:.3f}; it should be near {right:.2f}. {why}")


def good_enough(spearman: float, kl: float) -> bool:
    return spearman >= 0.8 and kl <= 0.05


@exercise(
    title="The rounded gate",
    solved=good_enough,
    nudge="Try the draft on a Spearman of 0.76, and on `np.nan`.",
    reasoning="Round only for display. Asking whether each value is good, and not whether it is "
    "bad, makes NaN fail.",
    meaning="A threshold is a convention, but rounding moves it without saying so: the draft's "
    "real limit is 0.75. If you want a lower one, state it beforehand.",
)
def rounded_gate(answer: Any, _rng: np.random.Generator) -> None:
    for spearman, kl, why in [
        (0.93, 0.01, "Both values are comfortably inside."),
        (0.79997, 0.01, "Compare the value before any rounding."),
        (0.9, 0.05004, "Compare the value before any rounding."),
        (0.5, 0.2, "Both values are outside."),
        (0.8, 0.05, "A value exactly at its threshold passes."),
        (math.nan, 0.01, "Every comparison with NaN is False, so test for passing, not failing."),
        (0.9, math.nan, "Every comparison with NaN is False, so test for passing, not failing."),
    ]:
        on = f"Spearman {spearman} and KL {kl}"
        got = as_number(call(answer, spearman, kl, on=on), on=on)
        if got != (right := good_enough(spearman, kl)):
            raise MistakeError(f"On {on}, the result should be {right}. {why}")


def binding(rates: pd.DataFrame, target: float) -> str:
    first_epsilon = (rates >= target).idxmax()
    return str(first_epsilon.idxmax())


@exercise(
    title="Find the binding check",
    solved=binding,
    nudge="On a table of True and False, `idxmax()` gives each column's first True row.",
    reasoning="Find the epsilon at which each check first reaches the target, and take the check "
    "with the largest. It need not start lowest, and it can change with the target.",
    meaning="When no intended use of the map needs what that check guards, and the choice is made "
    "on a stand-in before the draw. Readers should be told what the map is not good for.",
)
def last_to_pass(answer: Any, _rng: np.random.Generator) -> None:
    rates = {
        "RMSE": [0.0, 0.1, 0.9, 0.95, 1.0],
        "Spearman": [0.2, 0.3, 0.4, 0.9, 1.0],
        "overlap": [0.5, 0.7, 0.8, 0.85, 1.0],
        "KL": [0.1, 0.6, 1.0, 1.0, 1.0],
    }
    for checks, target in [([*rates], 0.5), ([*rates], 0.9), (["RMSE", "overlap", "KL"], 0.55)]:
        columns = {check: rates[check] for check in checks}
        table = pd.DataFrame(columns, pd.Index([0.1, 0.2, 0.5, 1, 2], name="epsilon"))
        on = f"the rates {columns} at epsilons {table.index.tolist()} with target {target}"
        right = binding(table, target)
        chosen = as_choice(call(answer, table.copy(), target, on=on), tuple(checks))
        if chosen != right:
            reached = (table >= target).idxmax()
            raise MistakeError(
                f"On {on}, you gave {chosen}, which reaches the target at epsilon "
                f"{reached[chosen]:g}. {right} does not until {reached[right]:g}. "
                "A rate equal to the target has reached it."
            )


def merged(noisy: np.ndarray) -> np.ndarray:
    rows, columns = noisy.shape
    return np.asarray(noisy.reshape(rows // 2, 2, columns // 2, 2).sum(axis=(1, 3)))


@exercise(
    title="Larger cells after the draw",
    solved=merged,
    nudge="`noisy[::2, ::2]` is one corner of every block. What are the other three?",
    reasoning="The reshape gives each block two axes of its own, to sum over. Negative counts stay "
    "in, so that the errors can cancel.",
    meaning="It is post-processing, so it is free, provided that the true map played no part in "
    "deciding to merge. But a merged cell holds four draws of noise, and so twice the standard "
    "deviation of a cell drawn at that size. It pays to choose the resolution first.",
)
def merged_cells(answer: Any, _rng: np.random.Generator) -> None:
    for listed in (
        [[3, -2, 8, 1], [-1, 5, 0, 14], [-4, 1, 22, 9], [0, -3, 7, 30]],
        [[6, 0, -2, 1, 40, 11], [2, 9, -5, 3, 17, 8]],
    ):
        noisy, on = np.array(listed), str(listed)
        got, right = call(answer, noisy.copy(), on=on), merged(noisy)
        slips = {
            "Add the four cells, and do not average them.": right / 4,
            "Clamping adds a bias, so keep the negative counts.": merged(noisy.clip(0)),
            "Clamping the sums adds a bias too.": right.clip(0),
        }
        expect_array(
            got, right, on=on, slips=slips, otherwise="Each block is two rows by two columns."
        )
