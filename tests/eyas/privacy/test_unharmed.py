"""What only looks like personal data. Model-labelled; many kinds were met in real code and data."""

import random
import uuid
from datetime import UTC, datetime

import pytest

from eyas.privacy.policy import Policy
from eyas.privacy.scan import scan

LOOKALIKES = r"""
@pytest.mark.skip
+@app.route("/")
"x = 1\n@functools.cache"
y = x@self.weight + A@np.linalg.inv(B) + a@b.T + w@model.forward(x)
git clone git@github.com:python/cpython.git
ssh://git@example.com/repo
scp a.txt deploy@example.com:/srv/
ssh -p 22 root@server.example.com
postgres://app:secret@db.example.com:5432/app
pkg@1.2.3 @scope/pkg@1.0.0-beta.rc lodash@latest actions/checkout@v4.1.final react@18.x.tgz
logo@2x.png icon@dark.svg getty@tty1.service foo-bar@baz.py
aes256-gcm@openssh.com
@@ -1204,17 +1204,19 @@
2027-01-02 10:33:50.123456+01:00
+2027-01-02 10:33:50 started
02.01.2027 10:33, 01/02/2027 10:33, 01-02-2027 1033, 01 02 2027 10
02/01/27 10:33:50
20270102103350 20270102-10335012
10:05 12345678
1.2.3 10.0.19045.2965 120.0.6099.109 v2027.01.02.1234
192.168.100.200 010.001.002.003 255.255.255.0/24 2001:0db8:85a3:0000:0000:8a2e:0370:7334
00:1a:2b:03:04:05 01-23-45-67-89-ab
1 234 567,89 € and 1.234.567,89 EUR and $1,234,567.89 and +1 234 567 890 €
86 095 742 719 €
+12.3456789012 -0.4111111111111111 4111111111111111.5 52.520008, +13.404954
np.arange(6) + 98172488
0.5 + 0.143 x + 14285714.286 x**2
+10011010010 017777777777 0123456789 0x4111111111111111
01 02 03 04 05 06 07 08 09 10 11 12
00 01 42 68 53 00 ff 1a
2020 2021 2022 2023 2024 2025
1000 4111 1111 1111 1111 2000 3000
[7718263549102834, 4111111111111111, 1238172635490123]
7 705 4111 1111 1111 1111 73
100 200 300 4000 500
ISBN 978-3-16-148410-0, ISBN 0-306-40615-2, ISBN 0612345678
Boston, MA 02134-1234
CVE-2024-123456 RFC 0793 PROJ-123-45-6789
{"id": 4111111111111111, "order_id": "5555555555554444"}
Rechnungsnummer: 0815-1234567, order #415-555-2671
https://example.com/items/4111111111111111
4111 1111 1111 1112
DE89 3704 0044 0532 0130 01
000-12-3456 666-12-3456 123-00-4567
86095742719 536221234 4155552671 12345678
Steuer-ID 86095742718
ein 12345678 Byte großes Archiv
account_id = 123456789012; phone_id = 1234567890; card_width = 1234567
AWS account number 123456789012
The phone was released 2024-01-15 and sold 12000000 units.
phone: 2024-01-15
mobile 12345678 bytes
Konto: 1 234 567,89 €
passport 2024-01-15, passport@0.7.0, passport.authenticate(oauth2)
CARD32 pad1; CARD16 length;
10000000L 12345678Z9 ab123456c 54362315k
"""


@pytest.mark.parametrize("text", LOOKALIKES.strip().splitlines())
def test_a_lookalike_is_left_alone(text):
    assert scan(text, Policy()) == ()


def moment(rng):
    return datetime.fromtimestamp(rng.uniform(1e9, 2e9), UTC)


GENERATED = {
    "uuid": lambda rng: uuid.UUID(int=rng.getrandbits(128)),
    "upper uuid": lambda rng: str(uuid.UUID(int=rng.getrandbits(128))).upper(),
    "hash": lambda rng: rng.randbytes(rng.choice([4, 5, 6, 8, 16, 20, 32])).hex(),
    "epoch": lambda rng: rng.randrange(10**9, 2 * 10**9) * 10 ** (scale := rng.choice([0, 3, 6, 9])) + scale * 7,
    "epoch milliseconds": lambda rng: rng.randrange(10**12, 2 * 10**12),
    "time": lambda rng: moment(rng).strftime(rng.choice(["%F %T", "%d.%m.%Y %H.%M", "%m/%d/%y %H%M", "%Y%m%d-%H%M%S"])),
    "float": lambda rng: f"{rng.uniform(-1000, 1000):+.{rng.randrange(1, 17)}f}",
    "address": lambda rng: ".".join(str(rng.randrange(256)) for _ in range(4)),
    "version": lambda rng: ".".join(str(rng.randrange(10 ** rng.randrange(1, 5))) for _ in range(4)),
    "integer": lambda rng: rng.randrange(10 ** rng.randrange(1, 15)),
    "hex dump": lambda rng: rng.randbytes(16).hex(" "),
    "price": lambda rng: f"{rng.uniform(0, 1e11):,.2f} €".replace(",", " ").replace(".", ","),
}


@pytest.mark.parametrize("kind", GENERATED)
def test_a_thousand_ordinary_values_are_left_alone(kind):
    rng = random.Random(kind)
    text = "".join(f"{GENERATED[kind](rng)}{rng.choice([', ', chr(10), ' and '])}" for _ in range(1000))
    assert [text[found.start - 20 : found.end + 20] for found in scan(text, Policy())] == []
