// Package prow holds the tests of the job definitions, the Spyglass settings and the job image's entrypoint.
package prow
