package testkit

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property test from a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		Must(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, property)
}
