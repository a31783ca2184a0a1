"""What each packaged program must answer as the one that was built here does."""
import io
import json
import subprocess
import tarfile
import zipfile

from program import ROOT, SAMPLES, question_of

BUILT = ROOT / "build" / "lostrow"
LOG = (ROOT / "test" / "install" / "incident.log").read_bytes()


def built_json(folder, *arguments):
    return json.loads(subprocess.run([BUILT, *arguments, "--format", "json"], cwd=folder, capture_output=True,
                                     check=True).stdout)


def sample_questions():
    return [[story.with_suffix(""), *question_of(story)] for story in sorted(SAMPLES.glob("*.toml"))]


def archive_of_foreign_names():
    inner = io.BytesIO()
    with tarfile.open(fileobj=inner, mode="w:xz", format=tarfile.PAX_FORMAT) as members:
        member = tarfile.TarInfo("журнал.log")
        member.size = len(LOG)
        members.addfile(member, io.BytesIO(LOG))
    outer = io.BytesIO()
    with zipfile.ZipFile(outer, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("日志.log", LOG + b"\n")
        members.writestr("größe.tar.xz", inner.getvalue())
    return outer.getvalue()
