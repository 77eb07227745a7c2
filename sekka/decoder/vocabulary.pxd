cimport cython

from sekka.decoder.node cimport LatticeNode
from sekka.lexicon.lexicon cimport Lexicon

cdef long _INFLECTED, _NUMERIC, _ASCII_HEADWORD, _VERBATIM
cdef frozenset _INFLECTING, _MARKS

@cython.final
cdef class Vocabulary:
    cdef readonly list lexicons, dictionaries
    cdef readonly bint has_full_width_digits

    @cython.locals(node=LatticeNode)
    cpdef LatticeNode create_node(self, Lexicon lexicon, long trie_node, long entry_id, long begin, long end, str cased)

    @cython.locals(lexicon=Lexicon, other=LatticeNode)
    cpdef list list_homophones(self, LatticeNode node, str cased, list lexicons)

    cpdef get_word(self, LatticeNode node)

    @cython.locals(lexicon=Lexicon, kind=long, mask=object, symbols=str, text=str, reading=str)
    cdef _derive_word(self, LatticeNode node)

    @cython.locals(lexicon=Lexicon)
    cpdef str find_annotation(self, word)
