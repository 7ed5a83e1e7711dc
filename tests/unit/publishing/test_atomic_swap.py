"""Switching `published/` to a release, with and without symlinks."""

from pathlib import Path
from unittest.mock import Mock

from preflight.publishing.atomic_swap import swap_published_release
from preflight.publishing.release_files import write_file_list


def read_visible_files(directory):
    return {path.name: path.read_text() for path in directory.glob("[!.]*")}


def test_swap_published_release_replaces_relative_symlink(make_release, tmp_path):
    published = tmp_path / "published"
    swap_published_release(published, make_release("releases/old", "report.html"))
    assert swap_published_release(published, make_release("releases/new", "report.html")) == []
    assert published.readlink() == Path("releases/new")


def test_swap_published_release_copies_files_if_symlinks_are_denied(
    make_release, tmp_path, monkeypatch
):
    monkeypatch.setattr(Path, "symlink_to", Mock(side_effect=OSError("Symlinks are denied")))
    published = tmp_path / "published"
    swap_published_release(published, make_release("releases/new", "report.html"))
    assert not published.is_symlink()
    assert read_visible_files(published) == {"report.html": "new"}


def test_swap_published_release_removes_only_obsolete_generated_files(make_release):
    published = make_release("published", "report.html", "study.html")
    (published / "notes.txt").write_text("user content")
    swap_published_release(published, make_release("releases/new", "report.html"))
    assert read_visible_files(published) == {"report.html": "new", "notes.txt": "user content"}


def test_swap_published_release_skips_and_reports_locked_file(make_release, deny_renames, tmp_path):
    published = make_release("published", "preflight.xlsx", "report.html")
    release = make_release("releases/new", "preflight.xlsx", "report.html")
    deny_renames(lambda destination: destination.name == "preflight.xlsx")
    assert swap_published_release(published, release) == ["preflight.xlsx"]
    assert read_visible_files(published) == {"preflight.xlsx": "published", "report.html": "new"}
    assert {path.name for path in tmp_path.iterdir()} == {"published", "releases"}


def test_swap_published_release_replaces_change_files_in_copy(make_release, tmp_path):
    published = tmp_path / "published"
    published.mkdir()
    for name in ("first", "second"):
        release = make_release(f"releases/{name}", "release.txt")
        (release / "changes").mkdir()
        (release / f"changes/{name}.csv").touch()
        write_file_list(release)
        swap_published_release(published, release)
    assert [file.name for file in (published / "changes").iterdir()] == ["second.csv"]
