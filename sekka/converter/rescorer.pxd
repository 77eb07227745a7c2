cimport cython

from sekka.decoder.hypothesis cimport Hypothesis
from sekka.decoder.node cimport LatticeNode

cdef bint _is_same_word(LatticeNode first, LatticeNode second) except -1

@cython.locals(start=long, stop=long, other_stop=long)
cdef tuple _find_difference(Hypothesis base, Hypothesis other)

@cython.final
cdef class RescoringStage:
    cdef readonly object rescorer
    cdef list _weights, _decoder_weights

    @cython.locals(rows=list, values=list, added_cost=double, index=long, feature=long, hypothesis=Hypothesis)
    cpdef list score(self, span, list hypotheses)
