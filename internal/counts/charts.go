package counts

import (
	"fmt"
	"math"
	"slices"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/sheet"
)

// Chart is a plot of points, laid out once for the window and the report. Positions run
// from 0 to 1 across the plotting area, from its top left.
type Chart struct {
	Title, XTitle  string
	XTicks, YTicks []Tick
	Points         []annotation.Point // one for each of the comparison's samples
	Lines          []Line
}

// Tick is a number on an axis.
type Tick struct {
	At   float64
	Text string
}

// Line is a reference, such as y = x, or else something that was fitted.
type Line struct {
	From, To annotation.Point
	Fitted   bool
}

type axis struct{ low, high, step float64 }

// newAxis spans zero and some values, in round steps.
func newAxis(values ...float64) axis {
	values = append(slices.DeleteFunc(slices.Clone(values), math.IsNaN), 0, 1)
	low, high := slices.Min(values), slices.Max(values)
	step := math.Pow(10, math.Floor(math.Log10((high-low)/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6 {
			step *= factor
		}
	}
	return axis{math.Floor(low/step) * step, math.Ceil(high/step) * step, step}
}

func (a axis) at(v float64) float64 { return (v - a.low) / (a.high - a.low) }

func newChart(title, xTitle string, x, y axis, xs, ys []float64) Chart {
	chart := Chart{Title: title, XTitle: xTitle}
	for v := x.low; v < x.high+x.step/2; v += x.step {
		chart.XTicks = append(chart.XTicks, Tick{x.at(v), sheet.Show(annotation.Tidy(v))})
	}
	for v := y.low; v < y.high+y.step/2; v += y.step {
		chart.YTicks = append(chart.YTicks, Tick{1 - y.at(v), sheet.Show(annotation.Tidy(v))})
	}
	for i := range xs {
		chart.Points = append(chart.Points, annotation.Point{X: x.at(xs[i]), Y: 1 - y.at(ys[i])})
	}
	return chart
}

// addLine adds the part of a line that lies in the plotting area.
func (c *Chart) addLine(x, y axis, slope, intercept float64, fitted bool) {
	left, right := 1-y.at(slope*x.low+intercept), 1-y.at(slope*x.high+intercept)
	end := func(across, height float64) annotation.Point {
		if inside := max(0, min(1, height)); inside != height {
			return annotation.Point{X: (inside - left) / (right - left), Y: inside}
		}
		return annotation.Point{X: across, Y: height}
	}
	if !math.IsNaN(left + right) {
		c.Lines = append(c.Lines, Line{end(0, left), end(1, right), fitted})
	}
}

// Charts are the scatter plot with y = x and the fitted line, and the difference plot with
// the bias and the limits of agreement.
func (c *Comparison) Charts() [2]Chart {
	both := newAxis(slices.Concat(c.X, c.Y)...)
	scatter := newChart(fmt.Sprintf("%s count", c.Found), fmt.Sprintf("%s count", c.Right), both, both, c.X, c.Y)
	scatter.addLine(both, both, 1, 0, false)
	scatter.addLine(both, both, c.Slope, c.Intercept, true)

	means, differences := make([]float64, c.N), make([]float64, c.N)
	for i := range means {
		means[i], differences[i] = (c.X[i]+c.Y[i])/2, c.Y[i]-c.X[i]
	}
	spread := newAxis(append(differences, c.LowerLimit, c.UpperLimit)...)
	difference := newChart(fmt.Sprintf("%s − %s", c.Found, c.Right), "mean of the two", both, spread, means, differences)
	for i, level := range []float64{0, c.Bias, c.LowerLimit, c.UpperLimit} {
		difference.addLine(both, spread, 0, level, i > 0)
	}
	return [2]Chart{scatter, difference}
}
