cimport cython

@cython.locals(cutoff=double)
cpdef list jaro_winkler_hits(str query, list keys, double threshold)

@cython.locals(count=Py_ssize_t, at=Py_ssize_t)
cdef Py_ssize_t _count_pair(str text, Py_ssize_t end, Py_UCS4 first, Py_UCS4 second) except -1

@cython.locals(shared=Py_ssize_t, at=Py_ssize_t)
cpdef double pair_distance(str a, str b) except -1
