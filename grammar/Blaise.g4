// The syntax of Blaise. Run `make grammar` after an edit; docs/parser.md explains the conventions.
//
// There is no parse tree. Each name that a rule matches, and each node that its sub-rules yield,
// becomes one of its parts. The last action reads the parts in order with one[T] and many[T], and
// yields a node in their place. Every choice must be made by the next token alone.
parser grammar Blaise;

options { tokenVocab = Words; superClass = base; }

@header {
import (
	"blaise/compiler/syntax/builder"
	"blaise/gen/ast"
	"blaise/gen/token"
)
}

@members {
type base = builder.Builder

func one[T ast.Node](p *Blaise) T    { return builder.One[T](&p.base) }
func many[T ast.Node](p *Blaise) []T { return builder.Many[T](&p.base) }

// after is one, for a part that is there only if the rule matched a token.
func after[T ast.Node](p *Blaise, kind token.Kind) T { return builder.After[T](&p.base, kind) }

// Parse reads a whole module.
func Parse(b builder.Builder) *ast.Module {
	p := &Blaise{b}
	p.Module()
	return one[*ast.Module](p)
}
}

// Modules

module
    : {p.BeforeModule()}
      ( 'program' moduleName section programBody '.'
            {p.Yield(p.NewModule(p.Span(), true, one[*ast.Ident](p), nil, one[*ast.Section](p), one[*ast.Body](p), nil))}
      | 'unit' moduleName 'interface' section 'implementation' section {p.BeforeInitialization()}
        ('initialization' unitBody)? ('finalization' unitBody)? 'end' '.'
            {p.Yield(p.NewModule(p.Span(), false, one[*ast.Ident](p), one[*ast.Section](p), one[*ast.Section](p),
                after[*ast.Body](p, token.INITIALIZATION), one[*ast.Body](p)))}
      ) {p.AfterModule()} ;

moduleName  : dottedName ';' ;
dottedName  : IDENT ('.' {p.AllowReserved()} IDENT)* {p.YieldDottedName()} ;
programBody : {p.BeforeBlock()} block {p.YieldBody()} ;
unitBody    : statements {p.YieldBody()} ;

section
    : {p.BeforeUses()} ('uses' dottedName {p.AfterUsedUnit()} (',' dottedName {p.AfterUsedUnit()})* ';')? declarations
        {p.Yield(p.NewSection(p.Span(), many[*ast.Ident](p), many[ast.Decl](p)))} ;

// Declarations

declarations
    : {p.OpenDeclarations()}
      ( ( 'const' | 'type' | 'var' | 'threadvar' | attribute | routine
        | AT_CONSTANT constant | AT_TYPE typeDeclaration | AT_VARIABLE variable
        ) {p.NextDeclaration()}
      )* DONE ;

members
    : {p.OpenMembers()}
      ( ( 'const' | 'type' | 'var' | attribute | routine | property | visibility
        | AT_CONSTANT constant | AT_TYPE typeDeclaration | AT_VARIABLE variable
        ) {p.NextMember()}
      )* DONE ;

visibility
    : 'public'    {p.SetVisibility(ast.VisiblePublic)}
    | 'published' {p.SetVisibility(ast.VisiblePublished)}
    | 'protected' {p.SetVisibility(ast.VisibleProtected)}
    | 'private'   {p.SetVisibility(ast.VisiblePrivate)}
    | 'strict' {p.AfterStrict()}
      ( 'protected' {p.SetVisibility(ast.VisibleStrictProtected)}
      | 'private'   {p.SetVisibility(ast.VisibleStrictPrivate)}
      ) ;

attribute
    : '[' dottedName ('(' (expression (',' expression)*)? ')')? ']'
        {p.HoldAttribute(p.NewAttribute(p.Span(), one[*ast.Ident](p), many[ast.Expr](p)))} ;

constant
    : IDENT (':' typeSpec)? '=' expression ';'
        {p.Yield(p.NewConstDecl(p.Span(), one[*ast.Ident](p), one[ast.TypeExpr](p), one[ast.Expr](p)))} ;

