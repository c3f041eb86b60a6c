"""Reading a game's page."""

import itertools
import json
import operator
import re
from pathlib import Path


def data_of(page):
    text = Path(page).read_text("utf-8")
    return json.loads(re.search('type="application/json">(.*?)</script>', text)[1])


def tables_of(data):
    return list(itertools.accumulate((step["changes"] for step in data["steps"]), operator.or_))
