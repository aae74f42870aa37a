unit Collections.Tests;

interface

implementation

uses blaise.testing, Classes, Contnrs, Generics.Collections, Math, StrUtils, SysUtils;

type
  TPoint = record
    X, Y: Integer;
    Name: string;
  end;

function Joined(Items: TList<Int>): string;
begin
  Result := JoinList(Items.Map<string>(N -> IntToStr(N)), ' ');
end;

function Point(X, Y: Integer): TPoint;
begin
  Result.X := X;
  Result.Y := Y;
  Result.Name := 'p' + IntToStr(X);
end;

function MissingKeyFault<K>(const Key: K): string;
begin
  try
    Result := TDictionary<K, string>.Create()[Key];
  except
    on E: EListError do Result := E.Message;
  end;
end;

type
  TCollectionTests = class(TTestCase)
  published
    procedure ListEdits;
    begin
      var Items := TList<Int>.From([1, 2, 3]);
      Items.Insert(0, 9);
      Items.Insert(4, 8);
      Items.Delete(2);
      AssertEquals(2, Items.Remove(3));
      Items.Reverse();
      AssertEquals('8 1 9', Joined(Items));
      AssertRaises('EListError', procedure begin Items.Insert(4, 0) end);
      AssertRaises('EListError', procedure begin Items[-1] := 0 end);
      AssertEquals(9, match Items.Find(N -> N > 8) of Some(N): N; None: 0 end);
    end;

    procedure EnumeratorsCanBeDrivenByHand;
    begin
      var Names := TStringList.Create();
      Names.CommaText := 'a,b';
      var Visitor: TStringListEnumerator := Names.GetEnumerator();
      AssertTrue(Visitor.MoveNext());
      AssertEquals('a', Visitor.GetCurrent());
      Visitor.Free();
    end;

    procedure PositionsFollowRemovals;
    begin
      var Map := TDictionary<Int, Int>.Create();
      var Model := TList<Int>.Create();
      for var Turn := 1 to 20000 do
      begin
        var Key := Random(200);
        when
          Random(2) = 0:
            begin
              Map.Remove(Key);
              Model.Remove(Key);
            end;
          not Map.ContainsKey(Key):
            begin
              Map[Key] := Turn;
              Model.Add(Key);
            end;
        end;
        var Position := Random(Model.Count);
        if not Model.IsEmpty() then AssertEquals(Model[Position], Map.Keys[Position]);
        if Turn mod 500 = 0 then AssertEquals(Model.IndexOf(Key), Map.FindKey(Key));
      end;
    end;

    // Each key that was there at first and is not removed must be visited once, in order.
    procedure LoopsSurviveRebuilds;
    begin
      for var Size := 1 to 200 do
      begin
        var Members := TSet<Int>.Create();
        for var Key := 0 to Size - 1 do Members.Include(Key);
        var Wanted := 0;
        for var Key in Members do
          if Key < Size then
          begin
            AssertEquals(Wanted, Key);
            Members.Exclude(Random(Size));
            if Random(2) = 0 then Members.Exclude(Key);
            Members.Include(Size + Key);
            if Random(9) = 0 then Members.IndexOf(Key);
            repeat
              Inc(Wanted);
            until (Wanted = Size) or Members.Contains(Wanted);
          end;
        AssertEquals(Size, Wanted);
      end;
    end;

    procedure LoopsThatLoseTheirPlaceSaySo;
    begin
      var Members := TSet<Int>.From([0]);
      AssertRaises('EListError', procedure
        begin
          for var Key in Members do
            for var Other := 1 to 100 do
            begin
              Members.Include(Other);
              Members.Exclude(Other - 1);
            end;
        end);
    end;

    procedure StringListIndexFollowsAStack;
    begin
      var Names := TStringList.Create();
      var Model := TList<string>.Create();
      for var Turn := 1 to 5000 do
      begin
        var Name := IntToStr(Random(100));
        AssertEquals(Model.IndexOf(Name), Names.IndexOf(Name));
        if (Model.Count < 30) or (Random(2) = 0) then Model.Insert(Names.Add(Name), Name)
        else
        begin
          Names.Delete(Model.Count - 1);
          Model.Delete(Names.Count);
        end;
      end;
    end;

    procedure ListSurvivesChangesDuringALoop;
    begin
      var Items := TList<Int>.From([1, 2]);
      for var Item in Items do Items.Add(Item);
      AssertEquals('1 2 1 2', Joined(Items));
      for var Item in Items do Items.Clear();
      AssertTrue(Items.IsEmpty());
    end;

    procedure SortIsStable;
    begin
      for var Size in [0, 1, 7, 9, 100, 1025] do
      begin
        var Items := TList<TPoint>.Create();
        for var I := 1 to Size do Items.Add(Point(Random(20), I));
        Items.Sort((A, B) -> A.X - B.X);
        AssertEquals(Size, Items.Count);
        for var I := 1 to Size - 1 do
          AssertTrue(Items[I - 1].X * 10000 + Items[I - 1].Y < Items[I].X * 10000 + Items[I].Y);
      end;
    end;

    procedure SortThatRaisesChangesNothing;
    begin
      var Items := TList<Int>.From([5, 4, 3, 0, 1]);
      AssertRaises('EDivByZero', procedure begin Items.Sort((A, B) -> CompareValue(60 div B, 60 div A)) end);
      AssertEquals('5 4 3 0 1', Joined(Items));
      Items.Sort();
      AssertEquals('0 1 3 4 5', Joined(Items));
    end;

    procedure QueueGrowsWhileWrapped;
    begin
      var Queue := TQueue<string>.Create();
      var Taken := 0;
      for var I := 0 to 299 do
      begin
        Queue.Enqueue(IntToStr(I));
        if I mod 3 <> 0 then Continue;
        AssertEquals(IntToStr(Taken), Queue.Dequeue());
        Inc(Taken);
      end;
      for var I := Taken to 299 do AssertEquals(IntToStr(I), Queue.Dequeue());
      AssertRaises('EListError', procedure begin Queue.Peek() end);
    end;

    procedure DictionaryAgreesWithAList;
    begin
      var Map := TDictionary<string, Int>.Create();
      var Order := TList<string>.Create();
      for var Turn := 1 to 20000 do
      begin
        var Key := IntToStr(Random(300));
        AssertEquals(Order.Contains(Key), Map.ContainsKey(Key));
        if Random(5) < 2 then
        begin
          Map.Remove(Key);
          Order.Remove(Key);
        end
        else
        begin
          if not Order.Contains(Key) then Order.Add(Key);
          Map[Key] := StrToInt(Key);
        end;
        AssertEquals(Order.Count, Map.Count);
        if Turn mod 97 <> 0 then Continue;
        var Seen := TList<string>.Create();
        for var Entry in Map do Seen.Add(IntToStr(Entry.Value));
        AssertEquals(JoinList(Order, ' '), JoinList(Seen, ' '));
        var Index := Random(Order.Count);
        AssertEquals(Order[Index], Map.Keys[Index]);
      end;
    end;

    procedure DictionaryChangesDuringALoop;
    begin
      var Map := TDictionary<Int, Int>.From([1, 2, 3, 4], [10, 20, 30, 40]);
      for var Key in Map.Keys do
        if Odd(Key) then Map.Remove(Key) else Map[Key] := Map[Key] + 1;
      var Left := TList<Int>.Create();
      for var Value in Map.Values do Left.Add(Value);
      AssertEquals('21 41', Joined(Left));
      AssertEquals(-1, match Map.Find(1) of Some(Value): Value; None: -1 end);
    end;

    procedure MissingKeyIsNamed;
    begin
      AssertContains('key "pear" is not', MissingKeyFault<string>('pear'));
      AssertContains('key 7 is not', MissingKeyFault<Integer>(7));
      AssertContains('key is not', MissingKeyFault<TPoint>(Point(1, 2)));
      AssertContains('key is not', MissingKeyFault<Double>(0.5));
      AssertContains('key is not', MissingKeyFault<Pointer>(@RandSeed));
    end;

    procedure RecordsAreKeysByContent;
    begin
      var Points := TSet<TPoint>.From([Point(1, 2), Point(3, 4)]);
      AssertFalse(Points.Add(Point(1, 2)));
      AssertTrue(Points.Add(Point(1, 3)));
      Points.Exclude(Point(3, 4));
      AssertEquals(1, Points.IndexOf(Point(1, 3)));
    end;

    procedure StringListSearchesThroughItsIndex;
    begin
      var Lines := TStringList.Create();
      Lines.CaseSensitive := False;
      for var I := 0 to 199 do Lines.Add('Key' + IntToStr(I mod 100));
      for var I := 0 to 99 do AssertEquals(I, Lines.IndexOf('KEY' + IntToStr(I)));
      Lines.Delete(0);
      Lines.Add('last');
      for var I := 1 to 99 do AssertEquals(I - 1, Lines.IndexOf('key' + IntToStr(I)));
      AssertEquals(99, Lines.IndexOf('key0'));
      AssertEquals(199, Lines.IndexOf('LAST'));
    end;

    procedure StringListTexts;
    begin
      var Lines := TStringList.Create();
      Lines.CommaText := 'b,"a, ""c""",,"d"';
      AssertEquals('b'#10'a, "c"'#10#10'd'#10, Lines.Text);
      AssertEquals('b,"a, ""c""",,d', Lines.CommaText);
      Lines.Text := 'y'#13#10'x'#13#10;
      Lines.Sorted := True;
      AssertEquals('x,y', Lines.CommaText);
      Lines.Duplicates := dupError;
      AssertRaises('EListError', procedure begin Lines.Add('x') end);
    end;

    procedure ExtractedObjectLivesOn;
    begin
      var Objects := TObjectList.Create();
      Objects.Add(Exception.Create('kept'));
      var Taken := Exception(Objects.Extract(Objects[0]));
      AssertEquals('kept', Taken.Message);
      AssertEquals(0, Objects.Count);
    end;
  end;

initialization
  RegisterTest(TCollectionTests);
end.