typeDeclaration
    : {p.TakeAttributes()} IDENT typeParams? '=' typeSpec ';' {p.SkipConventions()}
        {p.Yield(p.NewTypeDecl(p.Span(), many[*ast.Attribute](p), one[*ast.Ident](p), many[*ast.TypeParam](p), one[ast.TypeExpr](p)))} ;

variable
    : {p.TakeAttributes()} IDENT (',' IDENT)* ':' typeSpec {p.BeforeInitialValue()} ('=' expression)? ';' {p.SkipConventions()}
        {p.Yield(p.NewVarDecl(p.Span(), many[*ast.Attribute](p), many[*ast.Ident](p), one[ast.TypeExpr](p), one[ast.Expr](p), p.PerThread()))} ;

property
    : 'property' IDENT ('[' param (';' param)* ']')? ':' typeSpec
      {p.Promote(token.READ)} ('read' IDENT)? {p.Promote(token.WRITE)} ('write' IDENT)?
      {p.Promote(token.DEFAULT)} 'default'? ';' {p.BeforeDefault()} (AT_DEFAULT 'default' ';')?
        {p.Yield(p.NewPropertyDecl(p.Span(), one[*ast.Ident](p), many[*ast.Param](p), one[ast.TypeExpr](p),
            after[*ast.Ident](p, token.READ), one[*ast.Ident](p), p.Saw(token.DEFAULT)))} ;

routine
    : {p.BeforeRoutine()} 'static'? ('procedure' | 'function' | 'constructor' | 'destructor' | 'class' 'operator')
      nameSegment ('.' nameSegment)* signature {p.AfterHeading()} (directive {p.AfterHeading()})* ';'
      {p.NextDirective()} (directive {p.AfterHeading()} (directive {p.AfterHeading()})* ';' {p.NextDirective()})*
      {p.BeforeBody()} (AT_BODY body ';')? DONE {p.YieldRoutine()} ;

nameSegment : IDENT typeParams? {p.Yield(p.NewQualifier(p.Span(), one[*ast.Ident](p), many[*ast.TypeParam](p)))} ;

directive
    : AT_DIRECTIVE IDENT STRING?
    | 'external' (STRING {p.AddLiteral()})? {p.Promote(token.NAME)} ('name' STRING {p.AddLiteral()})? {p.YieldExternal()} ;

typeParams : '<' typeParam ((',' | ';') typeParam)* {p.BeforeCloser()} '>' ;

typeParam
    : {p.Unless(token.CONST, token.AT_TYPE)}
      ( 'const' IDENT (',' IDENT)* ':' typeSpec {p.YieldConstParams()}
      | AT_TYPE IDENT (':' {p.BeforeConstraint()} (AT_TYPE typeSpec | 'class' | 'record'))?
        {p.Yield(p.NewTypeParam(p.Span(), one[*ast.Ident](p), false, p.Saw(token.CLASS), p.Saw(token.RECORD), one[ast.TypeExpr](p)))}
      ) ;

signature
    : ('(' (param {p.AfterParam()} (';' param {p.AfterParam()})*)? ')')? (':' typeSpec)? DONE
        {p.Yield(p.NewSignature(p.Span(), many[*ast.Param](p), one[ast.TypeExpr](p)))} ;

param
    : {p.BeforeParam()} ('const' | 'var' | 'out')? IDENT (',' IDENT)* ':' typeSpec ('=' expression)?
        {p.Yield(p.NewParam(p.Span(), p.ParamMode(), many[*ast.Ident](p), one[ast.TypeExpr](p), one[ast.Expr](p)))} ;

body : {p.Nest(builder.Routines)} declarations {p.BeforeBlock()} (block | 'asm' ASM_TEXT {p.AddLiteral()} 'end') {p.YieldBody()} ;

// Types

