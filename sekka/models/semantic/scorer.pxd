cimport cython

from sekka.models.semantic.encoder cimport TokenEncoder
from sekka.models.semantic.tokenizer cimport Tokenizer

cdef Py_ssize_t _CONTENT_SIMILARITY, _LIGHT_SIMILARITY, _RARE_SIMILARITY, _CONTENT_PAIRS, _REPETITION
cdef Py_ssize_t _FUNCTION_PMI, _CONTENT_PMI, _CLASS_PMI, _UNIGRAM_COST, _FUNCTION_COUNT, _CONTENT_COUNT
cdef Py_ssize_t _FEATURE_COUNT, _PAIR_FEATURE_COUNT, _PAIR_WINDOW, _TOKEN_SLOT_COUNT, _CONTENT_SLOT_COUNT
cdef int _UNKNOWN_ENTRY, _SENTENCE_END, _FUNCTION_WORD, _LIGHT_WORD, _CONTENT_WORD, _UNKNOWN_WORD
cdef double _MAX_COSINE, _REPETITION_COSINE, _MEAN_LOG_RANK, _MEAN_UNIGRAM_COST, _COST_UNIT, _LOG_RANK_UNIT

cdef struct Token:
    int entry, row, pos_class, kind, sentence_start, previous_content, content_count

@cython.final
cdef class SemanticScorer:
    cdef Tokenizer _tokenizer
    cdef TokenEncoder _encoder
    cdef const unsigned char[::1] _entry_classes, _entry_log_ranks, _class_kinds, _entry_costs
    cdef const signed char[:, ::1] _transition_costs
    cdef const unsigned short[::1] _entry_vector_rows
    cdef const double[::1] _distance_weights, _count_weights
    cdef tuple _context
    cdef Py_ssize_t _before_count
    cdef list _after_entries
    cdef Token[::1] _tokens
    cdef double[:, ::1] _totals

    @cython.locals(
        tokenizer=Tokenizer, scored_count=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, position=Py_ssize_t,
    )
    cpdef list compute_features(self, str before, str after, list hypotheses)

    @cython.locals(index=Py_ssize_t, pair_scale=double)
    cdef list _get_features(self, Py_ssize_t position)

    @cython.locals(index=Py_ssize_t)
    cdef void _set_context(self, tuple context)

    cdef void _tokenize_hypothesis(self, list words)

    @cython.locals(count=Py_ssize_t, position=Py_ssize_t, entry=int, pos_class=int, kind=int)
    cdef void _describe_tokens(self, Py_ssize_t start)

    @cython.locals(row=Py_ssize_t)
    cdef Py_ssize_t _get_row(self, Py_ssize_t position) except -1

    @cython.locals(index=Py_ssize_t, kind=int, transition_cost=int, unigram_cost=double)
    cdef void _score_token(self, Py_ssize_t position, Py_ssize_t hypothesis_end)

    @cython.locals(
        encoder=TokenEncoder, sentence_start=Py_ssize_t, slot=Py_ssize_t, source=Py_ssize_t, gate_class=int
    )
    cdef double _compute_network_score(self, Py_ssize_t position)

    @cython.locals(
        row=Py_ssize_t, other=Py_ssize_t, distance=Py_ssize_t, weight=double, cosine=double,
        similarity=double, log_rank=int, log_ranks=double,
    )
    cdef void _add_pair_features(self, Py_ssize_t position, Py_ssize_t hypothesis_end)
