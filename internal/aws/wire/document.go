package wire

// Document is an input or an output as the AWS CLI shows it in JSON. Numbers are float64, which
// is all that JMESPath knows. Times are in RFC 3339, and blobs in base64.
type Document = map[string]any
