package main

import (
	"image"
	"image/color"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/disintegration/imaging"
)

type tone [3]float64

func (t tone) times(k float64) tone { return tone{t[0] * k, t[1] * k, t[2] * k} }

func (t tone) varied(random *rand.Rand) tone {
	return tone{t[0] * (1 + 0.08*random.NormFloat64()), t[1], t[2] * (1 + 0.08*random.NormFloat64())}
}

// painter paints plants. Positions and directions are complex numbers, in pixels.
type painter struct {
	picture *image.NRGBA
	random  *rand.Rand
}

func newPainter(width, height int, ground tone, random *rand.Rand) painter {
	return painter{imaging.New(width, height, color.NRGBA{uint8(ground[0]), uint8(ground[1]), uint8(ground[2]), 255}), random}
}

func (p painter) between(low, high float64) float64 { return low + (high-low)*p.random.Float64() }

func (p painter) heading() complex128 { return cmplx.Rect(1, p.between(0, 2*math.Pi)) }

func (p painter) anywhere(margin float64) complex128 {
	size := p.picture.Rect.Size()
	return complex(p.between(margin, float64(size.X)-margin), p.between(margin, float64(size.Y)-margin))
}

// shape paints around a centre. shade is given each pixel's offset along and across axis,
// and returns its colour and how much of it is covered.
func (p painter) shape(centre, axis complex128, reach float64, shade func(along, across float64) (tone, float64)) {
	x, y, r := int(real(centre)), int(imag(centre)), int(reach)+2
	area := image.Rect(x-r, y-r, x+r, y+r).Intersect(p.picture.Rect)
	turn := cmplx.Rect(1, -cmplx.Phase(axis))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			offset := (complex(float64(x), float64(y)) - centre) * turn
			colour, cover := shade(real(offset), imag(offset))
			if cover = min(cover, 1); cover > 0 {
				pixel := p.picture.Pix[p.picture.PixOffset(x, y):]
				for c, v := range colour {
					pixel[c] = uint8(float64(pixel[c])*(1-cover) + max(0, min(v, 255))*cover)
				}
			}
		}
	}
}

func (p painter) line(from, to complex128, radius float64, colour tone) {
	half := cmplx.Abs(to-from) / 2
	p.shape((from+to)/2, to-from, half+radius, func(along, across float64) (tone, float64) {
		return colour, radius + 0.5 - math.Hypot(max(0, math.Abs(along)-half), across)
	})
}

func (p painter) leaf(centre, axis complex128, colour tone) {
	half, width, bend, phase := cmplx.Abs(axis)/2, p.between(3, 12), p.between(-0.25, 0.25), p.between(0, 6)
	p.shape(centre, axis, half*1.1, func(along, across float64) (tone, float64) {
		t := along / half
		across -= bend * half * t * t
		light := 0.9 + 0.25*math.Sin(2.5*t+phase) + 0.1*math.Tanh(across) + 0.03*math.Sin(2.2*across)
		return colour.times(light), width*(1-t*t) - math.Abs(across)
	})
}

// grain is a pointed oval, darker toward its rim and base by relief.
func (p painter) grain(centre, axis complex128, width float64, colour tone, relief float64) {
	half := cmplx.Abs(axis)
	p.shape(centre, axis, half, func(along, across float64) (tone, float64) {
		t := along / half
		edge := width * (1 - t*t) * (1 - 0.25*t)
		if math.Abs(t) > 1 {
			return colour, 0
		}
		rim := across / (edge + 0.5)
		return colour.times(1 + relief*(0.15+0.3*t-0.5*rim*rim)), edge + 0.5 - math.Abs(across)
	})
}

func (p painter) ear(centre, axis complex128, colour tone, awns float64) {
	length := cmplx.Abs(axis)
	unit := axis / complex(length, 0)
	p.line(centre-axis*0.4, centre-axis*complex(1.1, p.between(-0.2, 0.2)), 1.6, colour.times(0.5))
	p.shape(centre+4+5i, axis, length*0.7, func(along, across float64) (tone, float64) {
		return tone{}, min(0.6, 1.6*(1-math.Hypot(along/(0.65*length), across/24)))
	})
	const rows = 9
	for row := rows; row >= 0; row-- {
		t := float64(row)/rows - 0.5
		girth := 1 - 1.5*t*t
		for _, side := range []float64{-1, 1, 0} {
			lean := unit * cmplx.Rect(1, side*0.55*girth+p.between(-0.15, 0.15))
			at := centre + unit*complex(t*length*0.85+(side-1)*side*2+p.between(-1, 1), side*7.5*girth)
			if awns > 0 && side != 0 {
				p.line(at, at+(lean+unit)*complex(awns*length*p.between(0.3, 0.6), 0), 0.25, colour.times(0.9))
			}
			p.grain(at, lean*complex(10*(0.6+0.4*girth), 0), 4.8, colour.times(p.between(0.85, 1.08)), 1)
		}
	}
}
