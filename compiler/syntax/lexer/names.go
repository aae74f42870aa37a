package lexer

import (
	"blaise/compiler/source"
	"blaise/gen/token"
)

// nameTable finds a word's name and kind with one probe, and without the lock that interning takes.
// It lasts from file to file.
type nameTable struct {
	entries []nameEntry
	slots   []nameSlot // open addressing; the length is a power of two
}

type nameEntry struct {
	text       string
	name       source.Name
	kind, word token.Kind
}

type nameSlot struct{ hash, entry uint32 }

var (
	wordBytes [256]bool
	words     = map[string]token.Kind{}
)

func init() {
	for c := range wordBytes {
		wordBytes[c] = isLetter(byte(c)) || isDigit(byte(c))
	}
	for kind, text := range token.Text {
		if text != "" && isLetter(text[0]) {
			words[text] = token.Kind(kind)
		}
	}
}

// IsReserved reports whether kind is a word that cannot be a name.
func IsReserved(kind token.Kind) bool {
	return kind < token.IDENT && token.Text[kind] != "" && isLetter(token.Text[kind][0])
}

func (t *nameTable) prepare() {
	if t.slots == nil {
		t.entries = make([]nameEntry, 1, 256) // entry 0 marks an empty slot
		t.slots = make([]nameSlot, 512)
	}
}

// scan reads the word that starts at an offset, and returns its entry and its end.
func (t *nameTable) scan(text string, start int) (entry uint32, end int) {
	hash := uint32(2166136261) // FNV-1a
	for end = start; end < len(text) && wordBytes[text[end]]; end++ {
		hash = (hash ^ uint32(text[end])) * 16777619
	}
	hash ^= hash >> 15
	word, mask := text[start:end], uint32(len(t.slots)-1)
	for i := hash & mask; t.slots[i].entry != 0; i = (i + 1) & mask {
		if slot := t.slots[i]; slot.hash == hash && t.entries[slot.entry].text == word {
			return slot.entry, end
		}
	}
	return t.add(word, hash), end
}

func (t *nameTable) add(word string, hash uint32) uint32 {
	name := source.Intern(word)
	entry := nameEntry{text: name.String(), name: name, kind: token.IDENT}
	if kind := words[name.Key().String()]; IsReserved(kind) {
		entry.kind = kind
	} else {
		entry.word = kind
	}
	t.entries = append(t.entries, entry)
	if old := t.slots; 2*len(t.entries) > len(old) {
		t.slots = make([]nameSlot, 4*len(old))
		for _, slot := range old {
			if slot.entry != 0 {
				t.place(slot)
			}
		}
	}
	index := uint32(len(t.entries) - 1)
	t.place(nameSlot{hash, index})
	return index
}

func (t *nameTable) place(slot nameSlot) {
	mask := uint32(len(t.slots) - 1)
	i := slot.hash & mask
	for t.slots[i].entry != 0 {
		i = (i + 1) & mask
	}
	t.slots[i] = slot
}
