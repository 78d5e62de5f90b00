package wire

import "github.com/ackdrift/ackdrift/internal/document"

// Document is an input or an output.
type Document = document.Object
