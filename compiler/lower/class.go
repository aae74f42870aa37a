package lower

import (
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// The offsets within a class table. Its ancestors' tables are listed before it.
const (
	tableSize = types.PointerSize * iota
	tableReleaseFields
	tableDestroy
	tableName
	tableDepth
	tableInterfaces
	tablePublished
	tableAttributes
	tableVirtuals
)

// class is what lowering knows of a class.
type class struct {
	table address
	// lineage runs from TObject to the class itself.
	lineage []*types.Class
}

// class returns c's description, and sees to it that c's table is defined if that is this module's job.
func (l *lowerer) class(c *types.Class) *class {
	if known := l.classes[c]; known != nil {
		return known
	}
	info := &class{}
	for ancestor := c; ancestor != nil; ancestor = ancestor.Parent() {
		info.lineage = append(info.lineage, ancestor)
	}
	slices.Reverse(info.lineage)
	sym := &ir.Symbol{Kind: ir.ReadOnly}
	id, isNew := l.define(c.LinkName+ir.ClassSuffix, c.Linkage, sym)
	info.table = address{id, int64(len(info.lineage)) * types.PointerSize}
	l.classes[c] = info
	if isNew && c.Linkage != types.Imported {
		l.queue = append(l.queue, job{id, func(*function) { l.fillClassTable(sym, c, info) }})
	}
	return info
}

func (l *lowerer) fillClassTable(sym *ir.Symbol, c *types.Class, info *class) {
	base, virtuals := info.table.offset, c.Table().Virtuals
	sym.Size, sym.Align = base+tableVirtuals+int64(len(virtuals))*types.PointerSize, types.PointerSize
	instance := &shape{size: c.Layout().Size, inMemory: true}
	for depth, ancestor := range slices.Backward(info.lineage) {
		putAddress(sym, base-int64(depth+1)*types.PointerSize, l.class(ancestor).table)
	}
	for _, ancestor := range info.lineage {
		l.shapes.addFields(instance, ancestor.Layout().Fields)
	}
	instance.parts = nil
	putInt(sym, base+tableSize, 8, uint64(instance.size))
	putAddress(sym, base+tableReleaseFields, address{sym: l.fieldReleaser(c.Name, instance)})
	if destroy := destructorOf(c); destroy != nil {
		putAddress(sym, base+tableDestroy, l.code(destroy))
	}
	putAddress(sym, base+tableName, l.literal(c.Name))
	putInt(sym, base+tableDepth, 8, uint64(len(info.lineage)-1))
	putAddress(sym, base+tableInterfaces, l.interfaceList(c))
	putAddress(sym, base+tablePublished, l.publishedList(c))
	putAddress(sym, base+tableAttributes, l.attributeList(l.unit.ClassAttributes(c)))
	for slot, method := range virtuals {
		putAddress(sym, base+tableVirtuals+int64(slot)*types.PointerSize, l.code(method))
	}
}

func (l *lowerer) code(r *types.Routine) address { return address{sym: l.routine(r).sym} }

// interfacesOf lists a class's interfaces in the order of its table. The parent's come first, so
// that each has the same index in every descendant.
func interfacesOf(c *types.Class) []*types.Interface {
	if c == nil {
		return nil
	}
	list := interfacesOf(c.Parent())
	for _, implemented := range c.Table().Interfaces {
		if !slices.Contains(list, implemented.Interface) {
			list = append(list, implemented.Interface)
		}
	}
	return list
}

// methodsFor returns a class's methods for an interface, and whether it implements that.
func methodsFor(c *types.Class, t *types.Interface) ([]*types.Routine, bool) {
	for _, implemented := range c.Table().Interfaces {
		if implemented.Interface == t {
			return implemented.Methods, true
		}
	}
	return nil, false
}

func (l *lowerer) interfaceList(c *types.Class) address {
	var pairs []address
	for _, t := range interfacesOf(c) {
		methods, _ := methodsFor(c, t)
		// The table of an empty interface is still not nil.
		codes := make([]address, max(1, len(methods)))
		for slot, method := range methods {
			codes[slot] = l.code(method)
		}
		pairs = append(pairs, l.identity(t), l.addressList(c.Name+"."+t.Name, codes))
	}
	return l.addressList(c.Name+".interfaces", pairs)
}

// identity returns the address that stands for an interface at run time.
func (l *lowerer) identity(t *types.Interface) address {
	sym, _ := l.define(t.LinkName+"$interface", types.Shared, &ir.Symbol{Kind: ir.ReadOnly, Size: 1, Align: 1})
	return address{sym: sym}
}

func (l *lowerer) publishedList(c *types.Class) address {
	var entries []address
	for _, method := range c.Table().Published {
		entries = append(entries, l.literal(method.Name.String()), l.code(method), l.attributeList(l.unit.MethodAttributes(method)), address{})
		if letters := signatureLetters(method.Sig); letters != "" {
			entries[len(entries)-1] = l.literal(letters)
		}
	}
	return l.addressList(c.Name+".published", entries)
}

// signatureLetters spells a published method's signature, so that a test runner can call it safely.
func signatureLetters(sig *types.Signature) string {
	var letters []byte
	for _, p := range sig.Params {
		letter := byte('?')
		switch storage := types.Storage(p.Type); {
		case p.Mode == types.ByVar:
		case p.Type == types.String:
			letter = 's'
		case isBoolean(p.Type):
			letter = 'b'
		case storage == types.Int32 || storage != nil && storage.Bytes < 4:
			letter = 'i'
		case storage != nil:
			letter = 'I'
		}
		letters = append(letters, letter)
	}
	if sig.Result != types.Void {
		letters = append(letters, '?')
	}
	return string(letters)
}

func (l *lowerer) attributeList(attributes []*ast.Construct) address {
	var pairs []address
	for _, attribute := range attributes {
		c := attribute.Type().(*types.Class)
		factory := l.helper(c.Name+".attribute", &ir.Signature{Results: []ir.Slotted{wordSlot}}, 0, func(f *function) {
			f.give(f.value(attribute))
		})
		pairs = append(pairs, l.class(c).table, address{sym: factory})
	}
	return l.addressList("attributes", pairs)
}

// destructorOf returns the most derived Destroy, or nil if that does nothing.
func destructorOf(c *types.Class) *types.Routine {
	destroy := c.Table().Virtuals[0]
	if destroy.Owner.(*types.Class).Parent() == nil || destroy.Is(types.Abstract) {
		return nil
	}
	return destroy
}
