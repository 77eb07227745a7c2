cimport cython

from sekka.lexicon.lexicon cimport Lexicon
from sekka.models.error_model cimport ErrorModel, encode_edit

ctypedef unsigned long long uint64

cdef packed struct Arc:
    double cost
    double word_cost
    uint64 edits
    long long symbol

cdef packed struct ArcList:
    double min_word_cost
    int first
    int stop
    int edit_count
    int tail
    int is_latin
    int index

cdef packed struct Match:
    int arc
    int child

cdef long _KANA_ROOT, _LATIN_ROOT, _ASCII_SIZE, _EDIT_BITS, _DELETION, _TRANSPOSITION, _RANGE_BITS
cdef long _CHILDREN_PER_LOOKUP, _MAX_ARCS
cdef double _MAX_TWO_EDIT_COST

cdef long _hash_symbol(long symbol) noexcept

@cython.final
cdef class SyllableTable:
    cdef readonly object spellings
    cdef readonly ErrorModel errors
    cdef double unusual_spelling_cost
    cdef readonly Arc[::1] arcs
    cdef readonly ArcList[::1] lists
    cdef Match[::1] matches
    cdef list tail_insertions
    cdef const int[::1] _first_children, _trie_letters, _symbols, _tails
    cdef const unsigned char[::1] _is_usual, _usual_depths
    cdef unsigned char[::1] _arc_indexes
    cdef long _arc_count, _list_count, _index_count, _max_edits
    cdef dict _cache, _found
    cdef str _letters
    cdef bint _starts_transposed, _allows_tails, _is_latin

    @cython.locals(new=long, arc=long, cost=double, symbol=long, edits=uint64)
    cdef _add_list(self, list arcs, long edit_count, long tail, bint is_latin)

    @cython.locals(
        first=long, stop=long, count=long, first_child=long, child_stop=long, last_lookup=long, index=long,
        arc=long, child=long, label=long,
    )
    cdef long match_children(self, long arc_list, Lexicon lexicon, long node, double max_cost) noexcept

    @cython.locals(key=cython.longlong, first=cython.longlong, errors=ErrorModel)
    cdef long long get_context_lists(self, long long previous, long long letter, long long following) except? 0

    @cython.locals(key=cython.longlong, index=long, letter=long, first=cython.longlong, edit=uint64)
    cdef long long get_span_lists(
        self, str letters, long start, long end, bint starts_transposed, bint ends_transposed, long max_edits
    ) except? 0

    @cython.locals(key=long, arcs=dict, fewer_edits=dict)
    cdef _add_span(self, uint64 edit)

    @cython.locals(arcs=dict)
    cdef _record_arc(self, long symbol, long tail, double cost, uint64 edits, long edit_count, long is_latin)

    cdef _apply_edit(self, long node, long remaining, uint64 edits, long edit_count, uint64 edit)

    @cython.locals(is_usual=bint, is_redundant=bint, allows_edit=bint, cost=double, edit=uint64, letters=str)
    cdef _walk(self, long node, long remaining, uint64 edits, long edit_count)

    @cython.locals(
        errors=ErrorModel, typed=long, transposed=long, child=long, intended=long, is_correctable=bint,
        kind=long, second=long, edit=uint64,
    )
    cdef _match_letter(self, long node, long remaining, uint64 edits, long edit_count)
