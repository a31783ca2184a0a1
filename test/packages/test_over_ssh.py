"""The recipe of docs/batch.md, through two SSH servers of the test's own on the loopback address."""
import os
import re
import socket
import subprocess
import time

from program import PROGRAM, ROOT, ProgramTest
from report_logs import task_log

RECIPE = re.search(r"```\n(parallel .*?)\nlostrow index", (ROOT / "docs" / "batch.md").read_text(), re.S)[1]
# During its second job it stops taking logins, and the job's own connection breaks.
DYING_WORKER = """#!/bin/sh
if [ -e "$HOME/has-worked" ]; then
    kill "$(cat "$HOME/pid")"
    touch "$HOME/has-died"
    kill -9 "$CONNECTION" 0
fi
touch "$HOME/has-worked"
exec '{program}' "$@"
"""


class OverSsh(ProgramTest):
    def start_worker(self, name, lostrow):
        home = self.folder / name
        (self.folder / self.save(f"{name}/bin/lostrow", lostrow)).chmod(0o755)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.save(f"{name}/sshd_config", f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {self.folder}/key
            AuthorizedKeysFile {self.folder}/key.pub
            PidFile {home}/pid
            StrictModes no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            ForceCommand cd {home} && CONNECTION=$PPID HOME={home} PATH={home}/bin:$PATH bash -c "$SSH_ORIGINAL_COMMAND"
            """)
        command = "/usr/sbin/sshd", "-D", "-E", home / "log", "-f", home / "sshd_config"
        server = self.enterContext(subprocess.Popen(command))
        self.addCleanup(server.kill)
        while not (home / "pid").exists():
            self.assertIsNone(server.poll())
            time.sleep(0.02)
        return f"Host {name}\nHostName 127.0.0.1\nPort {port}\n"

    def files(self, out):
        return {path.relative_to(self.folder / out): path.read_bytes()
                for path in (self.folder / out).rglob("*") if path.is_file()}

    def test_the_reports_are_those_of_one_machine_though_a_worker_dies(self):
        for number in range(4):
            self.save(f"inbox/case {number}.log", task_log(task=f"T{number}"))
        self.save("inbox/it's broken.zip", b"PK\x03\x04")
        self.text("batch", "inbox", "--out", "here", exit_code=3)
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / "key"], check=True)
        hosts = (self.start_worker("sound", f"#!/bin/sh\nexec '{PROGRAM}' \"$@\"\n")
                 + self.start_worker("dying", DYING_WORKER.format(program=PROGRAM)))
        self.save("known_hosts", "worker " + (self.folder / "key.pub").read_text())
        self.save("ssh_config", f"BatchMode yes\nIdentityFile {self.folder}/key\nHostKeyAlias worker\n"
                                f"UserKnownHostsFile {self.folder}/known_hosts\n{hosts}")
        self.save("hosts", "1/sound\n1/dying\n")
        jobs = subprocess.run(RECIPE, shell=True, cwd=self.folder, capture_output=True, text=True, timeout=300,
                              env=os.environ | {"HOME": str(self.folder),
                                                "PARALLEL_SSH": f"ssh -F {self.folder}/ssh_config"})
        self.assertEqual(jobs.returncode, 1, jobs.stderr)
        self.assertTrue((self.folder / "dying" / "has-died").exists())
        self.assertEqual(list(self.folder.glob("sound/.parallel/tmp/*/inbox/*")), [])
        self.text("index", "triage", exit_code=3)
        self.assertEqual(self.files("triage"), self.files("here"))
