package obj

var (
	Sample = sample
	Seal   = seal
)
