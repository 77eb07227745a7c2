cimport cython

cdef int _EDIT_BITS

cpdef unsigned long long encode_edit(unsigned long long kind, long typed, long intended) noexcept
cpdef long get_edit_kind(unsigned long long edits) noexcept

@cython.final
cdef class ErrorModel:
    cdef readonly double[::1] phrase_costs, word_costs
    cdef const unsigned char[::1] is_editable
    cdef unsigned char[::1] substitution_kinds
    cdef object _table, _adjacent_keys
    cdef str _letters

    cdef long _choose_likelier(self, long first, long second) noexcept
    cpdef double get_phrase_cost(self, unsigned long long edits) noexcept
    cpdef double get_word_cost(self, unsigned long long edits) noexcept
    cpdef unsigned long long get_insertion(self, str previous, str letter, str following) except? 0
