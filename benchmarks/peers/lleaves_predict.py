"""Time a compiled LightGBM model: lleaves_predict.py MODEL.txt ROWS.npy."""

import json
import sys
import time
import timeit

import lleaves
import numpy as np

model, rows = lleaves.Model(sys.argv[1]), np.load(sys.argv[2])
start_time = time.perf_counter()
model.compile()
compile_seconds = time.perf_counter() - start_time
seconds = min(timeit.repeat(lambda: model.predict(rows), number=1, repeat=5))
print(
    json.dumps(
        {
            "seconds": seconds,
            "compile_seconds": compile_seconds,
            "first": model.predict(rows[:100]).tolist(),
        }
    )
)
