"""Times lostrow beside lnav, ripgrep and DuckDB, and on inputs of other shapes. Run it through scripts/bench.

Each pair runs alternately, so that a noisy machine slows both, and the figure is the median of the pairs' ratios.
"""
import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from generate_task_log import RARE_KEY, START
from page_speed import time_page

HERE = Path(__file__).resolve().parent
PROGRAM = os.environ.get("LOSTROW", str(HERE.parents[1] / "build" / "lostrow"))
MEGABYTES_OF_100_000_EVENTS = 15
PAIR_COLUMNS = "Ours", "Against", "Wall ratio", "CPU ratio", "Target", "Seconds", "Peak MiB"
SMALL_PACKAGE = HERE.parents[1] / "sample_logs" / "detach"
LNAV_FORMAT = {"$schema": "https://lnav.org/schemas/format-v1.schema.json", "task_log": {
    "regex": {"record": {"pattern": r"^(?<thread>\d+): (?<timestamp>\S+) \[(?<component>\w+) *\](?<level>\w):  "
                                    r"(?<body>.*)"}},
    "timestamp-format": ["%Y-%m-%dT%H:%M:%S:%f"], "level-field": "level",
    "level": {"error": "E", "warning": "W", "info": "I", "debug": "T", "trace": "V"},
    "value": {name: {"kind": "string", "identifier": True} for name in ("thread", "component")},
    "sample": [{"line": "00000001: 2025-06-02T06:00:00:000001 [SORTER          ]I:  Ready"}]}}
# A row for each line. Unlike lostrow it joins no continuation lines and classifies nothing.
DUCKDB_LOAD = r"""
CREATE TABLE log AS
SELECT try_cast(p.thread AS INTEGER) AS thread,
       try_cast(p.time AS TIMESTAMP) + to_microseconds(try_cast(p.micros AS INTEGER)) AS time,
       p.component, p.severity, if(p.severity = '', line, p.text) AS text
FROM (SELECT line, regexp_extract(line, '^(\d+): (.{19}):(\d{6}) \[(\w+) *\](\w):  (.*)',
                                  ['thread', 'time', 'micros', 'component', 'severity', 'text']) AS p
      FROM read_csv('LOG', columns = {'line': 'TEXT'}, delim = e'\x1f', quote = '', escape = '', auto_detect = false))
"""
DUCKDB_COMPARE = """
SELECT count(*) FILTER (b.ID IS NULL) AS missing, count(*) FILTER (a.ID IS NULL) AS extra,
       count(*) FILTER (a.ID = b.ID AND a IS DISTINCT FROM b) AS different
FROM read_csv('{}') a FULL JOIN read_csv('{}') b ON a.ID = b.ID
"""


@dataclass
class Timing:
    wall: float
    cpu: float
    mebibytes: float
    output: str


def measure(*command: object, fresh: Path | None = None) -> Timing:
    """Runs a command that must succeed. `fresh` is removed first."""
    if fresh:
        fresh.unlink(missing_ok=True)
    # GNU time reports the peak: a child of this process would start with all of Python's.
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        child = subprocess.Popen(["time", "-f", "%M", "-o", peak.name, *map(str, command)], stdin=subprocess.DEVNULL,
                                 stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - began
        child.returncode = status
        if status != 0:
            sys.exit(f"failed: {' '.join(map(str, command))[:200]}")
        output.seek(0)
        return Timing(wall, usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024, output.read(100_000))


def median(timings: list[Timing]) -> Timing:
    return Timing(statistics.median(t.wall for t in timings), statistics.median(t.cpu for t in timings),
                  max(t.mebibytes for t in timings), timings[0].output)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def generated(folder: Path, generator: str, kind: str, megabytes: int) -> Path:
    path = folder / f"{kind or 'plogs'}-{megabytes}"
    if not path.exists():
        draft = path.with_suffix(".partial")
        subprocess.run([sys.executable, "-B", HERE / generator, *kind.split(), str(megabytes), draft], check=True)
        draft.rename(path)
    return path


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in (path.rglob("*") if path.is_dir() else [path]))


