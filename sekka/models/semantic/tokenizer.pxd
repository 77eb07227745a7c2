cimport cython

cdef unsigned long long _MULTIPLIER, _UINT32_MASK, _UINT64_MASK
cdef int _UNKNOWN_ENTRY, _NUMBER_ENTRY, _MAX_SURFACE_LENGTH, _LENGTH_MASK_BITS, _MAX_COLUMN_SIZE
cdef int _OTHER, _DIGIT, _LATIN, _KATAKANA, _KATAKANA_COST

cdef struct Node:
    int entry, pos_class, cost, previous

cpdef int normalize_character(int code) noexcept

@cython.locals(product=cython.ulonglong)
cpdef unsigned long long extend_hash(unsigned long long state, unsigned long long code) noexcept

cdef int _get_script(int code) noexcept

@cython.final
cdef class Tokenizer:
    cdef const unsigned int[::1] _bucket_starts, _fingerprints
    cdef const unsigned short[::1] _length_masks
    cdef const unsigned char[::1] _entry_classes, _entry_costs
    cdef const signed char[:, ::1] _transition_costs
    cdef unsigned long long _bucket_count
    cdef int[::1] tokens, _codes, _column_starts
    cdef Node[::1] _nodes
    cdef Py_ssize_t token_count

    cdef void _reserve_tokens(self, Py_ssize_t count)
    cdef void append_token(self, int entry)

    @cython.locals(
        length=Py_ssize_t, index=Py_ssize_t, end=Py_ssize_t, run_start=Py_ssize_t, last_entry=int, script=int,
        entry=int, length_cost=int,
    )
    cdef void append_text(self, str text)

    @cython.locals(
        state=cython.ulonglong, length_mask=cython.uint, length=Py_ssize_t, bucket=Py_ssize_t, entry=Py_ssize_t
    )
    cdef void _add_lexicon_nodes(self, Py_ssize_t end) noexcept

    @cython.locals(node=int, pos_class=int, best_node=int, best_cost=int, previous=Py_ssize_t, cost=int)
    cdef void _add_node(self, Py_ssize_t entry, Py_ssize_t start, Py_ssize_t end, int length_cost) noexcept

    @cython.locals(best_node=Py_ssize_t, node=Py_ssize_t, count=Py_ssize_t)
    cdef void _append_best_path(self, Py_ssize_t length)
