cimport cython

cdef double _WORD_COST_BASE, _WORD_COST_STEP, _LETTER_COST_STEP, _INFINITY
cdef double _LISTED_COST, _NAME_COST, _ACRONYM_COST, _IDENTIFIER_COST, _ACRONYM_LETTER_COST
cdef double _CAPITAL_COST, _SMALL_LETTER_COST, _DIGIT_COST, _CONTINUATION_COST
cdef double _LISTED_PART_COST, _UNLISTED_PART_COST, _NUMBER_PART_COST
cdef double _MAX_TWO_LETTER_COST, _MAX_THREE_LETTER_COST, _MAX_CLEAN_WORD_COST, _MAX_FREQUENT_WORD_COST
cdef double _MAX_SHORT_PART_COST
cdef int _LOWER_CASE, _CAPITALIZED, _UPPER_CASE, _MIXED_CASE, _RARE_SYLLABLE, _WORD_BOUNDARY
cdef int _MAX_WORD_LENGTH, _MAX_NAME_LENGTH, _MIN_CLEAN_WORD_LENGTH
cdef bytes _PARTICLE_TABLE

cdef bint _is_upper(int code) noexcept
cdef bint _is_lower(int code) noexcept
cdef bint _is_digit(int code) noexcept
cdef int _get_letter_index(int code) noexcept
cdef bint _is_vowel(int code) noexcept
cdef bint _can_end_syllable(int code) noexcept
cdef double _get_word_cost(int entry) noexcept

@cython.final
cdef class LatinModel:
    cdef const unsigned int[::1] nodes
    cdef const unsigned short[::1] syllable_transitions
    cdef const unsigned char[::1] syllable_kinds
    cdef const unsigned char[::1] letter_costs
    cdef const double[::1] casing_costs

    @cython.locals(child=cython.uint)
    cdef int find_child(self, int node, int letter) noexcept

@cython.final
cdef class _SpanFinder:
    cdef LatinModel _model
    cdef str _cased
    cdef int _length
    cdef bytes _text
    cdef bytearray _stray, _rare
    cdef dict _spans

    @cython.locals(start=int)
    cpdef list find_spans(self)
    cdef _add_span(self, int start, int end, double cost, kind)

    @cython.locals(state=int, match=int, index=int, letter=int)
    cdef int _match_syllable(self, int start) noexcept
    @cython.locals(index=int, match=int, code=int, next_code=int)
    cdef _mark_anomalies(self)
    @cython.locals(count=int, index=int)
    cdef int _count_stray_letters(self, int start, int end) noexcept
    @cython.locals(count=int, index=int)
    cdef bint _has_anomaly(self, int start, int end) noexcept
    @cython.locals(first=int, second=int)
    cdef bint _is_particle(self, int start) noexcept
    @cython.locals(code=int)
    cdef bint _can_start_word(self, int start) noexcept
    cdef bint _is_likely_start(self, int start) noexcept
    cdef bint _is_likely_end(self, int end) noexcept
    cdef bint _can_resume_romaji(self, int end) noexcept

    @cython.locals(capital_count=int, index=int)
    cdef int _get_casing(self, int start, int end) noexcept
    @cython.locals(casing=int, cost=double, index=int)
    cdef double _get_casing_cost(self, int start, int end, int usual_casing) noexcept
    @cython.locals(node=int, index=int)
    cdef int _find_entry(self, int start, int end) noexcept
    cdef double _get_listed_cost(self, int start, int end, int entry) noexcept
    @cython.locals(history=int, step_count=int, index=int, letter=int)
    cdef double _get_unlisted_cost(self, int start, int end)

    @cython.locals(node=int, end=int, letter=int, entry=int)
    cdef _add_listed_words(self, int start)
    @cython.locals(length=int, casing=int, cost=double, is_known=bint, stray_count=int, boundary_count=int)
    cdef bint _is_plausible_word(self, int start, int end, int entry) noexcept
    @cython.locals(min_stray_count=int, stray_count=int, end=int)
    cdef _add_unlisted_names(self, int start)
    @cython.locals(end=int)
    cdef _add_acronyms(self, int start)
    cdef bint _can_split_capital(self, int index) noexcept
    @cython.locals(tail_length=int)
    cdef bint _is_okurigana_mark(self, int start, int end) noexcept
    cdef _add_acronym(self, int start, int end)

    @cython.locals(index=int, code=int, has_anomaly=bint, is_extension=bint, is_part_end=bint)
    cdef bint _may_have_identifier(self) noexcept
    @cython.locals(start=int)
    cdef bint _has_regular_first_part(self, int end) noexcept
    cdef double _get_part_cost(self, int start, int end)
    @cython.locals(entry=int)
    cdef bint _is_regular_part(self, int start, int end) noexcept
    @cython.locals(index=int)
    cdef list _find_first_parts(self, int start, int end)
    @cython.locals(start=int, end=int)
    cdef _add_identifiers(self)
    cdef list _append_separator(self, list prefixes, str separator, int end)
    cdef list _append_part(self, list prefixes, int start, int end)
    cdef bint _can_end_part(self, int start, int end) noexcept
    @cython.locals(code=int)
    cdef bint _is_followed_by_part(self, int end) noexcept
    @cython.locals(end=int, particle_count=int)
    cdef _add_last_parts(self, list prefixes, str separator, int start, int limit)
    cdef _add_symbol_suffix(self, list prefixes, int end)
