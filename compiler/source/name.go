// Package source holds what every phase says about source text: names, positions and files.
package source

import (
	"hash/maphash"
	"strings"
	"sync"
)

// Name is an interned identifier. Two names are equal if they are spelt alike; compare their keys
// to ignore case. The zero Name is no name.
type Name struct{ spelling *spelling }

type spelling struct {
	text string
	key  *spelling
}

// The table is split so that files parsed in parallel seldom wait for each other.
var (
	nameSeed   = maphash.MakeSeed()
	nameShards [16]struct {
		sync.Mutex
		names map[string]*spelling
	}
)

// Intern returns the Name spelt text. It is safe for concurrent use, and does not retain text.
func Intern(text string) Name {
	if text == "" {
		return Name{}
	}
	shard := &nameShards[maphash.String(nameSeed, text)%uint64(len(nameShards))]
	shard.Lock()
	known := shard.names[text]
	shard.Unlock()
	if known != nil {
		return Name{known}
	}

	fresh := &spelling{text: strings.Clone(text)}
	fresh.key = fresh
	if lower := strings.ToLower(text); lower != text {
		fresh.key = Intern(lower).spelling
	}
	shard.Lock()
	defer shard.Unlock()
	if known := shard.names[text]; known != nil {
		return Name{known}
	}
	if shard.names == nil {
		shard.names = make(map[string]*spelling)
	}
	shard.names[fresh.text] = fresh
	return Name{fresh}
}

// String returns the name as it is spelt.
func (n Name) String() string {
	if n.spelling == nil {
		return ""
	}
	return n.spelling.text
}

// Key returns the name in lower case.
func (n Name) Key() Name {
	if n.spelling == nil {
		return n
	}
	return Name{n.spelling.key}
}

// IsZero reports whether n is no name.
func (n Name) IsZero() bool { return n.spelling == nil }