typeSpec
    : {p.BeforeType()}
      ( IDENT {p.BeforeTypeArguments(true)} (typeArguments {p.YieldGeneric()})?
        ('.' IDENT {p.YieldMember()} {p.BeforeTypeArguments(true)} (typeArguments {p.YieldGeneric()})?)*
            {p.Yield(p.NewNamedType(p.Span(), one[ast.Expr](p)))}
      | AT_SUBRANGE bound '..' bound    {p.Yield(p.NewSubrangeType(p.Span(), one[ast.Expr](p), one[ast.Expr](p)))}
      | '(' enumMember (',' enumMember)* ')' {p.Yield(p.NewEnumType(p.Span(), many[*ast.EnumMember](p)))}
      | '^' typeSpec                    {p.Yield(p.NewPointerType(p.Span(), one[ast.TypeExpr](p)))}
      | 'set' 'of' typeSpec             {p.Yield(p.NewSetType(p.Span(), one[ast.TypeExpr](p)))}
      | 'array' ('[' typeSpec (',' typeSpec)* ']')? 'of' {p.Gap()} {p.Unless(token.CONST, token.AT_TYPE)} (AT_TYPE typeSpec | 'const')
            {p.Yield(p.NewArrayType(p.Span(), many[ast.TypeExpr](p), one[ast.TypeExpr](p)))}
      | 'packed'? 'record' members 'end'
            {p.Yield(p.NewRecordType(p.Span(), p.Saw(token.PACKED), many[*ast.Member](p)))}
      | 'class' {p.Unless(token.OF, token.AT_TYPE)}
        ( 'of' typeSpec                 {p.Yield(p.NewMetaclassType(p.Span(), one[ast.TypeExpr](p)))}
        | AT_TYPE ('(' typeSpec (',' typeSpec)* ')')? {p.BeforeMembers()} (AT_MEMBERS members 'end')?
            {p.Yield(p.NewClassType(p.Span(), p.IsForward(), many[ast.TypeExpr](p), many[*ast.Member](p)))}
        )
      | 'interface' ('(' typeSpec ')')? {p.BeforeMembers()} (AT_MEMBERS members 'end')?
            {p.Yield(p.NewInterfaceType(p.Span(), p.IsForward(), one[ast.TypeExpr](p), many[*ast.Member](p)))}
      | ('reference' 'to')? {p.Wants("'procedure' or 'function'")} ('procedure' | 'function') signature
        ('of' {p.Promote(token.OBJECT)} 'object')? {p.YieldProcType()}
      | 'variant' alternative {p.Separate(token.IDENT)} (';' alternative? {p.Separate(token.IDENT)})* 'end'
            {p.Yield(p.NewVariantType(p.Span(), many[*ast.AlternativeDecl](p)))}
      ) DONE ;

enumMember : IDENT ('=' expression)? {p.Yield(p.NewEnumMember(p.Span(), one[*ast.Ident](p), one[ast.Expr](p)))} ;

alternative
    : IDENT ('(' (param {p.AfterParam()} (';' param {p.AfterParam()})*)? ')')?
        {p.Yield(p.NewAlternativeDecl(p.Span(), one[*ast.Ident](p), many[*ast.Param](p)))} ;

typeArguments : OPEN_ARGUMENTS (expression (',' expression)*)? CLOSE_ARGUMENTS ;

// Statements

block : 'begin' statement {p.SeparateStatements()} (';' statement {p.SeparateStatements()})* 'end' {p.YieldBlock()} ;

statements : statement {p.SeparateStatements()} (';' statement {p.SeparateStatements()})* DONE {p.YieldBlock()} ;

