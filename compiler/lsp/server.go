// Package lsp is the language server. Each request checks one file afresh, with the compiler's own
// front end, against the remembered interfaces of the units that it uses.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"blaise/compiler/build"
	"blaise/compiler/diag"
	"blaise/compiler/format"
	"blaise/compiler/source"
	"blaise/compiler/syntax"
)

// Config is how a server is set up.
type Config struct {
	Options build.Options
	Version string
	// CopyFolder is where the library's sources are copied, so that an editor can open them.
	CopyFolder string
}

// server handles one message at a time, in order.
type server struct {
	protocol.UnimplementedServer
	config  Config
	client  protocol.Client
	session build.Session
	// analyses holds what is known about the open files, until any of them changes.
	analyses map[string]*build.Analysis
	// roots are the workspace's folders, where other users of a name are looked for.
	roots []string
	// folders has the workspace's folders that hold sources, and includers a module for each included
	// file. Both are found when they are needed, and forgotten at a save.
	folders   map[string]bool
	includers map[string]string
	// addresses has the editor's own spelling for each path that it has named, which may not be a file's.
	addresses map[string]uri.URI
	shutDown  bool
	exited    chan struct{}
}

// codec encodes the protocol's union types, which encoding/json cannot.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

func newServer(config Config, client protocol.Client) *server {
	s := &server{
		config: config, client: client, exited: make(chan struct{}, 1),
		analyses: map[string]*build.Analysis{}, includers: map[string]string{}, addresses: map[string]uri.URI{},
	}
	s.session.Options, s.session.Elsewhere = config.Options, s.foldersNear
	s.session.Unsaved = map[string][]byte{}
	return s
}

// Serve talks to an editor until it exits or hangs up.
func Serve(ctx context.Context, streams io.ReadWriteCloser, config Config) error {
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(streams), jsonrpc2.WithCodec(codec{}))
	s := newServer(config, protocol.ClientDispatcher(conn))
	conn.Go(ctx, s.enduring(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case <-conn.Done():
	case <-s.exited:
		if !s.shutDown {
			return errors.New("the editor said to exit without saying to shut down")
		}
	}
	return nil
}

// enduring keeps a panic, or an error in a message that has no reply, from ending the connection.
func (s *server) enduring(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error in %s: %v", request.Method(), cause)
			}
			if err != nil && !request.IsCall() {
				err = s.client.LogMessage(ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
			}
		}()
		return handle(ctx, request)
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	folders, _ := params.WorkspaceFolders.Get()
	for _, folder := range folders {
		s.roots = append(s.roots, folder.URI.FsPath())
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "blaise", Version: protocol.NewOptional(s.config.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:      &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			CompletionProvider:    &protocol.CompletionOptions{TriggerCharacters: []string{"."}},
			SignatureHelpProvider: &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}},
			HoverProvider:         yes, DefinitionProvider: yes, ReferencesProvider: yes, RenameProvider: yes,
			DocumentSymbolProvider: yes, DocumentFormattingProvider: yes,
		},
	}, nil
}

func (*server) Initialized(context.Context, *protocol.InitializedParams) error { return nil }

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exited <- struct{}{}
	return nil
}

func (s *server) DidOpen(ctx context.Context, params *protocol.DidOpenTextDocumentParams) error {
	return s.edit(ctx, s.pathOf(params.TextDocument.URI), params.TextDocument.Text)
}

func (s *server) DidChange(ctx context.Context, params *protocol.DidChangeTextDocumentParams) error {
	path := s.pathOf(params.TextDocument.URI)
	text := s.document(path).text
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			d := newDocument(text)
			text = text[:d.offset(change.Range.Start)] + change.Text + text[d.offset(change.Range.End):]
		}
	}
	return s.edit(ctx, path, text)
}

// DidSave checks the other open files again, since they may use this one.
func (s *server) DidSave(ctx context.Context, _ *protocol.DidSaveTextDocumentParams) error {
	clear(s.analyses)
	clear(s.includers)
	s.folders = nil
	var failures []error
	for _, path := range slices.Sorted(maps.Keys(s.session.Unsaved)) {
		failures = append(failures, s.publish(ctx, path))
	}
	return errors.Join(failures...)
}

