--- !Missed
Pass:            inline
Name:            TooCostly
DebugLoc:        { File: sum.c, Line: 5, Column: 9 }
Function:        sum
Args:
  - Callee:          _Z5scalei
    DebugLoc:        { File: 'sum.c', Line: 1, Column: 0 }
  - String:          ''' not inlined because too costly to inline'
...
--- !AnalysisFPCommute
Pass:            loop-vectorize
Name:            CantReorderFPOps
DebugLoc:
  File: sum.c
  Line: 5
  Column: 11
Function:        sum
Args:
  - String:          'loop not vectorized: cannot reorder'
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: sum.c, Line: 4, Column: 5 }
Function:        sum
Args:
  - String:          loop not vectorized
...
