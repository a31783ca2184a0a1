"""The static program, in a root that holds nothing else: no library, locale, zone or device."""
import json
import os
import shutil
import subprocess

from common import archive_of_foreign_names, built_json
from program import PROGRAM, SAMPLES, ProgramTest


class BareRoot(ProgramTest):
    def test_it_answers_as_the_ordinary_build_does(self):
        shutil.copy(PROGRAM, self.folder / "lostrow")
        shutil.copytree(SAMPLES / "detach", self.folder / "detach")
        self.save("paquet é.zip", archive_of_foreign_names())
        self.save("cyrillic.log", "2025-03-11T08:00:00 [SORTER ]W: Очередь полна\n".encode("cp1251"))
        enter = [shutil.which("chroot", path="/usr/sbin:/usr/bin"), self.folder, "/lostrow"]
        as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
        for arguments in (["why", "detach", "--zone", "America/Chicago", "--at", "2025-03-11 13:07Z"],
                          ["sources", "paquet é.zip"], ["search", "полна", "cyrillic.log", "--encoding", "1251"]):
            with self.subTest(arguments[0]):
                bare = subprocess.run([*as_root, *enter, *arguments, "--format", "json"], capture_output=True, env={})
                self.assertEqual((bare.returncode, bare.stderr), (0, b""))
                self.assertEqual(json.loads(bare.stdout), built_json(self.folder, *arguments))
