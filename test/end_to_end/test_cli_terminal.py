"""Terminals, pipes, help, the man page and the shells' completions."""
import fcntl
import json
import os
import pty
import re
import resource
import select
import shutil
import struct
import subprocess
import termios
import time
import unittest

from cli_support import chatter, incident, line, opening
from program import PROGRAM, ProgramTest, posix_only

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class TerminalTest(ProgramTest):
    def start_on_terminal(self, command, width=80, environment=None, **popen):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 40, width, 0, 0))
        plain = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS")}
        process = subprocess.Popen(command, cwd=self.folder, env=plain | {"TERM": "xterm"} | (environment or {}),
                                   **{"stdin": terminal, "stdout": terminal, "stderr": terminal} | popen)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        os.close(terminal)
        return process, screen

    def read_screen(self, screen, until=None):
        """All that is printed until the program ends, or until a text appears."""
        seen = b""
        while not (until and until.encode() in seen):
            self.assertTrue(select.select([screen], [], [], 120)[0], seen)
            try:
                seen += os.read(screen, 65536)
            except OSError:
                break
        return seen.decode().replace("\r\n", "\n")

    def on_terminal(self, *arguments, **options):
        process, screen = self.start_on_terminal([PROGRAM, *arguments], **options)
        text = self.read_screen(screen)
        self.assertEqual(process.wait(), 0, text)
        return text

    def commands(self):
        return re.findall(r"(?m)^  ([a-z]+)  ", self.text("help").split("Commands:")[1])


@posix_only
class Terminal(TerminalTest):
    def test_colour_is_for_terminals_that_want_it(self):
        log = self.save("t.log", incident())
        coloured = self.on_terminal("why", log)
        self.assertRegex(coloured, COLOUR)
        self.assertEqual(COLOUR.sub("", coloured), self.on_terminal("why", log, environment={"NO_COLOR": "1"}))
        self.assertNotIn("\x1b", self.on_terminal("sources", log, environment={"TERM": "dumb"}))
        self.assertNotIn("\x1b", self.text("why", log))
        self.assertRegex(self.text("why", log, "--color", "always"), COLOUR)

    def test_output_fits_the_width(self):
        self.text("ingest", "--case", "c.db", self.save("t.log", incident()), self.save("u.log", incident("OTHER")))
        for width in 60, 80, 140:
            for command in (["why"], ["timeline"], ["sources"], ["counts"], ["sql"], ["sql", "SELECT * FROM events"],
                            ["sql", "SELECT line, text FROM records"]):
                with self.subTest(width=width, command=command):
                    text = self.on_terminal(*command, "--case", "c.db", "--color", "never", width=width)
                    self.assertLessEqual(max(map(len, text.splitlines())), width, text)

    def test_a_wrapped_cell_loses_nothing(self):
        text = self.on_terminal("sql", "SELECT 1 n, printf('%.200c', '語') t", self.save("t.log", incident()))
        self.assertEqual(text.count("語"), 200)
        self.assertLessEqual(max(row.count("語") for row in text.splitlines()), 39)

    def test_nothing_from_an_input_acts_on_the_terminal(self):
        nasty = "\x1b[2J\x07\u009b\u202e"
        name = self.save(f"a{nasty}.log", opening(f"T{nasty}") + line("08:00:00", f"odd {nasty} thing", "E")
                         + line("08:10:00", f"strange {nasty} thing", "W"))
        self.text("ingest", "--case", "c.db", name)
        for command in (["why", "--all"], ["timeline", "--all"], ["search", "odd"], ["show", ".log:3"], ["show", "F1"],
                        ["sources"], ["sql", "SELECT file, text FROM records"]):
            for form in "text", "json", "csv":
                with self.subTest(command=command, form=form):
                    text = self.text(*command, "--case", "c.db", "--format", form)
                    self.assertNotRegex(text, "[\x1b\x07\u009b\u202e]")
        self.assertIn("\u009b\u202e", json.loads(self.text("search", "odd", name, "--format", "jsonl"))["text"])
        self.assertNotIn("\x1b", self.run_program("why", f"absent{nasty}.log", exit_code=2).stderr)

    def test_slow_work_shows_progress_and_then_erases_it(self):
        process, screen = self.start_on_terminal([PROGRAM, "sources", "-"], stdin=subprocess.PIPE)
        process.stdin.write(incident().encode())
        for _ in range(200):
            if not select.select([screen], [], [], 0.1)[0]:
                process.stdin.write(chatter("12:00:00").encode() * 2000)
        process.stdin.close()
        self.assertRegex(self.read_screen(screen), r"(?s)Reading .*MB\r\x1b\[K[^\r]*replicate_log")


