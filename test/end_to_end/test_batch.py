"""Triage of a folder of packages."""
import csv
import io
import os
import zipfile

from program import ProgramTest
from report_logs import task_log


def zipped(text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("reptask.log", text)
    return archive.getvalue()


class Batch(ProgramTest):
    def fill_inbox(self):
        self.save("inbox/a.zip", zipped(task_log(task="=A1")))
        self.save("inbox/b 2/t.log", task_log(zone=False))
        self.save("inbox/broken.zip", zipped(task_log())[:45])
        self.save("inbox/index", task_log(detach=False))
        self.save("inbox/notes.txt", "Call them back on Monday.\n")
        self.save("inbox/.DS_Store", b"\0")

    def index(self, out="out"):
        with open(self.folder / out / "index.csv", encoding="utf-8-sig", newline="") as file:
            return {row["package"]: row for row in csv.DictReader(file)}

    def files(self, out):
        return {path.relative_to(self.folder / out): path.read_bytes()
                for path in (self.folder / out).rglob("*") if path.is_file()}

    def unchanged(self, *arguments, **options):
        progress = self.run_program("batch", "inbox", "--out", "out", *arguments, **options).stderr
        return sorted(line.split("] ")[1].split(":")[0] for line in progress.splitlines() if "unchanged" in line)

    def test_each_entry_has_a_row_and_a_page(self):
        self.fill_inbox()
        self.run_program("batch", "inbox", "--out", "out", exit_code=3)
        rows = self.index()
        self.assertEqual({name: row["status"] for name, row in rows.items()},
                         {"a.zip": "read", "b 2": "read", "broken.zip": "failed", "index": "read",
                          "notes.txt": "skipped"})
        first = rows["a.zip"]
        self.assertEqual([first["product"], first["tasks"], first["first_time"], first["certainty"]],
                         ["Qlik Replicate", "'=A1", "2025-06-02T06:00:00", "lead"])
        self.assertIn("detached", first["top_finding"])
        self.assertIn("example-row", first["needs"])
        self.assertEqual([name for name, row in rows.items() if "detached" in row["recurring"]], ["a.zip", "b 2"])
        for row in rows.values():
            self.assertTrue((self.folder / "out" / row["report"]).is_file())

    def test_a_stray_file_is_no_failure_unless_it_is_all_there_is(self):
        self.save("inbox/notes.txt", "Call them back on Monday.\n")
        self.run_program("batch", "inbox", "--out", "out", exit_code=2)
        self.save("inbox/t.log", task_log())
        self.run_program("batch", "inbox", "--out", "out")

    def test_no_package_borrows_a_zone(self):
        self.save("inbox/a.log", task_log())
        self.save("inbox/b.log", task_log(zone=False))
        self.run_program("batch", "inbox", "--out", "out", "--jobs", 1)
        self.assertIn("UTC+02:00", (self.folder / "out/reports/a.log.html").read_text())
        self.assertNotIn("UTC+02:00", (self.folder / "out/reports/b.log.html").read_text())
        refusal = self.run_program("batch", "inbox", "--out", "out", "--source-count", "T=1", exit_code=2)
        self.assertIn("one package", refusal.stderr)

    def test_only_what_changed_is_read_again(self):
        self.save("inbox/a/t.log", task_log())
        log = self.folder / self.save("inbox/b/t.log", task_log(task="ROUTE_A"))
        self.assertEqual(self.unchanged(), [])
        before = self.files("out")
        self.assertEqual(self.unchanged(), ["a", "b"])
        self.assertEqual(self.files("out"), before)

        stamp = log.stat().st_mtime_ns
        log.write_text(task_log(task="ROUTE_B"))
        os.utime(log, ns=(stamp, stamp))
        self.assertEqual(self.unchanged(), ["a"])
        self.assertEqual(self.index()["b"]["tasks"], "ROUTE_B")
        self.assertEqual(self.unchanged("--force"), [])
        self.assertEqual(self.unchanged("--reveal"), [])
        self.assertEqual(self.unchanged(), [])

    def test_a_report_that_broke_off_is_made_again(self):
        self.save("inbox/a.log", task_log())
        self.save("inbox/b.log", task_log())
        self.unchanged()
        report = self.folder / "out/reports/a.log.html"
        report.write_bytes(report.read_bytes()[:-100])
        self.assertIn("a.log.html", self.run_program("index", "out", exit_code=3).stderr)
        self.assertEqual(self.unchanged(), ["b.log"])

    def test_the_number_of_jobs_changes_nothing(self):
        self.fill_inbox()
        for jobs in 1, 4:
            self.run_program("batch", "inbox", "--out", jobs, "--jobs", jobs, exit_code=3)
        self.assertEqual(self.files("1"), self.files("4"))

    def test_the_output_may_lie_inside_the_inbox(self):
        self.save("inbox/a.log", task_log())
        for _ in range(2):
            self.run_program("batch", "inbox", "--out", "inbox/out")
        self.assertEqual(list(self.index("inbox/out")), ["a.log"])
        self.run_program("batch", "inbox", "--out", "inbox/", exit_code=2)

    def test_index_takes_the_pages_of_report_too(self):
        (self.folder / "out").mkdir()
        self.run_program("index", "out", exit_code=2)
        self.run_program("report", self.save("t.log", task_log()), "--title", "48 <&> \"x\"", "-o", "out/r.html")
        self.run_program("index", "out")
        self.assertEqual(self.index()["48 <&> \"x\""]["report"], "r.html")
