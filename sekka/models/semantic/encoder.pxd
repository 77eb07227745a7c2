cimport cython

cdef Py_ssize_t _INPUT_OFFSET, _OUTPUT_OFFSET, _NOT_COMPUTED

@cython.final
cdef class TokenEncoder:
    cdef const unsigned short[::1] _entry_vector_rows, _entry_word_ids
    cdef const unsigned char[::1] _entry_classes
    cdef const unsigned char[:, ::1] _packed_vectors
    cdef const signed char[:, ::1] _word_embeddings
    cdef const float[:, ::1] _class_embeddings
    cdef const short[:, ::1] _projection
    cdef const short[:, :, ::1] _gates
    cdef const short[::1] _hidden_bias
    cdef double _projection_unit, _score_unit
    cdef dict rows
    cdef short[:, ::1] _vectors, _embeddings
    cdef double[::1] _inverse_norms
    cdef int[::1] _entries
    cdef short[::1] _hidden

    @cython.locals(row=Py_ssize_t)
    cdef Py_ssize_t encode_entry(self, Py_ssize_t entry) except -1

    @cython.locals(index=Py_ssize_t, packed=cython.uchar)
    cdef void _unpack_vector(self, Py_ssize_t vector_row, Py_ssize_t row) noexcept

    @cython.locals(
        word_id=Py_ssize_t, pos_class=Py_ssize_t, scale=double, output=Py_ssize_t, index=Py_ssize_t, total=int,
        level=int,
    )
    cdef void _compute_embedding(self, Py_ssize_t row, Py_ssize_t offset) noexcept

    @cython.locals(index=Py_ssize_t, total=int)
    cdef int _compute_dot_product(self, Py_ssize_t row, Py_ssize_t other_row) noexcept

    @cython.locals(scale=double)
    cdef double compute_cosine(self, Py_ssize_t row, Py_ssize_t other_row) noexcept

    @cython.locals(index=Py_ssize_t)
    cdef void reset_context(self) noexcept

    @cython.locals(half=Py_ssize_t, index=Py_ssize_t, product=short)
    cdef void add_context(self, Py_ssize_t slot, Py_ssize_t gate_class, Py_ssize_t row) noexcept

    @cython.locals(half=Py_ssize_t, index=Py_ssize_t, total=int, activation=short)
    cdef double score_target(self, Py_ssize_t row) noexcept
