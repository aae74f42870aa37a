{ Tracing rays among spheres: stresses record operators and floats. }
program rays;

type
  TVector = record
    X, Y, Z: Double;
    class operator Add(const A, B: TVector): TVector;
    class operator Subtract(const A, B: TVector): TVector;
    class operator Multiply(const A: TVector; K: Double): TVector;
  end;
  TRay = record
    Origin, Direction: TVector;
  end;
  TSphere = record
    Centre: TVector;
    Radius: Double;
  end;

var
  Spheres: array of TSphere;

function Vector(X, Y, Z: Double): TVector;
begin
  Result.X := X;
  Result.Y := Y;
  Result.Z := Z;
end;

class operator TVector.Add(const A, B: TVector): TVector;
begin
  Result := Vector(A.X + B.X, A.Y + B.Y, A.Z + B.Z);
end;

class operator TVector.Subtract(const A, B: TVector): TVector;
begin
  Result := Vector(A.X - B.X, A.Y - B.Y, A.Z - B.Z);
end;

class operator TVector.Multiply(const A: TVector; K: Double): TVector;
begin
  Result := Vector(A.X * K, A.Y * K, A.Z * K);
end;

function Dot(const A, B: TVector): Double;
begin
  Result := A.X * B.X + A.Y * B.Y + A.Z * B.Z;
end;

function Normalised(const A: TVector): TVector;
begin
  Result := A * (1 / Sqrt(Dot(A, A)));
end;

function Hits(const Sphere: TSphere; const Ray: TRay; out Distance: Double): Boolean;
var
  Offset: TVector;
  B, D: Double;
begin
  Offset := Sphere.Centre - Ray.Origin;
  B := Dot(Offset, Ray.Direction);
  D := B * B - Dot(Offset, Offset) + Sphere.Radius * Sphere.Radius;
  if D < 0 then Exit(False);
  Distance := B - Sqrt(D);
  Result := Distance > 0.0625;
end;

function Trace(const Ray: TRay; Depth: Integer): TVector;
var
  I, Best: Integer;
  Nearest, Distance: Double;
  Normal: TVector;
  Bounce: TRay;
begin
  Best := -1;
  Nearest := 1000000;
  for I := 0 to High(Spheres) do
    if Hits(Spheres[I], Ray, Distance) and (Distance < Nearest) then
    begin
      Nearest := Distance;
      Best := I;
    end;
  if (Best < 0) or (Depth = 0) then Exit(Vector(0.5, 0.75, 1) * Abs(Ray.Direction.Y));
  Bounce.Origin := Ray.Origin + Ray.Direction * Nearest;
  Normal := Normalised(Bounce.Origin - Spheres[Best].Centre);
  Bounce.Direction := Ray.Direction - Normal * (2 * Dot(Normal, Ray.Direction));
  Result := Vector(1, 0.5, 0.25) * Abs(Normal.Y) + Trace(Bounce, Depth - 1) * 0.5;
end;

procedure Run;
var
  X, Y: Integer;
  Ray: TRay;
  Total: TVector;
begin
  SetLength(Spheres, 16);
  for X := 0 to 15 do
  begin
    Spheres[X].Centre := Vector(X mod 4 * 2 - 3, X div 4 * 2 - 3, 8 + X mod 3);
    Spheres[X].Radius := 0.875;
  end;
  Total := Vector(0, 0, 0);
  Ray.Origin := Total;
  for Y := -256 to 255 do
    for X := -256 to 255 do
    begin
      Ray.Direction := Normalised(Vector(X / 512, Y / 512, 1));
      Total := Total + Trace(Ray, 4);
    end;
  WriteLn(Trunc(Total.X), ' ', Trunc(Total.Y), ' ', Trunc(Total.Z));
end;

begin
  Run();
end.
