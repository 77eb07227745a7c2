cimport cython

from sekka.decoder.node cimport LatticeNode
from sekka.decoder.scorer cimport Context, PathScorer

@cython.final
cdef class Hypothesis:
    cdef readonly tuple nodes
    cdef readonly double cost, decoder_cost
    cdef readonly PathScorer scorer
    cdef readonly Context context
    cdef object _rescoring_names, _rescoring_values
    cdef readonly str text
    cdef readonly bint is_guess, is_exact_word, is_writable

    @cython.locals(node=LatticeNode)
    cdef _summarise_nodes(self, tuple nodes)

    @cython.locals(copy=Hypothesis)
    cpdef Hypothesis with_rescoring(self, names, values, double added_cost)
