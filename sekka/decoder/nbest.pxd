cimport cython

from sekka.decoder.heap cimport CostHeap
from sekka.decoder.hypothesis cimport Hypothesis
from sekka.decoder.scorer cimport Context
from sekka.decoder.viterbi cimport Viterbi
from sekka.language.model cimport hash_unit
from sekka.lexicon.lexicon cimport Lexicon

ctypedef unsigned long long uint64

cdef packed struct SuffixItem:
    uint64 suffix_hash
    int path
    int next

@cython.final
cdef class NBestGenerator:
    cdef CostHeap _heap
    cdef SuffixItem[::1] _items
    cdef Viterbi _viterbi
    cdef Context _context
    cdef long _item_count
    cdef set _visited

    @cython.locals(index=long, path=long)
    cdef _push_final_paths(self, Viterbi viterbi, Context context, long last_column)

    @cython.locals(item=long)
    cdef long _add_item(self, long path, long following, uint64 suffix_hash) except -1

    @cython.locals(viterbi=Viterbi, prefix=long, lexicon=Lexicon, entry_id=long, first=long, index=long, text=str)
    cdef uint64 _hash_suffix(self, uint64 suffix_hash, long path) except? 0

    @cython.locals(
        viterbi=Viterbi, path=long, other=long, alternative=long, suffix_hash=uint64, previous=long, key=object
    )
    cdef long _trace_back(self, long item, double cost) except -2

    @cython.locals(cost=double, item=long, nodes=list)
    cpdef Hypothesis pop(self, double max_cost)