def compare_pair(rounds: int, name: str, peer: str, target: float, a: Callable[[], Timing], b: Callable[[], Timing],
                 answer: Callable[[str], object] | None = None) -> None:
    if peer.startswith("DuckDB") and not shutil.which("duckdb"):
        return print_row(name, peer, "not installed", "", target, "", "")
    runs = [(a(), b()) for _ in range(rounds)]
    if answer and answer(runs[0][0].output) != answer(runs[0][1].output):
        sys.exit(f"{name} and {peer} disagree:\n{runs[0][0].output}\n{runs[0][1].output}")
    mine, theirs = median([x for x, _ in runs]), median([y for _, y in runs])
    print_row(name, peer, f"{statistics.median(x.wall / y.wall for x, y in runs):.2f}",
              f"{statistics.median(x.cpu / y.cpu for x, y in runs):.2f}", f"{target:.2f}",
              f"{mine.wall:.3f} / {theirs.wall:.3f}", f"{mine.mebibytes:.0f} / {theirs.mebibytes:.0f}")


def compare_peers(folder: Path, log: Path, key: str, rounds: int) -> None:
    case, duck, settings = folder / "case.db", folder / "log.duckdb", folder / "lnav"
    (settings / "formats" / "bench").mkdir(parents=True, exist_ok=True)
    (settings / "formats" / "bench" / "task_log.json").write_text(json.dumps(LNAV_FORMAT))

    def ours(*arguments: object) -> Timing:
        return measure(PROGRAM, *arguments, "--case", case)

    def ingest() -> Timing:
        return measure(PROGRAM, "ingest", "--case", case, log, fresh=case)

    def lnav(query: str) -> Timing:
        return measure("env", f"HOME={settings}", "lnav", "-I", settings, "-n", "-c", ";" + query, log)

    def duckdb(query: str) -> Timing:
        return measure("duckdb", "-readonly", "-csv", "-noheader", duck, query)

    pair = partial(compare_pair, rounds)
    ingest()
    [source] = json.loads(ours("sources", "--format", "json").output)
    middle = (datetime.fromisoformat(source["first_time"]) + timedelta(minutes=20)).replace(microsecond=0)
    window = f"time >= '{middle.isoformat()}' AND time < '{(middle + timedelta(minutes=10)).isoformat()}'"
    if lnav("SELECT count(*) FROM task_log").output.split()[-1] != str(source["records"]):
        sys.exit("lostrow and lnav count the records differently")

    print_heading(*PAIR_COLUMNS)
    pair("`ingest`", "DuckDB's load", 0.35, ingest,
         lambda: measure("duckdb", duck, DUCKDB_LOAD.replace("LOG", str(log)), fresh=duck))
    pair("`ingest`", "lnav's index", 1.25, ingest, lambda: lnav("SELECT 1"))
    pair("`why` from the raw log", "lnav's index", 1.0, lambda: measure(PROGRAM, "why", log), lambda: lnav("SELECT 1"))
    pair("`why` from the raw log", "lnav's group-by", 0.50, lambda: measure(PROGRAM, "why", log),
         lambda: lnav("SELECT component, log_level, count(*) FROM task_log GROUP BY 1, 2"))
    pair("`why --at`, stored", "our `ingest`", 0.20, lambda: ours("why", "--at", middle.isoformat()), ingest)
    pair("`search --word`", "ripgrep", 0.50, lambda: ours("search", key, "--word", "--format", "jsonl"),
         lambda: measure("rg", "-F", key, log), lambda output: len(output.splitlines()))
    pair("`search`, a substring", "DuckDB's `contains`", 1.0, lambda: ours("search", key[2:-2], "--format", "jsonl"),
         lambda: duckdb(f"SELECT text FROM log WHERE contains(text, '{key[2:-2]}')"),
         lambda output: len(output.splitlines()))
    pair("`sql`, ten minutes", "DuckDB", 1.5,
         lambda: ours("sql", f"SELECT count(*) FROM records WHERE {window}", "--format", "csv"),
         lambda: duckdb(f"SELECT count(*) FROM log WHERE {window}"), lambda output: output.split()[-1])


