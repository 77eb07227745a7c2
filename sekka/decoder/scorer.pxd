cimport cython

from sekka.decoder.node cimport LatticeNode
from sekka.language.mixture cimport Mixture
from sekka.language.model cimport CharacterModel, extended, fold, get_history, hash_unit
from sekka.lexicon.lexicon cimport Lexicon
from sekka.models.error_model cimport get_edit_kind

ctypedef unsigned long long uint64

cdef packed struct CacheItem:
    uint64 history
    uint64 next_history
    float cost
    int unit

cdef double _STEP, _RARE_CHARACTER_COST, _MAX_END_COST_AFTER_PARTICLE, _MAX_PRIOR_ADJUSTMENT
cdef double _MAX_CONTEXT_ADJUSTMENT
cdef uint64 _TWO_UNITS
cdef long _MASK_BITS, _EDIT_BITS, _INFLECTED, _NUMERIC, _ASCII_HEADWORD, _VERBATIM, _COMMA, _STOP
cdef long _CACHE_SIZE, _LONG_KANA_COLLOCATION
cdef long _WORD_COST, _CONNECTION, _CHARACTER_MODEL, _RARE_CHARACTER, _END_CONNECTION, _END_CHARACTER
cdef long _WORD, _CHARACTER, _KANJI, _KATAKANA, _DEPENDENT_WORD, _DEPENDENT_KANJI, _KANA_CONTENT_WORD
cdef long _COLLOCATION, _KANA_COLLOCATION, _AFFIX, _PROPER_NOUN, _NUMERAL, _UNKNOWN_SYMBOL, _COMPOSITE
cdef long _MISPLACED_CAPITAL, _MISSING_CAPITAL, _UNMARKED_OKURIGANA, _ASCII_IN_PHRASE, _OTHER_CASE
cdef long _WHOLE_WORD, _WORD_PRIOR, _WORD_CLASS_COST, _WORD_CHARACTER_COST, _WORD_CONTEXT, _WORD_LOWER_CASE
cdef long _SHIFT_MISSED, _SHIFT_ADDED, _WORD_ENDS_IN_KANA, _SPELLING, _USER_HISTORY, _USER_WRITING
cdef long _IS_DEPENDENT, _IS_INFLECTING, _IS_PREFIX, _IS_PARTICLE, _IS_AFFIX, _IS_PROPER, _IS_NUMERAL
cdef long _IS_SPELLED, _STARTS_WITH_CAPITAL_ON_KANA
cdef long _HAS_WORD, _HAS_WRITTEN_WORD, _IS_COMPOSITE, _IS_ONE_VERB, _STARTS_WITH_CAPITAL, _MARKS_WORDS

@cython.locals(count=long)
cpdef long count_bits(uint64 bits) noexcept
cdef double _clip(double value, double bound) noexcept

@cython.final
cdef class Context:
    cdef readonly str preceding_text, following_text
    cdef readonly uint64 history
    cdef readonly long right_id, left_id
    cdef readonly bint has_words

@cython.final
cdef class PathScorer:
    cdef public uint64 history
    cdef public long shape
    cdef bint is_exact_case, _is_recording
    cdef readonly double word_cost_weight, unigram_weight, prior_weight
    cdef double _model_cost
    cdef double[::1] _weights, _features
    cdef const unsigned char[:, ::1] _connections
    cdef const unsigned char[::1] _roles
    cdef CacheItem[::1] _cache
    cdef CharacterModel _model
    cdef Mixture _mixture
    cdef dict _bonuses
    cdef list _word_edit_features
    cdef long _min_history_length

    cdef inline double _add(self, long feature, double value) noexcept

    @cython.locals(history=uint64, slot=long, length=long)
    cdef double _read_unit(self, long unit) noexcept

    @cython.locals(cost=double, character=Py_UCS4)
    cdef double _read_text(self, str text) noexcept

    @cython.locals(cost=double, first=long, index=long)
    cdef double _read_entry(self, Lexicon lexicon, long entry_id) noexcept

    @cython.locals(cost=double, model_cost=double)
    cdef inline double _score_unit(self, long unit) noexcept

    cdef double score_connection(self, long right_id, long left_id) noexcept

    @cython.locals(cost=double, roles=long)
    cdef double score_part_of_speech(self, long left_id) noexcept

    @cython.locals(
        cost=double, mask=long, kind=long, symbols=long, is_first=bint, starts=long, okurigana=long,
        misplaced=long, missing=long, continues_word=bint,
    )
    cdef double score_capitals(
        self, long right_id, Lexicon lexicon, long entry_id, long capitals, long symbol_count
    ) noexcept

    cdef void _update_shape(self, long left_id, long right_id, bint is_written) noexcept

    @cython.locals(
        cost=double, left_id=long, next_right_id=long, kind=long, mask=long, size=long, first=long, roles=long,
        is_first=bint, ends_in_hiragana=bint, key=uint64, index=long, unit=long,
    )
    cdef double score_entry(
        self, long right_id, Lexicon lexicon, long entry_id, long capitals, long symbol_count
    ) noexcept

    @cython.locals(cost=double)
    cdef double _score_features(self, LatticeNode node) except? -1

    @cython.locals(cost=double, previous=long, unit=long, character=Py_UCS4)
    cdef double score_generated(self, long right_id, LatticeNode node) except? -1

    @cython.locals(cost=double, mask=long, symbols=long, okurigana=long, is_moved=bint, last_unit=long)
    cdef double _score_word_capitals(self, Lexicon lexicon, long entry_id, long capitals, long symbol_count) noexcept

    @cython.locals(weights=double, context_weight=double)
    cdef double get_min_word_cost(self, Context context) noexcept

    @cython.locals(cost=double, prior=double, steps=long, unigram_cost=double, difference=double)
    cdef double score_word(
        self, Context context, Lexicon lexicon, long entry_id, long capitals, long symbol_count
    ) noexcept

    @cython.locals(cost=double)
    cdef double _compute_following_cost(self, Context context) noexcept

    @cython.locals(cost=double, connection=double, history=uint64, pause=double, scale=double, count=double)
    cdef double score_end(self, Context context, long right_id) noexcept

    @cython.locals(cost=double, edits=uint64, kind=long)
    cdef double _score_typing(self, LatticeNode node) except? -1

    @cython.locals(cost=double, right_id=long, node=LatticeNode, lexicon=Lexicon)
    cpdef double score_path(self, Context context, tuple nodes) except? -1

    @cython.locals(index=long)
    cpdef list compute_features(self, Context context, tuple nodes)
