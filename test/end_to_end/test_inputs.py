"""Evidence as people send it gives the answer that a clean file gives."""
import bz2
import csv
import gzip
import io
import json
import lzma
import os
import re
import resource
import sqlite3
import subprocess
import time

from evidence import log_line, task_log, zipped
from program import PROGRAM, ProgramTest, posix_only

LOG = task_log()
RECORDS = re.split(r"\n(?=\d)", LOG.rstrip())
EVENTS = "SELECT time, kind, task, table_name FROM events ORDER BY time, line"


def prefixed(prefix):
    return "".join(prefix.format(n=n) + line for n, line in enumerate(LOG.splitlines(keepends=True), 1))


def insights_csv():
    buffer = io.StringIO()
    csv.writer(buffer).writerows([("@timestamp", "@message")] + [(r[10:29] + ".000", r) for r in reversed(RECORDS)])
    return buffer.getvalue()


def cloudwatch_json(**streams):
    events = [{"logStreamName": name, "timestamp": 1741680000000 + n, "message": record, "ingestionTime": 1}
              for name, log in streams.items() for n, record in enumerate(re.split(r"\n(?=\d)", log))]
    return json.dumps({"events": sorted(events, key=lambda event: event["timestamp"])}, indent=1)


class Forms(ProgramTest):
    def test_each_form_gives_the_same_events(self):
        wanted = self.rows(EVENTS, self.save("clean", LOG))
        self.assertGreater(len(wanted), 8)
        forms = {
            "utf-16-be": LOG.replace("\n", "\r\n").encode("utf-16-be"),
            "code page": LOG.replace("Standard", "Édition").encode("cp1252"),
            "crashed host": LOG.encode() + bytes(70000),
            "web page": re.sub(" +", "\u00a0", LOG),
            "mail": "Hello,\n\nOn Tuesday you wrote:\n" + prefixed("> > ") + "\nKind regards,\nSupport\n",
            "indented": prefixed("    "),
            "grep": prefixed("logs/reptask.log:{n}:"),
            "cat -n": prefixed("{n:6}\t"),
            "nested": lzma.compress(zipped({"empty": "", "日志/a.bz2": bz2.compress(LOG.encode())})),
            "powershell json": cloudwatch_json(only=LOG).encode("utf-16"),
            "insights": insights_csv(),
            "json in a mail": f"Hello,\n\nthe events:\n{cloudwatch_json(only=LOG)}\n\nRegards,\nSupport\n",
            "quoted csv": "Hello,\n\n" + re.sub("(?m)^", "> ", insights_csv().rstrip()),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.rows(EVENTS, self.save(name, content)), wanted)
        self.assertEqual(self.rows(EVENTS, "-", input=LOG), wanted)

    @posix_only
    def test_a_zip_name_that_is_not_utf8_is_in_the_stated_page_or_437(self):
        for name, page, options in ("maße.log", "cp437", ()), ("表示.log", "cp932", ("--encoding", "932")):
            stand_in = "Q" * len(name.encode(page))
            archive = self.save("a.zip", zipped({stand_in: LOG}).replace(stand_in.encode(), name.encode(page)))
            self.assertEqual(self.rows("SELECT file FROM sources", archive, *options), [["a.zip/" + name]])

    def test_a_long_zstd_window_is_not_called_damage(self):
        text = LOG.encode()
        frame = b"\x28\xb5\x2f\xfd\x00\x98" + (len(text) << 3 | 1).to_bytes(3, "little") + text
        self.assertIn("zstd -d --long", self.run_program("why", self.save("a.zst", frame), exit_code=2).stderr)

    def test_an_insights_result_says_whether_it_is_whole_and_names_its_stream(self):
        results = [[{"field": "@message", "value": record}, {"field": "@logStream", "value": "dms-task-AB12"}]
                   for record in RECORDS]
        rows = len(results)
        for status, matched, scanned, reason in (
                ("Complete", rows, rows, None),
                ("Timeout", rows, rows, "the query timed out"),
                ("Running", rows, rows, "the query had not finished"),
                ("Complete", 900.0, 900.0, "the query returned fewer lines than it matched"),
                ("Complete", rows, 900, "the query's filter left lines out")):
            statistics = {"recordsMatched": matched, "recordsScanned": scanned}
            export = self.save("q.json", json.dumps({"results": results, "statistics": statistics, "status": status}))
            self.assertEqual(self.rows("SELECT attrs ->> 'excerpt', attrs ->> 'log_stream' FROM sources", export),
                             [[reason, "dms-task-AB12"]])

    def test_a_stated_code_page_replaces_the_guess(self):
        log = self.save("ru.log", LOG.replace("CRATES'", "ЯЩИКИ'").encode("cp1251"))
        self.run_program("ingest", "--case", "c.db", log)
        self.assertIn("--encoding", self.rows("SELECT notes FROM sources", "--case", "c.db")[0][0])
        self.run_program("ingest", "--case", "c.db", log, "--encoding", "*.log=1251")
        self.assertEqual(self.rows("SELECT table_name FROM loads", "--case", "c.db"), [["SHOP.ЯЩИКИ"]])
        self.assertIn("1251", self.run_program("why", log, "--encoding", "russian", exit_code=2).stderr)

    def test_a_code_page_holds_for_discards_and_for_missing_rows(self):
        discard = self.save("r.dsc", "Operation failed at seqno 4 rba 9\nProblem replicating S.T to D.T\n"
                            "Mapping problem with insert record (target format)...\n*\nCITY = Омск\n"
                            "000000: ce ec f1 ea    |....|\n*\n".encode("cp1251"))
        self.assertEqual(self.rows("SELECT new_values ->> 'CITY' FROM changes", discard, "--encoding", "1251"),
                         [["Омск"]])
        rows = self.save("rows.csv", "table,key,time\nSHOP.ЯЩИКИ,7,2025-03-11 09:10:20\n".encode("cp1251"))
        log = self.save("task.log", LOG.replace("CRATES'", "ЯЩИКИ'"))
        answer = self.json("why", log, "--rows", rows, "--encoding", "1251")
        self.assertEqual({found["relation"] for found in answer["findings"] if found["rule"] == "one-by-one"},
                         {"during"})

    def test_a_password_among_the_values_of_an_insert_is_not_stored(self):
        log = self.save("task.log", log_line("09:00:00", "TARGET_APPLY", "E", "Failed to execute statement: INSERT "
                                             "INTO S.U (ID,[PWD],NAME) VALUES (f(1,'a,b'),N'Tr0ub,4','kept')"))
        self.assertIn("(f(1,'a,b'),N'********','kept')", self.rows("SELECT text FROM records", log)[0][0])

    def test_standard_input_may_be_slow_and_non_blocking(self):
        reader, writer = os.pipe()
        os.set_blocking(reader, False)
        with subprocess.Popen([PROGRAM, "sql", "SELECT lines FROM sources", "-", "--format", "json"], stdin=reader,
                              stdout=subprocess.PIPE) as process:
            os.close(reader)
            for line in LOG.splitlines(keepends=True):
                os.write(writer, line.encode())
                time.sleep(0.1)
            os.close(writer)
            self.assertEqual(json.loads(process.communicate()[0]), [{"lines": LOG.count("\n")}])

    def test_streams_of_one_export_are_different_tasks(self):
        export = self.save("x.json", cloudwatch_json(a=task_log("FIRST"), b=task_log("SECOND")))
        self.assertEqual(self.rows("SELECT DISTINCT file, task FROM events ORDER BY 1", export),
                         [["x.json/a", "FIRST"], ["x.json/b", "SECOND"]])

    def test_search_results_are_no_evidence_of_a_crash(self):
        two_runs = LOG + LOG.replace("03-11", "03-12").replace("Tue Mar 11", "Wed Mar 12").replace("4711", "4800")
        hits = [f"{n}:{line}\n" for n, line in enumerate(two_runs.splitlines(), 1) if re.search("Log -|running", line)]
        answer = self.json("why", self.save("hits.txt", "".join(hits)))
        self.assertNotIn("task-crash", [finding["rule"] for finding in answer["findings"]])

    def test_names_do_not_depend_on_the_locale_and_are_unique(self):
        inputs = [self.save("a/p.zip", zipped({"données/日志.log": LOG})),
                  self.save("b/p.zip", zipped({"x": task_log("B")}))]
        self.assertEqual(self.rows("SELECT file FROM sources ORDER BY 1", *inputs, environment={"LC_ALL": "C"}),
                         [["a/p.zip/données/日志.log"], ["b/p.zip/x"]])

    @posix_only
    def test_links_and_pipes_in_a_folder_are_listed_and_not_opened(self):
        self.save("pkg/a.log", LOG)
        self.save("outside.log", task_log("OUTSIDE"))
        os.mkfifo(self.folder / "pkg/pipe")
        for name, target in ("loop", "."), ("out", "../outside.log"), ("self", "self"):
            os.symlink(target, self.folder / "pkg" / name)
        self.assertEqual(dict(self.rows("SELECT file, status FROM sources", "pkg")),
                         {"pkg/a.log": "read"} | {f"pkg/{name}": "skipped" for name in ("loop", "out", "pipe", "self")})

    def test_the_case_is_not_an_input_of_its_own_folder(self):
        self.save("pkg/a.log", LOG)
        for _ in range(2):
            self.assertEqual(self.rows("SELECT file FROM sources", "pkg", "--case", "pkg/c.db"), [["pkg/a.log"]])

    def test_a_spreadsheet_is_refused_with_how_to_save_it(self):
        sheet = self.save("rows.xlsx", zipped({"[Content_Types].xml": "<x/>", "xl/workbook.xml": "<x/>"}))
        log = self.save("a.log", LOG)
        for arguments, status in ([sheet], 2), ([log, "--rows", sheet], 2), ([log, "--source-count", sheet], 3):
            self.assertIn("CSV", self.run_program("why", *arguments, exit_code=status).stderr)

    def test_a_password_is_not_stored(self):
        text = LOG + log_line("11:00:02", "SOURCE_CAPTURE", "E", "Cannot connect with UID=repl;PWD=Zx81plover;DB=shop")
        shown = self.text("search", "UID=repl", self.save("a.log", text), "--case", "c.db")
        self.assertIn("PWD=********;DB=shop", shown)
        db = sqlite3.connect(self.folder / "c.db")
        self.addCleanup(db.close)
        self.assertNotIn("Zx81plover", "".join(db.iterdump()))


