cimport cython

from sekka.composer.graph cimport SyllableGraph
from sekka.composer.syllables cimport SyllableTable
from sekka.lexicon.lexicon cimport Lexicon

cdef packed struct Prefix:
    double estimate
    double typing_cost
    double path_cost
    unsigned long long edits
    int trie_node
    int lexicon
    int start
    int capitals
    int symbol_count
    int edit_count

cdef packed struct PrefixColumn:
    double min_estimate
    int first
    int stop

cdef long _ABSENT, _MASK_BITS, _EDIT_BITS, _SLOT_COUNT, _MAX_PREFIXES, _MAX_EDITS
cdef double _INFINITY, _INSIDE_SYLLABLE_COST

@cython.final
cdef class TrieSearch:
    cdef readonly SyllableGraph graph
    cdef list lexicons
    cdef double beam, _unigram_weight, _min_estimate
    cdef Prefix[::1] prefixes
    cdef PrefixColumn[::1] columns
    cdef int[::1] _slots
    cdef long _first, _count

    @cython.locals(index=long, lexicon=Lexicon, new=long)
    cdef void start_words(self, long column, double path_cost) noexcept

    @cython.locals(graph=SyllableGraph, table=SyllableTable, has_edits=long, link=long)
    cdef advance(self, long column)

    @cython.locals(
        graph=SyllableGraph, table=SyllableTable, source=long, arc_list=long, edit_count=long, min_cost=double,
        old=long, margin=double, lexicon=Lexicon, count=long, index=long,
    )
    cdef void _follow_link(self, long link) noexcept

    @cython.locals(
        graph=SyllableGraph, unigram=long, typing_cost=double, estimate=double, start=long, slot=long, new=long,
        symbol_count=long, is_first_letter=bint,
    )
    cdef inline void _add_prefix(
        self, long old, long link, Lexicon lexicon, long trie_node, long arc, long edit_count
    ) noexcept
