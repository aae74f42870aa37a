// Package iface writes a unit's interface file, its .bif, and serves it to sema.
//
// A .bif is a line of text with the magic word and the Version, then a CRC-32 of the rest:
//
//	the source files' paths, relative to the unit's folder
//	the heading: a Module with its name and uses clauses, but no declarations
//	the fingerprint of the interface
//	the catalogue: each stored declaration, with the keys that find it
//
// Opening one reads the heading. The catalogue is read at the first look-up, and a declaration is
// decoded when a compilation asks for it.
package iface

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"hash/crc32"

	"blaise/compiler/source"
	"blaise/gen/ast"
	"blaise/gen/bif"
)

const magic = "BLAISE-IFACE"

func checksum(payload []byte) uint32 { return crc32.ChecksumIEEE(payload) }

// Version says which compilers can read a .bif.
type Version struct {
	// Format is the schema's hash, and Compiler the id of the compiler. Neither has spaces.
	Format, Compiler string
}

// Current returns the version that this compiler, which has the given id, reads and writes.
func Current(compiler string) Version { return Version{bif.Version, compiler} }

func (v Version) String() string { return fmt.Sprintf("format %s, compiler %s", v.Format, v.Compiler) }

// VersionError is the error for a .bif that another compiler wrote.
type VersionError struct{ Found, Wanted Version }

func (e *VersionError) Error() string {
	return fmt.Sprintf("it was made by another version of Blaise (%s) than this one (%s)", e.Found, e.Wanted)
}

// Fingerprint is a hash of something that a compilation depends on.
type Fingerprint [sha256.Size]byte

func fingerprintOf(h hash.Hash) Fingerprint { return Fingerprint(h.Sum(nil)) }

// space is a kind of stored declaration.
type space uint8

const (
	publicSpace space = iota
	privateSpace
	bodySpace
	spaceCount
)

var spaceNames = [spaceCount]string{"public", "private", "body"}

// key is what declarations are looked up by. Only a method's body has an owner.
type key struct {
	space       space
	owner, name source.Name
}

func (k key) folded() key { return key{k.space, k.owner.Key(), k.name.Key()} }

func bodyKey(r *ast.RoutineDecl) key {
	k := key{space: bodySpace, name: r.Name.Name}
	if len(r.Owners) > 0 {
		k.owner = r.Owners[0].Name.Name
	}
	return k.folded()
}
