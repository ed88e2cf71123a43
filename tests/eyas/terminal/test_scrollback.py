from eyas.terminal.scrollback import Scrollback


def test_dropped_output_leaves_its_modes_behind_and_no_half_of_a_sequence():
    output = b"\x1b[?1049h\x1b[?1000;1006h one \x1b[?25l two \x1b[?1000l three"
    for limit in range(1, len(output)):
        scrollback = Scrollback(limit)
        for at in range(len(output)):
            scrollback.add(output[at : at + 1])
        kept = scrollback.read(scrollback.start, 100)
        assert scrollback.end == len(output) and kept.startswith(b"\x1b") and output.endswith(kept)
        assert b"\x1b[?1049h" in scrollback.modes()
        assert b"\x1b[?1000l" in kept


def test_plain_output_is_cut_at_the_limit():
    scrollback = Scrollback(1000)
    scrollback.add(b"\x1b[?25l\x1b[?25h" + b"a" * 5000)
    assert (scrollback.end - scrollback.start, scrollback.modes()) == (1000, b"\x1b[?25h")
