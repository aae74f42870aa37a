package iface

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"

	"blaise/compiler/wire"
)

// parts is a set of the things in a unit that are depended on as a whole.
type parts uint8

const (
	interfacePart parts = 1 << iota
	publicUsesPart
	privateUsesPart
	initializationPart
	partsLimit
)

func usesPart(private bool) parts {
	if private {
		return privateUsesPart
	}
	return publicUsesPart
}

// Need is what a compilation asked of one unit, with a fingerprint of the answers, empty ones included.
type Need struct {
	LinkName string
	parts    parts
	keys     []key
	answers  Fingerprint
}

// Needs returns what the compilation has asked for so far, in a fixed order.
func (im *Importer) Needs() []Need {
	var needs []Need
	for u, v := range im.views {
		if u.Builtin || v.parts == 0 && len(v.asked) == 0 {
			continue
		}
		n := Need{LinkName: u.LinkName, parts: v.parts, keys: slices.SortedFunc(maps.Keys(v.asked), compareKeys)}
		n.answers = n.ask(u)
		needs = append(needs, n)
	}
	slices.SortFunc(needs, func(a, b Need) int { return cmp.Compare(a.LinkName, b.LinkName) })
	return needs
}

func compareKeys(a, b key) int {
	return cmp.Or(cmp.Compare(a.space, b.space), cmp.Compare(a.owner.String(), b.owner.String()), cmp.Compare(a.name.String(), b.name.String()))
}

// IsMetBy reports whether a unit would give the same answers.
func (n *Need) IsMetBy(u *Unit) bool { return n.ask(u) == n.answers }

// FollowedUses reports whether the compilation has looked at one of a unit's uses clauses.
func (im *Importer) FollowedUses(u *Unit, private bool) bool {
	v := im.views[u]
	return v != nil && v.parts&usesPart(private) != 0
}

// ask hashes the answers. Positions count only in bodies, whose lines reach traces, and there only
// relative to the body's start.
func (n *Need) ask(u *Unit) Fingerprint {
	h := sha256.New()
	var scratch []byte
	count := func(n int) { scratch = binary.AppendUvarint(scratch[:0], uint64(n)); h.Write(scratch) }
	add := func(data []byte) { count(len(data)); h.Write(data) }
	if n.parts&interfacePart != 0 {
		add(u.public[:])
	}
	if n.parts&initializationPart != 0 && u.hasInitialization() {
		count(1)
	}
	for _, private := range [...]bool{false, true} {
		if n.parts&usesPart(private) != 0 {
			count(len(u.Uses(private)))
			for _, used := range u.Uses(private) {
				if used != nil {
					add([]byte(used.LinkName))
				}
			}
		}
	}
	for _, k := range n.keys {
		c := u.catalogue()
		numbers := c.index[k]
		count(len(numbers))
		for _, number := range numbers {
			add(c.chunks[number].Shape)
			if k.space == bodySpace {
				add(c.chunks[number].Positions)
			}
		}
	}
	return fingerprintOf(h)
}

// WriteNeeds writes what ReadNeeds reads.
func WriteNeeds(w *wire.Writer, needs []Need) {
	w.Count(len(needs))
	for _, n := range needs {
		w.Text(n.LinkName)
		w.Tag(uint8(n.parts))
		writeKeys(w, n.keys)
		w.Bytes(n.answers[:])
	}
}

// ReadNeeds reads a list of needs.
func ReadNeeds(r *wire.Reader) []Need {
	needs := make([]Need, r.Count())
	for i := range needs {
		needs[i] = Need{LinkName: r.Text(), parts: parts(r.Tag(int(partsLimit))), keys: readKeys(r)}
		copy(needs[i].answers[:], r.Bytes())
	}
	return needs
}
