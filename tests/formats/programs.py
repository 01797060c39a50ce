"""Opening our files in the programs that users have."""

import shutil
import subprocess

import pytest


def _run(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")
    done = subprocess.run([program, *map(str, arguments)], cwd=folder, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def through_libreoffice(path, kind):
    """The path of the file as LibreOffice saves it again, with every formula calculated."""
    folder = path.parent / "libreoffice"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    _run("soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, path, folder=path.parent)
    return folder / path.with_suffix(f".{kind}").name


def compiled(path):
    _run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", path.name, folder=path.parent)
    return path.with_suffix(".pdf")


def text_of(pdf):
    return " ".join(_run("pdftotext", "-layout", pdf, "-", folder=pdf.parent).split())
