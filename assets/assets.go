// Package assets holds the icon and the demo scenes. The program in draw/ draws them all.
package assets

import (
	"bytes"
	"embed"
	"image"
	"image/jpeg"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/disintegration/imaging"
)

//go:generate go run ./draw

// Icon is the program's icon, as PNG.
//
//go:embed icon.png
var Icon []byte

//go:embed demo/*.jpg
var demo embed.FS

// WriteDemo puts the demo scenes in a folder, leaving any that are there already.
func WriteDemo(folder string) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for _, name := range sceneNames() {
		target := filepath.Join(folder, filepath.Base(name))
		if _, err := os.Stat(target); err == nil {
			continue
		}
		scene, _ := demo.ReadFile(name)
		if err := os.WriteFile(target, scene, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func sceneNames() []string {
	names, _ := fs.Glob(demo, "demo/*.jpg")
	return names
}

// Sample is the middle of the first demo scene at half size, which suits most models' scale,
// stretched to a size if it is too small to fill it.
func Sample(size image.Point) *image.RGBA {
	data, _ := demo.ReadFile(sceneNames()[0])
	scene, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		panic(err) // it is part of the program
	}
	middle := imaging.CropCenter(scene, 2*size.X, 2*size.Y)
	return (*image.RGBA)(imaging.Resize(middle, size.X, size.Y, imaging.Box))
}
