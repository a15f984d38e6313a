import json
import math
import time


def text_of(document):
    title = document.get("title")
    return f"{title}\n{document['text']}" if title else document["text"]


def read_texts(path):
    with open(path, "rb") as lines:
        return [text_of(json.loads(line)) for line in lines]


def report(items, work, check=lambda result: result):
    """Times one call of `work`, and prints the line that the harness reads. `check` sums up its result, untimed."""
    start, cpu_start = time.perf_counter(), time.process_time()
    result = work()
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    print(json.dumps({"items": items, "seconds": seconds, "cpuSeconds": cpu_seconds, "check": check(result)}))


def report_repeated(items, work, check, cpu_seconds=0.4):
    """As `report`, for work so short that it is repeated."""
    start = time.perf_counter()
    summary = check(work())
    passes = math.ceil(cpu_seconds / (time.perf_counter() - start))

    def repeat():
        for _ in range(passes):
            work()

    report(passes * items, repeat, lambda _: summary)
