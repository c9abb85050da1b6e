"""The protocol in any language comes down to this: a CTRL register behind lines of JSON."""

import json
import sys

DEFAULT = 1 << 60


def run(steps):
    ctrl, replies = DEFAULT, []
    for step in steps:
        low = step["startBit"]
        mask = (2 << step["endBit"]) - (1 << low)
        if step["op"] == "GetCtrlSpr":
            replies.append({"value": (ctrl & mask) >> low})
        else:
            ctrl = ctrl & ~mask | step["value"] << low & mask
            replies.append({})
    return replies


for line in sys.stdin:
    request = json.loads(line)
    if request["msg"] == "hello":
        ops = ["SetCtrlSpr", "GetCtrlSpr"]
        answer = request | {"name": "tiny", "product": "ascend950", "ops": ops, "checks": False}
    else:
        answer = {"msg": "result", "id": request["id"], "steps": run(request["steps"])}
    print(json.dumps(answer), flush=True)
