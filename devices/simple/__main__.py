"""The device protocol on stdio: one JSON line in, one JSON line out."""

import json
import sys

from .device import Simple


def main() -> None:
    device = Simple()
    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.strip():
            continue
        try:
            request = json.loads(line)
            if request["msg"] == "hello":
                reply = device.hello()
            else:
                steps = device.run(request["steps"])
                reply = {"msg": "result", "id": request["id"], "steps": steps}
        except (ValueError, KeyError, TypeError) as error:
            sys.exit(f"simple: line {number} does not follow the protocol: {error!r}")
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
