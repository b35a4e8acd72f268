package fact

import "math"

// Memory is how many bytes a scan may take. Go cannot recover from running out,
// so the readers lower their limits to fit, and leave gaps. A program that runs
// under a cap sets it once, before its first scan.
var Memory int64 = math.MaxInt64
