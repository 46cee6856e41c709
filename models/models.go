// Package models holds the weights that ship in the program.
package models

import _ "embed"

// Wheat is the bundled detector. Its card is wheat.md.
//
//go:embed wheat.onnx
var Wheat []byte
