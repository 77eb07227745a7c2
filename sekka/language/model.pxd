cimport cython

cdef unsigned long long _MULTIPLIER, _ALL_BITS
cdef float _COST_STEP, _BACKOFF_STEP, _LEAST_BACKOFF

cpdef int fold(int unit) noexcept
cpdef unsigned long long extended(unsigned long long history, int unit) noexcept

@cython.locals(history=cython.ulonglong, character=Py_UCS4)
cpdef unsigned long long get_history(str text) except? 0

@cython.locals(product=cython.ulonglong)
cpdef unsigned long long hash_unit(unsigned long long state, unsigned long long unit) noexcept

@cython.final
cdef class CharacterModel:
    cdef const unsigned int[::1] _starts
    cdef const unsigned int[::1] _entries
    cdef unsigned long long _buckets
    cdef float _unknown
    cdef int matched_length

    @cython.locals(bucket=Py_ssize_t, index=Py_ssize_t, fingerprint=cython.uint, entry=cython.uint)
    cdef int _find(self, unsigned long long state) noexcept

    @cython.locals(
        state=cython.ulonglong, older=cython.ulonglong, found=int, matched=int, length=int, cost=cython.float
    )
    cpdef float cost(self, unsigned long long history, int unit) noexcept
