unit Streams.Tests;

interface

implementation

uses blaise.testing, Classes, Generics.Collections, Math, Process, Streams, StrUtils;

type
  // Each moves one byte at a time, as a pipe may.
  TSlowInput = class(TMemoryInputStream)
    function Read(Buffer: Pointer; Count: Integer): Integer; override;
    begin
      Result := inherited Read(Buffer, Min(Count, 1));
    end;
  end;

  TSlowOutput = class(TMemoryOutputStream)
    function Write(Buffer: Pointer; Count: Integer): Integer; override;
    begin
      Result := inherited Write(Buffer, Min(Count, 1));
    end;
  end;

  TStreamTests = class(TTestCase)
  published
    procedure LinesSurviveShortReads;
    begin
      var Reader := TStreamReader.Create(TSlowInput.Create(#$FEFF'a'#13#10#10'b'#13'c'));
      var Lines := TList<string>.Create();
      while not Reader.EndOfStream() do Lines.Add(Reader.ReadLine());
      AssertEquals('a||b|c', JoinList(Lines, '|'));
    end;

    procedure BufferedReadsAreWhole;
    var
      Target: array[0..3] of Byte;
    begin
      var Source := TBufferedInputStream.Create(TSlowInput.Create('abcdef'));
      AssertEquals(4, Source.Read(@Target, 4));
      AssertEquals(2, Source.Read(@Target, 4));
    end;

    procedure MarksAreDroppedOrNamed;
    begin
      AssertTrue(TStreamReader.Create(TSlowInput.Create(#$FEFF)).EndOfStream());
      var Tiny := TBufferedInputStream.Create(TSlowInput.Create(Chr(239) + Chr(187) + 'x'), 1);
      AssertEquals(Chr(239) + Chr(187) + 'x', TStreamReader.Create(Tiny).ReadAll());
      var Wide := TStreamReader.Create(TSlowInput.Create(Chr(255) + Chr(254) + 'a'#0));
      AssertRaises('EStreamError', procedure begin Wide.ReadLine() end);
    end;

    procedure ListsLoadAnyLineEnding;
    begin
      var Path := GetTempFileName('', 'lines');
      var Lines := TStringList.Create();
      for var Content in ['a'#10'b', #$FEFF'a'#13#10'b'#13#10, 'a'#13'b'#13] do
      begin
        WriteFile(Path, Content);
        Lines.LoadFromFile(Path);
        AssertEquals('a,b', Lines.CommaText);
      end;
      WriteFile(Path, Chr(254) + Chr(255) + #0'a');
      AssertRaises('EInOutError', procedure begin Lines.LoadFromFile(Path) end);
      DeleteFile(Path);
    end;

    procedure AWatchedChildDoesNotStall;
    begin
      var Child := TProcess.Create();
      Child.Executable := 'head';
      Child.Parameters.AddRange(['-c', '1000000', '/dev/zero']);
      Child.Execute();
      while Child.Running do Sleep(1);
      AssertEquals(1000000, Length(Child.ReadAllOutput()));
    end;

    procedure ExitCodeWaitsForTheChild;
    begin
      var Child := TProcess.Create();
      Child.Executable := 'sh';
      Child.Parameters.AddRange(['-c', 'kill -9 $$']);
      Child.Execute();
      AssertEquals(137, Child.ExitCode);
    end;

    procedure CopySurvivesShortWrites;
    begin
      var Target := TSlowOutput.Create();
      AssertEquals(5, CopyStream(TMemoryInputStream.Create('hello'), Target));
      Target.Seek(-2, soEnd);
      TStreamWriter.Create(Target).WriteString('ium');
      AssertEquals('helium', Target.ToString());
    end;

    procedure FileReadsBack;
    begin
      var Path := GetTempFileName('', 'streams');
      var Line := DupeString('0123456789', 10000);
      var Writer := TStreamWriter.Create(TBufferedOutputStream.Create(TFileOutputStream.Create(Path)));
      Writer.WriteLine(Line);
      Writer.WriteLine('end');
      // Dropping the writer flushes it.
      Writer := nil;
      var Reader := TStreamReader.Create(TFileInputStream.Create(Path));
      DeleteFile(Path);
      AssertEquals(Line, Reader.ReadLine());
      AssertEquals('end'#10, Reader.ReadAll());
      Reader.Close();
      AssertRaises('EStreamError', procedure begin Reader.ReadLine() end);
    end;

    procedure CloseReportsAFullDisk;
    begin
      var Writer := TStreamWriter.Create(TBufferedOutputStream.Create(TFileOutputStream.Create('/dev/full')));
      Writer.WriteLine('lost');
      AssertRaises('EStreamError', procedure begin Writer.Close() end);
    end;

    procedure BufferIsAQueue;
    begin
      var Source := TBuffer.Create();
      var Target := TBuffer.Create();
      Source.Write(PChar('abcdef'), 6);
      Source.TransferTo(Target, 4);
      Source.Write(PChar('g'), 1);
      AssertEquals(2, Source.IndexOf(Ord('g')));
      AssertEquals(4, Target.Size());
    end;

    procedure ArgumentsMeetNoShell;
    begin
      var Child := TProcess.Create();
      Child.Executable := 'echo';
      Child.Parameters.AddRange(['$HOME; *', '"a  b"']);
      Child.Execute();
      AssertEquals('$HOME; * "a  b"'#10, Child.ReadAllOutput());
      Child.WaitOnExit();
      AssertEquals(0, Child.ExitCode);
    end;
  end;

initialization
  RegisterTest(TStreamTests);
end.
