// Package schema reads and checks nodes.yaml.
package schema

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Schema is a checked nodes.yaml.
type Schema struct {
	Families  []*Family
	Externals []*External
	Enums     []*Enum
	Nodes     []*Node
}

// Entry is what everything in the schema has.
type Entry struct {
	Name, Doc string
	Line      int
}

// Type is what a field can hold: a Primitive, *Enum, *Family, *Node or *External.
type Type interface{ TypeName() string }

// TypeName is the name that a field's type is written as.
func (e *Entry) TypeName() string { return e.Name }

// Primitive is a type that the schema need not declare.
type Primitive string

// The primitives.
const (
	Name    Primitive = "name"
	String  Primitive = "string"
	Bool    Primitive = "bool"
	Uint64  Primitive = "uint64"
	Float64 Primitive = "float64"
)

// TypeName is the name that a field's type is written as.
func (p Primitive) TypeName() string { return string(p) }

// Family is a set of nodes that can stand in the same places.
type Family struct {
	Entry
	Derived bool
	Fields  []*Field
	Nodes   []*Node
}

// External is a type of a package under compiler/, which only a derived field can hold.
type External struct {
	Entry
	Pointer         bool
	Package, GoName string
}

// Enum is a list of named values.
type Enum struct {
	Entry
	Prefix string
	Values []string
}

// Node is one kind of node.
type Node struct {
	Entry
	Sample  string
	Family  *Family
	Derived bool
	Fields  []*Field
	// Height is that of the node's smallest tree.
	Height int
}

// Field is one field of a node or family.
type Field struct {
	Entry
	Type                        Type
	Optional, Repeated, Derived bool
}

// IsChild reports whether the field holds nodes.
func (f *Field) IsChild() bool {
	switch f.Type.(type) {
	case *Node, *Family:
		return true
	}
	return false
}

// Stored returns the fields that are walked, cloned, dumped and encoded.
func (n *Node) Stored() []*Field {
	return filter(n.Fields, func(f *Field) bool { return !f.Derived })
}

// StoredNodes returns the nodes that the parser makes.
func (s *Schema) StoredNodes() []*Node {
	return filter(s.Nodes, func(n *Node) bool { return !n.Derived })
}

// StoredFamilies returns the families of those nodes.
func (s *Schema) StoredFamilies() []*Family {
	return filter(s.Families, func(f *Family) bool { return !f.Derived })
}

// Version is a hash of all that decides how a tree is stored. Comments, documentation, samples and
// whatever is derived have no part in it.
func (s *Schema) Version() string {
	h := sha256.New()
	for _, n := range s.StoredNodes() {
		fmt.Fprintln(h, "node", n.Name)
		if n.Family != nil {
			fmt.Fprintln(h, "family", n.Family.Name)
		}
		for _, f := range n.Stored() {
			fmt.Fprintln(h, "field", f.Name, f.Type.TypeName(), f.Optional, f.Repeated)
			if e, ok := f.Type.(*Enum); ok {
				fmt.Fprintln(h, "values", e.Values)
			}
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
