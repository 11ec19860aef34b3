"""Group messages by likeness, so that the owner teaches many misses at once."""

from collections.abc import Sequence

from kefu_tools.mentions.features import features_of

# The cosine distance within which messages are, on average, of one group.
_MOST_DISTANCE = 0.8


def group_by_likeness(messages: Sequence[str]) -> list[list[int]]:
    """The places of each group's messages: the largest group first and, in each, the most typical message first.

    Time and memory grow with the square of the count, so pass no more than a few thousand.
    """
    if len(messages) < 2:
        return [[0]] * len(messages)
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_distances

    distances = cosine_distances(TfidfVectorizer(analyzer=features_of, sublinear_tf=True).fit_transform(messages))
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=_MOST_DISTANCE
    )
    groups: dict[int, list[int]] = {}
    for place, label in enumerate(clustering.fit_predict(distances).tolist()):
        groups.setdefault(label, []).append(place)

    def typical_first(group: list[int]) -> list[int]:
        return sorted(group, key=lambda place: distances[place, group].sum())

    return [typical_first(group) for group in sorted(groups.values(), key=len, reverse=True)]