def cap_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
    # A sanitizer maps terabytes that it never touches.
    if not re.search(rb"__[at]san_init", PROGRAM.read_bytes()):
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20,) * 2)


class Limits(ProgramTest):
    def test_past_a_limit_the_start_is_kept_and_other_inputs_are_read(self):
        start = gzip.compress(LOG.encode())
        nuls = lzma.compress(gzip.compress(bytes(1 << 24)) * 600, preset=0)
        inputs = {
            "record-bytes": (start + gzip.compress(b"x" * (1 << 24)) * 64,),
            "expansion-ratio": (lzma.compress(start) + nuls, "--limit", "expansion-ratio=100"),
            "total-bytes": (task_log(oddities=6000), "--limit", "total-bytes=100K"),
            "json-depth": (cloudwatch_json(only=LOG) + "[" * 1000000,),
        }
        other = self.save("other.log", task_log("OTHER"))
        for limit, (content, *options) in inputs.items():
            with self.subTest(limit):
                result = self.run_program("sql", "SELECT file, status, records > 5 AS kept FROM sources ORDER BY 1",
                                          self.save("big", content), other, *options, "--format", "csv", exit_code=3,
                                          preexec_fn=cap_resources)
                self.assertIn(f"--limit {limit}", result.stderr)
                self.assertEqual(result.stdout.split()[1:], ["big,partial,1", "other.log,read,1"])

    def test_archives_that_nest_or_crowd_are_stopped(self):
        deep = zipped({"a": "x"})
        for _ in range(20):
            deep = zipped({"a": deep})
        package = self.save("p.zip", zipped({"a.log": LOG, "deep": deep} | {f"n{n}": "" for n in range(50)}))
        result = self.run_program("sources", package, "--limit", "archive-members=30", exit_code=3)
        self.assertIn("--limit archive-depth", result.stderr)
        self.assertIn("--limit archive-members", result.stderr)
        self.assertIn("replicate_log", result.stdout)

    def test_a_raised_limit_reads_the_rest(self):
        ending = [log_line("11:00:02", "SORTER", "W", text) for text in ("x" * 3000, "last")]
        log = self.save("a.log", LOG + "".join(ending))
        self.run_program("ingest", "--case", "c.db", log, "--limit", "record-bytes=2K", exit_code=3)
        self.run_program("ingest", "--case", "c.db", log)
        self.assertEqual(self.rows("SELECT count(*) FROM events WHERE text = 'last'", "--case", "c.db"), [[1]])

    def test_macros_that_nest_too_deep_are_stopped_and_the_rest_is_kept(self):
        macros = "".join(f"MACRO #m{n}\nBEGIN\n#m{n + 1}()\nEND;\n" for n in range(40))
        parameters = self.save("rinv.prm", f"REPLICAT rinv\nMAP s.near, TARGET d.near;\n{macros}"
                               "MACRO #m40\nBEGIN\nMAP s.deep, TARGET d.deep;\nEND;\n#m0()\n")
        mapped = "SELECT lower(table_name) FROM gg_mapping ORDER BY 1"
        self.assertEqual(self.rows(mapped, parameters, preexec_fn=cap_resources), [["s.near"]])
        self.assertIn("macro-depth", self.text("why", parameters, "--table", "S.DEEP", "--format", "json"))
        self.assertEqual(self.rows(mapped, parameters, "--limit", "macro-depth=200"), [["s.deep"], ["s.near"]])

    def test_an_endless_query_is_stopped(self):
        query = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
        result = self.run_program("sql", query, self.save("a.log", LOG), "--limit", "sql-steps=1M", exit_code=2)
        self.assertIn("sql-steps", result.stderr)

    def test_a_name_inside_an_input_opens_and_writes_nothing(self):
        self.save("outside.prm", "MAP HIDDEN.T, TARGET HIDDEN.T;\n")
        parameters = f"REPLICAT r\nINCLUDE {self.folder}/outside.prm\nOBEY ../outside.prm\nMAP A.B, TARGET C.D;\n"
        package = self.save("in/p.zip", zipped({"../escaped.log": LOG, "/r.prm": parameters}))
        self.assertEqual(self.rows("SELECT file FROM sources ORDER BY 1", package),
                         [["p.zip/escaped.log"], ["p.zip/r.prm"]])
        self.assertNotIn("HIDDEN", self.text("sql", "SELECT * FROM settings", package))
        self.assertEqual(sorted(path.name for path in self.folder.rglob("*")), ["in", "outside.prm", "p.zip"])
