"""Each formula read slowly and literally, on sets. `w[unit][worker]` is the set of columns that a worker marked."""

from itertools import combinations, permutations
from math import nan, sqrt

FLOOR = 1e-8
NOTHING = -1


def mean(values):
    values = list(values)
    return sum(values) / len(values) if values else nan


def weighted(pairs):
    pairs = list(pairs)
    return sum(value * weight for value, weight in pairs) / max(sum(weight for _, weight in pairs), FLOOR)


def vectors(crowd):
    on = {unit: crowd.on(unit) for unit in range(len(crowd.length))}
    return {unit: {i: picked or {NOTHING} for i, picked in row.items()} for unit, row in on.items() if row}


def total(row, weight):
    return {a: sum(weight[i] for i in weight if a in row[i]) for a in set().union(*row.values())}


def dot(x, y, term=None):
    return sum(x[a] * y.get(a, 0) * (term[a] if term else 1) for a in x)


def cos(x, y, term=None):
    return dot(x, y, term) / sqrt(dot(x, x, term) * dot(y, y, term))


def ones(columns, value=1):
    return dict.fromkeys(columns, value)


def worker_unit_disagreement(w, i):
    rows = [row for row in w.values() if i in row and len(row) > 1]
    return mean(1 - cos(ones(row[i]), total(row, ones(set(row) - {i}))) for row in rows)


def worker_worker_disagreement(crowd, w, i):
    extra = {NOTHING} & {a for row in w.values() for picked in row.values() for a in picked}
    kappas = []
    for j in {j for row in w.values() if i in row for j in row} - {i}:
        said = [
            (a in row[i], a in row[j])
            for unit, row in w.items()
            if i in row and j in row
            for a in (set().union(*row.values()) if crowd.shape == "open" else crowd.columns(unit) | extra)
        ]
        p, q = mean(x for x, _ in said), mean(y for _, y in said)
        chance = p * q + (1 - p) * (1 - q)
        kappas.append(1 if chance == 1 else (mean(x == y for x, y in said) - chance) / (1 - chance))
    return 1 - mean(kappas)


def unit_annotation_score(row, a):
    return cos({a: 1}, total(row, ones(row)))


def similarity(w, a, b):
    present = [set().union(*row.values()) for row in w.values()]
    with_a, without_a = (mean(b in each for each in present if (a in each) == wanted) for wanted in (True, False))
    return nan if without_a == 1 else (with_a - without_a) / (1 - without_a)


def label_quality(w, a, uqs, wqs):
    chances = []
    for i, j in permutations(wqs, 2):
        offered = [u for u, row in w.items() if i in row and j in row and a in row[j]]
        if below := sum(uqs[u] for u in offered):
            chances.append((sum(uqs[u] for u in offered if a in w[u][i]) / below, wqs[i] * wqs[j]))
    return max(weighted(chances), FLOOR)


def quality(w, labels, closed):
    w = {unit: row for unit, row in w.items() if len(row) > 1}
    uqs, wqs, aqs = ones(w), ones(i for row in w.values() for i in row), ones(labels)

    def alike(u, i, j):
        return cos(ones(w[u][i]), ones(w[u][j]), aqs)

    def with_rest(u, i):
        own, rest = ones(w[u][i], wqs[i]), total(w[u], {j: wqs[j] for j in w[u] if j != i})
        return FLOOR if sqrt(dot(own, own, aqs) * dot(rest, rest, aqs)) < FLOOR else cos(own, rest, aqs)

    for _ in range(500):
        wwa = {
            i: weighted((alike(u, i, j), wqs[j] * uqs[u]) for u in w if i in w[u] for j in w[u] if j != i) for i in wqs
        }
        wua = {i: weighted((with_rest(u, i), uqs[u]) for u in w if i in w[u]) for i in wqs}
        new = (
            {u: weighted((alike(u, i, j), wqs[i] * wqs[j]) for i, j in combinations(w[u], 2)) for u in w},
            {i: wwa[i] * wua[i] for i in wqs},
            {a: label_quality(w, a, uqs, wqs) for a in aqs} if closed else aqs,
        )
        moves = [abs(now[key] - old[key]) for now, old in zip(new, (uqs, wqs, aqs), strict=True) for key in old]
        uqs, wqs, aqs = new
        if max(moves, default=0) < 0.001:
            break
    uas = {(u, a): weighted((a in w[u][i], wqs[i]) for i in w[u]) for u in w for a in set().union(*w[u].values())}
    return {"uqs": uqs, "wqs": wqs, "wwa": wwa, "wua": wua, "aqs": aqs, "uas": uas}
