# Every node of the Blaise syntax tree. `go generate ./...` turns this file into gen/ast and gen/bif.
#
# A field's type is a primitive (name, string, bool, uint64, float64), an enum, a family, a node or,
# if the field is derived, an external type. A field may be:
#   optional  it can be nil
#   repeated  it is a list
#   derived   sema fills it in; it is not walked, cloned, dumped or stored in a .bif
# Every node also has a span. All fields of a derived node are derived.

families:
  - name: Decl
    doc: A declaration.
  - name: TypeExpr
    doc: A type as it is written.
  - name: Stmt
    doc: A statement. An empty statement has no node.
  - name: Expr
    doc: An expression as it is written, which may also name a type or a unit.
  - name: Value
    doc: A checked expression. Sema makes these from Expr nodes, and lowering reads nothing else.
    derived: true
    fields:
      - {name: Type, type: Type, doc: "The value's type; Void for a procedure call or an assignment."}

externals:
  - {name: Type, go: types.Type}
  - {name: ConstantValue, go: types.Constant}
  - {name: Var, go: "*types.Var"}
  - {name: Field, go: "*types.Field"}
  - {name: Routine, go: "*types.Routine"}
  - {name: Class, go: "*types.Class"}
  - {name: Alternative, go: "*types.Alternative"}

enums:
  - name: RoutineKind
    prefix: Kind
    doc: The word that starts a routine's heading.
    values: [Procedure, Function, Constructor, Destructor, Operator]
  - name: ParamMode
    prefix: Mode
    doc: How a parameter is passed.
    values: [Value, Const, Var, Out]
  - name: Visibility
    prefix: Visible
    doc: Who may use a member.
    values: [Public, Published, Protected, StrictProtected, Private, StrictPrivate]
  - name: ProcKind
    prefix: Proc
    doc: "What a procedural value holds: a routine, `of object` or `reference to`."
    values: [Plain, Method, Closure]
  - name: UnaryOp
    prefix: Op
    doc: A prefix operator.
    values: [Negate, Plus, Not]
  - name: BinaryOp
    prefix: Op
    doc: "An infix operator. `%` is Mod."
    values: [Add, Subtract, Multiply, Divide, Div, Mod, And, Or, Xor, Shl, Shr, Sar,
             Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, In, Is, As]
  - name: Conversion
    prefix: Convert
    doc: >-
      What a Convert does. Retype keeps the bits, as between references, pointers and integers of one
      size, or records of one size; a result that is counted is borrowed. Ordinal truncates or extends,
      pointers included, and to a Boolean tests for zero. Set changes a set's size. Interface takes an
      object or a descendant interface, and Object is the reverse. OpenArray takes a static or dynamic
      array. Closure takes a plain or method value. String copies a PChar.
    values: [Retype, Ordinal, IntToFloat, Float, Set, Interface, Object, OpenArray, Closure, String]
  - name: BuiltinKind
    prefix: Builtin
    doc: A built-in routine that works on many types, so that no library routine can stand for it.
    values: [Write, WriteLn, WriteErr, WriteLnErr, ReadLn, Length, FirstByte, Chr, Abs, Sqr, Sqrt, Round, Trunc, Floor,
             Ceil, Inc, Dec, Include, Exclude, Assigned, SetLength, Copy, Delete, Insert, New, Dispose, Assert, Move,
             FillByte, Free, ClassType, ClassName, InheritsFrom, Hash, Equals]

