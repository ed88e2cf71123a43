import re
from pathlib import Path

import web.api
from web.areas import all_areas, areas_for
from web.routes import PREFIX


def test_every_route_can_be_the_first_that_is_asked_for():
    modules = {file.stem for file in Path(web.api.__file__).parent.glob("[!_]*.py")}
    assert modules == set(all_areas())
    for name, area in all_areas().items():
        for route in area.routes:
            assert name in areas_for(PREFIX + re.sub(r"<.+?>", "x", route.path)), f"AREAS lacks {route.path}"


def test_no_two_routes_have_one_name_or_one_address():
    routes = [route for area in all_areas().values() for route in area.routes]
    assert len({route.handler.__name__ for route in routes}) == len(routes)
    assert len({(route.method, re.sub(r"<.+?>", "*", route.path)) for route in routes}) == len(routes)
