// Message digests and authentication codes. Each comes as raw bytes, or as lower-case hexadecimal.
unit Security.Crypto;

{$R-}

interface

// SHA-256 (FIPS 180-4): 32 bytes.
function Sha256(const Data: string): string;
function Sha256Hex(const Data: string): string;
// SHA-1: 20 bytes. Collisions can be made, so use it only where a format demands it.
function Sha1(const Data: string): string;
function Sha1Hex(const Data: string): string;
// MD5 (RFC 1321): 16 bytes. Collisions can be made, so use it only where a format demands it.
function Md5(const Data: string): string;
function Md5Hex(const Data: string): string;
// HMAC (RFC 2104) over SHA-256: 32 bytes.
function HmacSha256(const Key, Data: string): string;
function HmacSha256Hex(const Key, Data: string): string;
// A = B, in a time that depends only on their lengths.
function ConstantTimeEqual(const A, B: string): Boolean;

implementation

uses Core.Bytes, Core.Intrinsics, Internal.Text, Math;

type
  TState = array[0..7] of UInt32;
  TBlock = array[0..15] of UInt32;
  PBlock = ^TBlock;
  TCompress = procedure(var State: TState; Block: PBlock);

const
  BlockSize = 64;
  // MD5 starts from the first four.
  Sha1Start: TState = ($67452301, $EFCDAB89, $98BADCFE, $10325476, $C3D2E1F0, 0, 0, 0);
  Sha256Start: TState = (
    $6A09E667, $BB67AE85, $3C6EF372, $A54FF53A, $510E527F, $9B05688C, $1F83D9AB, $5BE0CD19);
  Sha256Roots: array[0..63] of UInt32 = (
    $428A2F98, $71374491, $B5C0FBCF, $E9B5DBA5, $3956C25B, $59F111F1, $923F82A4, $AB1C5ED5,
    $D807AA98, $12835B01, $243185BE, $550C7DC3, $72BE5D74, $80DEB1FE, $9BDC06A7, $C19BF174,
    $E49B69C1, $EFBE4786, $0FC19DC6, $240CA1CC, $2DE92C6F, $4A7484AA, $5CB0A9DC, $76F988DA,
    $983E5152, $A831C66D, $B00327C8, $BF597FC7, $C6E00BF3, $D5A79147, $06CA6351, $14292967,
    $27B70A85, $2E1B2138, $4D2C6DFC, $53380D13, $650A7354, $766A0ABB, $81C2C92E, $92722C85,
    $A2BFE8A1, $A81A664B, $C24B8B70, $C76C51A3, $D192E819, $D6990624, $F40E3585, $106AA070,
    $19A4C116, $1E376C08, $2748774C, $34B0BCB5, $391C0CB3, $4ED8AA4A, $5B9CCA4F, $682E6FF3,
    $748F82EE, $78A5636F, $84C87814, $8CC70208, $90BEFFFA, $A4506CEB, $BEF9A3F7, $C67178F2);
  Md5Sines: array[0..63] of UInt32 = (
    $D76AA478, $E8C7B756, $242070DB, $C1BDCEEE, $F57C0FAF, $4787C62A, $A8304613, $FD469501,
    $698098D8, $8B44F7AF, $FFFF5BB1, $895CD7BE, $6B901122, $FD987193, $A679438E, $49B40821,
    $F61E2562, $C040B340, $265E5A51, $E9B6C7AA, $D62F105D, $02441453, $D8A1E681, $E7D3FBC8,
    $21E1CDE6, $C33707D6, $F4D50D87, $455A14ED, $A9E3E905, $FCEFA3F8, $676F02D9, $8D2A4C8A,
    $FFFA3942, $8771F681, $6D9D6122, $FDE5380C, $A4BEEA44, $4BDECFA9, $F6BB4B60, $BEBFBC70,
    $289B7EC6, $EAA127FA, $D4EF3085, $04881D05, $D9D4D039, $E6DB99E5, $1FA27CF8, $C4AC5665,
    $F4292244, $432AFF97, $AB9423A7, $FC93A039, $655B59C3, $8F0CCC92, $FFEFF47D, $85845DD1,
    $6FA87E4F, $FE2CE6E0, $A3014314, $4E0811A1, $F7537E82, $BD3AF235, $2AD7D2BB, $EB86D391);

