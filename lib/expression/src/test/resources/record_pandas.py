"""Fills in pandas.json with what pandas 3 gives for each row alone.

Add an expression with an empty list to a group, then run: python record_pandas.py
"""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

ERROR = "<error>"
TEXT = pd.StringDtype("python", na_value=np.nan)

# The one function that pandas lacks
pd.Series.str.sha256 = lambda self: self._data.map(lambda text: hashlib.sha256(text.encode()).hexdigest(), na_action="ignore")


def result(expression: str, row: dict[str, str | None]) -> str | None:
    code = re.sub(r"`([^`]*)`", lambda name: f"columns[{name[1]!r}]", expression)
    columns = {name: pd.Series([value], dtype=TEXT) for name, value in row.items()}
    try:
        value = eval(code, {"pd": pd, "np": np, "re": re, "columns": columns}).iloc[0]
    except AttributeError as error:
        if "Can only use .str accessor" not in str(error):
            raise
        return None  # pandas takes a column of one null for a column of floats
    except ValueError:
        return ERROR
    if not isinstance(value, list) and pd.isna(value):
        return None
    return str(value + 0.0 if isinstance(value, float) else value)  # -0.0 + 0.0 is 0.0


def lines(entries: dict[str, list[str | None]]) -> str:
    return ",\n".join(f"  {json.dumps({key: cells}, ensure_ascii=False)[1:-1]}" for key, cells in entries.items())


path = Path(__file__).with_name("pandas.json")
groups = []
for group in json.loads(path.read_text("utf-8")):
    rows = [dict(zip(group["columns"], cells)) for cells in zip(*group["columns"].values())]
    results = {expression: [result(expression, row) for row in rows] for expression in group["results"]}
    groups.append(f'{{"columns": {{\n{lines(group["columns"])}}},\n "results": {{\n{lines(results)}}}}}')
path.write_text("[" + ",\n".join(groups) + "]\n", "utf-8")
