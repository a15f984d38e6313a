"""dump-kiwi.py FILE: writes each morpheme of Kiwi's language model, and what is likely to follow it, as JSON Lines."""
import json
import math
import random
import sys
from collections import Counter, defaultdict

from kiwipiepy import Kiwi

# The model's morphemes are numbered from the commonest to the rarest. Other spellings of them come after these.
VOCABULARY = 70488
SPELLINGS = 600
START, END = 0, 1
STEPS = 30000
FOLLOWERS_IN_A_STEP = 400
# What the model expects after a morpheme alone counts as much as this many steps.
WEIGHT_ALONE = 2

# Kiwi's extra dictionaries come from Wikipedia and Wikidata, and stay out.
kiwi = Kiwi(model_type="cong", load_default_dict=False, load_multi_dict=False, load_typo_dict=False)
kiwi.tokenize("가")  # Loads the model.


def followers(history: list[int], wanted: int) -> dict[int, float]:
    return {found.id: math.exp(found.score) for found in kiwi.predict_next_morpheme(history, top_n=wanted)}


def walk() -> tuple[Counter, dict[int, Counter]]:
    """Lets the model write. Asked about one morpheme alone, it says only what follows it in unusual places."""
    visits, sums, history = Counter(), defaultdict(Counter), [START]
    random.seed(1)
    for _ in range(STEPS):
        likely = followers(history[-8:], FOLLOWERS_IN_A_STEP)
        visits[history[-1]] += 1
        sums[history[-1]].update(likely)
        rare = int(FOLLOWERS_IN_A_STEP * (VOCABULARY / FOLLOWERS_IN_A_STEP) ** (random.random() ** 2))
        [chosen] = random.choices([*likely, rare], [*likely.values(), max(0, 1 - sum(likely.values()))])
        history = [START] if chosen <= END else [*history, chosen]
    return visits, sums


visits, sums = walk()
with open(sys.argv[1], "w", encoding="utf-8") as file:
    for rank in range(VOCABULARY + SPELLINGS):
        # A long list is slow to get, and only what follows a common morpheme adds much to the frequencies.
        wanted = VOCABULARY if rank < 400 else 2000 if rank < 2000 else 150 if rank < 20000 else 0
        alone = followers([rank], wanted) if wanted else {}
        shares = {}
        for follower, share in {**(sums[rank] if alone else {}), **alone}.items():
            # A step lists only the likeliest followers, so a rare one keeps the share that it has after the morpheme alone.
            walked = sums[rank][follower]
            share = (walked + WEIGHT_ALONE * alone.get(follower, 0)) / (visits[rank] + WEIGHT_ALONE) if walked else share
            if share > 1e-7:
                shares[follower] = float(f"{share:.3g}")
        morpheme = kiwi.morpheme(rank)
        row = {"form": morpheme.form, "tag": morpheme.tag, "followers": list(shares), "shares": list(shares.values())}
        print(json.dumps(row, ensure_ascii=False, separators=(",", ":")), file=file)