function RotateLeft(X: UInt32; Count: Int): UInt32; inline;
begin
  Result := (X shl Count) or (X shr (32 - Count));
end;

function RotateRight(X: UInt32; Count: Int): UInt32; inline;
begin
  Result := RotateLeft(X, 32 - Count);
end;

function Swapped(X: UInt32): UInt32; inline;
begin
  Result := ByteSwap(X) shr 32;
end;

function Choose(X, Y, Z: UInt32): UInt32; inline;
begin
  Result := Z xor (X and (Y xor Z));
end;

function Parity(X, Y, Z: UInt32): UInt32; inline;
begin
  Result := Y xor Z xor X;
end;

function Majority(X, Y, Z: UInt32): UInt32; inline;
begin
  Result := (Y and Z) or (X and (Y or Z));
end;

// In all three algorithms the variables change roles from step to step, instead of being moved.
procedure CompressMd5(var State: TState; Block: PBlock);
begin
  var A := State[0];
  var B := State[1];
  var C := State[2];
  var D := State[3];
  for var Turn := 0 to 3 do
  begin
    var I := 4 * Turn;
    A := B + RotateLeft(A + Md5Sines[I] + Block^[I] + Choose(B, C, D), 7);
    D := A + RotateLeft(D + Md5Sines[I + 1] + Block^[I + 1] + Choose(A, B, C), 12);
    C := D + RotateLeft(C + Md5Sines[I + 2] + Block^[I + 2] + Choose(D, A, B), 17);
    B := C + RotateLeft(B + Md5Sines[I + 3] + Block^[I + 3] + Choose(C, D, A), 22);
  end;
  for var Turn := 4 to 7 do
  begin
    var I := 4 * Turn;
    A := B + RotateLeft(A + Md5Sines[I] + Block^[(5 * I + 1) and 15] + Choose(D, B, C), 5);
    D := A + RotateLeft(D + Md5Sines[I + 1] + Block^[(5 * I + 6) and 15] + Choose(C, A, B), 9);
    C := D + RotateLeft(C + Md5Sines[I + 2] + Block^[(5 * I + 11) and 15] + Choose(B, D, A), 14);
    B := C + RotateLeft(B + Md5Sines[I + 3] + Block^[(5 * I) and 15] + Choose(A, C, D), 20);
  end;
  for var Turn := 8 to 11 do
  begin
    var I := 4 * Turn;
    A := B + RotateLeft(A + Md5Sines[I] + Block^[(3 * I + 5) and 15] + Parity(B, C, D), 4);
    D := A + RotateLeft(D + Md5Sines[I + 1] + Block^[(3 * I + 8) and 15] + Parity(A, B, C), 11);
    C := D + RotateLeft(C + Md5Sines[I + 2] + Block^[(3 * I + 11) and 15] + Parity(D, A, B), 16);
    B := C + RotateLeft(B + Md5Sines[I + 3] + Block^[(3 * I + 14) and 15] + Parity(C, D, A), 23);
  end;
  for var Turn := 12 to 15 do
  begin
    var I := 4 * Turn;
    A := B + RotateLeft(A + Md5Sines[I] + Block^[(7 * I) and 15] + (C xor (B or not D)), 6);
    D := A + RotateLeft(D + Md5Sines[I + 1] + Block^[(7 * I + 7) and 15] + (B xor (A or not C)), 10);
    C := D + RotateLeft(C + Md5Sines[I + 2] + Block^[(7 * I + 14) and 15] + (A xor (D or not B)), 15);
    B := C + RotateLeft(B + Md5Sines[I + 3] + Block^[(7 * I + 5) and 15] + (D xor (C or not A)), 21);
  end;
  Inc(State[0], A);
  Inc(State[1], B);
  Inc(State[2], C);
  Inc(State[3], D);
end;

procedure Sha1Step(A: UInt32; var B, E: UInt32; Mix: UInt32); inline;
begin
  E := E + Mix + RotateLeft(A, 5);
  B := RotateLeft(B, 30);
end;

procedure CompressSha1(var State: TState; Block: PBlock);
var
  W: array[0..79] of UInt32;
