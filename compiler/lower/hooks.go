package lower

import (
	"fmt"
	"strings"

	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// hook is a routine of the runtime that compiled code calls. Its declaration in lib is the contract.
type hook uint8

const (
	newArray hook = iota
	dropArray
	setArrayLength
	copyArray
	concatArrays
	insertElements
	deleteElements

	moveBytes
	fillBytes
	bytesEqual
	hashString
	hashInt

	writeString
	writePChar
	writeInt
	writeUInt
	writeBoolean
	writeDouble
	writeSingle
	writeLine
	readString
	readInt
	readDouble
	skipLine
	flushForC
	flushIfC

	beginRaise
	resume
	takeException
	endHandler
	noteFrame
	handledException
	raiseIndexError
	raiseNilError
	raiseDivByZero
	raiseInvalidCast
	raiseFloatRange
	raiseAssertion
	raiseAbstractError

	allocateZeroed
	freeRaw

	newObject
	newInstance
	dropObject
	spareObject
	dropElements
	isInstance
	classInherits
	findInterface
	nameOfClass

	enterEntry
	leaveEntry
	atThreadExit
	beginConstruction
	endConstruction

	stringFromPChar
	stringFromByte
	dropString
	concat2
	concat
	appendString
	appendAll
	appendByte
	stringsEqual
	compareStrings
	unshare
	setStringLength
	copyString
	deleteString
	insertString
	decodeCodePoint

	weakCell
	weakTarget
	dropWeakCell

	hookCount
)

// hookNames gives the unit, less its "Core.", and the name of each hook.
var hookNames = [hookCount]string{
	newArray: "Arrays.NewArray", dropArray: "Arrays.DropArray", setArrayLength: "Arrays.SetArrayLength",
	copyArray: "Arrays.CopyArray", concatArrays: "Arrays.ConcatArrays",
	insertElements: "Arrays.InsertElements", deleteElements: "Arrays.DeleteElements",

	moveBytes: "Bytes.MoveBytes", fillBytes: "Bytes.FillBytes", bytesEqual: "Bytes.BytesEqual",
	hashString: "Bytes.HashString", hashInt: "Bytes.HashInt",

	writeString: "Console.WriteString", writePChar: "Console.WritePChar", writeInt: "Console.WriteInt",
	writeUInt: "Console.WriteUInt", writeBoolean: "Console.WriteBoolean", writeDouble: "Console.WriteDouble",
	writeSingle: "Console.WriteSingle", writeLine: "Console.WriteLine", readString: "Input.ReadString",
	readInt: "Input.ReadInt", readDouble: "Input.ReadDouble", skipLine: "Input.SkipLine",
	flushForC: "Console.FlushForC", flushIfC: "Console.FlushIfC",

	beginRaise: "Errors.BeginRaise", resume: "Errors.Resume", takeException: "Errors.TakeException",
	endHandler: "Errors.EndHandler", noteFrame: "Errors.NoteFrame", handledException: "Errors.HandledException",
	raiseIndexError: "Errors.RaiseIndexError", raiseNilError: "Errors.RaiseNilError",
	raiseDivByZero: "Errors.RaiseDivByZero", raiseInvalidCast: "Errors.RaiseInvalidCast",
	raiseFloatRange: "Errors.RaiseFloatRange", raiseAssertion: "Errors.RaiseAssertion",
	raiseAbstractError: "Errors.RaiseAbstractError",

	allocateZeroed: "Memory.AllocateZeroed", freeRaw: "Memory.FreeRaw",

	newObject: "Objects.NewObject", newInstance: "Objects.NewInstance", dropObject: "Objects.DropObject",
	spareObject:  "Objects.SpareObject",
	dropElements: "Objects.DropElements", isInstance: "Objects.IsInstance", classInherits: "Objects.ClassInherits",
	findInterface: "Objects.FindInterface", nameOfClass: "Objects.NameOfClass",

	enterEntry: "Start.EnterEntry", leaveEntry: "Start.LeaveEntry", atThreadExit: "Threads.AtThreadExit",
	beginConstruction: "ThreadClasses.BeginConstruction", endConstruction: "ThreadClasses.EndConstruction",

	stringFromPChar: "Strings.StringFromPChar", stringFromByte: "Strings.StringFromByte",
	dropString: "Strings.DropString", concat2: "Strings.Concat2", concat: "Strings.Concat",
	appendString: "Strings.Append", appendAll: "Strings.AppendAll", appendByte: "Strings.AppendByte",
	stringsEqual: "Strings.StringsEqual", compareStrings: "Strings.CompareStrings", unshare: "Strings.Unshare",
	setStringLength: "Strings.SetStringLength", copyString: "Strings.CopyString",
	deleteString: "Strings.DeleteString", insertString: "Strings.InsertString",
	decodeCodePoint: "Strings.DecodeCodePoint",

	weakCell: "Weak.WeakCell", weakTarget: "Weak.WeakTarget", dropWeakCell: "Weak.DropWeakCell",
}

func (l *lowerer) runtimeRoutine(h hook) *types.Routine {
	unit, name, _ := strings.Cut(hookNames[h], ".")
	r := l.unit.Runtime("Core."+unit, name)
	if r == nil {
		panic(fmt.Sprintf("the runtime has no Core.%s", hookNames[h]))
	}
	return r
}

func (l *lowerer) hookRoutine(h hook) *routine {
	if l.hooks[h] == nil {
		l.hooks[h] = l.routine(l.runtimeRoutine(h))
	}
	return l.hooks[h]
}

// hook calls a hook with its flattened arguments, and returns its result. The runtime marks those
// that are worth inlining, so the others cost no time here.
func (f *function) hook(h hook, args ...ir.Value) ir.Value {
	r := f.hookRoutine(h)
	if r.Is(types.Inline) {
		f.wantBody(r)
	}
	return f.emitCall(f.direct(r), args...)
}

// isRuntime reports whether a link name is that of a System or Core unit, or of something in one.
func isRuntime(linkName string) bool {
	return linkName == "System" || strings.HasPrefix(linkName, "System.") || strings.HasPrefix(linkName, "Core.")
}