def compare_work(folder: Path, megabytes: int, rounds: int, large: bool, earlier: Path | None) -> None:
    """One kind of work against another, and against an earlier build."""
    case, grown = folder / "case.db", folder / "grown.db"
    verbose, events = (generated(folder, "generate_task_log.py", kind, megabytes) for kind in ("verbose", "events"))
    pair = partial(compare_pair, rounds)

    def ingest(log: Path) -> Timing:
        return measure(PROGRAM, "ingest", "--case", case, log, fresh=case)

    def add(*options: str) -> Timing:
        shutil.copy(case, grown)
        os.sync()
        return measure(PROGRAM, "ingest", "--case", grown, SMALL_PACKAGE, *options)

    print_heading(*PAIR_COLUMNS)
    pair("`ingest` of only events", "a verbose log", 4, lambda: ingest(events), lambda: ingest(verbose))
    pair("Adding a small package", "the first `ingest`", 0.10, add, lambda: ingest(verbose))
    pair("The same, with `--format json`", "the first `ingest`", 0.10, lambda: add("--format", "json"),
         lambda: ingest(verbose))
    pair("Only the answer after it", "the first `ingest`", 0.10, lambda: measure(PROGRAM, "why", "--case", grown),
         lambda: ingest(verbose))
    if earlier:
        small_why = partial(measure, earlier, "why", SMALL_PACKAGE)
        pair("`why` on a small package", "the earlier `why`", 1, lambda: measure(PROGRAM, "why", SMALL_PACKAGE),
             small_why)
        pair("`explain`", "the earlier `why`", 1 / 3, lambda: measure(PROGRAM, "explain", "ORA-01400"), small_why)
    if earlier and large:
        log = generated(folder, "generate_task_log.py", "verbose", 10 * megabytes)
        ingest(log)
        measure(earlier, "ingest", "--case", grown, log, fresh=grown)
        questions: dict[str, list[str]] = {"`why`": [], "`why --at`": ["--at", str(START + timedelta(hours=1))]}
        for name, question in questions.items():
            pair(f"{name}, stored, ten times the log", f"the earlier {name}", 1 / 3,
                 partial(measure, PROGRAM, "why", "--case", case, *question),
                 partial(measure, earlier, "why", "--case", grown, *question))
    grown.unlink()


def measure_shape(folder: Path, name: str, path: Path, rounds: int) -> None:
    case = folder / "shape.db"
    ingest = median([measure(PROGRAM, "ingest", "--case", case, path, fresh=case) for _ in range(rounds)])
    why = measure(PROGRAM, "why", "--case", case)
    report = measure(PROGRAM, "report", "--case", case, "-o", folder / "report.html")
    size = size_of(path)
    print_row(name, f"{size / 1e6:.0f}", f"{size / 1e6 / ingest.wall:.0f}", f"{ingest.wall:.2f}", f"{why.wall:.2f}",
              f"{report.wall:.2f}", f"{max(t.mebibytes for t in (ingest, why, report)):.0f}",
              f"{size_of(case) / size:.0%}")
    case.unlink()


