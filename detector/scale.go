package detector

import (
	"context"
	"math"
)

func (s *subject) search(ctx context.Context) (*pass, error) {
	return s.whole(ctx, float64(s.Model.InputSize.X)/math.Sqrt(float64(s.file.Width)*float64(s.file.Height)))
}
