"""Feature extraction from ad copy, images and video, cached per distinct text or file."""
