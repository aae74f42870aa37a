package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// eachKeyPart calls visit with the parts of values of a structured type that a dictionary's key
// consists of, and reports whether t is such a type. The values have the same variant tags so far.
func (f *function) eachKeyPart(t types.Type, values []value, visit func(types.Type, []value)) bool {
	descend := func(t types.Type, part func(value) value) {
		parts := make([]value, len(values))
		for i, v := range values {
			parts[i] = part(v)
		}
		visit(t, parts)
	}
	fields := func(list []*types.Field) {
		for _, field := range list {
			descend(field.Type, func(v value) value { return f.payload(v, field) })
		}
	}
	switch t := t.(type) {
	case *types.Record:
		fields(t.Layout().Fields)
	case *types.Array:
		f.repeatFor(f.b.Int(t.Len()), func(i ir.Value) {
			descend(t.Elem, func(v value) value {
				return f.loadStored(f.indexed(rawMemory(nil, v.scalar()), f.shapes.of(t.Elem), i))
			})
		})
	case *types.Variant:
		descend(t.TagType(), func(v value) value { return f.typed(t.TagType(), f.tagOf(v, t)) })
		for _, alt := range t.Alternatives {
			if len(alt.Payload) > 0 {
				f.provided(f.b.Binary(ir.Eq, f.tagOf(values[0], t), f.b.Int(alt.Tag)), func() { fields(alt.Payload) })
			}
		}
	default:
		return false
	}
	return true
}

// keyScalars returns the scalars that tell apart the values of a type that is not structured.
func keyScalars(t types.Type, v *value) []ir.Value {
	if _, isInterface := t.(*types.Interface); isInterface {
		return v.parts[:1]
	}
	return v.registers()
}

// hashOf gives equal hashes to values that sameKey calls equal.
func (f *function) hashOf(t types.Type, v value) ir.Value {
	if t == types.String {
		return f.hook(hashString, v.scalar())
	}
	hash := f.b.NewVar(ir.I64)
	f.b.Set(hash, f.b.Int(0))
	mix := func(x ir.Value) { f.b.Set(hash, f.hook(hashInt, f.b.Binary(ir.Add, f.b.Get(hash), x))) }
	var add func(types.Type, []value)
	add = func(t types.Type, values []value) {
		if t == types.String {
			mix(f.hook(hashString, values[0].scalar()))
		} else if !f.eachKeyPart(t, values, add) {
			for _, x := range keyScalars(t, &values[0]) {
				if kind := f.b.TypeOf(x); kind.IsFloat() {
					x = f.b.Convert(ir.Bitcast, ir.I64, f.b.Binary(ir.Add, x, f.b.ZeroOf(kind))) // -0 is 0
				}
				mix(x)
			}
		}
	}
	add(t, []value{v})
	return f.b.Get(hash)
}

func (f *function) sameKey(t types.Type, a, b value) ir.Value {
	if t == types.String {
		return f.hook(stringsEqual, a.scalar(), b.scalar())
	}
	if _, isRecord := t.(*types.Record); len(a.shape.parts) == 1 && !isRecord {
		return f.b.Binary(ir.Eq, a.scalar(), b.scalar())
	}
	return f.truthOf(func(same, different ir.BlockID) {
		var compare func(types.Type, []value)
		compare = func(t types.Type, values []value) {
			if t == types.String {
				f.unless(f.sameKey(t, values[0], values[1]), different)
			} else if !f.eachKeyPart(t, values, compare) {
				for i, x := range keyScalars(t, &values[0]) {
					f.unless(f.b.Binary(ir.Eq, x, values[1].parts[i]), different)
				}
			}
		}
		compare(t, []value{a, b})
		f.b.Jump(same)
	})
}
