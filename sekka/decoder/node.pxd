cimport cython

from sekka.lexicon.lexicon cimport Lexicon

@cython.final
cdef class LatticeNode:
    cdef readonly long begin, end, left_id, right_id, trie_node, entry_id, capitals, symbol_count
    cdef readonly str text, script
    cdef readonly tuple features
    cdef readonly bint is_whole_input, is_exact_word
    cdef readonly unsigned long long edits
    cdef readonly Lexicon lexicon
    cdef readonly double spelling_cost
    cdef object word
