"""Times `ascert spec extract` on a folder of vendor pages: python benchmarks/pages.py FOLDER"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="such as docs/zh/api of the vendor's asc-devkit")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        command = [sys.executable, "-m", "ascert.cli", "spec", "extract", folder, "--out", out]
        exit_code = subprocess.run(command, check=False).returncode
        elapsed = time.perf_counter() - start
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = used.ru_utime + used.ru_stime
    print(f"{elapsed:.1f} s elapsed, {processor:.1f} s of CPU, {used.ru_maxrss >> 10} MiB at peak")
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
