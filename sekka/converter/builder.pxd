cimport cython

from sekka.decoder.hypothesis cimport Hypothesis
from sekka.decoder.node cimport LatticeNode
from sekka.decoder.vocabulary cimport Vocabulary
from sekka.lexicon.lexicon cimport Lexicon

cdef long _FIRST_SPELLED_ID
cdef frozenset _MARKS

@cython.final
cdef class _Token:
    cdef object word
    cdef long end, left_id, right_id
    cdef bint is_guess
    cdef str annotation

@cython.final
cdef class CandidateBuilder:
    cdef object _scope, _offsets
    cdef Vocabulary _vocabulary
    cdef str _leading_marks, _trailing_marks
    cdef set _first_segments

    @cython.locals(vocabulary=Vocabulary, lexicon=Lexicon, is_guess=bint)
    cdef _add_tokens(self, list tokens, LatticeNode node)

    @cython.locals(
        tokens=list, node=LatticeNode, token=_Token, following=_Token, index=long, first_letter=long, last_letter=long,
        right_id=long, is_guess=bint, words=list,
    )
    cpdef build(self, Hypothesis hypothesis)

    cpdef bint is_changed(self, start, end, str text) except -1
    cpdef record(self, candidate)
