"""Users' text, made safe to show, and the wording that the terminal and the report share."""


def printable(text: str) -> str:
    """Spell out newlines, terminal escapes and whatever else would act instead of showing."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def visible_name(name: str) -> str:
    """In quotes, if it has spaces that would not show."""
    return f'"{name}"' if name != name.strip(" ") or "  " in name else name


def shown_name(name: str) -> str:
    """A name as the terminal has it, in a table or a sentence."""
    return printable(visible_name(name))


def signed(skill: float) -> str:
    """Three decimals, or one digit of a skill so small that they would show a negative zero."""
    if skill == 0:
        return "0.000"
    return f"{skill:+.3f}" if abs(skill) >= 0.0005 else f"{skill:+.1g}"


def late_answers(count: int) -> str:
    return (
        f"It gave or changed {count:,} of its answers after a check had seen those questions "
        "resolved, so it may have known the outcomes. If that was a backtest, its rank and weight "
        "mean nothing: delete those rows, or exclude them with "
        "`source register NAME --knowledge-cutoff DATE`. A late import needs nothing."
    )
