// Two modules that instantiate one generic class share its identity and its static variables.
program InstancesAgree;

uses Counted, Maker;

begin
  var Theirs := Make();
  var Ours := TCounted<Int>.Create();
  WriteLn(Ord(Theirs is TCounted<Int>), Ord(Theirs is TCounted<string>), Ord(Ours.ClassType = Theirs.ClassType));
  WriteLn(TCounted<Int>.Made, ' ', MadeHere(), ' ', TCounted<string>.Made);
end.
