package redact

import "regexp"

var secretName = regexp.MustCompile(`(?i)secret|token|password|access_?key`)

// SecretName reports whether a variable's name, or a path to it, says that its value is a credential.
func SecretName(name string) bool { return secretName.MatchString(name) }
