// Package score measures found boxes against true ones: AP50 as pycocotools computes it,
// average domain accuracy as the WILDS benchmark does, and agreement between counts.
// All boxes are taken as one class. A figure that is undefined for its input is NaN.
package score

import (
	"cmp"
	"math"
	"slices"

	"github.com/earmark/earmark/annotation"
)

const (
	matchIoU     = 0.5
	recallPoints = 100
)

// Pair is one photo's true and found boxes.
type Pair struct {
	Domain       string
	Truth, Found []annotation.Box
}

// Result holds every figure for a set of photos.
type Result struct {
	AP50, Precision, Recall, F1, ADA float64
	TrueBoxes, FoundBoxes            int
	Agreement
}

type verdict struct {
	score float64
	hit   bool
}

// Boxes scores photos, with no cap on the boxes in one.
func Boxes(pairs []Pair) Result {
	var result Result
	var verdicts []verdict
	truths, founds := make([]float64, len(pairs)), make([]float64, len(pairs))
	byDomain := map[string][]float64{}
	var domains []string
	for i, pair := range pairs {
		truth := newSweep(pair.Truth)
		verdicts = append(verdicts, match(truth, pair.Found)...)
		if byDomain[pair.Domain] == nil {
			domains = append(domains, pair.Domain)
		}
		byDomain[pair.Domain] = append(byDomain[pair.Domain], accuracy(truth, pair.Found))
		truths[i], founds[i] = float64(len(pair.Truth)), float64(len(pair.Found))
		result.TrueBoxes += len(pair.Truth)
		result.FoundBoxes += len(pair.Found)
	}
	for _, domain := range domains {
		result.ADA += mean(byDomain[domain]) / float64(len(domains))
	}
	var hits float64
	result.AP50, hits = averagePrecision(verdicts, result.TrueBoxes)
	result.Precision = hits / float64(max(1, result.FoundBoxes))
	result.Recall = hits / float64(result.TrueBoxes)
	result.F1 = 2 * hits / float64(result.FoundBoxes+result.TrueBoxes)
	result.Agreement = Counts(truths, founds)
	return result
}

// match lets each found box, best first, take the free true box that it overlaps most.
func match(truth sweep, found []annotation.Box) []verdict {
	found = slices.Clone(found)
	slices.SortStableFunc(found, func(a, b annotation.Box) int { return cmp.Compare(b.Score, a.Score) })
	taken := make([]bool, len(truth.boxes))
	verdicts := make([]verdict, len(found))
	for i, box := range found {
		best := truth.best(box.Rect, taken)
		verdicts[i] = verdict{box.Score, best >= 0}
		if best >= 0 {
			taken[best] = true
		}
	}
	return verdicts
}

// accuracy is one photo's TP / (TP + FP + FN). Unlike match, a box whose best true box is
// taken gets no second choice.
func accuracy(truth sweep, found []annotation.Box) float64 {
	if len(truth.boxes)+len(found) == 0 {
		return 1
	}
	hit := map[int]bool{}
	for _, box := range found {
		if best := truth.best(box.Rect, nil); best >= 0 {
			hit[best] = true
		}
	}
	return float64(len(hit)) / float64(len(found)+len(truth.boxes)-len(hit))
}

// averagePrecision is COCO's: the best precision at or beyond each of 101 recalls.
func averagePrecision(verdicts []verdict, trueBoxes int) (ap, hits float64) {
	if trueBoxes == 0 {
		return math.NaN(), 0
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int { return cmp.Compare(b.score, a.score) })
	var precisions, recalls []float64
	for i, v := range verdicts {
		if v.hit {
			hits++
			precisions = append(precisions, hits/float64(i+1))
			recalls = append(recalls, hits/float64(trueBoxes))
		}
	}
	for i := len(precisions) - 2; i >= 0; i-- {
		precisions[i] = max(precisions[i], precisions[i+1])
	}
	for point := 0; point <= recallPoints; point++ {
		// Multiplying by the step, as NumPy does, keeps its rounding at exact recalls.
		if i, _ := slices.BinarySearch(recalls, float64(point)*(1.0/recallPoints)); i < len(recalls) {
			ap += precisions[i]
		}
	}
	return ap / (recallPoints + 1), hits
}

// sweep holds boxes in order of their left edges, so that a search reads only a band of them.
type sweep struct {
	boxes []annotation.Box
	order []int
}

func newSweep(boxes []annotation.Box) sweep {
	order := make([]int, len(boxes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(boxes[a].Left, boxes[b].Left) })
	return sweep{boxes, order}
}

// best is the index of the free box that r overlaps most, or -1 if none matches.
func (s sweep) best(r annotation.Rect, taken []bool) int {
	// At an IoU of one half, a match starts at most r's own width to its left.
	from, _ := slices.BinarySearchFunc(s.order, r.Left-r.Width()-1, func(i int, left float64) int {
		return cmp.Compare(s.boxes[i].Left, left)
	})
	best, bestIoU := -1, matchIoU
	for _, i := range s.order[from:] {
		if s.boxes[i].Left > r.Right {
			break
		}
		if taken != nil && taken[i] {
			continue
		}
		if iou := r.IoU(s.boxes[i].Rect); iou > bestIoU || iou == bestIoU && i > best {
			best, bestIoU = i, iou
		}
	}
	return best
}
