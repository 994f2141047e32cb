{ Shell sort: insertion sorts over ever smaller gaps. }
program ShellSortExample;

const
  Count = 300000;

var
  Values: array[0..Count - 1] of LongInt;

procedure ShellSort;
var
  Gap, I, J, Value: LongInt;
begin
  Gap := Count div 2;
  while Gap > 0 do
  begin
    for I := Gap to Count - 1 do
    begin
      Value := Values[I];
      J := I;
      while (J >= Gap) and (Values[J - Gap] > Value) do
      begin
        Values[J] := Values[J - Gap];
        J := J - Gap;
      end;
      Values[J] := Value;
    end;
    Gap := Gap div 2;
  end;
end;

var
  Seed: Int64 = 1;
  I: LongInt;
begin
  for I := 0 to Count - 1 do
  begin
    Seed := Seed * 48271 mod 2147483647;
    Values[I] := Seed;
  end;
  ShellSort;
  WriteLn('median ', Values[Count div 2]);
end.
