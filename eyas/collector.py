"""When Python's collector runs. A pass holds up every stream, for as long as it takes to look through what is new."""

import gc

# Seldom, but before a pass is long enough to stall a stream. The older generations follow soon:
# connections and actors outlive a pass, and some end as cycles.
USUAL = (10_000, 1, 10)
# What a crowd of turns has built is in use, so passes would find nothing. This is about 1,000 turns' worth.
IN_A_CROWD = (300_000, 1, 10)


def settle() -> None:
    """What start-up built is there for good; looking through it again and again costs 30% under load."""
    gc.freeze()
    gc.set_threshold(*USUAL)


def expect(*, crowd: bool) -> None:
    gc.set_threshold(*(IN_A_CROWD if crowd else USUAL))
