package storage

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/earmark/earmark/annotation"
)

var (
	order      = binary.LittleEndian
	errBadBlob = errors.New("a photo's boxes are damaged")
)

// Origin says where a box came from.
type Origin uint8

// The values are stored.
const (
	Drawn    Origin = 0 // by a person, here or in another tool
	Proposed Origin = 1 // by the model, and left as it was
	Adjusted Origin = 2 // by the model, then moved, resized or relabelled
	Rejected Origin = 3 // by the model, then deleted; kept so that it is not suggested again
)

// Box is a box that a person can edit.
type Box struct {
	ID ID
	annotation.Rect
	Label  ID
	Origin Origin
}

// Boxes are stored as one blob for each photo.
type Boxes []Box

// Kept is a copy without the rejected ones.
func (b Boxes) Kept() Boxes {
	return slices.DeleteFunc(slices.Clone(b), func(box Box) bool { return box.Origin == Rejected })
}

const boxBytes = 16 + 4*8 + 16 + 1

func (b Boxes) encode() []byte {
	data := make([]byte, 0, len(b)*boxBytes)
	for _, box := range b {
		data = append(data, box.ID[:]...)
		for _, edge := range [...]float64{box.Left, box.Top, box.Right, box.Bottom} {
			data = order.AppendUint64(data, math.Float64bits(edge))
		}
		data = append(append(data, box.Label[:]...), byte(box.Origin))
	}
	return data
}

func (b *Boxes) decode(data []byte) error {
	if len(data)%boxBytes != 0 {
		return errBadBlob
	}
	*b = make(Boxes, len(data)/boxBytes)
	for i := range *b {
		d := data[i*boxBytes:]
		edge := func(n int) float64 { return math.Float64frombits(order.Uint64(d[16+8*n:])) }
		rect := annotation.Rect{Left: edge(0), Top: edge(1), Right: edge(2), Bottom: edge(3)}
		(*b)[i] = Box{ID(d[:16]), rect, ID(d[48:64]), Origin(d[64])}
	}
	return nil
}

// MarshalText puts the blob in the journal's JSON.
func (b *Boxes) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, b.encode()), nil
}

// UnmarshalText is the inverse of MarshalText.
func (b *Boxes) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	return errors.Join(err, b.decode(data))
}

// Scored is a run's boxes on one photo, best first. They stay packed, since a session holds
// millions and most are below the threshold.
type Scored []byte

const scoredBytes = 6 * 4

// Pack packs boxes that are in order of falling score.
func Pack(boxes []annotation.Box) Scored {
	data := make(Scored, 0, len(boxes)*scoredBytes)
	for _, b := range boxes {
		for _, v := range [...]float64{b.Left, b.Top, b.Right, b.Bottom, b.Score} {
			data = order.AppendUint32(data, math.Float32bits(float32(v)))
		}
		data = order.AppendUint32(data, uint32(b.Label))
	}
	return data
}

// At is one box, whose label is the model's class.
func (s Scored) At(i int) annotation.Box {
	d := s[i*scoredBytes:]
	v := func(n int) float64 { return float64(math.Float32frombits(order.Uint32(d[4*n:]))) }
	rect := annotation.Rect{Left: v(0), Top: v(1), Right: v(2), Bottom: v(3)}
	return annotation.Box{Rect: rect, Score: v(4), Label: int(order.Uint32(d[20:]))}
}

// Len is the number of boxes.
func (s Scored) Len() int { return len(s) / scoredBytes }

// Above is the number of boxes that reach a threshold.
func (s Scored) Above(threshold float64) int {
	return sort.Search(s.Len(), func(i int) bool { return !s.At(i).Reaches(threshold) })
}
