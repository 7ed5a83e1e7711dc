"""Files and texts to vectors with transformers on PyTorch: transformers_encode.py JOBS.json."""

import json
import sys
import time
from itertools import batched
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

jobs = json.loads(Path(sys.argv[1]).read_bytes())
processor = AutoImageProcessor.from_pretrained(jobs["picture"]["model"])
tokenizer = AutoTokenizer.from_pretrained(jobs["copy"]["model"])
models = {
    modality: AutoModel.from_pretrained(jobs[modality]["model"]) for modality in ("picture", "copy")
}


def embed_images(files, **options):
    """Return the class token and the mean patch token of each of `files`."""
    images = [Image.open(file).convert("RGB") for file in files]
    pixels = processor(images, return_tensors="pt", **options)
    tokens = models["picture"](**pixels).last_hidden_state
    parts = torch.stack([tokens[:, 0], tokens[:, 1:].mean(1)], 1)
    return torch.nn.functional.normalize(parts, dim=2).flatten(1)


def embed_small_images(files):
    """Embed the whole of each of `files` at Preflight's size, and not a larger centre crop."""
    side = jobs["same_pixels"]["side"]
    return embed_images(files, size={"height": side, "width": side}, do_center_crop=False)


def embed_texts(texts):
    """Return the sum of the token vectors of each of `texts`."""
    tokens = tokenizer(
        list(texts), padding=True, truncation=True, max_length=96, return_tensors="pt"
    )
    return (models["copy"](**tokens).last_hidden_state * tokens.attention_mask[..., None]).sum(1)


results = {}
encoders = {"picture": embed_images, "same_pixels": embed_small_images, "copy": embed_texts}
for name, encode in encoders.items():
    # By length, so that little of a batch is padding
    inputs = sorted(jobs[name]["inputs"], key=len)
    start_time = time.perf_counter()
    with torch.inference_mode():
        vectors = torch.cat([encode(batch) for batch in batched(inputs, 16, strict=False)])
    results[name] = {
        "per_second": len(inputs) / (time.perf_counter() - start_time),
        "vectors": dict(zip(inputs, torch.nn.functional.normalize(vectors).tolist(), strict=True)),
    }
print(json.dumps(results))
