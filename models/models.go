// Package models holds the weights that ship in the program.
package models

import _ "embed"

// Wheat is the bundled detector. Its card is wheat.md.
//
//go:embed wheat.onnx
var Wheat []byte

// Learner is the model that learning starts from, and Lesson the graph that makes one step
// of it. Their card is learner.md.
var (
	//go:embed learner.onnx
	Learner []byte
	//go:embed lesson.onnx
	Lesson []byte
)
