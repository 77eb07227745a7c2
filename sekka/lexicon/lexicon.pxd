cimport cython

cdef long _NUMERIC, _VERBATIM

@cython.locals(bit=cython.ulonglong)
cpdef unsigned long long get_signature_bit(long symbol) noexcept

@cython.final
cdef class Lexicon:
    cdef readonly const unsigned short[::1] labels, lefts, rights, masks, text_sizes, annotation_sizes, units
    cdef readonly const unsigned int[::1] first_children, first_entries, text_starts
    cdef readonly const unsigned char[::1] least_rarities, least_alones, most_letters, costs, rarities, alones, kinds
    cdef const unsigned long long[::1] signatures
    cdef readonly bint is_personal
    cdef readonly object ranks
    cdef object _bytes

    @cython.locals(low=long, count=long, half=long)
    cpdef long child(self, long node, long symbol) noexcept

    cpdef object children(self, long node)
    cpdef object entries_at(self, long node)

    @cython.locals(symbol=Py_UCS4)
    cpdef long follow(self, long node, str symbols)

    @cython.locals(low=long, high=long, middle=long)
    cdef long _owner(self, bint of_entry, long number) noexcept

    cpdef str symbols(self, long node)
    cdef str _decoded(self, long start, long size)
    cpdef str text(self, long number)
    cdef bint has_fixed_text(self, long number) noexcept
    cpdef str annotation(self, long number)

    @cython.locals(node=long, number=long)
    cpdef str annotation_of(self, str symbols, str text)

    cpdef object entry(self, long number)
