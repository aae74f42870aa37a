{ Moving particles held in a list, and a fractal: stresses fields, properties and a main block. }
program particles;

uses
  Generics.Collections;

type
  TParticle = class
  private
    FX, FY, FSpeedX, FSpeedY: Double;
    FBounces: Integer;
    function GetEnergy: Double;
  public
    procedure Advance(Time: Double);
    property Energy: Double read GetEnergy;
    property Bounces: Integer read FBounces;
  end;

var
  Swarm: TList<TParticle>;
  Particle: TParticle;
  Counts: TList<Integer>;
  I, Step, X, Y: Integer;
  Total, Re, Im, Held: Double;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function TParticle.GetEnergy: Double;
begin
  Result := (FSpeedX * FSpeedX + FSpeedY * FSpeedY) / 2;
end;

procedure TParticle.Advance(Time: Double);
begin
  FSpeedY := FSpeedY - 8 * Time;
  FX := FX + FSpeedX * Time;
  FY := FY + FSpeedY * Time;
  if (FX < 0) or (FX > 100) then FSpeedX := -FSpeedX;
  if FY < 0 then
  begin
    FSpeedY := Abs(FSpeedY);
    Inc(FBounces);
  end;
end;

begin
  Swarm := TList<TParticle>.Create();
  Counts := TList<Integer>.Create();
  for I := 1 to 1000 do
  begin
    Particle := TParticle.Create();
    Particle.FX := NextRandom(100);
    Particle.FY := NextRandom(100);
    Particle.FSpeedX := NextRandom(20) - 10;
    Swarm.Add(Particle);
    Counts.Add(0);
  end;
  Total := 0;
  for Step := 1 to 5000 do
  begin
    for I := 0 to Swarm.Count - 1 do Swarm[I].Advance(0.015625);
    for Particle in Swarm do Total := Total + Particle.Energy;
    for I := 0 to Swarm.Count - 1 do Counts[I] := Counts[I] + Swarm[I].Bounces;
  end;
  WriteLn(Trunc(Total), ' ', Counts[500]);
  I := 0;
  for Y := -128 to 127 do
    for X := -256 to 127 do
    begin
      Re := 0;
      Im := 0;
      Step := 0;
      while (Step < 200) and (Re * Re + Im * Im <= 4) do
      begin
        Held := Re * Re - Im * Im + X / 128;
        Im := 2 * Re * Im + Y / 128;
        Re := Held;
        Inc(Step);
      end;
      Inc(I, Step);
    end;
  WriteLn(I);
end.
