cimport cython

cdef bint _has_reading(str kana, Py_ssize_t start, str reading)
cdef bint _has_continuation(str kana, Py_ssize_t end, str form)

@cython.locals(start=Py_ssize_t, end=Py_ssize_t, start_table=dict, character=str, reading=str)
cpdef list find_spelled_numbers(str kana)
