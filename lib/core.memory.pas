// The allocator's front: each thread's lists of small blocks.
unit Core.Memory;

interface

// New: Size zeroed bytes.
[Allocates] function AllocateZeroed(Size: Int): Pointer;
// Dispose, once the target's fields are released. Accepts nil.
[NoRaise] procedure FreeRaw(Memory: Pointer);

implementation

end.
