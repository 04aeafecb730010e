"""How a benchmark prints what it has measured."""

from tests.benchmarks import stopwatch


def show(what, seconds, megabytes=None):
    memory = f"{megabytes:6.0f} MB" if megabytes else ""
    print(f"  {what:50}{seconds:9.4f} s{memory}", flush=True)


def judge(what, ratio, *, least=None, most=None):
    met = ratio >= least if most is None else ratio <= most
    target = f"at least {least}" if most is None else f"at most {most}"
    print(f"  {what:50}{ratio:9.2f}   {target}: {'met' if met else 'MISSED'}", flush=True)


def compare(db, runners, repeats=3):
    """Runs them in turns, shows each under its name, and returns the seconds and megabytes."""
    found = dict(
        zip(runners, stopwatch.processes(db, *runners.values(), repeats=repeats), strict=True)
    )
    for name, figures in found.items():
        show(name, *figures)
    return list(found.values())


def check(db):
    return stopwatch.processes(db, stopwatch.first_check)[0]
