cimport cython

from sekka.decoder.hypothesis cimport Hypothesis
from sekka.decoder.lattice cimport Lattice
from sekka.decoder.scorer cimport Context, PathScorer
from sekka.decoder.word_search cimport WordSearch

cdef long _MAX_SHORT_WORD_LETTERS
cdef double _INFINITY

cdef class Span

@cython.final
cdef class DecoderState:
    cdef readonly object models, table, limits
    cdef readonly PathScorer scorer
    cdef readonly Lattice exact_lattice, lattice
    cdef readonly str capitals
    cdef readonly list suspicious_ranges
    cdef readonly bint allows_edits
    cdef Lattice _fuzzy_lattice
    cdef WordSearch _word_search
    cdef tuple _key
    cdef Span _whole_span

    @cython.locals(length=long, span=Span, begin=long, end=long, index=long, padding=long, edit_mask=bytearray)
    cpdef Span update(self, composed, Context context, bint allows_edits)

@cython.final
cdef class Span:
    cdef readonly DecoderState state
    cdef readonly object composed
    cdef readonly long begin, end
    cdef readonly Context context
    cdef readonly WordSearch words
    cdef readonly bint is_whole_input
    cdef readonly double max_guess_cost
    cdef list _generated_words, _exact_words

    cpdef Hypothesis create_hypothesis(self, tuple nodes)
