cimport cython

from sekka.composer.graph cimport SyllableGraph
from sekka.decoder.node cimport LatticeNode
from sekka.decoder.scorer cimport Context, PathScorer
from sekka.decoder.trie_search cimport TrieSearch
from sekka.decoder.vocabulary cimport Vocabulary
from sekka.lexicon.lexicon cimport Lexicon

cdef packed struct Path:
    double cost
    unsigned long long history
    int right_id
    int shape
    int previous
    int recombined
    int prefix
    int entry_id
    int end

cdef packed struct PathColumn:
    int first
    int beam_stop
    int stop
    int path_stop

cdef packed struct Choice:
    float estimate
    int prefix
    int entry_id
    int previous

cdef long _ABSENT, _VERBATIM, _MAX_CHOICES, _BUCKET_COUNT
cdef double _INFINITY

@cython.final
cdef class Viterbi:
    cdef TrieSearch search
    cdef PathScorer scorer
    cdef Vocabulary _vocabulary
    cdef object _suppression
    cdef double _word_beam, _path_beam, _min_estimate
    cdef long _word_count, _path_count, _path_total, _head_total, _first_head, _choice_count
    cdef long first_column
    cdef readonly long scored_count
    cdef Path[::1] paths
    cdef int[::1] heads, _histogram
    cdef PathColumn[::1] columns
    cdef Choice[::1] _choices
    cdef str cased
    cdef dict _nodes

    cdef reset(self, long first_column)

    @cython.locals(path=long)
    cdef truncate(self, long column_count)

    @cython.locals(node=LatticeNode, search=TrieSearch, prefix=long)
    cdef LatticeNode get_node(self, long path)

    @cython.locals(
        search=TrieSearch, graph=SyllableGraph, first=long, position=long, is_main=bint, prefix=long,
        node=LatticeNode, source=long, index=long, previous=long, cost=double, head=long, target=long,
        min_cost=double, beam_stop=long,
    )
    cdef double decode_column(self, long column, Context context, double max_cost, generated) except? -1

    cdef inline double _load_state(self, long path) noexcept

    @cython.locals(cost=double)
    cdef double get_final_cost(self, long path, Context context) noexcept

    @cython.locals(
        search=TrieSearch, scorer=PathScorer, start=long, first=long, edit_count=long, lexicon=Lexicon,
        trie_node=long, typing_cost=double, capitals=long, min_cost=double, entry_id=long, unigram=long,
        estimate=double, left_id=long, word_cost=double, index=long, previous=long, choice=long,
    )
    cdef void _collect_choices(self, long prefix, double max_cost, bint is_main) noexcept

    @cython.locals(excess=double, bucket=long)
    cdef inline long _get_bucket(self, long choice) noexcept

    @cython.locals(
        search=TrieSearch, bucket_stop=long, bucket=long, choice=long, count=long, prefix=long, entry_id=long,
        previous=long, lexicon=Lexicon, cost=double,
    )
    cdef _score_choices(self, long position)

    @cython.locals(nodes=list, text=str)
    cdef bint _is_suppressed(self, long path) except -1

    @cython.locals(new=long, history=cython.ulonglong, shape=long, index=long, other=long)
    cdef void _add_path(
        self, double cost, long right_id, long previous, long prefix, long entry_id, long end, LatticeNode node
    ) except *
