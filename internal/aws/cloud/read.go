package cloud

import "regexp"

var readVerb = regexp.MustCompile(`^(Admin|Batch)?(Describe|Get|List|Head|Search|Lookup|Query|Scan)([A-Z]|$)`)

// IsRead reports whether an operation changes nothing. Every other call is a write. It goes by
// the verb, because most models do not mark their reads.
func IsRead(action string) bool { return readVerb.MatchString(action) }