// An empty statement leaves a nil part. BeforeStatement lists the contextual words that start one.
statement
    : {p.BeforeStatement(token.MATCH, token.WHEN, token.WITH, token.GOTO)}
      ( operand ((arithmetic | comparison) operand)* {p.YieldOperations()} (':=' expression)? {p.YieldSimpleStatement()}
      | block
      | ifStatement
      | whenStatement
      | caseStatement
      | matchStatement
      | forStatement
      | tryStatement
      | 'while' expression 'do' statement       {p.Yield(p.NewWhileStmt(p.Span(), one[ast.Expr](p), one[ast.Stmt](p)))}
      | 'repeat' statements 'until' expression  {p.Yield(p.NewRepeatStmt(p.Span(), one[*ast.BlockStmt](p), one[ast.Expr](p)))}
      | 'var' IDENT (':' typeSpec)? (':=' expression)?
            {p.Yield(p.NewVarStmt(p.Span(), one[*ast.Ident](p), one[ast.TypeExpr](p), one[ast.Expr](p)))}
      | 'raise' expression?                     {p.Yield(p.NewRaiseStmt(p.Span(), one[ast.Expr](p)))}
      | 'exit' {p.AfterJump()} ('(' expression ')')? {p.Yield(p.NewExitStmt(p.Span(), one[ast.Expr](p)))}
      | 'break' {p.AfterJump()}                 {p.Yield(p.NewBreakStmt(p.Span()))}
      | 'continue' {p.AfterJump()}              {p.Yield(p.NewContinueStmt(p.Span()))}
      | 'with' expression (',' expression)* 'do' statement
            {p.Refuse("Blaise has no 'with'; name the value each time, or give it a short name with var P := ...")}
      | 'goto' operand
            {p.Refuse("Blaise has no 'goto'; use a loop with Break or Continue, or Exit")}
      )? DONE {p.AfterStatement()} ;

ifStatement
    : 'if' expression 'then' statement {p.BeforeElse()} (ELSE_BEFORE_IF elseIf {p.BeforeElse()})* ('else' statement)? DONE {p.YieldIf()} ;

elseIf : 'if' expression 'then' statement {p.Yield(p.NewIfStmt(p.Span(), one[ast.Expr](p), one[ast.Stmt](p), nil))} ;

whenStatement
    : 'when' whenArm? {p.Separate(token.COLON)} (';' whenArm? {p.Separate(token.COLON)})* ('else' statements)? 'end'
          {p.Yield(p.NewWhenStmt(p.Span(), many[*ast.WhenArm](p), one[*ast.BlockStmt](p)))} ;

whenArm : expression ':' statement {p.Yield(p.NewWhenArm(p.Span(), one[ast.Expr](p), one[ast.Stmt](p)))} ;

caseStatement
    : 'case' selector 'of' caseArm? {p.Separate(token.COLON)} (';' caseArm? {p.Separate(token.COLON)})* ('else' statements)? 'end'
        {p.Yield(p.NewCaseStmt(p.Span(), one[ast.Expr](p), many[*ast.CaseArm](p), one[*ast.BlockStmt](p)))} ;

caseArm : element (',' element)* ':' statement {p.Yield(p.NewCaseArm(p.Span(), many[ast.Expr](p), one[ast.Stmt](p)))} ;

matchStatement
    : 'match' selector 'of' statementArm? {p.Separate(token.COLON)} (';' statementArm? {p.Separate(token.COLON)})* ('else' statements)? 'end'
        {p.Yield(p.NewMatchStmt(p.Span(), one[ast.Expr](p), many[*ast.MatchArm](p), one[*ast.BlockStmt](p)))} ;

statementArm : pattern ':' statement {p.Yield(p.NewMatchArm(p.Span(), one[*ast.Ident](p), many[*ast.Ident](p), one[ast.Stmt](p), nil))} ;

pattern  : IDENT ('(' (IDENT (',' IDENT)*)? ')')? ;
selector : {p.BeforeSelector()} expression ;

forStatement
    : 'for' loopVariable {p.Unless(token.IN, token.AT_VARIABLE)}
      ( AT_VARIABLE ':=' expression {p.Wants("'to' or 'downto'")} ('to' | 'downto') expression 'do' statement
            {p.Yield(p.NewForStmt(p.Span(), one[*ast.LoopVariable](p), one[ast.Expr](p), one[ast.Expr](p), p.Saw(token.DOWNTO), one[ast.Stmt](p)))}
      | 'in' expression 'do' statement
            {p.Yield(p.NewForInStmt(p.Span(), one[*ast.LoopVariable](p), one[ast.Expr](p), one[ast.Stmt](p)))}
      ) ;

