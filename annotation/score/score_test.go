package score

import (
	"math"
	"testing"

	"github.com/earmark/earmark/annotation"
)

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 5e-5) {
		t.Errorf("%s is %f, want %f", what, got, want)
	}
}

func at(left, score float64) annotation.Box {
	return annotation.Box{Rect: annotation.Sized(left, 0, 10, 10), Score: score}
}

func TestFiguresOfAWorkedExample(t *testing.T) {
	type boxes = []annotation.Box
	r := Boxes([]Pair{
		{"a", boxes{at(0, 0), at(50, 0)}, boxes{at(0, 0.9), at(1, 0.8), at(50, 0.7)}}, // hit, duplicate, hit
		{"a", boxes{at(0, 0), at(50, 0)}, boxes{at(4, 0.6)}},                          // IoU 0.43
		{"b", nil, nil},
	})
	near(t, "AP50", r.AP50, (26+25*2.0/3)/101)
	near(t, "precision", r.Precision, 0.5)
	near(t, "recall", r.Recall, 0.5)
	near(t, "F1", r.F1, 0.5)
	near(t, "ADA", r.ADA, ((2.0/3+0)/2+1)/2)
	near(t, "MAE", r.MAE, 2.0/3)
}

func TestCrowdedPhotosAreNotCapped(t *testing.T) {
	var boxes []annotation.Box
	for i := range 3000 {
		boxes = append(boxes, at(float64(20*i), 0.5))
	}
	near(t, "AP50", Boxes([]Pair{{Truth: boxes, Found: boxes}}).AP50, 1)
}

func TestCountAgreement(t *testing.T) {
	a := Counts([]float64{10, 20, 30}, []float64{12, 17, 30})
	near(t, "MAE", a.MAE, 5.0/3)
	near(t, "RMSE", a.RMSE, math.Sqrt(13.0/3))
	near(t, "R2", a.R2, 1-13.0/200)
	near(t, "bias", a.Bias, -1.0/3)
	near(t, "count accuracy", a.CountAccuracy, 1-5.0/60)
	near(t, "count accuracy of a gross overcount", Counts([]float64{1, 2}, []float64{9, 9}).CountAccuracy, 0)
	if r2 := Counts([]float64{5, 5}, []float64{4, 6}).R2; !math.IsNaN(r2) {
		t.Errorf("R2 of equal counts is %f, want undefined", r2)
	}
}
