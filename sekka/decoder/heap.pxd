cimport cython

cdef packed struct HeapItem:
    double cost
    long long value

cdef double _INFINITY

@cython.final
cdef class CostHeap:
    cdef HeapItem[::1] _items
    cdef public long size

    cpdef double get_min_cost(self) noexcept

    @cython.locals(index=long)
    cpdef void push(self, double cost, long long value) except *

    @cython.locals(value=cython.longlong, last=long, index=long, child=long)
    cpdef long long pop(self) noexcept