loopVariable
    : {p.Unless(token.VAR, token.AT_VARIABLE)} (AT_VARIABLE IDENT | 'var' IDENT (':' typeSpec)?)
        {p.Yield(p.NewLoopVariable(p.Span(), one[*ast.Ident](p), p.Saw(token.VAR), one[ast.TypeExpr](p)))} ;

tryStatement
    : 'try' statements {p.AfterTry()}
      ( 'finally' statements 'end' {p.Yield(p.NewTryFinallyStmt(p.Span(), one[*ast.BlockStmt](p), one[*ast.BlockStmt](p)))}
      | 'except' {p.BeforeHandler()} {p.Unless(token.ON, token.AT_BODY)}
        ( handler {p.Separate(token.ON)} (';' {p.BeforeHandler()} handler? {p.Separate(token.ON)})* ('else' statements)?
        | AT_BODY statements
        ) 'end' {p.Yield(p.NewTryExceptStmt(p.Span(), one[*ast.BlockStmt](p), many[*ast.Handler](p), one[*ast.BlockStmt](p)))}
      ) ;

handler
    : 'on' {p.BeforeLabel()} (AT_LABEL IDENT ':')? typeSpec 'do' statement
        {p.Yield(p.NewHandler(p.Span(), one[*ast.Ident](p), one[ast.TypeExpr](p), one[ast.Stmt](p)))} ;

// Expressions. The rule is flat, and each operator states its precedence.

expression : operand ((arithmetic | comparison) operand)* DONE {p.YieldOperations()} ;
bound      : operand (arithmetic operand)* DONE {p.YieldOperations()} ;

arithmetic
    : '*'   {p.Infix(ast.OpMultiply, builder.Product)}
    | '/'   {p.Infix(ast.OpDivide, builder.Product)}
    | 'div' {p.Infix(ast.OpDiv, builder.Product)}
    | 'mod' {p.Infix(ast.OpMod, builder.Product)}
    | '%'   {p.Infix(ast.OpMod, builder.Product)}
    | 'and' {p.Infix(ast.OpAnd, builder.Product)}
    | 'xor' {p.Infix(ast.OpXor, builder.Product)}
    | 'shl' {p.Infix(ast.OpShl, builder.Product)}
    | 'shr' {p.Infix(ast.OpShr, builder.Product)}
    | 'sar' {p.Infix(ast.OpSar, builder.Product)}
    | '+'   {p.Infix(ast.OpAdd, builder.Sum)}
    | '-'   {p.Infix(ast.OpSubtract, builder.Sum)}
    | 'or'  {p.Infix(ast.OpOr, builder.Sum)} ;

comparison
    : '='   {p.Infix(ast.OpEqual, builder.Relation)}
    | '<>'  {p.Infix(ast.OpNotEqual, builder.Relation)}
    | '<'   {p.Infix(ast.OpLess, builder.Relation)}
    | '<='  {p.Infix(ast.OpLessEqual, builder.Relation)}
    | '>'   {p.Infix(ast.OpGreater, builder.Relation)}
    | '>='  {p.Infix(ast.OpGreaterEqual, builder.Relation)}
    | 'in'  {p.Infix(ast.OpIn, builder.Relation)}
    | 'is'  {p.Infix(ast.OpIs, builder.Relation)}
    | 'as'  {p.Infix(ast.OpAs, builder.Relation)} ;

