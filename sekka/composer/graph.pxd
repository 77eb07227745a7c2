cimport cython

from sekka.composer.syllables cimport SyllableTable

cdef packed struct Link:
    double cost
    int source
    int arc_list
    int has_capital
    int tail

cdef packed struct Column:
    int position
    int first
    int stop
    int anchor
    int is_main
    int is_inside

cdef packed struct Position:
    int main
    int transposition

cdef long _ASCII_SIZE, _MAX_EDITED_SPAN, _RANGE_BITS

@cython.final
cdef class SyllableGraph:
    cdef readonly SyllableTable table
    cdef readonly Link[::1] links
    cdef readonly Column[::1] columns
    cdef readonly Position[::1] positions
    cdef readonly long column_count, last_position
    cdef Link[::1] _pending
    cdef long _max_edits, _link_count, _pending_count
    cdef double _digit_cost
    cdef const unsigned char[::1] _letter_pairs
    cdef const int[::1] _tail_remainders
    cdef unsigned char[::1] _has_pending_tail
    cdef dict _long_spellings

    cpdef truncate(self, long position)

    @cython.locals(position=long, max_edits=long, main=long)
    cpdef extend(self, str letters, str capitals, bytes edit_mask)

    @cython.locals(has_capital=bint, cost=double, index=long, arc_list=long)
    cdef _add_links(self, long source, long long lists, str capitals, long start, long end, long max_edits)

    @cython.locals(link=long)
    cdef _add_link(self, long source, long arc_list, bint has_capital, double cost, long tail)

    @cython.locals(column=long, index=long, deletion=long)
    cdef _add_column(self, long position, long anchor, bint is_inside, long tail)

    @cython.locals(first=long, second=long, start=long, lists=cython.longlong)
    cdef _add_transposition(self, str letters, str capitals, long position)

    @cython.locals(
        table=SyllableTable, previous=long, letter=long, following=long, previous_main=long,
        lists=cython.longlong, transposition=long, start=long, first=long, index=long, tail=long, length=long,
        is_inside=bint,
    )
    cdef _add_main_column(self, str letters, str capitals, long position, long max_edits)
