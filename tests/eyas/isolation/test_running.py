import psutil

from eyas.isolation.running import output_of


def test_a_short_command_gives_its_output_only_if_it_succeeds():
    assert output_of(["/bin/sh", "-c", "cat; echo yes"], {"PATH": "/usr/bin:/bin"}, 30) == b"yes\n"
    assert output_of(["/bin/sh", "-c", "echo no; exit 1"], {}, 30) is None
    assert output_of(["/no/such/program"], {}, 30) is None


def test_it_ends_at_its_limit_and_leaves_no_child():
    assert output_of(["/bin/sleep", "600"], {}, 0.05) is None
    child = int(output_of(["/bin/sh", "-c", "/bin/sleep 600 & echo $!"], {}, 30))
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE
