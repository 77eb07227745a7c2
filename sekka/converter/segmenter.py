"""Where a segment (文節) starts, by the parts of speech on both sides."""

from collections.abc import Sequence

from sekka.decoder.node import LatticeNode
from sekka.lexicon import classes


def starts_segment(right_id: int, left_id: int) -> bool:
    """Whether a word with `left_id` starts a segment, after a word with `right_id`."""
    if right_id in classes.PAUSES and left_id not in classes.MARKS:
        return True
    if left_id in classes.SURU:
        return right_id in classes.DEPENDENT
    is_one_word = left_id == right_id and left_id in classes.SPELLED
    return not (left_id in classes.DEPENDENT or right_id in classes.PREFIXES or is_one_word)


def find_head(nodes: Sequence[LatticeNode]) -> int | None:
    """The index of the main word, if the nodes are one segment."""
    for index in range(1, len(nodes)):
        if starts_segment(nodes[index - 1].right_id, nodes[index].left_id):
            return None
    for index, node in enumerate(nodes):
        if node.right_id not in classes.PREFIXES:
            return index
    return 0