begin
  for var I := 0 to 15 do W[I] := Swapped(Block^[I]);
  for var I := 16 to 79 do W[I] := RotateLeft(W[I - 16] xor W[I - 14] xor W[I - 8] xor W[I - 3], 1);
  var A := State[0];
  var B := State[1];
  var C := State[2];
  var D := State[3];
  var E := State[4];
  for var Turn := 0 to 3 do
  begin
    Sha1Step(A, B, E, Choose(B, C, D) + $5A827999 + W[5 * Turn]);
    Sha1Step(E, A, D, Choose(A, B, C) + $5A827999 + W[5 * Turn + 1]);
    Sha1Step(D, E, C, Choose(E, A, B) + $5A827999 + W[5 * Turn + 2]);
    Sha1Step(C, D, B, Choose(D, E, A) + $5A827999 + W[5 * Turn + 3]);
    Sha1Step(B, C, A, Choose(C, D, E) + $5A827999 + W[5 * Turn + 4]);
  end;
  for var Turn := 4 to 7 do
  begin
    Sha1Step(A, B, E, Parity(B, C, D) + $6ED9EBA1 + W[5 * Turn]);
    Sha1Step(E, A, D, Parity(A, B, C) + $6ED9EBA1 + W[5 * Turn + 1]);
    Sha1Step(D, E, C, Parity(E, A, B) + $6ED9EBA1 + W[5 * Turn + 2]);
    Sha1Step(C, D, B, Parity(D, E, A) + $6ED9EBA1 + W[5 * Turn + 3]);
    Sha1Step(B, C, A, Parity(C, D, E) + $6ED9EBA1 + W[5 * Turn + 4]);
  end;
  for var Turn := 8 to 11 do
  begin
    Sha1Step(A, B, E, Majority(B, C, D) + $8F1BBCDC + W[5 * Turn]);
    Sha1Step(E, A, D, Majority(A, B, C) + $8F1BBCDC + W[5 * Turn + 1]);
    Sha1Step(D, E, C, Majority(E, A, B) + $8F1BBCDC + W[5 * Turn + 2]);
    Sha1Step(C, D, B, Majority(D, E, A) + $8F1BBCDC + W[5 * Turn + 3]);
    Sha1Step(B, C, A, Majority(C, D, E) + $8F1BBCDC + W[5 * Turn + 4]);
  end;
  for var Turn := 12 to 15 do
  begin
    Sha1Step(A, B, E, Parity(B, C, D) + $CA62C1D6 + W[5 * Turn]);
    Sha1Step(E, A, D, Parity(A, B, C) + $CA62C1D6 + W[5 * Turn + 1]);
    Sha1Step(D, E, C, Parity(E, A, B) + $CA62C1D6 + W[5 * Turn + 2]);
    Sha1Step(C, D, B, Parity(D, E, A) + $CA62C1D6 + W[5 * Turn + 3]);
    Sha1Step(B, C, A, Parity(C, D, E) + $CA62C1D6 + W[5 * Turn + 4]);
  end;
  Inc(State[0], A);
  Inc(State[1], B);
  Inc(State[2], C);
  Inc(State[3], D);
  Inc(State[4], E);
end;

procedure Sha256Step(A, B, C: UInt32; var D: UInt32; E, F, G: UInt32; var H: UInt32; Mix: UInt32); inline;
begin
  H := H + Mix + Choose(E, F, G) + Parity(RotateRight(E, 6), RotateRight(E, 11), RotateRight(E, 25));
  D := D + H;
  H := H + Majority(A, B, C) + Parity(RotateRight(A, 2), RotateRight(A, 13), RotateRight(A, 22));
end;

procedure CompressSha256(var State: TState; Block: PBlock);
var
  W: array[0..63] of UInt32;
