cimport cython

from sekka.composer.graph cimport SyllableGraph
from sekka.composer.syllables cimport SyllableTable
from sekka.decoder.heap cimport CostHeap
from sekka.decoder.hypothesis cimport Hypothesis
from sekka.decoder.node cimport LatticeNode
from sekka.decoder.scorer cimport Context, PathScorer, count_bits
from sekka.decoder.vocabulary cimport Vocabulary
from sekka.lexicon.lexicon cimport Lexicon, get_signature_bit

cdef packed struct State:
    double typing_cost
    unsigned long long edits
    int column
    int trie_node
    int lexicon
    int capitals
    int symbol_count
    int edit_count
    int entry_id
    int is_exact_case

cdef packed struct Suffix:
    unsigned long long kana_signature
    unsigned long long latin_signature
    long long stray_count

cdef packed struct Outgoing:
    int target
    int next

cdef long _ABSENT, _MASK_BITS, _ASCII_HEADWORD, _EDIT_BITS, _SCORE_ENTRY, _EMIT, _SLOT_COUNT, _MAX_STATES
cdef long _MAX_LINK_LETTERS, _THIRD_EDIT_POSITION
cdef double _INFINITY

@cython.final
cdef class WordSearch:
    cdef SyllableGraph _graph
    cdef PathScorer _scorer
    cdef Vocabulary _vocabulary
    cdef Context _context
    cdef CostHeap _heap
    cdef list _dictionaries, _exact_states, _emitted
    cdef State[::1] _states
    cdef Suffix[::1] _suffixes
    cdef Outgoing[::1] _outgoing
    cdef int[::1] _first_links, _slots
    cdef double _min_edit_cost, _cost_per_syllable, _min_word_cost, _margin, _max_cost
    cdef long _state_count, _max_edits, _begin, _end, _length
    cdef bint _allows_ascii, _has_edits
    cdef str _cased, _letters, _capitals

    cpdef clear(self)

    @cython.locals(shared=long)
    cdef _update_graph(self, str letters, str capitals, bint has_edits)

    cdef _drop_states(self)

    @cython.locals(letters=str, index=long, new=long)
    cpdef start(self, composed, str capitals, tuple span, Context context, long max_edits, double max_cost)

    @cython.locals(graph=SyllableGraph, link_count=long, index=long, column=long, link=long)
    cdef _index_links(self)

    @cython.locals(
        graph=SyllableGraph, table=SyllableTable, position=long, last_stray=long, symbol=long, end=long, link=long,
        arc_list=long, target=long, arc=long,
    )
    cdef _describe_suffixes(self, str letters)

    @cython.locals(cost=double, missing=long, needed=long)
    cdef inline double _estimate_rest(self, Lexicon lexicon, long trie_node, long position, long edit_count) noexcept

    cdef long _allocate_state(self) except -1

    @cython.locals(
        lexicon=Lexicon, trie_node=long, column=long, edit_count=long, min_cost=double, entry_id=long, new=long,
        position=long, added_edits=long,
    )
    cdef _expand_state(self, long state, double estimate)

    cdef inline bint _is_word(self, Lexicon lexicon, long entry_id) noexcept

    @cython.locals(
        graph=SyllableGraph, table=SyllableTable, lexicon=Lexicon, trie_node=long, edit_count=long, first_new=long,
        link=long, column=long, index=long, child=long, estimate=double, new=long, arc_list=long,
        position=long, is_allowed=bint, typing_cost=double, min_cost=double, arc=long,
    )
    cdef _follow_links(self, long state, long added_edits)

    @cython.locals(graph=SyllableGraph, new=long, symbol_count=long)
    cdef long _add_state(self, long old, long link, long arc, long trie_node, long edit_count) except -1

    @cython.locals(slot=long, other=long)
    cdef bint _is_dominated(self, long state) noexcept

    @cython.locals(cost=double)
    cdef double _score_entry(self, long state) except? -1

    @cython.locals(node=LatticeNode)
    cdef Hypothesis _create_hypothesis(self, long state, double cost)

    @cython.locals(cost=double, value=long, state=long, step=long, hypothesis=Hypothesis)
    cpdef Hypothesis get(self, long index, double max_cost)

    @cython.locals(state=long, lexicon=Lexicon, entry_id=long)
    cpdef list list_exact_words(self)

    @cython.locals(column=long, state=long)
    cpdef list list_exact_prefixes(self, long position)
