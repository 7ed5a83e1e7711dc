import pytest

from preflight.features.media_directory import MediaDirectory


@pytest.fixture
def media_path(tmp_path):
    path = tmp_path / "data/Media"
    path.mkdir(parents=True)
    return path


def test_find_file_rejects_paths_and_symlinks_outside_data_directory(tmp_path, media_path):
    external_file = tmp_path / "external.png"
    external_file.touch()
    (media_path / "link.png").symlink_to(external_file)
    directory = MediaDirectory(media_path.parent)
    for raw_name in ("../../external.png", str(external_file), "link.png"):
        assert directory.find_file(raw_name) is None


def test_find_file_ignores_case_slashes_and_unicode_normalization(media_path):
    (media_path / "Café.PNG").touch()
    directory = MediaDirectory(media_path.parent)
    assert directory.find_file("media\\cafe\u0301.png") == media_path / "Café.PNG"