class Pipes(ProgramTest):
    ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"

    def test_rows_stream_and_a_closed_pipe_is_quiet(self):
        for form in "text", "json", "csv":
            with subprocess.Popen([PROGRAM, "sql", self.ENDLESS, self.save("t.log", incident()), "--format", form],
                                  cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
                process.stdout.read(20000)
                process.stdout.close()
                self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    @posix_only
    def test_a_failed_write_is_status_2(self):
        with open(self.folder / "out.txt", "w") as small:
            result = subprocess.run([PROGRAM, "help"], stdout=small, stderr=subprocess.PIPE, text=True,
                                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(result.returncode, 2)
        self.assertIn("cannot write the output", result.stderr)


class Help(TerminalTest):
    def test_help_leads_with_examples_that_use_real_options(self):
        self.assertLessEqual({"why", "timeline", "sql"}, set(self.commands()))
        for command in self.commands():
            with self.subTest(command):
                text = self.text(command, "--help")
                self.assertEqual(text, self.text("help", command))
                self.assertEqual(re.findall(r"(?m)^(\w+):$", text)[:2], ["Examples", "Usage"])
                used = set(re.findall(r" (--[a-z-]+)", " ".join(re.findall(rf"(?m)^    lostrow {command} .*", text))))
                self.assertLessEqual(used, set(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", text)))

    def test_no_arguments_is_a_usage_error(self):
        self.assertEqual(self.run_program(exit_code=2).stderr, self.text("--help"))

    def test_the_version_names_the_case_format(self):
        log = self.save("t.log", incident())
        self.text("ingest", "--case", "c.db", log)
        written = int.from_bytes((self.folder / "c.db").read_bytes()[60:64], "big")
        self.assertRegex(self.text("--version"), rf"^lostrow \d+\.\d+\.\d+ \(case file format {written}\)\n$")

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_man_page_is_clean_and_holds_every_option(self):
        page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=self.text("generate", "man"),
                              capture_output=True, text=True)
        self.assertEqual(page.stderr, "")
        for command in self.commands():
            for option in re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", self.text("help", command)):
                self.assertIn(option, page.stdout)


class Completions(TerminalTest):
    CASES = (("timel", "timeline"), ("why --fail", "why --fail-on"), ("why --op del", "why --op delete"),
             ("why --op=del", "why --op=delete"), ("timeline --format times", "timeline --format timesketch"),
             ("rules exp", "rules explain"), ("why pack", "why package.zip"),
             ("why --case pack", "why --case package.zip"),
             ("package.zip --win", "package.zip --window"), ("why --table pack", "why --table pack"),
             ("search --reg", "search --regex"), ("why --reg", "why --reg"))

    def check_shell(self, shell, setup):
        """Types each case and a tab into the real shell, where lostrow only prints its arguments."""
        self.save("package.zip", "")
        program = self.folder / self.save("bin/lostrow", '#!/bin/sh\necho "got<$*>end"\n')
        program.chmod(0o755)
        environment = {"HOME": str(self.folder), "PATH": f"{program.parent}:{os.environ['PATH']}"}
        _, screen = self.start_on_terminal(shell, width=200, environment=environment, start_new_session=True,
                                           preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.write(screen, f"{setup}; lostrow\r".encode())
        self.read_screen(screen, until=">end")
        for typed, completed in self.CASES:
            time.sleep(0.05)
            os.write(screen, f"lostrow {typed}\t\r".encode())
            printed = self.read_screen(screen, until=">end")
            self.assertEqual(re.search("got<(.*)>end", printed)[1].rstrip("="), completed)

    def test_bash(self):
        self.save("script", self.text("generate", "bash"))
        self.check_shell(["bash", "--norc"], "source ./script")

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh(self):
        self.save("functions/_lostrow", self.text("generate", "zsh"))
        self.check_shell(["zsh", "-f"], "fpath=(~/functions $fpath); autoload compinit; compinit -u -D")

    @unittest.skipUnless(shutil.which("pwsh"), "needs PowerShell")
    def test_powershell(self):
        self.save("package.zip", ""), self.save("script.ps1", self.text("generate", "powershell"))
        cases = [case for case in self.CASES if "=" not in case[0] and "--table" not in case[0]]
        asks = "".join(f"; '<' + (TabExpansion2 'lostrow {typed}' {len(typed) + 8}).CompletionMatches[0].CompletionText"
                       for typed, _ in cases)
        quiet = {"HOME": str(self.folder), "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        offered = subprocess.run(["pwsh", "-NoProfile", "-Command", "& ./script.ps1" + asks], cwd=self.folder,
                                 capture_output=True, text=True, env=os.environ | quiet)
        self.assertEqual(offered.stdout.replace("./", "").split(),
                         ["<" + ("" if typed == completed else completed.split()[-1]) for typed, completed in cases])

    @unittest.skipUnless(shutil.which("fish"), "needs fish")
    def test_fish(self):
        self.save("package.zip", ""), self.save("script", self.text("generate", "fish"))
        for typed, completed in self.CASES:
            script = f"function lostrow; end; source ./script; complete -C 'lostrow {typed}'"
            offered = subprocess.run(["fish", "-N", "-c", script], cwd=self.folder, capture_output=True, text=True,
                                     env=os.environ | {"HOME": str(self.folder)})
            words = [row.split("\t")[0] for row in offered.stdout.splitlines()]
            wanted = [] if typed == completed else completed.split()[-1:]
            self.assertEqual((offered.stderr, words[:1]), ("", wanted), typed)
