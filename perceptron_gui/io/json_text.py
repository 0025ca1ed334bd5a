"""Standard JSON, in which infinity and NaN become null."""

import json
import math
from typing import Any


def format_json(document: Any, indent: int | None = None) -> str:
    try:
        return json.dumps(document, ensure_ascii=False, indent=indent, allow_nan=False)
    except ValueError:  # rare, so most documents skip the traversal
        return json.dumps(_replace_non_finite(document), ensure_ascii=False, indent=indent)


def _replace_non_finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace_non_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
