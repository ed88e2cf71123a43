"""The address rules, as pure functions."""

import pytest

from eyas.tools.tool import ToolDenied, ToolError
from eyas.tools.web.addresses import check_url, named_hosts


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("HTTPS://Example.COM.:8443/a b?c#d", "example.com"),
        ("http://straße.example/", "xn--strae-oqa.example"),
        ("http://example.com#@localhost", "example.com"),
        ("http://93.184.216.34", "93.184.216.34"),
        ("http://[2606:2800:0::1]/", "2606:2800::1"),
    ],
)
def test_a_public_address_gives_its_host(url, host):
    assert check_url(url) == host


@pytest.mark.parametrize(
    "host",
    [
        *("localhost", "LOCALHOST.", "a.localhost", "intranet", "printer.local", "db.internal", "ｌｏｃａｌｈｏｓｔ"),
        *("127.0.0.1", "127.0.0.1.", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("224.0.0.1", "255.255.255.255", "192.0.0.8", "198.18.0.1", "127.1", "2130706433", "0x7f.0x1", "0177.0.0.1"),
        *("①②⑦。０。０。１", "[::1]", "[::]", "[fe80::1%25eth0]", "[fd00::1]", "[fec0::1]", "[ff0e::1]"),
        *("[::ffff:127.0.0.1]", "[::127.0.0.1]", "[64:ff9b::7f00:1]", "[2002:7f00:1::]", "[2001::1]"),
    ],
)
def test_any_other_is_denied(host):
    with pytest.raises(ToolDenied) as denial:
        check_url(f"http://{host}:80/")
    assert denial.value.code == "private_address"


@pytest.mark.parametrize(
    "url",
    [
        *("", "example.com", "file:///a", "ftp://example.com", "http://", "http://[::1", "http://a..com"),
        *("http://example.com:99999", "http://example.com:0", "http://a.com@b.com", "http://a.com\\@b.com"),
        *("http://a.com\\.b.com", "http://%31%32%37.com", "http://exa\nmple.com", " http://example.com"),
        *("http://[v1.example.com]", "http://☃\u0301.-é.com", pytest.param("http://a.com/" + "a" * 9000, id="long")),
    ],
)
def test_a_malformed_one_is_an_error(url):
    with pytest.raises(ToolError):
        check_url(url)


@pytest.mark.parametrize(
    ("text", "hosts"),
    [
        ("See https://Docs.Python.org/3/, or (example.com).", {"docs.python.org", "example.com"}),
        ("[a](http://a.example:8080/x) and **bücher.example**!", {"a.example", "xn--bcher-kva.example"}),
        ("url=https://a.example/b.example?to=https://c.example", {"a.example"}),
        ("a.example/?to=https://c.example", {"a.example"}),
        ("http://[2606:2800::1]/ 93.184.216.34", {"2606:2800::1", "93.184.216.34"}),
        ("README.md, setup.py, docs.rs/serde and https://bun.sh", {"docs.rs", "bun.sh"}),
        ("Mail me@a.example about src/b.example, version 3.11, on localhost:80 or 10.0.0.1", set()),
    ],
)
def test_named_hosts(text, hosts):
    assert named_hosts(text) == hosts


@pytest.mark.parametrize("piece", ["a", "a.", ".", "-", "http://", "[", "é.", "a.b "])
def test_a_megabyte_of_near_misses(piece):
    assert named_hosts(piece * (2**20 // len(piece)) + " example.com") - {"a.b"} == {"example.com"}
