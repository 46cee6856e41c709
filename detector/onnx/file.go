package onnx

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Type is an ONNX element type.
type Type int

// The element types that detectors use.
const (
	Float Type = 1
	Byte  Type = 2
	Half  Type = 10
)

// Field numbers from onnx.proto.
const (
	modelGraph, modelMetadata                                = 7, 14
	entryKey, entryValue                                     = 1, 2
	graphNode, graphInitializer, graphInput, graphOutput     = 1, 5, 11, 12
	initializerName, initializerRaw, initializerExternalData = 8, 9, 13
	valueName, valueType                                     = 1, 2
	typeTensor, tensorElement, tensorShape                   = 1, 1, 2
	shapeDimension, dimensionValue                           = 1, 1
	nodeInput, nodeOutput, nodeOperator, nodeAttribute       = 1, 2, 4, 5
	attributeName, attributeInt, attributeType, intTypeTag   = 1, 3, 20, 2
)

// Port is an input or output. A dimension that is not fixed is 0.
type Port struct {
	Name  string
	Type  Type
	Shape []int64
}

// File is an ONNX model, described without the runtime and without loading its weights.
type File struct {
	Inputs, Outputs []Port
	Metadata        map[string]string
	data            []byte
}

// ErrDamaged means that a file is not an ONNX model, or not all of one.
var ErrDamaged = errors.New("it is damaged, cut short or not an ONNX model; export or copy it again")

// Describe reads a model's inputs, outputs and metadata.
func Describe(data []byte) (*File, error) {
	var p parser
	f := &File{Metadata: map[string]string{}, data: data}
	for _, entry := range p.all(data, modelMetadata) {
		f.Metadata[string(p.one(entry, entryKey))] = string(p.one(entry, entryValue))
	}
	weights := map[string]bool{}
	for _, graph := range p.all(data, modelGraph) {
		for _, weight := range p.all(graph, graphInitializer) {
			if p.one(weight, initializerExternalData) != nil {
				return nil, errors.New("its weights are in a separate file; export it as one file")
			}
			weights[string(p.one(weight, initializerName))] = true
		}
		f.Inputs = append(f.Inputs, p.ports(graph, graphInput)...)
		f.Outputs = append(f.Outputs, p.ports(graph, graphOutput)...)
	}
	// Old exporters list weights among the inputs.
	f.Inputs = slices.DeleteFunc(f.Inputs, func(port Port) bool { return weights[port.Name] })
	if p.damaged || len(f.Inputs) == 0 || len(f.Outputs) == 0 {
		return nil, ErrDamaged
	}
	return f, nil
}

// Program asks for some outputs, as float. Protocol buffers merge when joined, so a Cast
// for each output of another type is added by appending it to the file.
func (f *File) Program(outputs ...Port) Program {
	program := Program{Model: f.data}
	for _, port := range f.Inputs {
		program.Inputs = append(program.Inputs, port.Name)
	}
	for _, port := range outputs {
		name := port.Name
		if port.Type != Float {
			name += "/as float"
			to := slices.Concat(text(attributeName, "to"), number(attributeInt, int(Float)), number(attributeType, intTypeTag))
			node := message(graphNode, text(nodeInput, port.Name), text(nodeOutput, name), text(nodeOperator, "Cast"), message(nodeAttribute, to))
			output := message(graphOutput, text(valueName, name), message(valueType, message(typeTensor, number(tensorElement, int(Float)))))
			program.Model = slices.Concat(program.Model, message(modelGraph, node, output))
		}
		program.Outputs = append(program.Outputs, name)
	}
	return program
}

// Weights are the bytes of a named tensor, or nil.
func (f *File) Weights(name string) []byte {
	var p parser
	for _, graph := range p.all(f.data, modelGraph) {
		for _, weight := range p.all(graph, graphInitializer) {
			if string(p.one(weight, initializerName)) == name {
				return p.one(weight, initializerRaw)
			}
		}
	}
	return nil
}

// With is the file with other values for one tensor, and one entry of metadata in place of all.
func (f *File) With(name string, weights []byte, key, value string) []byte {
	changed := &File{}
	for rest := f.data; len(rest) > 0; {
		field, _, length := protowire.ConsumeField(rest)
		if field != modelMetadata {
			changed.data = append(changed.data, rest[:length]...)
		}
		rest = rest[length:]
	}
	copy(changed.Weights(name), weights)
	return append(changed.data, message(modelMetadata, text(entryKey, key), text(entryValue, value))...)
}

func message(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

func text(field protowire.Number, value string) []byte { return message(field, []byte(value)) }

func number(field protowire.Number, value int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), uint64(value))
}

// parser remembers whether anything it read was malformed.
type parser struct{ damaged bool }

// all gives every value of a field: the content of a message or string, or the bytes of a varint.
func (p *parser) all(data []byte, field protowire.Number) [][]byte {
	var values [][]byte
	for len(data) > 0 {
		found, wire, length := protowire.ConsumeField(data)
		if length < 0 {
			p.damaged = true
			return nil
		}
		if found == field {
			_, _, tag := protowire.ConsumeTag(data)
			value := data[tag:length]
			if wire == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, value)
		}
		data = data[length:]
	}
	return values
}

func (p *parser) one(data []byte, field protowire.Number) []byte {
	if values := p.all(data, field); len(values) > 0 {
		return values[len(values)-1]
	}
	return nil
}

func (p *parser) integer(data []byte, field protowire.Number) int64 {
	v, _ := protowire.ConsumeVarint(p.one(data, field))
	return max(0, int64(v))
}

func (p *parser) ports(graph []byte, field protowire.Number) []Port {
	var ports []Port
	for _, value := range p.all(graph, field) {
		tensor := p.one(p.one(value, valueType), typeTensor)
		port := Port{Name: string(p.one(value, valueName)), Type: Type(p.integer(tensor, tensorElement))}
		for _, dimension := range p.all(p.one(tensor, tensorShape), shapeDimension) {
			port.Shape = append(port.Shape, p.integer(dimension, dimensionValue))
		}
		ports = append(ports, port)
	}
	return ports
}
