package testkit

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/earmark/earmark/assets"
)

// Marked is a grey picture with a red top left quarter, so that any turn of it can be told.
// The shade makes pictures differ.
func Marked(width, height int, shade uint8) *image.NRGBA {
	picture := imaging.New(width, height, color.Gray{shade})
	draw.Draw(picture, image.Rect(0, 0, width/2, height/2), image.NewUniform(color.RGBA{255, 0, 0, 255}), image.Point{}, draw.Src)
	return picture
}

// JPEG encodes a picture.
func JPEG(t testing.TB, picture image.Image) []byte {
	t.Helper()
	var data bytes.Buffer
	Must(t, jpeg.Encode(&data, picture, &jpeg.Options{Quality: 92}))
	return data.Bytes()
}

// Stored is the pixels that a camera would store for an upright picture under an orientation.
func Stored(upright image.Image, orientation int) *image.NRGBA {
	return []func(image.Image) *image.NRGBA{
		1: imaging.Clone, imaging.FlipH, imaging.Rotate180, imaging.FlipV,
		imaging.Transpose, imaging.Rotate90, imaging.Transverse, imaging.Rotate270,
	}[orientation](upright)
}

// EXIF is a TIFF header and directory that hold only an orientation.
func EXIF(orientation int) []byte {
	data, _ := binary.Append([]byte("II*\x00"), binary.LittleEndian, []uint16{8, 0, 1, 0x112, 3, 1, 0, uint16(orientation), 0, 0, 0})
	return data
}

// WithSegment puts an APP1 segment at the start of a JPEG.
func WithSegment(data []byte, content []byte) []byte {
	return slices.Concat(data[:2], binary.BigEndian.AppendUint16([]byte{0xff, 0xe1}, uint16(len(content)+2)), content, data[2:])
}

// TurnedJPEG is a JPEG that shows as the upright picture once its orientation is applied.
func TurnedJPEG(t testing.TB, upright image.Image, orientation int) []byte {
	t.Helper()
	return WithSegment(JPEG(t, Stored(upright, orientation)), append([]byte("Exif\x00\x00"), EXIF(orientation)...))
}

// Folder makes a folder of 200 x 100 photos, each with content of its own.
func Folder(t testing.TB, names ...string) string {
	t.Helper()
	folder := t.TempDir()
	for i, name := range names {
		Write(t, folder, name, JPEG(t, Marked(200, 100, uint8(20+7*i))))
	}
	return folder
}

// DemoEars is how many ears are drawn in each demo scene.
var DemoEars = map[string]int{
	"drawn-1-green.jpg": 34, "drawn-2-ripe.jpg": 28, "drawn-3-crowded.jpg": 58, "drawn-4-shade.jpg": 22, "drawn-5-no-ears.jpg": 0,
}

// Demo makes a folder of the demo scenes.
func Demo(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	Must(t, assets.WriteDemo(folder))
	return folder
}
