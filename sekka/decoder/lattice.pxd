cimport cython

from sekka.composer.graph cimport SyllableGraph
from sekka.decoder.nbest cimport NBestGenerator
from sekka.decoder.node cimport LatticeNode
from sekka.decoder.scorer cimport Context, PathScorer
from sekka.decoder.trie_search cimport TrieSearch
from sekka.decoder.viterbi cimport Viterbi

cdef double _INFINITY

@cython.final
cdef class Lattice:
    cdef readonly SyllableGraph graph
    cdef readonly Viterbi viterbi
    cdef TrieSearch _search
    cdef tuple _viterbi_arguments, _origin
    cdef str _cased, _capitals
    cdef bytes _edit_mask
    cdef set _identities
    cdef dict _generated

    @cython.locals(
        graph=SyllableGraph, search=TrieSearch, viterbi=Viterbi, shared=long, origin=tuple, first_column=long,
        column=long, node=LatticeNode, max_cost=double, min_cost=double,
    )
    cpdef update(self, str cased, str letters, str capitals, bytes edit_mask, list generated, Context context)

    @cython.locals(viterbi=Viterbi, column=long, path=long, cost=double, index=long, min_cost=double)
    cdef long _find_best_path(self, Context context) except -2

    @cython.locals(path=long)
    cpdef double get_min_cost(self, Context context) except? -1

    @cython.locals(viterbi=Viterbi, path=long, cost=double, excess=double, end=long, begin=long, previous=long)
    cpdef list find_suspicious_letters(self, Context context, double cost_per_letter, double max_excess)

    cpdef NBestGenerator generate_nbest(self, Context context)

    @cython.locals(
        graph=SyllableGraph, viterbi=Viterbi, last_column=long, column=long, fixed=LatticeNode,
        remaining=list,
    )
    cpdef NBestGenerator generate_span_nbest(self, long begin, long end, Context context)
