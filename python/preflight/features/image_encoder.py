"""Images and videos as DINOv2 embeddings, and as interpretable measures such as brightness."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock

import numpy as np
from onnxruntime import InferenceSession
from PIL import Image
from scipy import sparse

from preflight.arrays import Array
from preflight.cache import Cache
from preflight.features.frames import Frames, MediaDecodeError, read_frames
from preflight.features.media_directory import MediaDirectory
from preflight.features.modalities import NO_ENCODER
from preflight.features.weights import CONFIG_FILE, SAFETENSORS_FILE, find_encoder_files
from preflight.hyperparameters import IMAGE_PRIOR_VARIANCE_SHARE, IMAGE_RBF_GAMMA
from preflight.runtime import open_session

PATCH_SIZE = 14
PATCHES_PER_SIDE = 12
# The normalization that the encoder was trained with.
IMAGENET_MEAN = np.float32([0.485, 0.456, 0.406])
IMAGENET_SD = np.float32([0.229, 0.224, 0.225])
# The log aspect ratio and log duration are appended to an embedding with these weights. Stored
# models and cached embeddings depend on them.
ASPECT_AND_DURATION_WEIGHTS = np.array([0.3, 0.08])
PERCEPTUAL_HASH_SIDE = 32
THUMBNAIL_SIDE = 200
# The `picture` feature is a list of file references, each `name` or `name|digest`.
FILE_SEPARATOR = ";"
DIGEST_SEPARATOR = "|"
# A file name may contain either separator, so a reference is recognized by its SHA-256 digest.
_REFERENCE_PATTERN = re.compile(r"([^;].*?)\|([0-9a-f]{64})", re.DOTALL)
_MIN_NORM = 1e-9


@dataclass(frozen=True)
class ImageFeatures:
    """The features of one file. If it could not be decoded, all but `error_code` are empty."""

    error_code: str | None
    measures: dict[str, float | None]
    embedding: Array
    # The pixels of a copy that is too small to be changed by resizing or recompression.
    perceptual_hash: Array
    thumbnail: bytes

    def to_bytes(self) -> bytes:
        """Return the cache entry: a line of JSON, then the embedding, hash and thumbnail."""
        header = [self.error_code, self.measures, len(self.embedding), len(self.perceptual_hash)]
        payload = self.embedding.tobytes() + self.perceptual_hash.tobytes() + self.thumbnail
        return json.dumps(header).encode() + b"\n" + payload

    @classmethod
    def from_bytes(cls, serialized: bytes) -> ImageFeatures:
        """Return the features in `serialized`, the output of `to_bytes`."""
        header, _, payload = serialized.partition(b"\n")
        error_code, measures, embedding_length, hash_length = json.loads(header)
        embedding = np.frombuffer(payload, np.float32, embedding_length)
        perceptual_hash = np.frombuffer(payload, np.uint8, hash_length, offset=embedding.nbytes)
        thumbnail = payload[embedding.nbytes + hash_length :]
        return cls(error_code, measures, embedding, perceptual_hash, thumbnail)


@dataclass(frozen=True)
class EncodedFile:
    """The SHA-256 and the features of a media file."""

    digest: str
    features: ImageFeatures


class ImageEncoder:
    """The `ContentEncoder` of images and videos.

    `name` is a DINOv2 model on Hugging Face, a directory (absolute or relative to `root`), or
    `none`. The files are in media/ under `media_root`, or else `root`.
    """

    rbf_gamma = IMAGE_RBF_GAMMA
    prior_variance_share = IMAGE_PRIOR_VARIANCE_SHARE

    def __init__(self, name: str, root: Path, cache: Cache, media_root: Path | None = None) -> None:
        self.name = name
        self.media_directory = MediaDirectory(media_root or root)
        self._root = root
        self._cache = cache
        self._lock = Lock()

    @cached_property
    def files(self) -> dict[str, Path]:
        """The pretrained model's files by name, downloaded if necessary."""
        if self.name.lower() == NO_ENCODER:
            return {}
        layouts = [(SAFETENSORS_FILE, CONFIG_FILE)]
        return find_encoder_files("picture_encoder", self.name, self._root, layouts)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the weights, or `NO_ENCODER`."""
        if not self.files:
            return NO_ENCODER
        return self._cache.hash_files([self.files[SAFETENSORS_FILE]])[0]

    def extract_ngrams(self, keys: Sequence[str]) -> sparse.csr_array:
        """Return an empty row for each of `keys`, since images have no n-grams."""
        return sparse.csr_array((len(keys), 1), dtype=np.float32)

    def embed(self, keys: Sequence[str]) -> Array:
        """Return the normalized mean embedding of the files that each of `keys` references."""
        references_by_key = [_split_references(key) for key in keys]
        distinct_references = sorted(set().union(*references_by_key))
        embeddings = {
            reference: file.features.embedding
            for reference, file in self.encode_files(distinct_references).items()
            if not file.features.error_code
        }
        totals = np.zeros(
            (len(keys), self._dimension + len(ASPECT_AND_DURATION_WEIGHTS)), dtype=np.float32
        )
        for total, references in zip(totals, references_by_key, strict=True):
            total += sum(embeddings.get(reference, 0) for reference in references)
        return np.asarray(totals / np.linalg.norm(totals, axis=1, keepdims=True).clip(_MIN_NORM))

    def encode_files(self, references: Sequence[str]) -> dict[str, EncodedFile]:
        """Return the file of each of `references`, omitting those neither on disk nor cached.

        A reference with a digest denotes that content, even if the file has since changed.
        """
        paths = {
            reference: path
            for reference in references
            if (path := self.media_directory.find_file(_parse_reference(reference)[0]))
        }
        disk_digests = dict(zip(paths, self._cache.hash_files(list(paths.values())), strict=True))
        digests = {
            reference: digest
            for reference in references
            if (digest := _parse_reference(reference)[1] or disk_digests.get(reference))
        }
        paths_by_digest = {
            digests[reference]: path
            for reference, path in paths.items()
            if disk_digests[reference] == digests[reference]
        }
        cache_keys = {
            digest: f"{self.digest} {PATCHES_PER_SIDE} {digest}" for digest in digests.values()
        }
        jobs = {key: paths_by_digest.get(digest) for digest, key in cache_keys.items()}
        entries = self._cache.get_or_compute(
            jobs, self._encode_file, "Encoding pictures and videos", _is_decoded
        )
        return {
            reference: EncodedFile(digest, ImageFeatures.from_bytes(entry))
            for reference, digest in digests.items()
            if (entry := entries[cache_keys[digest]])
        }

    def _encode_file(self, path: Path | None) -> bytes:
        """Return the serialized `ImageFeatures` of `path`, or no bytes if there is no file."""
        if path is None:
            return b""
        try:
            frames = read_frames(path)
        except MediaDecodeError as error:
            return ImageFeatures(error.code, {}, np.empty(0), np.empty(0), b"").to_bytes()
        # A video often fades in, so its second sample represents it.
        representative_frame = frames.images[1] if len(frames.images) > 1 else frames.images[0]
        aspect_ratio = representative_frame.width / representative_frame.height
        luminance = np.asarray(representative_frame.convert("L")) / 255
        hash_size = (PERCEPTUAL_HASH_SIDE, PERCEPTUAL_HASH_SIDE)
        hash_image = representative_frame.resize(hash_size, Image.Resampling.LANCZOS)
        features = ImageFeatures(
            error_code=None,
            measures={
                "brightness": float(luminance.mean()),
                "contrast": float(luminance.std()),
                "aspect": aspect_ratio,
                "seconds": frames.seconds,
            },
            embedding=self._embed_frames(frames, aspect_ratio),
            perceptual_hash=np.asarray(hash_image).ravel(),
            thumbnail=_encode_thumbnail(representative_frame),
        )
        return features.to_bytes()

    def _embed_frames(self, frames: Frames, aspect_ratio: float) -> Array:
        """Return the frames' mean embedding with the aspect ratio and duration, of unit norm."""
        content = np.sum([self._embed_image(image) for image in frames.images], axis=0)
        log_format = np.log(np.float32([aspect_ratio, 1 + (frames.seconds or 0)]))
        embedding = np.concatenate(
            [_normalize_vector(content), ASPECT_AND_DURATION_WEIGHTS * log_format]
        )
        return _normalize_vector(embedding.astype(np.float32))

    def _embed_image(self, image: Image.Image) -> Array:
        if not self.files:
            return np.zeros(1, dtype=np.float32)
        with self._lock:
            session = self._session
        # Resized without cropping, because an ad often has text at its edges.
        side = PATCH_SIZE * PATCHES_PER_SIDE
        square = image.resize((side, side), Image.Resampling.BICUBIC)
        pixels = (np.asarray(square, dtype=np.float32) / 255 - IMAGENET_MEAN) / IMAGENET_SD
        grid = pixels.reshape(PATCHES_PER_SIDE, PATCH_SIZE, PATCHES_PER_SIDE, PATCH_SIZE, 3)
        patches = grid.transpose(0, 2, 4, 1, 3).reshape(1, PATCHES_PER_SIDE**2, -1)
        tokens = session.run(None, {"inputs": patches})[0][0]
        # The class token describes the whole image, and the mean patch token its local content.
        pooled = np.array([tokens[0], tokens[1:].mean(axis=0)])
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True)).ravel()

    @cached_property
    def _dimension(self) -> int:
        """The length of the result of `_embed_image`."""
        if not self.files:
            return 1
        return 2 * int(json.loads(self.files[CONFIG_FILE].read_bytes())["hidden_size"])

    @cached_property
    def _session(self) -> InferenceSession:
        from preflight.features.transformer import TransformerBuilder

        builder = TransformerBuilder(self.files, "dinov2")
        return open_session(builder.build_image_graph(PATCHES_PER_SIDE))


def _is_decoded(serialized: bytes) -> bool:
    """Return whether a file was decoded. A failure may be transient, so it is never cached."""
    return bool(serialized) and ImageFeatures.from_bytes(serialized).error_code is None


def _normalize_vector(vector: Array) -> Array:
    return np.asarray(vector / max(np.linalg.norm(vector), _MIN_NORM))


def _encode_thumbnail(image: Image.Image) -> bytes:
    thumbnail = image.copy()
    thumbnail.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    buffer = io.BytesIO()
    thumbnail.save(buffer, "WEBP", quality=55, method=2)
    return buffer.getvalue()


def _split_references(key: str) -> list[str]:
    """Return the references in `key`, which either all have a digest or are all file names."""
    references = [match[0] for match in _REFERENCE_PATTERN.finditer(key)]
    return [reference.strip() for reference in references or key.split(FILE_SEPARATOR)]


def _parse_reference(reference: str) -> tuple[str, str | None]:
    """Return the file name of `reference`, and its digest if it has one."""
    match = _REFERENCE_PATTERN.fullmatch(reference)
    return (match[1], match[2]) if match else (reference, None)
