"""Only the files that Preflight wrote are deleted from a release."""

from preflight.publishing.release_files import delete_release_files


def test_delete_release_files_keeps_user_files(make_release):
    old_release = make_release("old", "report.html", "study.html")
    (old_release / "notes.txt").write_text("user content")
    assert delete_release_files(old_release, make_release("new", "report.html")) == ["notes.txt"]
    assert [path.name for path in old_release.iterdir()] == ["notes.txt"]


def test_delete_release_files_removes_emptied_directory(make_release):
    old_release = make_release("old", "report.html")
    assert delete_release_files(old_release, make_release("new")) == []
    assert not old_release.exists()


def test_delete_release_files_uses_current_list_if_release_has_none(make_release, tmp_path):
    old_release = tmp_path / "old"
    old_release.mkdir()
    (old_release / "report.html").touch()
    delete_release_files(old_release, make_release("new", "report.html"))
    assert not old_release.exists()
