"""The registry of content encoders, which creates each on first use and then shares it."""

from dataclasses import dataclass, field
from pathlib import Path

from preflight.cache import Cache
from preflight.features.modalities import COPY, ContentEncoder


@dataclass(frozen=True)
class EncoderRegistry:
    """Encoders by modality and name. media/ and encoder directories are relative to `root`."""

    root: Path
    cache: Cache = field(default_factory=Cache)
    # By modality: an encoder directory that replaces whichever encoder is requested.
    overrides: dict[str, str] = field(default_factory=dict)
    # The parent of media/, if that is not `root`
    media_root: Path | None = None
    _instances: dict[tuple[str, str], ContentEncoder] = field(default_factory=dict)

    def __call__(self, modality: str, name: str) -> ContentEncoder:
        """Return the encoder `name` for `modality`."""
        if (modality, name) not in self._instances:
            self._instances[modality, name] = self._create_encoder(modality, name)
        return self._instances[modality, name]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # The encoders hold ONNX Runtime sessions, which cannot be pickled.
        return EncoderRegistry, (self.root, self.cache, self.overrides, self.media_root)

    def _create_encoder(self, modality: str, name: str) -> ContentEncoder:
        name = self.overrides.get(modality, name)
        # Imported here, so that a model without a modality never loads its libraries.
        if modality == COPY:
            from preflight.features.text_encoder import TextEncoder

            return TextEncoder(name, self.root, self.cache)
        from preflight.features.image_encoder import ImageEncoder

        return ImageEncoder(name, self.root, self.cache, self.media_root)