// A match at the start of a statement is a matchStatement, so this one has a marker in front.
operand
    : {p.BeforeOperand()}
      ( ( IDENT {p.BeforeTypeArguments(false)} (typeArguments {p.YieldGeneric()})?
        | (INTEGER | FLOAT | STRING | BYTES | 'nil') {p.AddLiteral()}
        | '(' {p.BeforeLabel()} {p.Unless(token.AT_LABEL, token.AT_BODY)}
          ( AT_BODY expression (',' expression)* ')' {p.Yield(p.NewParenExpr(p.Span(), many[ast.Expr](p)))}
          | AT_LABEL fieldInit (';' fieldInit?)* ')' {p.Yield(p.NewRecordLit(p.Span(), many[*ast.FieldInit](p)))}
          )
        | '[' (element (',' element)*)? ']' {p.Yield(p.NewBracketExpr(p.Span(), many[ast.Expr](p)))}
        | 'inherited' IDENT                 {p.Yield(p.NewInheritedExpr(p.Span(), one[*ast.Ident](p)))}
        ) suffixes?
      | 'not' operand   {p.Yield(p.NewUnaryExpr(p.Span(), ast.OpNot, one[ast.Expr](p)))}
      | '-' operand     {p.Yield(p.NewUnaryExpr(p.Span(), ast.OpNegate, one[ast.Expr](p)))}
      | '+' operand     {p.Yield(p.NewUnaryExpr(p.Span(), ast.OpPlus, one[ast.Expr](p)))}
      | '@' operand     {p.Yield(p.NewAddressExpr(p.Span(), one[ast.Expr](p)))}
      | AT_LAMBDA lambda
      | AT_MATCH matchExpression
      | routineLiteral
      ) DONE ;

suffixes
    : {p.Extend()}
      ( '.' IDENT {p.YieldMember()} {p.BeforeTypeArguments(false)} (typeArguments {p.YieldGeneric()})?
      | '(' (expression width? (',' expression width?)*)? ')'
            {p.YieldSuffix(p.NewCallExpr(p.Span(), one[ast.Expr](p), many[ast.Expr](p)))}
      | '[' expression (',' expression)* ']'
            {p.YieldSuffix(p.NewIndexExpr(p.Span(), one[ast.Expr](p), many[ast.Expr](p)))}
      | '^' {p.YieldSuffix(p.NewDerefExpr(p.Span(), one[ast.Expr](p)))}
      )+ DONE ;

width
    : {p.Extend()} ':' expression (':' expression)?
        {p.Yield(p.NewWidthExpr(p.Span(), one[ast.Expr](p), one[ast.Expr](p), one[ast.Expr](p)))} ;

element   : expression ('..' expression {p.Yield(p.NewRangeExpr(p.Span(), one[ast.Expr](p), one[ast.Expr](p)))})? ;
fieldInit : IDENT ':' expression {p.Yield(p.NewFieldInit(p.Span(), one[*ast.Ident](p), one[ast.Expr](p)))} ;

routineLiteral
    : ('procedure' | 'function') ('[' {p.Promote(token.WEAK)} 'weak' IDENT (',' IDENT)* ']')? signature {p.BeforeLiteralBody()} body
        {p.Yield(p.NewRoutineLit(p.Span(), many[*ast.Ident](p), one[*ast.Signature](p), one[*ast.Body](p)))} ;

lambda
    : (lambdaParam | '(' (lambdaParam ((',' | ';') lambdaParam)*)? ')') '->' {p.Unless(token.BEGIN, token.AT_BODY)} (block | AT_BODY expression)
        {p.Yield(p.NewLambdaExpr(p.Span(), p.LambdaParams(), one[ast.Expr](p), one[*ast.BlockStmt](p)))} ;

lambdaParam
    : ('const' | 'var' | 'out')? IDENT (':' typeSpec)?
        {p.Yield(p.NewParam(p.Span(), p.ParamMode(), many[*ast.Ident](p), one[ast.TypeExpr](p), nil))} ;

matchExpression
    : 'match' selector 'of' expressionArm? {p.Separate(token.COLON)} (';' expressionArm? {p.Separate(token.COLON)})* ('else' expression ';'?)? 'end'
        {p.Yield(p.NewMatchExpr(p.Span(), one[ast.Expr](p), many[*ast.MatchArm](p), one[ast.Expr](p)))} ;

expressionArm : pattern {p.Gap()} ':' expression {p.Yield(p.NewMatchArm(p.Span(), one[*ast.Ident](p), many[*ast.Ident](p), nil, one[ast.Expr](p)))} ;
