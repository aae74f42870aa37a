{ Shortest paths and components: stresses a heap, a queue and arrays that are fields. }
program graphs;

uses
  Generics.Collections;

const
  NodeCount = 20000;

type
  TEdge = record
    Target, Weight: Integer;
  end;
  THeap = class
    Items: array of TEdge;
    Count: Integer;
    procedure Push(Target, Weight: Integer);
    function Pop: TEdge;
  end;
  TGraph = class
    Edges: array of array of TEdge;
    Parent: array of Integer;
    procedure Connect(A, B, Weight: Integer);
    function Root(Node: Integer): Integer;
    function Dijkstra(Start: Integer): Int64;
    function Hops(Start: Integer): Int64;
  end;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

procedure THeap.Push(Target, Weight: Integer);
var
  I: Integer;
begin
  if Count = Length(Items) then SetLength(Items, 2 * Count + 16);
  I := Count;
  Inc(Count);
  while (I > 0) and (Items[(I - 1) div 2].Weight > Weight) do
  begin
    Items[I] := Items[(I - 1) div 2];
    I := (I - 1) div 2;
  end;
  Items[I].Target := Target;
  Items[I].Weight := Weight;
end;

function THeap.Pop: TEdge;
var
  I, Child: Integer;
  Last: TEdge;
begin
  Result := Items[0];
  Dec(Count);
  Last := Items[Count];
  I := 0;
  while 2 * I + 1 < Count do
  begin
    Child := 2 * I + 1;
    if (Child + 1 < Count) and (Items[Child + 1].Weight < Items[Child].Weight) then Inc(Child);
    if Items[Child].Weight >= Last.Weight then Break;
    Items[I] := Items[Child];
    I := Child;
  end;
  Items[I] := Last;
end;

function TGraph.Root(Node: Integer): Integer;
begin
  while Parent[Node] <> Node do
  begin
    Parent[Node] := Parent[Parent[Node]];
    Node := Parent[Node];
  end;
  Result := Node;
end;

procedure TGraph.Connect(A, B, Weight: Integer);
begin
  SetLength(Edges[A], Length(Edges[A]) + 1);
  Edges[A][High(Edges[A])].Target := B;
  Edges[A][High(Edges[A])].Weight := Weight;
  A := Root(A);
  Parent[A] := Root(B);
end;

function TGraph.Dijkstra(Start: Integer): Int64;
var
  Cost: array of Integer;
  Heap: THeap;
  Top, Edge: TEdge;
  I: Integer;
begin
  SetLength(Cost, NodeCount);
  for I := 0 to High(Cost) do Cost[I] := 1000000000;
  Heap := THeap.Create();
  Cost[Start] := 0;
  Heap.Push(Start, 0);
  Result := 0;
  while Heap.Count > 0 do
  begin
    Top := Heap.Pop();
    if Top.Weight > Cost[Top.Target] then Continue;
    Inc(Result, Top.Weight);
    for Edge in Edges[Top.Target] do
      if Top.Weight + Edge.Weight < Cost[Edge.Target] then
      begin
        Cost[Edge.Target] := Top.Weight + Edge.Weight;
        Heap.Push(Edge.Target, Cost[Edge.Target]);
      end;
  end;
end;

function TGraph.Hops(Start: Integer): Int64;
var
  Depth: array of Integer;
  Queue: TQueue<Integer>;
  Node, I: Integer;
begin
  SetLength(Depth, NodeCount);
  Queue := TQueue<Integer>.Create();
  Queue.Enqueue(Start);
  Depth[Start] := 1;
  Result := 0;
  while Queue.Count > 0 do
  begin
    Node := Queue.Dequeue();
    Inc(Result, Depth[Node]);
    for I := 0 to High(Edges[Node]) do
      if Depth[Edges[Node][I].Target] = 0 then
      begin
        Depth[Edges[Node][I].Target] := Depth[Node] + 1;
        Queue.Enqueue(Edges[Node][I].Target);
      end;
  end;
end;

procedure Run;
var
  Graph: TGraph;
  I, Target: Integer;
  Sum: Int64;
begin
  Graph := TGraph.Create();
  SetLength(Graph.Edges, NodeCount);
  SetLength(Graph.Parent, NodeCount);
  for I := 0 to NodeCount - 1 do Graph.Parent[I] := I;
  for I := 0 to 6 * NodeCount - 1 do
  begin
    Target := NextRandom(NodeCount);
    Graph.Connect(I mod NodeCount, Target, 1 + NextRandom(100));
  end;
  Sum := 0;
  for I := 1 to 20 do Sum := Sum + Graph.Dijkstra(I) + Graph.Hops(I) + Graph.Root(I);
  WriteLn(Sum);
end;

begin
  Run();
end.
