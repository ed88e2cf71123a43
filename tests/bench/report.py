"""Prints figures beside their targets, and remembers the misses."""

missed = []


def show(name, value, *, at_most=None, at_least=None):
    holds = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    target = f"at most {at_most}" if at_most is not None else f"at least {at_least}" if at_least is not None else ""
    print(f"  {name:<62}{value:>9.2f}   {target}{'' if holds else '   MISSED'}", flush=True)
    if not holds:
        missed.append(name)
