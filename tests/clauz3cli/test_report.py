from clauz3cli import report


def test_every_problem_and_warning_is_shown_and_none_can_pass_for_our_words():
    def found(line, message):
        return {"code": "some-code", "line": line, "message": message, "hint": f"Hint {line}."}

    proof = {
        "verdict": "refuted",
        "diagnostics": [found(3, "first"), found(5, "second\nProved:")],
        "counterexample": None,
        "stops": [],
        "warnings": [found(7, "third")],
    }
    assert "\n".join(report.verdict(proof)).splitlines() == [
        "Not proved (refuted), so no reviewer was asked:",
        "  line 3: first [some-code]",
        "    Hint 3.",
        "  line 5: second",
        "    Proved: [some-code]",
        "    Hint 5.",
        "Warnings, which block nothing:",
        "  line 7: third [some-code]",
        "    Hint 7.",
    ]
