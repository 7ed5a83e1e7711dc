"""Locate a pretrained encoder's files, in a local directory or on Hugging Face."""

from collections.abc import Sequence
from pathlib import Path

from preflight.errors import PreflightError

SAFETENSORS_FILE = "model.safetensors"
CONFIG_FILE = "config.json"
# The default encoders are pinned, since a stored version scores only with its training weights.
_REVISIONS = {
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}

# The relative paths of the files that make up a model, with the weights first.
type FileLayout = Sequence[str]


def find_encoder_files(
    setting: str, name: str, root: Path, layouts: Sequence[FileLayout]
) -> dict[str, Path]:
    """Return the files of the first of `layouts` that the encoder has, by base name.

    Args:
        setting: The setting that selects the encoder, for error messages.
        name: A directory (absolute or relative to `root`), or else a model on Hugging Face.
        root: The data directory.
        layouts: The supported sets of files, in order of preference.
    """
    remedy = (
        f"In settings.csv, set {setting} to a directory that holds {' and '.join(layouts[-1])}, "
        "or to none to disable the encoder."
    )
    directory = root / name
    if directory.is_dir():
        for layout in layouts:
            if all((directory / file).is_file() for file in layout):
                return {Path(file).name: directory / file for file in layout}
        raise PreflightError(f"Directory {directory} has no supported encoder files. {remedy}")

    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    try:
        files = _find_cached_files(name, layouts) or _download_files(name, layouts)
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise PreflightError(
            f'{setting} is "{name}", which is neither a directory nor a model on huggingface.co. '
            f"{remedy}"
        ) from error
    except Exception as error:
        raise PreflightError(
            f'{setting} is "{name}", which is not a directory and could not be downloaded from '
            f"huggingface.co. Connect to the network and build again. Or: {remedy}"
        ) from error
    if not files:
        raise PreflightError(f"Model {name} has no supported encoder files. {remedy}")
    return files


def _find_cached_files(repository: str, layouts: Sequence[FileLayout]) -> dict[str, Path]:
    """Return the first layout that is complete in the local cache, without a network request."""
    from huggingface_hub import try_to_load_from_cache

    revision = _REVISIONS.get(repository)
    for layout in layouts:
        paths = {
            Path(file).name: try_to_load_from_cache(repository, file, revision=revision)
            for file in layout
        }
        if all(isinstance(path, str) for path in paths.values()):
            return {name: Path(str(path)) for name, path in paths.items()}
    return {}


def _download_files(repository: str, layouts: Sequence[FileLayout]) -> dict[str, Path]:
    """Download and return the first layout that is complete in `repository`."""
    from huggingface_hub import hf_hub_download, list_repo_files

    revision = _REVISIONS.get(repository)
    available_files = set(list_repo_files(repository, revision=revision))
    for layout in layouts:
        if available_files.issuperset(layout):
            return {
                Path(file).name: Path(hf_hub_download(repository, file, revision=revision))
                for file in layout
            }
    return {}
