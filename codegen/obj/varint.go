package obj

import "encoding/binary"

var le = binary.LittleEndian

func appendBytes[T string | []byte](b []byte, data T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(data))), data...)
}

func appendFlag(b []byte, set bool) []byte {
	if set {
		return append(b, 1)
	}
	return append(b, 0)
}

// reader decodes varints. After a fault it gives zeros, so callers test failed only now and then.
type reader struct {
	data   []byte
	at     int
	failed bool
}

func (r *reader) fail() {
	r.failed, r.at = true, len(r.data)
}

func (r *reader) uint() uint64 {
	value, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 {
		r.fail()
		return 0
	}
	r.at += size
	return value
}

func (r *reader) int() int64 {
	zigzag := r.uint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// below reads a number that must be less than limit.
func (r *reader) below(limit int) int {
	value := r.uint()
	if value >= uint64(limit) {
		r.fail()
		return 0
	}
	return int(value)
}

// count reads the length of a list whose items take at least a byte each.
func (r *reader) count() int {
	value := r.uint()
	if value > uint64(len(r.data)-r.at) {
		r.fail()
		return 0
	}
	return int(value)
}

func (r *reader) bytes() []byte {
	size := r.count()
	r.at += size
	return r.data[r.at-size : r.at : r.at]
}

// text is bytes as a part of whole, which is the reader's data as a string.
func (r *reader) text(whole string) string {
	size := len(r.bytes())
	return whole[r.at-size : r.at]
}
