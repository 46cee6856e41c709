package score

import "math"

// Agreement compares found counts with the counts taken as right.
type Agreement struct {
	N             int
	MAE, RMSE     float64
	R2            float64 // 1 - SSE/SST about the mean of the right counts
	Bias          float64 // mean of found - right, in ears
	RelativeBias  float64 // Bias over the mean of the right counts
	CountAccuracy float64 // 1 - sum|found - right| / sum(right), floored at 0
}

// Counts compares two counts of each sample.
func Counts(right, found []float64) Agreement {
	var absolute, squared, signed, spread float64
	centre := mean(right)
	for i := range right {
		d := found[i] - right[i]
		absolute += math.Abs(d)
		squared += d * d
		signed += d
		spread += (right[i] - centre) * (right[i] - centre)
	}
	n := float64(len(right))
	return Agreement{
		N:             len(right),
		MAE:           absolute / n,
		RMSE:          math.Sqrt(squared / n),
		R2:            1 - ratio(squared, spread),
		Bias:          signed / n,
		RelativeBias:  ratio(signed, centre*n),
		CountAccuracy: max(0, 1-ratio(absolute, centre*n)),
	}
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}

func mean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