def compare_shapes(folder: Path, megabytes: int, rounds: int, large: bool) -> None:
    print_heading("Input", "MB", "Ingest MB/s", "`ingest` s", "`why` s", "`report` s", "Peak MiB", "Case size")
    for name, generator, kind in (("Verbose log", "generate_task_log.py", "verbose"),
                                  ("Only events", "generate_task_log.py", "events"),
                                  ("Files of 50 KB", "generate_task_log.py", "files"),
                                  ("ggserr.log", "generate_goldengate.py", "ggserr"),
                                  ("Discard file", "generate_goldengate.py", "discard"),
                                  ("PLOGs", "generate_plogs.py", "")):
        for size in [megabytes // 10, megabytes] + [megabytes * 10] * (large and kind == "verbose"):
            measure_shape(folder, name, generated(folder, generator, kind, size), rounds if size < megabytes else 1)


def compare_exports(folder: Path, rows: int, rounds: int, large: bool) -> None:
    def export(shape: str, count: int) -> Path:
        return generated(folder, "generate_export.py", shape, count)

    def ours(shape: str, count: int) -> Timing:
        return measure(PROGRAM, "compare", "--source-rows", export("source", count), "--target-rows",
                       export(shape, count), "--key-column", "ID", "--time-column", "CREATED", "--format", "json")

    def duckdb(shape: str) -> Timing:
        return measure("duckdb", "-json", "-c", DUCKDB_COMPARE.format(export("source", rows), export(shape, rows)))

    print_heading("`compare`, target", "Wall ratio to DuckDB", "CPU ratio", "Target", "Seconds", "Peak MiB")
    for shape in ("gap", "unrelated", "altered", "half"):
        if not shutil.which("duckdb"):
            mine = median([ours(shape, rows) for _ in range(rounds)])
            print_row(shape, "not installed", "", "0.70", f"{mine.wall:.2f}", f"{mine.mebibytes:.0f}")
            continue
        runs = [(ours(shape, rows), duckdb(shape)) for _ in range(rounds)]
        mine, theirs = median([x for x, _ in runs]), median([y for _, y in runs])
        if any(json.loads(mine.output)[name] != count for name, count in json.loads(theirs.output)[0].items()):
            sys.exit(f"compare and DuckDB disagree:\n{mine.output}\n{theirs.output}")
        print_row(shape, f"{statistics.median(x.wall / y.wall for x, y in runs):.2f}",
                  f"{statistics.median(x.cpu / y.cpu for x, y in runs):.2f}", "0.70",
                  f"{mine.wall:.2f} / {theirs.wall:.2f}", f"{mine.mebibytes:.0f} / {theirs.mebibytes:.0f}")
    if large:
        tenfold, once = ours("gap", 10 * rows), ours("gap", rows)
        print_row("gap, ten times the rows, against once", f"{tenfold.wall / once.wall:.1f}",
                  f"{tenfold.cpu / once.cpu:.1f}", "12", f"{tenfold.wall:.2f} / {once.wall:.2f}",
                  f"{tenfold.mebibytes:.0f} / {once.mebibytes:.0f}")


def measure_page(folder: Path, megabytes: int, rounds: int) -> None:
    print_heading("Log of only events, MB", "Events listed", "`view` s", "Peak MiB", "Page MB", "Opens in, s",
                  "Frame, ms", "Slowest twentieth, ms")
    case, page = folder / "page.db", folder / "page.html"
    for size in (MEGABYTES_OF_100_000_EVENTS, megabytes):
        log = generated(folder, "generate_task_log.py", "events", size)
        measure(PROGRAM, "ingest", "--case", case, log, fresh=case)
        view = measure(PROGRAM, "view", "--case", case, "-o", page)
        runs = sorted((time_page(page) for _ in range(rounds)), key=lambda run: run.seconds_to_open)
        run = runs[rounds // 2]
        print_row(size, run.events, f"{view.wall:.1f}", f"{view.mebibytes:.0f}", f"{size_of(page) / 1e6:.1f}",
                  f"{run.seconds_to_open:.2f}", f"{run.median_frame:.0f}", f"{run.slow_frame:.0f}")
    case.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("part", nargs="?", default="all",
                        choices=["peers", "work", "shapes", "exports", "page", "all"])
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--rows", type=int, default=3_000_000, help="in each export")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--large", action="store_true", help="also a log and exports of ten times the size")
    parser.add_argument("--earlier", type=Path, help="an earlier build of lostrow to compare with")
    parser.add_argument("--folder", type=Path, default=HERE.parents[1] / "build" / "bench", help="for the inputs")
    parser.add_argument("--log", type=Path, help="your own log for the peers, with microseconds in its times")
    parser.add_argument("--key", default=RARE_KEY, help="a rare word of that log")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.part in ("peers", "all"):
        log = options.log or generated(options.folder, "generate_task_log.py", "verbose", options.megabytes)
        compare_peers(options.folder, log, options.key, options.rounds)
    if options.part in ("work", "all"):
        compare_work(options.folder, options.megabytes, options.rounds, options.large, options.earlier)
    if options.part in ("shapes", "all"):
        compare_shapes(options.folder, options.megabytes, options.rounds, options.large)
    if options.part in ("exports", "all"):
        compare_exports(options.folder, options.rows, options.rounds, options.large)
    if options.part in ("page", "all"):
        measure_page(options.folder, options.megabytes, options.rounds)


if __name__ == "__main__":
    main()