nodes:
  # Modules

  - name: Module
    doc: A program or a unit.
    sample: "unit Shapes; interface implementation end."
    fields:
      - {name: IsProgram, type: bool, doc: Whether it is a program.}
      - {name: Name, type: Ident, doc: "Its name, dots included."}
      - {name: Interface, type: Section, optional: true, doc: A unit's public part.}
      - {name: Implementation, type: Section, doc: "A unit's private part, or all of a program's declarations."}
      - {name: Initialization, type: Body, optional: true, doc: "A unit's initialisation, or a program's main block."}
      - {name: Finalization, type: Body, optional: true, doc: A unit's finalisation.}
  - name: Section
    doc: The interface or the implementation of a module.
    sample: "uses SysUtils; const Limit = 10;"
    fields:
      - {name: Uses, type: Ident, repeated: true, doc: "The used units' names, dots included."}
      - {name: Decls, type: Decl, repeated: true, doc: The declarations in source order.}

  # Declarations

  - name: ConstDecl
    family: Decl
    doc: A constant.
    sample: "const Limit: Integer = 10;"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: Type, type: TypeExpr, optional: true, doc: Its declared type.}
      - {name: Value, type: Expr, doc: Its value.}
  - name: TypeDecl
    family: Decl
    doc: A named type, an alias or a generic template.
    sample: "type TPair<T> = record A, B: T end;"
    fields:
      - {name: Attributes, type: Attribute, repeated: true, doc: The attributes before it.}
      - {name: Name, type: Ident, doc: Its name.}
      - {name: TypeParams, type: TypeParam, repeated: true, doc: Its generic parameters.}
      - {name: Type, type: TypeExpr, doc: Its definition.}
  - name: VarDecl
    family: Decl
    doc: Variables or fields of one type.
    sample: "var X, Y: Integer;"
    fields:
      - {name: Attributes, type: Attribute, repeated: true, doc: The attributes before it.}
      - {name: Names, type: Ident, repeated: true, doc: The names.}
      - {name: Type, type: TypeExpr, doc: Their type.}
      - {name: Init, type: Expr, optional: true, doc: The constant that it starts with.}
      - {name: PerThread, type: bool, doc: Whether it stands in a threadvar section.}
  - name: RoutineDecl
    family: Decl
    doc: A routine's heading, with or without its body.
    sample: "function TBag<T>.Count(): Int; begin Result := FCount end;"
    fields:
      - {name: Attributes, type: Attribute, repeated: true, doc: The attributes before it.}
      - {name: Kind, type: RoutineKind, doc: "The word that starts it; `class operator` is Operator."}
      - {name: Static, type: bool, doc: "Whether an out-of-line body starts with `static`."}
      - {name: Owners, type: Qualifier, repeated: true, doc: "The types before its name, outermost first."}
      - {name: Name, type: Ident, doc: Its own name.}
      - {name: TypeParams, type: TypeParam, repeated: true, doc: Its own generic parameters.}
      - {name: Signature, type: Signature, doc: Its parameters and result.}
      - {name: Directives, type: Ident, repeated: true, doc: "Words such as `virtual`, `overload` and `forward`."}
      - {name: External, type: External, optional: true, doc: Its external clause.}
      - {name: Body, type: Body, optional: true, doc: Its body.}
  - name: PropertyDecl
    family: Decl
    doc: A property.
    sample: "property Items[I: Int]: T read Get write Put; default;"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: Indexes, type: Param, repeated: true, doc: The parameters in its brackets.}
      - {name: Type, type: TypeExpr, doc: Its type.}
      - {name: Read, type: Ident, optional: true, doc: The field or method that reads it.}
      - {name: Write, type: Ident, optional: true, doc: The field or method that writes it.}
      - {name: IsDefault, type: bool, doc: Whether indexing the object means this property.}
  - name: Member
    doc: A declaration inside a class, record or interface.
    sample: "private static var Count: Integer;"
    fields:
      - {name: Visibility, type: Visibility, doc: The section that it stands in.}
      - {name: Static, type: bool, doc: "Whether it is static, by its own word or by its section's."}
      - {name: Decl, type: Decl, doc: The declaration.}
  - name: Attribute
    doc: An attribute.
    sample: "[TestCase('empty', '0')]"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: Args, type: Expr, repeated: true, doc: Its constructor's arguments.}
  - name: TypeParam
    doc: One generic parameter. In `const Rows, Cols` each name has its own node and its own copy of the type.
    sample: "K: class"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: IsConst, type: bool, doc: Whether it stands for a constant.}
      - {name: NeedsClass, type: bool, doc: "Whether its constraint is `class`."}
      - {name: NeedsRecord, type: bool, doc: "Whether its constraint is `record`."}
      - {name: Type, type: TypeExpr, optional: true, doc: "The class or interface that constrains it, or the constant's type."}
  - name: Qualifier
    doc: A type's name in the heading of an out-of-line method.
    sample: "TRing<T, N>."
    fields:
      - {name: Name, type: Ident, doc: The type's name.}
      - {name: TypeParams, type: TypeParam, repeated: true, doc: The names that the body uses for its parameters.}
  - name: Signature
    doc: Parameters and a result.
    sample: "(const S: string; N: Int = 1): Boolean"
    fields:
      - {name: Params, type: Param, repeated: true, doc: The parameter groups.}
      - {name: Result, type: TypeExpr, optional: true, doc: The result's type.}
  - name: Param
    doc: Parameters that share a mode and a type.
    sample: "var A, B: Integer"
    fields:
      - {name: Mode, type: ParamMode, doc: How they are passed.}
      - {name: Names, type: Ident, repeated: true, doc: Their names.}
      - {name: Type, type: TypeExpr, optional: true, doc: "Their type, which only a lambda may leave out."}
      - {name: Default, type: Expr, optional: true, doc: The value of an omitted argument.}
  - name: External
    doc: The clause that binds a routine to a C symbol.
    sample: "external 'm' name 'cos';"
    fields:
      - {name: Library, type: string, doc: "The library, or empty."}
      - {name: Symbol, type: string, doc: "The symbol, or empty for the routine's own name."}
  - name: Body
    doc: Local declarations, then statements or assembler.
    sample: "var I: Integer; begin I := 1 end"
    fields:
      - {name: Decls, type: Decl, repeated: true, doc: The local declarations.}
      - {name: Block, type: BlockStmt, optional: true, doc: The statements.}
      - {name: Asm, type: AsmText, optional: true, doc: "The assembler, in place of statements."}
      - {name: Unchecked, type: Region, repeated: true, doc: "The parts of it, nested bodies included, that are under `{$R-}`."}
  - name: AsmText
    doc: "The text between `asm` and `end`. Its span starts at the text's first byte."
    sample: "asm movq %rdi, %rax end"
    fields:
      - {name: Text, type: string, doc: The text as it was written.}
  - name: Region
    doc: A stretch of source, given by its span.
    sample: "{$R-} A[I] := 0; {$R+}"

  # Types

  - name: NamedType
    family: TypeExpr
    doc: A reference to a type.
    sample: "Generics.Collections.TList<string>"
    fields:
      - {name: Name, type: Expr, doc: "An Ident, a MemberExpr or a GenericExpr."}
  - name: SubrangeType
    family: TypeExpr
    doc: A range of an ordinal type.
    sample: "0..Size - 1"
    fields:
      - {name: Low, type: Expr, doc: The first value.}
      - {name: High, type: Expr, doc: The last value.}
  - name: EnumType
    family: TypeExpr
    doc: An enumeration.
    sample: "(Red, Green = 5, Blue)"
    fields:
      - {name: Members, type: EnumMember, repeated: true, doc: The members.}
  - name: EnumMember
    doc: One member of an enumeration.
    sample: "Green = 5"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: Value, type: Expr, optional: true, doc: Its explicit ordinal.}
  - name: ArrayType
    family: TypeExpr
    doc: A static array or, with no indexes, a dynamic or open one.
    sample: "array[0..7, Boolean] of Byte"
    fields:
      - {name: Indexes, type: TypeExpr, repeated: true, doc: One index type for each dimension.}
      - {name: Elem, type: TypeExpr, optional: true, doc: "The element type; absent in `array of const`."}
  - name: SetType
    family: TypeExpr
    doc: A set.
    sample: "set of TColour"
    fields:
      - {name: Base, type: TypeExpr, doc: The members' type.}
  - name: PointerType
    family: TypeExpr
    doc: A typed pointer.
    sample: "^TNode"
    fields:
      - {name: Target, type: TypeExpr, doc: The type that it points to.}
  - name: RecordType
    family: TypeExpr
    doc: A record.
    sample: "packed record X, Y: Integer end"
    fields:
      - {name: Packed, type: bool, doc: Whether padding is dropped.}
      - {name: Members, type: Member, repeated: true, doc: The members.}
  - name: ClassType
    family: TypeExpr
    doc: A class.
    sample: "class(TBase, IShow) procedure Show(); end"
    fields:
      - {name: Forward, type: bool, doc: "Whether it is just `class;`."}
      - {name: Ancestors, type: TypeExpr, repeated: true, doc: "The parent, if one is named, and the interfaces."}
      - {name: Members, type: Member, repeated: true, doc: The members.}
  - name: InterfaceType
    family: TypeExpr
    doc: An interface.
    sample: "interface(IBase) procedure Show(); end"
    fields:
      - {name: Forward, type: bool, doc: "Whether it is just `interface;`."}
      - {name: Parent, type: TypeExpr, optional: true, doc: The parent.}
      - {name: Members, type: Member, repeated: true, doc: The methods and properties.}
  - name: MetaclassType
    family: TypeExpr
    doc: The type of a class and its descendants as values.
    sample: "class of TShape"
    fields:
      - {name: Class, type: TypeExpr, doc: The class.}
  - name: ProcType
    family: TypeExpr
    doc: A procedural type.
    sample: "reference to function(N: Integer): Integer"
    fields:
      - {name: Kind, type: ProcKind, doc: What its values hold.}
      - {name: Signature, type: Signature, doc: Its parameters and result.}
  - name: VariantType
    family: TypeExpr
    doc: A value that holds one of several alternatives.
    sample: "variant Box(W, H: Integer); Empty; end"
    fields:
      - {name: Alternatives, type: AlternativeDecl, repeated: true, doc: The alternatives.}
  - name: AlternativeDecl
    doc: One alternative of a variant.
    sample: "Box(W, H: Integer)"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: Payload, type: Param, repeated: true, doc: What it holds.}
  - name: BadType
    family: TypeExpr
    doc: A type with a syntax error, which has been reported.
    sample: "var X: ;"

  # Statements

  - name: BlockStmt
    family: Stmt
    doc: A list of statements, and the scope of the variables that they declare.
    sample: "begin A(); B() end"
    fields:
      - {name: Stmts, type: Stmt, repeated: true, doc: The statements.}
  - name: AssignStmt
    family: Stmt
    doc: An assignment.
    sample: "A[I] := 0"
    fields:
      - {name: Target, type: Expr, doc: What is assigned to.}
      - {name: Source, type: Expr, doc: The new value.}
      - {name: Effect, type: Value, derived: true, doc: "An Assign, or the Call of a property's setter."}
  - name: CallStmt
    family: Stmt
    doc: An expression as a statement. Sema accepts only calls.
    sample: "WriteLn('hi')"
    fields:
      - {name: Call, type: Expr, doc: The expression.}
      - {name: Effect, type: Value, derived: true, doc: What to evaluate and discard.}
  - name: VarStmt
    family: Stmt
    doc: A variable that lasts to the end of its block, and is reset each time that the statement runs.
    sample: "var Total := 0"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: Type, type: TypeExpr, optional: true, doc: Its declared type.}
      - {name: Init, type: Expr, optional: true, doc: Its first value.}
      - {name: Var, type: Var, derived: true, doc: The variable.}
      - {name: Initial, type: Value, derived: true, optional: true, doc: "The first value, of the variable's type; zero if absent."}
  - name: IfStmt
    family: Stmt
    doc: A two-way choice.
    sample: "if A > B then Exit(A) else Exit(B)"
    fields:
      - {name: Cond, type: Expr, doc: The condition.}
      - {name: Then, type: Stmt, optional: true, doc: What runs if it holds.}
      - {name: Else, type: Stmt, optional: true, doc: What runs otherwise.}
      - {name: Test, type: Value, derived: true, doc: The checked condition.}
  - name: WhenStmt
    family: Stmt
    doc: A choice by guards, which are tried in order until one holds.
    sample: "when X > 0: Up(); X < 0: Down() else Stay() end"
    fields:
      - {name: Arms, type: WhenArm, repeated: true, doc: The arms.}
      - {name: Else, type: BlockStmt, optional: true, doc: What runs if no guard holds.}
  - name: WhenArm
    doc: One arm of a when statement.
    sample: "X > 0: Up()"
    fields:
      - {name: Guard, type: Expr, doc: The condition.}
      - {name: Body, type: Stmt, optional: true, doc: What runs if it is the first to hold.}
      - {name: Test, type: Value, derived: true, doc: The checked condition.}
  - name: CaseStmt
    family: Stmt
    doc: A choice by an ordinal or a string. The first matching label wins.
    sample: "case N of 1, 3..5: A(); else B() end"
    fields:
      - {name: Selector, type: Expr, doc: The value to match.}
      - {name: Arms, type: CaseArm, repeated: true, doc: The arms.}
      - {name: Else, type: BlockStmt, optional: true, doc: What runs if nothing matches.}
      - {name: Subject, type: Value, derived: true, doc: The checked selector.}
  - name: CaseArm
    doc: One arm of a case statement.
    sample: "1, 3..5: A()"
    fields:
      - {name: Labels, type: Expr, repeated: true, doc: Values and RangeExprs.}
      - {name: Body, type: Stmt, optional: true, doc: What runs.}
      - {name: Ranges, type: ValueRange, repeated: true, derived: true, doc: "The checked labels, which need not be constant. Constant ranges may overlap."}
  - name: MatchStmt
    family: Stmt
    doc: A choice by a variant's alternative.
    sample: "match O of Some(V): WriteLn(V); None: ; end"
    fields:
      - {name: Selector, type: Expr, doc: The variant.}
      - {name: Arms, type: MatchArm, repeated: true, doc: The arms.}
      - {name: Else, type: BlockStmt, optional: true, doc: What runs for the other alternatives.}
      - {name: Subject, type: Value, derived: true, doc: The checked selector.}
  - name: MatchArm
    doc: One arm of a match. It has a Body in a statement, and a Result in an expression.
    sample: "Box(W, _): W"
    fields:
      - {name: Name, type: Ident, doc: The alternative.}
      - {name: Bindings, type: Ident, repeated: true, doc: "Names for its payload; `_` ignores one."}
      - {name: Body, type: Stmt, optional: true, doc: What runs.}
      - {name: Result, type: Expr, optional: true, doc: The arm's value.}
      - {name: Alternative, type: Alternative, derived: true, doc: The alternative.}
      - {name: Vars, type: Var, repeated: true, derived: true, doc: "A copy of each payload field, or nil for one that is ignored."}
      - {name: Value, type: Value, derived: true, optional: true, doc: The checked Result.}
  - name: WhileStmt
    family: Stmt
    doc: A loop that tests first.
    sample: "while I < N do Inc(I)"
    fields:
      - {name: Cond, type: Expr, doc: The condition to go on.}
      - {name: Body, type: Stmt, optional: true, doc: The body.}
      - {name: Test, type: Value, derived: true, doc: The checked condition.}
  - name: RepeatStmt
    family: Stmt
    doc: A loop that tests last.
    sample: "repeat Inc(I) until I = N"
    fields:
      - {name: Body, type: BlockStmt, doc: "The body, whose variables the condition can see."}
      - {name: Cond, type: Expr, doc: The condition to stop.}
      - {name: Test, type: Value, derived: true, doc: The checked condition.}
  - name: ForStmt
    family: Stmt
    doc: A counting loop.
    sample: "for var I := 0 to N - 1 do A[I] := 0"
    fields:
      - {name: Variable, type: LoopVariable, doc: The counter.}
      - {name: From, type: Expr, doc: Its first value.}
      - {name: To, type: Expr, doc: Its last value.}
      - {name: Down, type: bool, doc: Whether it counts down.}
      - {name: Body, type: Stmt, optional: true, doc: The body.}
      - {name: First, type: Value, derived: true, doc: "The first value, of the counter's type."}
      - {name: Last, type: Value, derived: true, doc: "The last value, in its own ordinal type, which may be wider than the counter's."}
  - name: ForInStmt
    family: Stmt
    doc: A loop over a collection.
    sample: "for Item in Items do WriteLn(Item)"
    fields:
      - {name: Variable, type: LoopVariable, doc: The variable that receives each item.}
      - {name: Collection, type: Expr, doc: The collection.}
      - {name: Body, type: Stmt, optional: true, doc: The body.}
      - {name: Source, type: Value, derived: true, doc: "An array, string or set, or the call of GetEnumerator."}
      - {name: Enumerator, type: Var, derived: true, optional: true, doc: The hidden block variable that keeps an enumerator.}
      - {name: MoveNext, type: Value, derived: true, optional: true, doc: The call that advances the enumerator.}
      - {name: Item, type: Value, derived: true, doc: "Each item, of the variable's type. Without an enumerator it is built on a CurrentItem."}
  - name: LoopVariable
    doc: The variable of a for loop.
    sample: "var I: Integer"
    fields:
      - {name: Name, type: Ident, doc: Its name.}
      - {name: Declares, type: bool, doc: Whether the loop declares it.}
      - {name: Type, type: TypeExpr, optional: true, doc: Its declared type.}
      - {name: Var, type: Var, derived: true, doc: The variable. If the loop declares it then each pass has its own.}
  - name: TryFinallyStmt
    family: Stmt
    doc: Statements with a clean-up that runs however they end.
    sample: "try Work() finally Unlock() end"
    fields:
      - {name: Body, type: BlockStmt, doc: The guarded statements.}
      - {name: Finally, type: BlockStmt, doc: The clean-up.}
  - name: TryExceptStmt
    family: Stmt
    doc: Statements with exception handlers.
    sample: "try Work() except on E: Exception do Log(E) end"
    fields:
      - {name: Body, type: BlockStmt, doc: The guarded statements.}
      - {name: Handlers, type: Handler, repeated: true, doc: "The handlers, tried in order."}
      - {name: Else, type: BlockStmt, optional: true, doc: "What catches the rest: the else part, or all of a bare except."}
  - name: Handler
    doc: The handler of one class of exception.
    sample: "on E: ERangeError do WriteLn(E.Message)"
    fields:
      - {name: Name, type: Ident, optional: true, doc: The variable for the exception.}
      - {name: Type, type: TypeExpr, doc: The class.}
      - {name: Body, type: Stmt, optional: true, doc: What runs.}
      - {name: Class, type: Class, derived: true, doc: The class.}
      - {name: Var, type: Var, derived: true, optional: true, doc: "The variable, which lasts to the end of the handler."}
  - name: RaiseStmt
    family: Stmt
    doc: Raises an object or, inside a handler, raises the caught one again.
    sample: "raise Exception.Create('stop')"
    fields:
      - {name: Exception, type: Expr, optional: true, doc: The object.}
      - {name: Object, type: Value, derived: true, optional: true, doc: The checked object.}
  - name: ExitStmt
    family: Stmt
    doc: Leaves the routine.
    sample: "Exit(0)"
    fields:
      - {name: Result, type: Expr, optional: true, doc: The function's result.}
      - {name: Effect, type: Value, derived: true, optional: true, doc: The assignment to Result.}
  - name: BreakStmt
    family: Stmt
    doc: Leaves the innermost loop.
    sample: "Break"
  - name: ContinueStmt
    family: Stmt
    doc: Starts the next pass of the innermost loop.
    sample: "Continue"
  - name: BadStmt
    family: Stmt
    doc: A statement with a syntax error, which has been reported.
    sample: "with P do X := 0"

  # Expressions

  - name: Ident
    family: Expr
    doc: A name, where it is declared or where it is used.
    sample: "Total"
    fields:
      - {name: Name, type: name, doc: The name.}
  - name: IntLit
    family: Expr
    doc: An integer.
    sample: "$FF"
    fields:
      - {name: Value, type: uint64, doc: Its value.}
      - {name: IsPattern, type: bool, doc: "Whether it is hex, octal or binary, and so may set an Int64's sign bit."}
  - name: FloatLit
    family: Expr
    doc: A floating-point number.
    sample: "2.5e3"
    fields:
      - {name: Value, type: float64, doc: Its value.}
  - name: StringLit
    family: Expr
    doc: "A string: adjacent pieces joined, a text block or `{$EMBEDSTR}`."
    sample: "'a'#9'b'"
    fields:
      - {name: Value, type: string, doc: Its bytes.}
  - name: BytesLit
    family: Expr
    doc: The list of a file's bytes.
    sample: "{$EMBED 'logo.bin'}"
    fields:
      - {name: Value, type: string, doc: The bytes.}
  - name: NilLit
    family: Expr
    doc: The empty reference.
    sample: "nil"
  - name: ParenExpr
    family: Expr
    doc: An expression in parentheses, or the elements of an array constant.
    sample: "(2, 3, 5)"
    fields:
      - {name: Items, type: Expr, repeated: true, doc: The expressions.}
  - name: RecordLit
    family: Expr
    doc: A record constant.
    sample: "(X: 1; Y: 2)"
    fields:
      - {name: Fields, type: FieldInit, repeated: true, doc: The fields that are not zero.}
  - name: FieldInit
    doc: One field of a record constant.
    sample: "X: 1"
    fields:
      - {name: Name, type: Ident, doc: The field.}
      - {name: Value, type: Expr, doc: Its value.}
  - name: BracketExpr
    family: Expr
    doc: A set or an array, as its target decides.
    sample: "[1, 5..7]"
    fields:
      - {name: Items, type: Expr, repeated: true, doc: Values and RangeExprs.}
  - name: RangeExpr
    family: Expr
    doc: A range in brackets or in a case label.
    sample: "'a'..'z'"
    fields:
      - {name: Low, type: Expr, doc: The first value.}
      - {name: High, type: Expr, doc: The last value.}
  - name: UnaryExpr
    family: Expr
    doc: A prefix operator and its operand.
    sample: "not Done"
    fields:
      - {name: Op, type: UnaryOp, doc: The operator.}
      - {name: Operand, type: Expr, doc: The operand.}
  - name: BinaryExpr
    family: Expr
    doc: An infix operator and its operands.
    sample: "A + B"
    fields:
      - {name: Op, type: BinaryOp, doc: The operator.}
      - {name: Left, type: Expr, doc: The first operand.}
      - {name: Right, type: Expr, doc: The second operand.}
  - name: AddressExpr
    family: Expr
    doc: The address of a variable, or a routine as a value.
    sample: "@Obj.Click"
    fields:
      - {name: Operand, type: Expr, doc: The variable or routine.}
  - name: MemberExpr
    family: Expr
    doc: A name inside a value, a type or a unit.
    sample: "Point.X"
    fields:
      - {name: Base, type: Expr, doc: What stands before the dot.}
      - {name: Name, type: Ident, doc: The name after it; the empty name if it is missing.}
  - name: IndexExpr
    family: Expr
    doc: An element or an indexed property.
    sample: "Grid[Row, Col]"
    fields:
      - {name: Base, type: Expr, doc: What is indexed.}
      - {name: Indexes, type: Expr, repeated: true, doc: The indexes.}
  - name: DerefExpr
    family: Expr
    doc: What a pointer points to.
    sample: "P^"
    fields:
      - {name: Base, type: Expr, doc: The pointer.}
  - name: CallExpr
    family: Expr
    doc: A call, a cast or a variant's constructor.
    sample: "Max(A, B)"
    fields:
      - {name: Callee, type: Expr, doc: What stands before the parentheses.}
      - {name: Args, type: Expr, repeated: true, doc: The arguments.}
  - name: WidthExpr
    family: Expr
    doc: An argument of Write with a width.
    sample: "X:8:2"
    fields:
      - {name: Value, type: Expr, doc: What is written.}
      - {name: Width, type: Expr, doc: The least number of bytes.}
      - {name: Decimals, type: Expr, optional: true, doc: The digits after the point.}
  - name: GenericExpr
    family: Expr
    doc: A generic type or routine with its arguments.
    sample: "TMatrix<Double, 2, 3>"
    fields:
      - {name: Base, type: Expr, doc: The template.}
      - {name: Args, type: Expr, repeated: true, doc: "Types and constants; none in `TBag<>`."}
  - name: InheritedExpr
    family: Expr
    doc: A member of the parent class.
    sample: "inherited Create"
    fields:
      - {name: Name, type: Ident, doc: The member.}
  - name: RoutineLit
    family: Expr
    doc: An anonymous method.
    sample: "function(N: Integer): Integer begin Result := N + Gap end"
    fields:
      - {name: Weak, type: Ident, repeated: true, doc: "The names in `[Weak ...]`."}
      - {name: Signature, type: Signature, doc: Its parameters and result.}
      - {name: Body, type: Body, doc: Its body.}
  - name: LambdaExpr
    family: Expr
    doc: An anonymous method that takes its types from its target.
    sample: "(A, B) -> A + B"
    fields:
      - {name: Params, type: Param, repeated: true, doc: Its parameters.}
      - {name: Result, type: Expr, optional: true, doc: "Its body, if that is an expression."}
      - {name: Block, type: BlockStmt, optional: true, doc: "Its body, if that is a block."}
  - name: MatchExpr
    family: Expr
    doc: A value chosen by a variant's alternative.
    sample: "match O of Some(V): V; else 0 end"
    fields:
      - {name: Selector, type: Expr, doc: The variant.}
      - {name: Arms, type: MatchArm, repeated: true, doc: The arms.}
      - {name: Else, type: Expr, optional: true, doc: The value for the other alternatives.}
  - name: BadExpr
    family: Expr
    doc: An expression with a syntax error, which has been reported.
    sample: "1 + "

  # Values. Variable, FieldOf, Element and Deref are places, and so is a Convert of a place between
  # types of one size (a cast variable). Any other value may stand where an address is needed, as a
  # record method's receiver does: it then lives in a temporary.

  - name: Constant
    family: Value
    doc: A value known at compile time, in range for its type.
    fields:
      - {name: Value, type: ConstantValue, doc: The value.}
      - {name: Untyped, type: bool, doc: Whether it is a number that has yet to take its partner's type.}
  - name: Variable
    family: Value
    doc: A variable, a parameter, Self or Result, of this routine or of one around it.
    fields:
      - {name: Var, type: Var, doc: The variable.}
  - name: FieldOf
    family: Value
    doc: A field of a record or of an object.
    fields:
      - {name: Base, type: Value, doc: The record or the class reference.}
      - {name: Field, type: Field, doc: The field.}
  - name: Element
    family: Value
    doc: An element of a static, dynamic or open array, or a Byte of a string or PChar.
    fields:
      - {name: Base, type: Value, doc: What is indexed.}
      - {name: Index, type: Value, doc: "The index, of any ordinal type."}
  - name: Deref
    family: Value
    doc: What a typed pointer points to.
    fields:
      - {name: Pointer, type: Value, doc: The pointer.}
  - name: AddressOf
    family: Value
    doc: The address of a place or of a constant array or record.
    fields:
      - {name: Place, type: Value, doc: The place.}
  - name: Convert
    family: Value
    doc: An implicit conversion or an unchecked cast.
    fields:
      - {name: Kind, type: Conversion, doc: What it does.}
      - {name: Operand, type: Value, doc: The value to convert.}
  - name: Unary
    family: Value
    doc: Negate or Not. The operand has the result's type.
    fields:
      - {name: Op, type: UnaryOp, doc: The operator.}
      - {name: Operand, type: Value, doc: The operand.}
  - name: Binary
    family: Value
    doc: >-
      A built-in operator other than Is and As. Ordinal operands keep their own types and are computed
      in 64 bits, unsigned if either is a UInt64; a shift wraps at the width of the result's type. Other
      operands share one type, but for a pointer plus or minus an integer, an ordinal In a set, and
      references that are compared for identity. Add also joins strings and dynamic arrays.
    fields:
      - {name: Op, type: BinaryOp, doc: The operator.}
      - {name: Left, type: Value, doc: The first operand.}
      - {name: Right, type: Value, doc: The second operand.}
  - name: ValueRange
    derived: true
    doc: One value or a range of them.
    fields:
      - {name: Low, type: Value, doc: "The value, or the first one."}
      - {name: High, type: Value, optional: true, doc: The last one.}
  - name: Membership
    family: Value
    doc: "`X in [...]`, for an ordinal of any size or a string."
    fields:
      - {name: Operand, type: Value, doc: The value to look for.}
      - {name: Ranges, type: ValueRange, repeated: true, doc: Where to look.}
  - name: SetValue
    family: Value
    doc: A set with members that are not constant. Those outside the set's bits are ignored.
    fields:
      - {name: Ranges, type: ValueRange, repeated: true, doc: The members.}
  - name: ArrayValue
    family: Value
    doc: An open, dynamic or static array made of its elements.
    fields:
      - {name: Items, type: Value, repeated: true, doc: "The elements, of the element type."}
  - name: Boxed
    family: Value
    doc: A TVarRec, tagged by its operand's type.
    fields:
      - {name: Operand, type: Value, doc: "The payload: an ordinal, a Double, a string, an object or a pointer."}
      - {name: Narrows, type: bool, doc: Whether a 64-bit integer is tagged vtInteger when its value fits.}
  - name: TypeTest
    family: Value
    doc: "`is`, `as` or Supports."
    fields:
      - {name: Operand, type: Value, doc: An object or an interface.}
      - {name: Target, type: Type, doc: A class or an interface.}
      - {name: Casts, type: bool, doc: "Whether it is `as`."}
      - {name: Into, type: Value, optional: true, doc: "The place, of the Target type, that receives the interface or nil."}
  - name: Call
    family: Value
    doc: A call of a routine, a method or a procedural value.
    fields:
      - {name: Routine, type: Routine, optional: true, doc: The routine or method.}
      - {name: Callee, type: Value, optional: true, doc: "The procedural value, if there is no Routine."}
      - {name: Receiver, type: Value, optional: true, doc: "The object, interface or record of a method."}
      - {name: Direct, type: bool, doc: "Whether a virtual method is bound statically, as after `inherited`."}
      - {name: Args, type: Value, repeated: true, doc: "One for each parameter, of its type, then any variadic ones; a place for var and out."}
  - name: Construct
    family: Value
    doc: A new object. Through a metaclass value it runs the constructor in that class's table.
    fields:
      - {name: Class, type: Value, doc: "A class Constant, or any other metaclass value."}
      - {name: Constructor, type: Routine, doc: The constructor.}
      - {name: Args, type: Value, repeated: true, doc: Its arguments.}
  - name: RoutineValue
    family: Value
    doc: A routine, a bound method or an anonymous method, as a value of a procedural type or a Pointer.
    fields:
      - {name: Routine, type: Routine, doc: The routine.}
      - {name: Receiver, type: Value, optional: true, doc: The object or interface of a method.}
      - {name: Direct, type: bool, doc: "Whether a virtual method is bound statically, as after `inherited`."}
  - name: Builtin
    family: Value
    doc: A call of a built-in routine; compiler/sema/builtin.go lists the operands of each.
    fields:
      - {name: Kind, type: BuiltinKind, doc: Which one.}
      - {name: Args, type: Value, repeated: true, doc: The operands.}
  - name: Padded
    family: Value
    doc: An operand of Write with a width. It has its operand's type.
    fields:
      - {name: Operand, type: Value, doc: What is written.}
      - {name: Width, type: Value, doc: The width.}
      - {name: Decimals, type: Value, optional: true, doc: The digits after the point of a float.}
  - name: VariantValue
    family: Value
    doc: A variant made from an alternative and its payload.
    fields:
      - {name: Alternative, type: Alternative, doc: The alternative.}
      - {name: Args, type: Value, repeated: true, doc: The payload.}
  - name: MatchValue
    family: Value
    doc: A checked match expression.
    fields:
      - {name: Subject, type: Value, doc: The variant.}
      - {name: Arms, type: MatchArm, repeated: true, doc: The arms.}
      - {name: Else, type: Value, optional: true, doc: The value for the other alternatives.}
  - name: CurrentItem
    family: Value
    doc: The item that a for..in over an array, string or set has reached. A string yields code points unless this is a Byte.
  - name: Assign
    family: Value
    doc: A store.
    fields:
      - {name: Target, type: Value, doc: The place.}
      - {name: Source, type: Value, doc: "The value, of the place's type."}