begin
  for var I := 0 to 15 do W[I] := Swapped(Block^[I]);
  for var I := 16 to 63 do
  begin
    var Far := W[I - 15];
    var Near := W[I - 2];
    W[I] := W[I - 16] + W[I - 7] + Parity(RotateRight(Far, 7), RotateRight(Far, 18), Far shr 3) +
      Parity(RotateRight(Near, 17), RotateRight(Near, 19), Near shr 10);
  end;
  var A := State[0];
  var B := State[1];
  var C := State[2];
  var D := State[3];
  var E := State[4];
  var F := State[5];
  var G := State[6];
  var H := State[7];
  for var Turn := 0 to 7 do
  begin
    var I := 8 * Turn;
    Sha256Step(A, B, C, D, E, F, G, H, W[I] + Sha256Roots[I]);
    Sha256Step(H, A, B, C, D, E, F, G, W[I + 1] + Sha256Roots[I + 1]);
    Sha256Step(G, H, A, B, C, D, E, F, W[I + 2] + Sha256Roots[I + 2]);
    Sha256Step(F, G, H, A, B, C, D, E, W[I + 3] + Sha256Roots[I + 3]);
    Sha256Step(E, F, G, H, A, B, C, D, W[I + 4] + Sha256Roots[I + 4]);
    Sha256Step(D, E, F, G, H, A, B, C, W[I + 5] + Sha256Roots[I + 5]);
    Sha256Step(C, D, E, F, G, H, A, B, W[I + 6] + Sha256Roots[I + 6]);
    Sha256Step(B, C, D, E, F, G, H, A, W[I + 7] + Sha256Roots[I + 7]);
  end;
  Inc(State[0], A);
  Inc(State[1], B);
  Inc(State[2], C);
  Inc(State[3], D);
  Inc(State[4], E);
  Inc(State[5], F);
  Inc(State[6], G);
  Inc(State[7], H);
end;

// Compresses Data, a 1 bit, zeros and the length in bits, and gives the first Size bytes of the state.
function Digest(const Data: string; State: TState; Compress: TCompress; Size: Int; BigEndian: Boolean): string;
var
  Tail: array[0..15] of UInt64;
begin
  for var I := 0 to Length(Data) div BlockSize - 1 do Compress(State, PBlock(PChar(Data) + I * BlockSize));
  var Left := Length(Data) mod BlockSize;
  MoveBytes(PChar(Data) + (Length(Data) - Left), @Tail, Left);
  PChar(@Tail)[Left] := $80;
  var Last := Ord(Left >= BlockSize - 8);
  var Bits := UInt64(Length(Data)) * 8;
  if BigEndian then Bits := ByteSwap(Bits);
  Tail[8 * Last + 7] := Bits;
  for var I := 0 to Last do Compress(State, PBlock(@Tail[8 * I]));
  if BigEndian then
    for var I := 0 to High(State) do State[I] := Swapped(State[I]);
  SetLength(Result, Size);
  MoveBytes(@State, PChar(Result), Size);
end;

function Sha256(const Data: string): string;
begin
  Result := Digest(Data, Sha256Start, @CompressSha256, 32, True);
end;

function Sha1(const Data: string): string;
begin
  Result := Digest(Data, Sha1Start, @CompressSha1, 20, True);
end;

function Md5(const Data: string): string;
begin
  Result := Digest(Data, Sha1Start, @CompressMd5, 16, False);
end;

function PaddedKey(const Key: string; Mask: Int): string;
begin
  SetLength(Result, BlockSize);
  for var I := 0 to BlockSize - 1 do Result[I] := OrdAt(Key, I) xor Mask;
end;

function HmacSha256(const Key, Data: string): string;
begin
  if Length(Key) > BlockSize then Exit(HmacSha256(Sha256(Key), Data));
  Result := Sha256(PaddedKey(Key, $5C) + Sha256(PaddedKey(Key, $36) + Data));
end;

function Sha256Hex(const Data: string): string;
begin
  Result := ToHex(Sha256(Data));
end;

function Sha1Hex(const Data: string): string;
begin
  Result := ToHex(Sha1(Data));
end;

function Md5Hex(const Data: string): string;
begin
  Result := ToHex(Md5(Data));
end;

function HmacSha256Hex(const Key, Data: string): string;
begin
  Result := ToHex(HmacSha256(Key, Data));
end;

function ConstantTimeEqual(const A, B: string): Boolean;
begin
  var Difference := Length(A) xor Length(B);
  for var I := 0 to Min(High(A), High(B)) do Difference := Difference or (A[I] xor B[I]);
  Result := Difference = 0;
end;

end.