func (s *server) DidClose(ctx context.Context, params *protocol.DidCloseTextDocumentParams) error {
	delete(s.session.Unsaved, s.pathOf(params.TextDocument.URI))
	clear(s.analyses)
	return s.client.PublishDiagnostics(ctx, &protocol.PublishDiagnosticsParams{URI: params.TextDocument.URI, Diagnostics: []protocol.Diagnostic{}})
}

func (s *server) edit(ctx context.Context, path, text string) error {
	if inLibrary(path) {
		return nil // the copy is only for reading
	}
	s.session.Unsaved[path] = append([]byte{}, text...)
	clear(s.analyses)
	return s.publish(ctx, path)
}

// analyse checks a module, or the one that includes a file.
func (s *server) analyse(path string) *build.Analysis {
	module := s.moduleOf(path)
	analysis := s.analyses[module]
	if analysis == nil {
		analysis = s.session.Analyse(module)
		if s.session.Unsaved[path] != nil {
			s.analyses[module] = analysis
		}
	}
	return analysis
}

// supposing runs a job as if some files had other texts.
func (s *server) supposing(changed map[string]string, job func()) {
	unsaved, analyses := s.session.Unsaved, s.analyses
	defer func() { s.session.Unsaved, s.analyses = unsaved, analyses }()
	s.session.Unsaved, s.analyses = maps.Clone(unsaved), map[string]*build.Analysis{}
	for path, text := range changed {
		s.session.Unsaved[path] = []byte(text)
	}
	job()
}

func (s *server) analyseAs(path, text string) (analysis *build.Analysis) {
	s.supposing(map[string]string{path: text}, func() { analysis = s.analyse(path) })
	return analysis
}

var severities = [...]protocol.DiagnosticSeverity{diag.Error: protocol.DiagnosticSeverityError, diag.Warning: protocol.DiagnosticSeverityWarning}

func (s *server) publish(ctx context.Context, path string) error {
	diagnostics := []protocol.Diagnostic{}
	// A file that nothing includes is no module, and has no errors of its own.
	if module := s.moduleOf(path); !isIncluded(module) {
		places := s.newLocator()
		for _, d := range s.analyse(path).Diagnostics.Sorted() {
			if path == module || fileOf(d.Span) == path {
				diagnostics = append(diagnostics, places.diagnostic(path, d))
			}
		}
	}
	return s.client.PublishDiagnostics(ctx, &protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: diagnostics})
}

// diagnostic shows an error in another file, such as a generic's, at the note that lies in this one.
func (l *locator) diagnostic(path string, d *diag.Diagnostic) protocol.Diagnostic {
	result := protocol.Diagnostic{Severity: severities[d.Severity], Source: protocol.NewOptional("blaise")}
	message, placed := d.Message, false
	for i, part := range slices.Concat([]diag.Note{{Span: d.Span, Message: d.Message}}, d.Notes) {
		switch {
		case part.Span.IsZero():
			if i > 0 {
				message += "\n" + part.Message
			}
		case !placed && fileOf(part.Span) == path:
			result.Range, placed = l.location(part.Span).Range, true
		default:
			result.RelatedInformation = append(result.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: l.location(part.Span), Message: part.Message})
		}
	}
	result.Message = protocol.String(message)
	return result
}

func fileOf(span source.Span) string { return span.Start.File().Path() }

func (s *server) syntaxOptions() syntax.Options {
	return syntax.Options{Defines: append(build.Predefined(s.config.Options.Arch), s.config.Options.Defines...)}
}

func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	path := s.pathOf(params.TextDocument.URI)
	d := s.document(path)
	formatted := format.Source(path, []byte(d.text), s.syntaxOptions(), &diag.List{})
	if formatted == nil || string(formatted) == d.text {
		return []protocol.TextEdit{}, nil
	}
	return []protocol.TextEdit{{Range: protocol.Range{End: d.position(len(d.text))}, NewText: string(formatted)}}, nil
}
